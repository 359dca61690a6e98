/* `poolbench micro` */
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "micro/suite.h"
#include "system/message.h"
#include "system/output.h"

#include <stdlib.h>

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

static bool parse_sizes(const pb_args *args, pb_suite_settings *settings) {
    pb_words sizes = {0};
    if (!pb_arg_list(args, "size", &sizes)) {
        return false;
    }
    if (sizes.count > 0) {
        settings->size_count = 0;
    }
    for (size_t i = 0; i < sizes.count; i++) {
        if (!add_size(sizes.items[i], settings)) {
            return false;
        }
    }
    return true;
}

static bool parse(const pb_args *args, pb_suite_settings *settings) {
    *settings = (pb_suite_settings){.strategies = UINT64_MAX,
                                    .patterns = UINT64_MAX,
                                    .threads = UINT64_MAX,
                                    .sizes = {16, 64, 256},
                                    .size_count = 3,
                                    .quick = pb_arg_given(args, "quick"),
                                    .folder = pb_arg_text(args, "out", PB_DEFAULT_OUT)};
    uint64_t rounds = 0;
    if (!pb_arg_names(args, "strategy", "strategy", pb_micro_strategy_name,
                      &settings->strategies)) {
        return false;
    }
    if (!pb_arg_names(args, "case", "case", pattern_name, &settings->patterns)) {
        return false;
    }
    if (!pb_arg_names(args, "threads", "--threads", threads_name, &settings->threads)) {
        return false;
    }
    if (!pb_arg_integer(args, "rounds", 1, PB_MAX_ROUNDS, &rounds)) {
        return false;
    }
    settings->rounds = (uint32_t)rounds;
    return parse_sizes(args, settings);
}

static pb_exit run(const pb_args *args) {
    pb_suite_settings settings;
    if (!parse(args, &settings)) {
        return PB_EXIT_USAGE;
    }
    pb_allocators allocators = {0};
    pb_exit status = pb_arg_allocators(args, &allocators);
    if (status == PB_EXIT_OK) {
        settings.allocators = &allocators;
        status = pb_micro(&settings);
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
