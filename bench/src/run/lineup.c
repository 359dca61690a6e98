#include "run/lineup.h"

#include "system/memory.h"

#include <stdlib.h>
#include <string.h>

bool pb_lineup_has(const pb_lineup *lineup, const pb_strategy *strategy) {
    size_t index = 0;
    while (pb_strategy_at(index) != strategy) {
        index++;
    }
    return lineup->all || !(strategy->traits & PB_STRATEGY_POOLED) ||
           (lineup->strategies != 0 ? lineup->strategies >> index & 1
                                    : strategy->traits & PB_STRATEGY_DEFAULT);
}

static void add_strategy(const pb_lineup *lineup, const pb_strategy *strategy,
                         const pb_pool_size *sizes, pb_measure_job *job) {
    bool is_malloc = strategy == &pb_malloc_strategy;
    bool is_floor = strategy->traits & PB_STRATEGY_FLOOR;
    size_t count = is_malloc || (lineup->cross && !is_floor) ? lineup->allocators.count : 1;
    for (size_t i = 0; i < count; i++) {
        PB_APPEND(job->cells, job->cell_count) = (pb_cell_request){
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
    for (uint32_t type = 0; type < trace->type_count; type++) {
        if (sizes ? sizes[type].capacity : trace->types[type].prewarm) {
            return true;
        }
    }
    return false;
}

static void add_warmings(const pb_lineup *lineup, const pb_pool_size *sizes, pb_measure_job *job) {
    static const pb_warming order[] = {PB_WARMING_NONE, PB_WARMING_STARTUP, PB_WARMING_SCENE,
                                       PB_WARMING_STAGGERED, PB_WARMING_WAVE};
    for (size_t i = 0; i < PB_COUNT(order); i++) {
        if (pb_warming_applies(order[i], job->trace)) {
            PB_APPEND(job->cells, job->cell_count) = (pb_cell_request){
                .strategy = pb_stack_strategy.name,
                .allocator = &lineup->allocators.items[0],
                .warming = order[i],
                .sizes = sizes,
                .skipped_passes = PB_PASS_ALL & ~(uint32_t)PB_PASS_MEMORY,
            };
        }
    }
}

pb_measure_job pb_lineup_job(const pb_lineup *lineup, const sc_trace *trace,
                             const pb_pool_size *sizes) {
    pb_measure_job job = {.trace = trace};
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        if (pb_lineup_has(lineup, strategy) && !pb_measure_obstacle(trace, strategy->name)) {
            add_strategy(lineup, strategy, sizes, &job);
        }
    }
    PB_APPEND(job.cells, job.cell_count) = (pb_cell_request){
        .strategy = pb_malloc_strategy.name,
        .allocator = &lineup->allocators.items[0],
        .role = RP_ROLE_CONTROL,
        .planted_slowdown = lineup->slowed == &pb_malloc_strategy ? lineup->slowdown : 0,
    };
    if (lineup->warmings && pb_lineup_has(lineup, &pb_stack_strategy) && !trace->parallel &&
        has_starting_size(trace, sizes)) {
        add_warmings(lineup, sizes, &job);
    }
    return job;
}

void pb_lineup_complete(const pb_lineup *lineup, const pb_measure_job *job, rp_scenario *scenario) {
    while (scenario->cells[scenario->cell_count - 1].role != RP_ROLE_CONTROL) {
        scenario->cell_count--;
    }
    for (size_t i = scenario->cell_count; i < job->cell_count; i++) {
        PB_APPEND(scenario->warmings, scenario->warming_count) = scenario->cells[i];
    }
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_strategy_at(i)); i++) {
        const bool chosen = pb_lineup_has(lineup, strategy);
        const char *obstacle = chosen ? pb_measure_obstacle(job->trace, strategy->name) : NULL;
        if (obstacle) {
            PB_APPEND(scenario->omissions, scenario->omission_count) =
                (rp_omission){pb_copy_text(strategy->name), pb_copy_text(obstacle)};
        } else if (chosen && (strategy->traits & PB_STRATEGY_OLDEST_FIRST)) {
            pb_add_note(scenario, "The ring cannot grow, so it starts at the workload's peak.");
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
