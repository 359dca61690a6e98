/* `poolbench convert`: any workload as a file. */
#include "cli/commands.h"
#include "cli/workload_options.h"
#include "system/message.h"
#include "system/output.h"

#include <scenarios/event_log.h>
#include <scenarios/pbt.h>

#include <string.h>
#include <strings.h>

typedef struct output_format {
    const char *ending;
    bool (*write)(const sc_trace *trace, FILE *out, sc_error *error);
} output_format;

/* Standard output takes the first. */
static const output_format formats[] = {
    {".csv", sc_write_event_log},
    {".pbt", sc_pbt_write},
};

static const output_format *format_of(const char *path) {
    const char *ending = strcmp(path, "-") == 0 ? formats[0].ending : strrchr(path, '.');
    for (size_t i = 0; ending != NULL && i < sizeof formats / sizeof formats[0]; i++) {
        if (strcasecmp(ending, formats[i].ending) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

static pb_exit run_convert(const pb_args *args) {
    const char *path = pb_arg_text(args, "output", "");
    const output_format *format = format_of(path);
    if (format == NULL) {
        pb_error("convert needs -o FILE, with a name that ends in .csv or .pbt");
        return PB_EXIT_USAGE;
    }
    pb_workload_request options;
    if (!pb_arg_workload(args, &options)) {
        return PB_EXIT_USAGE;
    }
    FILE *out = strcmp(path, "-") == 0 ? stdout : pb_output_open(NULL, path);
    sc_trace trace;
    if (out == NULL || !pb_workload_load(args->operands[0], &options, &trace)) {
        pb_output_discard();
        return PB_EXIT_FAILED;
    }
    sc_error error;
    bool written = format->write(&trace, out, &error) || pb_error("%s: %s", path, error.message);
    sc_trace_free(&trace);
    if (!written) {
        pb_output_discard();
    }
    return written && pb_output_commit() ? PB_EXIT_OK : PB_EXIT_FAILED;
}

static const pb_option convert_options[] = {
    {"output", "FILE", "the .csv or .pbt file to write; - for CSV on standard output", 'o'}, {0}};

const pb_command pb_convert_command = {
    .name = "convert",
    .operands = "WORKLOAD -o FILE",
    .summary = "Write a workload as an event log or a compact .pbt file",
    .details = "Nothing is lost in either form. In CSV, what is not an event is kept in the column "
               "named poolbench.",
    .options = {convert_options, pb_workload_option_table},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_convert};
