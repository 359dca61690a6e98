/* `poolbench run` */
#include "run/run.h"
#include "adapters/plugins.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "cli/workload_options.h"
#include "system/message.h"
#include "system/output.h"

#include <stdlib.h>
#include <string.h>

static bool parse_slowdown(const char *text, pb_lineup *lineup) {
    const char *colon = strchrnul(text, ':');
    char *end = NULL;
    double percent = *colon ? strtod(colon + 1, &end) : 0;
    if (!(percent > 0 && percent <= 1000) || *end) {
        return pb_error("--plant-slowdown needs STRATEGY:PERCENT, such as stack:10, not '%s'",
                        text);
    }
    char *name = sc_format("%.*s", (int)(colon - text), text);
    lineup->slowed = pb_strategy_find(name);
    lineup->slowdown = percent / 100;
    bool known = lineup->slowed || pb_error_unknown("strategy", name, pb_strategy_name);
    free(name);
    return known && (pb_lineup_has(lineup, lineup->slowed) ||
                     pb_error("--plant-slowdown names %s, which is not being measured",
                              lineup->slowed->name));
}

static pb_exit run(const pb_args *args) {
    pb_run_request request = {.workloads = pb_arg_operands(args),
                              .lineup = {.all = pb_arg_given(args, "all"),
                                         .cross = pb_arg_given(args, "cross"),
                                         .warmings = !pb_arg_given(args, "no-warming")},
                              .quick = pb_arg_given(args, "quick"),
                              .aged_heap = pb_arg_given(args, "aged-heap"),
                              .tuning_path = pb_arg_text(args, "tuning", NULL),
                              .folder = pb_arg_text(args, "out", PB_DEFAULT_OUT)};
    pb_lineup *lineup = &request.lineup;
    const pb_words plugins = pb_arg_values(args, "plugin");
    for (size_t i = 0; i < plugins.count; i++) {
        if (!pb_plugin_load(plugins.items[i])) {
            return PB_EXIT_FAILED;
        }
    }
    const char *slowdown = pb_arg_text(args, "plant-slowdown", NULL);
    uint64_t rounds = 0;
    uint64_t evict_kib = 0;
    const bool parsed =
        pb_arg_workload(args, &request.workload) &&
        pb_arg_integer(args, "rounds", 2, 1000, &rounds) &&
        pb_arg_integer(args, "evict-cache", 0, 1 << 20, &evict_kib) &&
        (!lineup->all || !pb_arg_given(args, "strategy") ||
         pb_error("--all and --strategy contradict each other")) &&
        pb_arg_names(args, "strategy", "strategy", pb_strategy_name, &lineup->strategies) &&
        (!slowdown || parse_slowdown(slowdown, lineup));
    request.rounds = (uint32_t)rounds;
    request.evict_bytes = evict_kib * 1024;
    pb_exit status = parsed ? pb_arg_allocators(args, &lineup->allocators) : PB_EXIT_USAGE;
    status = status == PB_EXIT_OK ? pb_exit_of(pb_run_workloads(&request)) : status;
    pb_allocators_free(&lineup->allocators);
    return status;
}

static const pb_option option_table[] = {
    {"out", "DIR", "write the reports here (default " PB_DEFAULT_OUT ")", 0},
    {"quick", NULL, "take fewer rounds, for wider intervals, and only 20 s of each genre", 0},
    {"rounds", "N", "take exactly this many rounds of fresh processes", 0},
    {"tuning", "FILE", "start the pools at the sizes in a tuning.csv or warm_hints.json", 0},
    {"aged-heap", NULL, "fragment each worker's heap first, as a long session would", 0},
    {"evict-cache", "KIB",
     "read this much other memory between frames, as the rest of a game would; try 1024", 0},
    {"strategy", "A,B",
     "measure these strategies, not the default set; malloc and noop are always measured", 0},
    {"all", NULL, "measure every strategy; without a WORKLOAD, also survival's decals alone", 0},
    {"allocator", "A,B",
     "measure malloc on these, not on all that are installed: names or library paths, each with "
     "any :NAME=VALUE settings; system is always measured",
     0},
    {"plugin", "LIBRARY",
     "measure your own pool, or use your own update, built with poolbench_plugin.h; repeatable", 0},
    {"cross", NULL, "measure the pools on every allocator too, not only on the system's", 0},
    {"no-warming", NULL, "leave out the comparison of ways to warm a pool", 0},
    {"plant-slowdown", "STRATEGY:PERCENT",
     "slow a strategy's frames on purpose, to see whether this machine and 'poolbench compare' "
     "would catch it; with malloc, only the control is slowed",
     0},
    {0},
};

const pb_command pb_run_command = {
    .name = "run",
    .operands = "[WORKLOAD...]",
    .summary = "Measure the pool strategies against malloc, and write the reports",
    .details = "Replays each workload (by default, every built-in genre) on each strategy, in "
               "fresh processes that take turns. Without a WORKLOAD it then repeats bullet_hell, "
               "survival and roguelike with an aged heap and cold caches. It writes results.json, "
               "results.csv, report.md and report.html. Run nothing else meanwhile.",
    .options = {option_table, pb_workload_option_table},
    .max_operands = SIZE_MAX,
    .run = run,
};
