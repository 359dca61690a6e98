/* `poolbench micro` */
#include "cli/allocator_option.h"
#include "cli/commands.h"
#include "micro/report.h"
#include "system/message.h"
#include "system/output.h"
#include "system/process.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIZE = 4096
};

static const pb_option options[] = {
    {"quick", NULL, "fewer and shorter rounds: about 10 s instead of 50", 0},
    {"strategy", "A,B", "only these pools, beside malloc", 0},
    {"allocator", "A,B", "these mallocs, beside the system's (default: all that are installed)", 0},
    {"case", "A,B", "only these of get, return, iterate, pair, lifo, fifo, random, churn, handoff",
     0},
    {"size", "A,B", "object sizes in bytes, multiples of 16 (default: 16,64,256)", 0},
    {"threads", "A,B", "1, 2 or both (default: both)", 0},
    {"rounds", "N", "fresh processes for each case", 0},
    {"out", "DIR", "where the files go (default: " PB_DEFAULT_OUT ")", 0},
    {0}};

static const char *pattern_name(size_t index) {
    return index < PB_PATTERN_COUNT ? pb_pattern_name((pb_pattern)index) : NULL;
}

static const char *threads_name(size_t index) {
    static const char *const names[] = {"1", "2", NULL};
    return names[index];
}

/* Sets a bit for each name given, or all of them when the option is absent. */
static bool parse_names(const pb_args *args, const char *option, const char *kind,
                        const char *(*name_at)(size_t index), uint32_t *chosen) {
    pb_list list = {0};
    bool valid = pb_arg_list(args, option, &list);
    *chosen = list.count == 0 ? UINT32_MAX : 0;
    for (size_t i = 0; valid && i < list.count; i++) {
        size_t index = 0;
        while (name_at(index) != NULL && strcmp(name_at(index), list.items[i]) != 0) {
            index++;
        }
        valid = name_at(index) != NULL || pb_error_unknown(kind, list.items[i], name_at);
        *chosen |= UINT32_C(1) << index;
    }
    pb_list_free(&list);
    return valid;
}

static bool add_size(const char *text, pb_suite_settings *settings) {
    char *end = NULL;
    const long size = strtol(text, &end, 10);
    if (*end != '\0' || size <= 0 || size > LARGEST_SIZE || size % (long)sizeof(pb_head) != 0) {
        return pb_error("--size takes multiples of %zu up to %d, not '%s'", sizeof(pb_head),
                        LARGEST_SIZE, text);
    }
    for (size_t i = 0; i < settings->size_count; i++) {
        if (settings->sizes[i] == size) {
            return true;
        }
    }
    if (settings->size_count == PB_MAX_SIZES) {
        return pb_error("--size takes at most %d sizes", PB_MAX_SIZES);
    }
    settings->sizes[settings->size_count++] = (uint32_t)size;
    return true;
}

static bool parse(const pb_args *args, pb_suite_settings *settings) {
    *settings = (pb_suite_settings){
        .sizes = {16, 64, 256}, .size_count = 3, .quick = pb_arg_given(args, "quick")};
    uint64_t rounds = 0;
    pb_list sizes = {0};
    bool valid = parse_names(args, "strategy", "strategy", pb_subject_name, &settings->subjects) &&
                 parse_names(args, "case", "case", pattern_name, &settings->patterns) &&
                 parse_names(args, "threads", "--threads", threads_name, &settings->threads) &&
                 pb_arg_integer(args, "rounds", 1, PB_MAX_ROUNDS, &rounds) &&
                 pb_arg_list(args, "size", &sizes);
    settings->threads <<= 1;
    settings->rounds = (uint32_t)rounds;
    settings->size_count = sizes.count != 0 ? 0 : settings->size_count;
    for (size_t i = 0; valid && i < sizes.count; i++) {
        valid = add_size(sizes.items[i], settings);
    }
    pb_list_free(&sizes);
    return valid;
}

static bool write_files(const pb_suite *suite, const char *folder) {
    FILE *csv = pb_output_open(folder, "micro.csv");
    FILE *json = csv != NULL ? pb_output_open(folder, "micro.json") : NULL;
    FILE *markdown = json != NULL ? pb_output_open(folder, "micro.md") : NULL;
    if (markdown == NULL) {
        return false;
    }
    pb_suite_write_csv(suite, csv);
    if (json_dumpf(suite->report, json, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) != 0 ||
        fputc('\n', json) == EOF || !pb_suite_write_summary(suite, markdown, RP_FORMAT_MARKDOWN)) {
        return pb_error("cannot write the results in %s", folder);
    }
    return pb_output_commit();
}

static pb_exit measure(const pb_suite_settings *settings, pb_suite *suite, const char *folder) {
    if (suite->heat_count == 0) {
        pb_error("no case is left: get, return and iterate run on one thread, and handoff on two");
        return PB_EXIT_USAGE;
    }
    const cpu_set_t cores = pb_process_cores(2);
    if (CPU_COUNT(&cores) < 2 && suite->heats[suite->heat_count - 1].load.threads == 2) {
        pb_warning("only one core is available, so the two-thread cases take turns on it and show "
                   "no contention; --threads 1 leaves them out");
    }
    if (!pb_output_prepare(folder) || !pb_suite_run(settings, suite) ||
        !write_files(suite, folder)) {
        return PB_EXIT_FAILED;
    }
    const bool printed = pb_suite_write_summary(suite, stdout, RP_FORMAT_TERMINAL);
    fflush(stdout);
    pb_notice("wrote micro.csv, micro.json and micro.md in %s", folder);
    return printed ? PB_EXIT_OK : PB_EXIT_FAILED;
}

static pb_exit run(const pb_args *args) {
    pb_suite_settings settings;
    if (!parse(args, &settings)) {
        return PB_EXIT_USAGE;
    }
    pb_allocators allocators;
    pb_exit status = pb_arg_allocators(args, &allocators);
    if (status == PB_EXIT_OK) {
        settings.allocators = &allocators;
        pb_suite suite;
        pb_suite_plan(&settings, &suite);
        status = measure(&settings, &suite, pb_arg_text(args, "out", PB_DEFAULT_OUT));
        pb_suite_free(&suite);
    }
    pb_allocators_free(&allocators);
    return status;
}

static pb_exit serve(const pb_args *args) {
    (void)args;
    return pb_contest_serve(&pb_micro_player) ? PB_EXIT_OK : PB_EXIT_FAILED;
}

const pb_command pb_micro_command = {
    .name = "micro",
    .summary = "Time get, return and iterate for each pool and malloc",
    .details = "Runs Google Benchmark in fresh processes that take turns, and writes micro.csv, "
               "micro.md and micro.json, which Google Benchmark's compare.py reads.",
    .options = {options},
    .run = run};

const pb_command pb_micro_worker_command = {.name = "micro-worker", .run = serve};
