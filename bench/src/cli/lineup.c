#include "cli/lineup.h"

#include "cli/allocator_option.h"
#include "system/memory.h"
#include "system/message.h"

#include <stdlib.h>
#include <string.h>

const pb_option pb_lineup_option_table[] = {
    {"strategy", "A,B",
     "measure these strategies, not the default set; malloc and noop are always measured", 0},
    {"all", NULL, "measure every strategy; without a WORKLOAD, also survival's decals alone", 0},
    {"allocator", "A,B",
     "measure malloc on these, not on all that are installed: names or library paths, each with "
     "any :NAME=VALUE settings; system is always measured",
     0},
    {"cross", NULL, "measure the pools on every allocator too, not only on the system's", 0},
    {"no-warming", NULL, "leave out the comparison of ways to warm a pool", 0},
    {"plant-slowdown", "STRATEGY:PERCENT",
     "slow a strategy's frames on purpose, to see whether this machine and 'poolbench compare' "
     "would catch it; with malloc, only the control is slowed",
     0},
    {0},
};

static bool parse_slowdown(const char *text, pb_lineup *lineup) {
    const char *colon = strchrnul(text, ':');
    char *end = NULL;
    double percent = *colon ? strtod(colon + 1, &end) : 0;
    if (!(percent > 0 && percent <= 1000) || *end) {
        return pb_error("--plant-slowdown needs STRATEGY:PERCENT, such as stack:10, not '%s'",
                        text);
    }
    char *name = pb_format("%.*s", (int)(colon - text), text);
    lineup->slowed = pb_strategy_find(name);
    lineup->slowdown = percent / 100;
    bool known = lineup->slowed || pb_error_unknown("strategy", name, pb_strategy_name);
    free(name);
    return known;
}

static bool is_chosen(const pb_lineup *lineup, const pb_strategy *strategy) {
    for (size_t i = 0; i < lineup->strategies.count; i++) {
        if (strcmp(lineup->strategies.items[i], strategy->name) == 0) {
            return true;
        }
    }
    return lineup->all || !(strategy->traits & PB_STRATEGY_POOLED) ||
           (lineup->strategies.count == 0 && (strategy->traits & PB_STRATEGY_DEFAULT));
}

static bool parse_strategies(const pb_args *args, pb_lineup *lineup) {
    if (!pb_arg_list(args, "strategy", &lineup->strategies)) {
        return false;
    }
    if (lineup->all && lineup->strategies.count > 0) {
        return pb_error("--all and --strategy contradict each other");
    }
    for (size_t i = 0; i < lineup->strategies.count; i++) {
        if (!pb_strategy_find(lineup->strategies.items[i])) {
            return pb_error_unknown("strategy", lineup->strategies.items[i], pb_strategy_name);
        }
    }
    const char *slowdown = pb_arg_text(args, "plant-slowdown", NULL);
    return !slowdown || (parse_slowdown(slowdown, lineup) &&
                         (is_chosen(lineup, lineup->slowed) ||
                          pb_error("--plant-slowdown names %s, which is not being measured",
                                   lineup->slowed->name)));
}

pb_exit pb_lineup_parse(const pb_args *args, pb_lineup *lineup) {
    *lineup = (pb_lineup){
        .all = pb_arg_given(args, "all"),
        .cross = pb_arg_given(args, "cross"),
        .warmings = !pb_arg_given(args, "no-warming"),
    };
    if (!parse_strategies(args, lineup)) {
        return PB_EXIT_USAGE;
    }
    return pb_arg_allocators(args, &lineup->allocators);
}

void pb_lineup_free(pb_lineup *lineup) {
    pb_list_free(&lineup->strategies);
    pb_allocators_free(&lineup->allocators);
}

typedef struct roster {
    pb_cell_request *cells;
    size_t cell_count;
    size_t warming_count; /* the last cells */
    rp_omission *omissions;
    size_t omission_count;
} roster;

static void add_cell(roster *chosen, pb_cell_request cell) {
    chosen->cells = pb_resize(chosen->cells, chosen->cell_count + 1, sizeof cell);
    chosen->cells[chosen->cell_count++] = cell;
}

static void add_strategy(const pb_lineup *lineup, const pb_strategy *strategy,
                         const pb_pool_size *sizes, roster *chosen) {
    bool is_malloc = strategy == &pb_malloc_strategy;
    bool is_floor = strategy->traits & PB_STRATEGY_FLOOR;
    pb_cell_request cell = {
        .strategy = strategy->name,
        .role = is_floor ? RP_ROLE_FLOOR : RP_ROLE_CANDIDATE,
        .sizes = sizes,
        .planted_slowdown = strategy == lineup->slowed && !is_malloc ? lineup->slowdown : 0,
    };
    size_t count = is_malloc || (lineup->cross && !is_floor) ? lineup->allocators.count : 1;
    for (size_t i = 0; i < count; i++) {
        cell.allocator = &lineup->allocators.items[i];
        add_cell(chosen, cell);
        if (is_malloc && i == 0) {
            chosen->cells[chosen->cell_count - 1].role = RP_ROLE_BASELINE;
        }
    }
}

