#include "soak/soak.h"

#include "soak/levels.h"
#include "soak/tides.h"
#include "system/message.h"

#include <reports/soak.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

/* Resident memory moves by a few pages from one process to the next. */
static const double FLAT_FACTOR = 1.01;
static const double RESIDENT_MARGIN_BYTES = 16384;

static bool suits(const pb_strategy *strategy, pb_tide_order order) {
    uint32_t traits = strategy->traits;
    pb_tide_order suited = traits & PB_STRATEGY_OLDEST_FIRST ? PB_TIDE_OLDEST_FIRST
                           : traits & PB_STRATEGY_BULK_ONLY  ? PB_TIDE_BULK
                                                             : PB_TIDE_RANDOM;
    return (traits & PB_STRATEGY_POOLED) &&
           (order == suited || (order == PB_TIDE_SMALL && suited == PB_TIDE_RANDOM) ||
            (order == PB_TIDE_TWO_THREADS && (traits & PB_STRATEGY_ANY_THREAD)));
}

/* The load after the last of the tides is that of the levels. */
enum {
    LEVELS = PB_TIDE_COUNT,
    LOAD_COUNT
};

static pb_measure_job choose_entrants(size_t load, const pb_allocators *allocators) {
    pb_measure_job job = {0};
    if (load == LEVELS) {
        SC_APPEND(job.entrants, job.entrant_count) =
            (pb_entrant_request){.strategy = pb_malloc_strategy.name,
                                 .allocator = pb_allocators_named(allocators, PB_OWN_ALLOCATOR)};
        return job;
    }
    for (size_t i = 0; pb_strategy_at(i); i++) {
        if (suits(pb_strategy_at(i), (pb_tide_order)load)) {
            SC_APPEND(job.entrants, job.entrant_count) = (pb_entrant_request){
                .strategy = pb_strategy_name(i), .allocator = allocators->items};
        }
    }
    return job;
}

static bool weigh(const pb_measure_job *job, size_t load, uint32_t frames, rp_scenario *scenario) {
    sc_trace trace;
    sc_error error;
    const bool simulated = load == LEVELS
                               ? pb_levels_simulate(frames, &trace, &error)
                               : pb_tides_simulate((pb_tide_order)load, frames, &trace, &error);
    if (!simulated) {
        return pb_error("%s", error.message);
    }
    const pb_measure_settings untimed = {.passes = PB_PASS_MEMORY};
    const bool measured = pb_measure(&trace, job->entrants, job->entrant_count, &untimed, scenario);
    sc_trace_free(&trace);
    return measured;
}

static pb_exit judge(rp_soak_row *rows, size_t count) {
    bool all_flat = true;
    for (rp_soak_row *row = rows; row < rows + count; row++) {
        row->flat = row->reserved_bytes[1] <= row->reserved_bytes[0] * FLAT_FACTOR &&
                    !(row->resident_bytes[1] >
                      row->resident_bytes[0] * FLAT_FACTOR + RESIDENT_MARGIN_BYTES);
        all_flat &= row->flat;
    }
    return !rp_write_soak(stdout, rows, count) ? PB_EXIT_FAILED
           : all_flat                          ? PB_EXIT_OK
                                               : PB_EXIT_REGRESSION;
}

pb_exit pb_soak(uint32_t minutes) {
    const uint32_t frames[] = {PB_SOAK_EARLY_MINUTES * PB_SOAK_FRAMES_A_MINUTE,
                               minutes * PB_SOAK_FRAMES_A_MINUTE};
    pb_allocators allocators;
    bool measured = pb_allocators_find(PB_OWN_ALLOCATOR, &allocators) == PB_ALLOCATOR_OK;
    rp_scenario runs[LOAD_COUNT][2] = {0};
    rp_soak_row *rows = NULL;
    size_t count = 0;
    for (size_t load = 0; measured && load < LOAD_COUNT; load++) {
        pb_measure_job job = choose_entrants(load, &allocators);
        rp_scenario *run = runs[load];
        measured = weigh(&job, load, frames[0], &run[0]) && weigh(&job, load, frames[1], &run[1]);
        for (size_t i = 0; measured && i < job.entrant_count && i < run[0].entrant_count &&
                           i < run[1].entrant_count;
             i++) {
            const rp_memory early = run[0].entrants[i].memory;
            const rp_memory whole = run[1].entrants[i].memory;
            SC_APPEND(rows, count) = (rp_soak_row){
                load == LEVELS ? "gamepool_malloc" : job.entrants[i].strategy, run->name,
                .reserved_bytes = {early.peak_reserved_bytes, whole.peak_reserved_bytes},
                .resident_bytes = {early.peak_rss_bytes, whole.peak_rss_bytes}};
        }
        free(job.entrants);
    }
    SC_APPEND(rows, count) = (rp_soak_row){
        "voice", "finished or stolen",
        .reserved_bytes = {pb_tides_play_voices(frames[0]), pb_tides_play_voices(frames[1])},
        .resident_bytes = {NAN, NAN}};
    const pb_exit status = measured ? judge(rows, count) : PB_EXIT_FAILED;
    for (size_t i = 0; i < 2 * LOAD_COUNT; i++) {
        rp_scenario_free(&runs[i / 2][i % 2]);
    }
    free(rows);
    pb_allocators_free(&allocators);
    return status;
}
