/* `poolbench tune` */
#include "tune/tune.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/workload_options.h"
#include "system/message.h"
#include "system/output.h"

#include <scenarios/limits.h>

#include <string.h>

static const pb_option option_table[] = {
    {"validate", "WORKLOAD", "replay a further log, or a genre's next seed; repeatable", 0},
    {"seeds", "N", "tune each genre or scenario file on N seeds (default 1)", 0},
    {"validate-seeds", "N", "then validate each of those on N further seeds", 0},
    {"keep", "FILE", "keep the pools of this earlier tuning.csv that the game now has", 0},
    {"separate", NULL, "tune each log by itself, as a game of its own", 0},
    {"stable", "TYPES", "these need stable addresses; names or patterns, with commas", 0},
    {"entity", "TYPES", "these are ECS entities", 0},
    {"crosses-threads", "TYPES", "these are got and returned on several threads", 0},
    {"engine", "TYPES", "these belong to an engine or a managed language", 0},
    {"cost", "[TYPES=]TIME", "what one create and destroy costs, such as Enemy=40us", 0},
    {"headroom", "[TYPES=]X", "initial size over the peak (default 1.2)", 0},
    {"max-headroom", "[TYPES=]X", "maximum size over the peak (default 2)", 0},
    {"memory-budget", "BYTES", "divide this much, such as 4MiB, for the fewest misses", 0},
    {"top", "N", "time the N busiest types of a scenario (default 40, or 16 if quick)", 0},
    {"allocator", "A,B", "the mallocs to compare with (default: all installed)", 0},
    {"rounds", "N", "fresh processes for each timing (default 12, or 5 if quick)", 0},
    {"quick", NULL, "shorter timings, with wider intervals; sizes are the same", 0},
    {"out", "DIR", "where to write the files (default " PB_DEFAULT_OUT ")", 0},
    {0}};

static const sc_quantity cost = {
    "a time of up to 10s with its unit, such as 800ns, 40us or 1.5ms",
    0.001,
    SC_MAX_COST_NS,
    false,
    {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"μs", 1e3}, {"ms", 1e6}, {"s", 1e9}}};
static const sc_quantity factor = {
    "a factor from 0.01 to 100, such as 1.5", 0.01, 100, false, {{"", 1}, {"x", 1}}};

typedef struct declaring_option {
    const char *name;
    pb_declaration_kind kind;
    const sc_quantity *value; /* NULL for one that only names types */
} declaring_option;

static const declaring_option declaring_options[] = {
    {"stable", PB_DECLARE_STABLE, NULL},
    {"entity", PB_DECLARE_ENTITY, NULL},
    {"crosses-threads", PB_DECLARE_CROSSES_THREADS, NULL},
    {"engine", PB_DECLARE_ENGINE, NULL},
    {"cost", PB_DECLARE_COST, &cost},
    {"headroom", PB_DECLARE_INITIAL_FACTOR, &factor},
    {"max-headroom", PB_DECLARE_MAX_FACTOR, &factor}};

static bool parse_declaration(const declaring_option *option, const char *text,
                              pb_tune_request *request) {
    pb_declarations *declarations = request->declarations;
    if (option->value == NULL) {
        pb_declare(declarations, option->kind, option->name, text, strlen(text), 0);
        return true;
    }
    const char *equals = strrchr(text, '=');
    double value = 0;
    if (!pb_parse_option(option->name, equals != NULL ? equals + 1 : text, option->value, &value)) {
        return false;
    }
    if (equals != NULL) {
        pb_declare(declarations, option->kind, option->name, text, (size_t)(equals - text), value);
    } else if (option->kind == PB_DECLARE_INITIAL_FACTOR) {
        request->settings.initial_factor = value;
    } else if (option->kind == PB_DECLARE_MAX_FACTOR) {
        request->settings.max_factor = value;
    } else {
        pb_declare(declarations, option->kind, option->name, "*", 1, value);
    }
    return true;
}

static bool parse_declarations(const pb_args *args, pb_tune_request *request) {
    for (size_t i = 0; i < args->option_count; i++) {
        for (size_t d = 0; d < SC_COUNT(declaring_options); d++) {
            if (strcmp(args->options[i].name, declaring_options[d].name) == 0 &&
                !parse_declaration(&declaring_options[d], args->options[i].value, request)) {
                return false;
            }
        }
    }
    return true;
}

static bool parse_counts(const pb_args *args, pb_tune_request *request) {
    uint64_t top = request->settings.most_timed;
    if (!pb_arg_integer(args, "seeds", 1, 1000, &request->seeds) ||
        !pb_arg_integer(args, "validate-seeds", 0, 1000, &request->validation_seeds) ||
        !pb_arg_integer(args, "top", 0, SC_MAX_TYPES, &top) ||
        !pb_arg_integer(args, "rounds", 3, 1000, &request->rounds)) {
        return false;
    }
    request->settings.most_timed = (size_t)top;
    return true;
}

static bool parse_budget(const pb_args *args, pb_tune_settings *settings) {
    const char *text = pb_arg_text(args, "memory-budget", NULL);
    double bytes = 0;
    if (!pb_parse_option("memory-budget", text, &pb_bytes_quantity, &bytes)) {
        return false;
    }
    if (text != NULL && bytes < 1) {
        return pb_error("--memory-budget needs at least 1 byte");
    }
    settings->budget_bytes = (uint64_t)bytes;
    return true;
}

static pb_exit parse_and_tune(const pb_args *args, pb_tune_request *request) {
    if (!pb_arg_workload(args, &request->workload) || !parse_counts(args, request) ||
        !parse_declarations(args, request) || !parse_budget(args, &request->settings)) {
        return PB_EXIT_USAGE;
    }
    const pb_exit status = pb_arg_allocators(args, &request->allocators);
    if (status != PB_EXIT_OK) {
        return status;
    }
    if (!pb_arg_given(args, "allocator")) {
        pb_allocators_drop_own(
            &request->allocators); /* the best malloc is the best of the others */
    }
    return pb_tune(request);
}

static pb_exit run_tune(const pb_args *args) {
    pb_declarations declarations = {0};
    pb_tune_request request = pb_tune_defaults(pb_arg_given(args, "quick"));
    request.workloads = pb_arg_operands(args);
    request.validations = pb_arg_values(args, "validate");
    request.declarations = &declarations;
    request.kept_path = pb_arg_text(args, "keep", NULL);
    request.separate = pb_arg_given(args, "separate");
    request.folder = pb_arg_text(args, "out", PB_DEFAULT_OUT);
    const pb_exit status = parse_and_tune(args, &request);
    pb_allocators_free(&request.allocators);
    pb_declarations_destroy(&declarations);
    return status;
}

const pb_command pb_tune_command = {
    .name = "tune",
    .operands = "[WORKLOAD...]",
    .summary = "Say for each object type whether to pool it, in which pool, and how large",
    .details = "Writes tuning.html, tuning.md, tuning.csv, pool_tuning.h and warm_hints.json. "
               "Without a WORKLOAD "
               "it tunes every genre. Each genre and scenario file is a scenario of its own; logs "
               "and recordings tune together, as runs of one game. A recording is judged by the "
               "times measured in it, so the options for timing apply only to the other workloads.",
    .options = {option_table, pb_workload_option_table},
    .max_operands = SIZE_MAX,
    .run = run_tune};