static void add_control(const pb_lineup *lineup, roster *chosen) {
    add_cell(chosen,
             (pb_cell_request){
                 .strategy = pb_malloc_strategy.name,
                 .allocator = &lineup->allocators.items[0],
                 .role = RP_ROLE_CONTROL,
                 .planted_slowdown = lineup->slowed == &pb_malloc_strategy ? lineup->slowdown : 0,
             });
}

static bool has_starting_size(const sc_trace *trace, const pb_pool_size *sizes) {
    for (uint32_t type = 0; type < trace->type_count; type++) {
        if (sizes ? sizes[type].capacity : trace->types[type].prewarm) {
            return true;
        }
    }
    return false;
}

static void add_warmings(const pb_lineup *lineup, const sc_trace *trace, const pb_pool_size *sizes,
                         roster *chosen) {
    static const pb_warming order[] = {PB_WARMING_NONE, PB_WARMING_STARTUP, PB_WARMING_SCENE,
                                       PB_WARMING_STAGGERED, PB_WARMING_WAVE};
    const pb_strategy *pool = &pb_stack_strategy;
    if (!lineup->warmings || !is_chosen(lineup, pool) || trace->parallel ||
        !has_starting_size(trace, sizes)) {
        return;
    }
    for (size_t i = 0; i < PB_COUNT(order); i++) {
        if (pb_warming_applies(order[i], trace)) {
            add_cell(chosen, (pb_cell_request){
                                 .strategy = pool->name,
                                 .allocator = &lineup->allocators.items[0],
                                 .warming = order[i],
                                 .sizes = sizes,
                                 .skipped_passes = PB_PASS_ALL & ~(uint32_t)PB_PASS_MEMORY,
                             });
            chosen->warming_count++;
        }
    }
}

static roster choose(const pb_lineup *lineup, const sc_trace *trace, const pb_pool_size *sizes) {
    roster chosen = {0};
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        if (!is_chosen(lineup, strategy)) {
            continue;
        }
        const char *obstacle = pb_measure_obstacle(trace, strategy->name);
        if (!obstacle) {
            add_strategy(lineup, strategy, sizes, &chosen);
            continue;
        }
        chosen.omissions =
            pb_resize(chosen.omissions, chosen.omission_count + 1, sizeof *chosen.omissions);
        chosen.omissions[chosen.omission_count++] =
            (rp_omission){pb_copy_text(strategy->name), pb_copy_text(obstacle)};
    }
    add_control(lineup, &chosen);
    add_warmings(lineup, trace, sizes, &chosen);
    return chosen;
}

static void complete(const pb_lineup *lineup, const roster *chosen, rp_scenario *scenario) {
    if (chosen->warming_count > 0) {
        scenario->cell_count -= chosen->warming_count;
        scenario->warming_count = chosen->warming_count;
        scenario->warmings =
            memcpy(pb_alloc(chosen->warming_count, sizeof(rp_cell)),
                   scenario->cells + scenario->cell_count, chosen->warming_count * sizeof(rp_cell));
    }
    for (size_t i = 0; i < scenario->cell_count; i++) {
        if (pb_strategy_find(scenario->cells[i].strategy)->traits & PB_STRATEGY_OLDEST_FIRST) {
            pb_add_note(scenario, "The ring cannot grow, so it starts at the workload's peak.");
            break;
        }
    }
    if (lineup->slowed) {
        char *note =
            pb_format("%s was slowed by %g%% on purpose.",
                      lineup->slowed == &pb_malloc_strategy ? "The control" : lineup->slowed->name,
                      lineup->slowdown * 100);
        pb_add_note(scenario, note);
        free(note);
    }
}

bool pb_lineup_measure(const pb_lineup *lineup, const sc_trace *traces, pb_pool_size *const *sizes,
                       size_t count, const pb_measure_settings *settings, rp_scenario *scenarios) {
    roster *rosters = pb_alloc(count, sizeof *rosters);
    pb_measure_job *jobs = pb_alloc(count, sizeof *jobs);
    for (size_t i = 0; i < count; i++) {
        rosters[i] = choose(lineup, &traces[i], sizes[i]);
        jobs[i] = (pb_measure_job){&traces[i], rosters[i].cells, rosters[i].cell_count};
    }
    bool measured = pb_measure_together(jobs, count, settings, scenarios);
    for (size_t i = 0; i < count; i++) {
        scenarios[i].omissions = rosters[i].omissions;
        scenarios[i].omission_count = rosters[i].omission_count;
        scenarios[i].tuned = sizes[i] != NULL;
        if (measured) {
            complete(lineup, &rosters[i], &scenarios[i]);
        }
        free(rosters[i].cells);
    }
    free(jobs);
    free(rosters);
    return measured;
}
