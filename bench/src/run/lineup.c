#include "run/lineup.h"

#include "adapters/plugins.h"
#include "sizing/plan.h"

#include <reports/summary.h>
#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

static uint64_t bit_of(const pb_strategy *strategy) {
    size_t index = 0;
    while (pb_strategy_at(index) != strategy) {
        index++;
    }
    return (uint64_t)1 << index;
}

bool pb_lineup_has(const pb_lineup *lineup, const pb_strategy *strategy) {
    if (lineup->all || !(strategy->traits & PB_STRATEGY_POOLED) ||
        (strategy->traits & PB_STRATEGY_PLUGIN)) {
        return true;
    }
    return lineup->strategies != 0 ? (lineup->strategies & bit_of(strategy)) != 0
                                   : (strategy->traits & PB_STRATEGY_DEFAULT) != 0;
}

pb_lineup pb_lineup_of_main_pools(const pb_lineup *lineup) {
    pb_lineup fewer = *lineup;
    fewer.all = false;
    fewer.warmings = false;
    for (size_t i = 0; lineup->strategies == 0 && rp_main_pools[i] != NULL; i++) {
        fewer.strategies |= bit_of(pb_strategy_find(rp_main_pools[i]));
    }
    if (fewer.slowed != NULL && !pb_lineup_has(&fewer, fewer.slowed)) {
        fewer.slowed = NULL;
    }
    return fewer;
}

/* The default set has a pool for one order of returns only where it fits, and does not name it
 * elsewhere. */
static bool is_chosen(const pb_lineup *lineup, const pb_strategy *strategy, const sc_trace *trace) {
    const bool by_default = !lineup->all && lineup->strategies == 0;
    const bool unsuited = (strategy->traits & PB_STRATEGY_ORDERED) &&
                          pb_measure_obstacle(trace, strategy->name) != NULL;
    return pb_lineup_has(lineup, strategy) && !(by_default && unsuited);
}

static void add_strategy(const pb_lineup *lineup, const pb_strategy *strategy,
                         const pb_pool_size *sizes, pb_measure_job *job) {
    bool is_malloc = strategy == &pb_malloc_strategy;
    bool is_floor = strategy->traits & PB_STRATEGY_FLOOR;
    size_t count = is_malloc || (lineup->cross && !is_floor) ? lineup->allocators.count : 1;
    for (size_t i = 0; i < count; i++) {
        SC_APPEND(job->entrants, job->entrant_count) = (pb_entrant_request){
            .strategy = strategy->name,
            .allocator = &lineup->allocators.items[i],
            .role = is_floor              ? RP_ROLE_FLOOR
                    : is_malloc && i == 0 ? RP_ROLE_BASELINE
                                          : RP_ROLE_CANDIDATE,
            .sizes = sizes,
            .planted_slowdown = strategy == lineup->slowed && !is_malloc ? lineup->slowdown : 0,
        };
    }
}

static bool has_starting_size(const sc_trace *trace, const pb_pool_size *sizes) {
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        if (sizes ? sizes[type].capacity : trace->outline.types[type].prewarm) {
            return true;
        }
    }
    return false;
}

static void add_warmings(const pb_lineup *lineup, const pb_pool_size *sizes, pb_measure_job *job) {
    static const pb_warming order[] = {PB_WARMING_NONE, PB_WARMING_STARTUP, PB_WARMING_SCENE,
                                       PB_WARMING_STAGGERED, PB_WARMING_WAVE};
    for (size_t i = 0; i < SC_COUNT(order); i++) {
        if (pb_warming_applies(order[i], job->trace)) {
            SC_APPEND(job->entrants, job->entrant_count) = (pb_entrant_request){
                .strategy = pb_stack_strategy.name,
                .allocator = &lineup->allocators.items[0],
                .warming = order[i],
                .sizes = sizes,
                .skipped_passes = PB_PASS_ALL & ~(uint32_t)PB_PASS_MEMORY,
            };
        }
    }
}

pb_pool_size *pb_tuned_sizes(const sc_trace *trace) {
    pb_pool_size *sizes = sc_alloc(trace->outline.type_count, sizeof *sizes);
    for (uint32_t t = 0; t < trace->outline.type_count; t++) {
        const sc_type *type = &trace->outline.types[t];
        const rp_pool_plan plan =
            pb_plan_pool(type->size, type->peak_live, type->cap, PB_INITIAL_FACTOR, PB_MAX_FACTOR);
        sizes[t] = (pb_pool_size){plan.initial, plan.growth_step};
    }
    return sizes;
}

/* Which pool is the best is known only afterwards, so each is measured. */
static void add_tuned(size_t entrant_count, const pb_pool_size *tuned, pb_measure_job *job) {
    for (size_t i = 0; i < entrant_count; i++) {
        pb_entrant_request entrant = job->entrants[i];
        if ((pb_strategy_find(entrant.strategy)->traits & PB_STRATEGY_POOLED) &&
            entrant.allocator == job->entrants->allocator) {
            entrant.warming = PB_WARMING_TUNED;
            entrant.sizes = tuned;
            entrant.skipped_passes = PB_PASS_ALL & ~(uint32_t)PB_PASS_MEMORY;
            SC_APPEND(job->entrants, job->entrant_count) = entrant;
        }
    }
}

static const char *best_pool(const rp_scenario *scenario) {
    rp_summary summary = rp_summarize(scenario);
    const char *name = summary.best_pool != NULL ? summary.best_pool->entrant->strategy : "";
    rp_summary_free(&summary);
    return name;
}

pb_measure_job pb_lineup_job(const pb_lineup *lineup, const sc_trace *trace,
                             const pb_pool_size *sizes, const pb_pool_size *tuned) {
    pb_measure_job job = {.trace = trace};
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        if (is_chosen(lineup, strategy, trace) && !pb_measure_obstacle(trace, strategy->name)) {
            add_strategy(lineup, strategy, sizes, &job);
        }
    }
    SC_APPEND(job.entrants, job.entrant_count) = (pb_entrant_request){
        .strategy = pb_malloc_strategy.name,
        .allocator = &lineup->allocators.items[0],
        .role = RP_ROLE_CONTROL,
        .planted_slowdown = lineup->slowed == &pb_malloc_strategy ? lineup->slowdown : 0,
    };
    const size_t entrant_count = job.entrant_count;
    if (lineup->warmings && pb_lineup_has(lineup, &pb_stack_strategy) && !trace->outline.parallel &&
        has_starting_size(trace, sizes)) {
        add_warmings(lineup, sizes, &job);
    }
    if (lineup->warmings) {
        add_tuned(entrant_count, tuned, &job);
    }
    return job;
}

void pb_lineup_complete(const pb_lineup *lineup, const pb_measure_job *job, rp_scenario *scenario) {
    while (scenario->entrants[scenario->entrant_count - 1].role != RP_ROLE_CONTROL) {
        scenario->entrant_count--;
    }
    if (pb_plugins_update() != NULL) {
        pb_add_note(scenario, "A plug-in supplied the update.");
    }
    const char *best = best_pool(scenario);
    for (size_t i = scenario->entrant_count; i < job->entrant_count; i++) {
        rp_run_entrant *entrant = &scenario->entrants[i];
        if (strcmp(entrant->strategy, pb_stack_strategy.name) == 0 ||
            strcmp(entrant->strategy, best) == 0) {
            SC_APPEND(scenario->warmings, scenario->warming_count) = *entrant;
        } else {
            rp_entrant_free(entrant);
        }
    }
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        const bool chosen = is_chosen(lineup, strategy, job->trace);
        const char *obstacle = chosen ? pb_measure_obstacle(job->trace, strategy->name) : NULL;
        if (obstacle) {
            SC_APPEND(scenario->omissions, scenario->omission_count) =
                (rp_omission){sc_copy_text(strategy->name), sc_copy_text(obstacle)};
        } else if (chosen && (strategy->traits & PB_STRATEGY_OLDEST_FIRST)) {
            pb_add_note(scenario, "The ring cannot grow, so it starts at the workload's peak.");
        }
    }
    if (lineup->slowed) {
        char *note =
            sc_format("%s was slowed by %g%% on purpose.",
                      lineup->slowed == &pb_malloc_strategy ? "The control" : lineup->slowed->name,
                      lineup->slowdown * 100);
        pb_add_note(scenario, note);
        free(note);
    }
}
