#include "measure/measure.h"

#include "measure/measurement.h"
#include "system/available_memory.h"
#include "system/clock.h"
#include "system/machine.h"
#include "system/message.h"
#include "system/process.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_JOBS = 8 /* each holds its plan in memory, and a descriptor for every entrant */
};

static bool has_play_frame(const sc_trace *trace) {
    return memchr(trace->outline.loading, false, trace->outline.frame_count) != NULL;
}

bool pb_measure_accepts(const sc_trace *trace) {
    if (trace->event_count == 0) {
        return pb_error("%s has no events to replay", trace->outline.name);
    }
    if (trace->outline.frame_count > PB_MAX_MEASURED_FRAMES) {
        return pb_error("%s has %u frames, and at most %d can be measured at once; choose some "
                        "with --frames A:B",
                        trace->outline.name, trace->outline.frame_count, PB_MAX_MEASURED_FRAMES);
    }
    return has_play_frame(trace) ||
           pb_error("every frame of %s is loading, so there is no play to measure",
                    trace->outline.name);
}

/* A step of the events pass holds the calls of many frames, of which only the first would meet cold
 * caches. The grouped pass's short steps then give the calls' time too. */
static uint32_t passes_of(const pb_measure_settings *settings) {
    const bool from_groups = settings->evict_bytes > 0 && (settings->passes & PB_PASS_GROUPED);
    return from_groups ? settings->passes & ~(uint32_t)PB_PASS_EVENTS : settings->passes;
}

static bool prepare_entrant(const pb_measurement *measurement, const pb_entrant_request *request,
                            pb_replay_entrant *entrant) {
    const sc_trace *trace = measurement->trace;
    const char *obstacle = pb_measure_obstacle(trace, request->strategy);
    if (obstacle) {
        return pb_error("%s cannot replay %s: %s", request->strategy, trace->outline.name,
                        obstacle);
    }
    if (!pb_warms_at_startup(request->warming) &&
        (trace->outline.parallel || !pb_strategy_find(request->strategy)->prewarm)) {
        return pb_error("%s cannot be warmed during %s", request->strategy, trace->outline.name);
    }
    *entrant = (pb_replay_entrant){
        .request = request,
        .passes = passes_of(measurement->settings) & ~request->skipped_passes,
        .label = sc_format("%s with %s on %s", trace->outline.name, request->strategy,
                           request->allocator->name),
    };
    pb_board *board = pb_board_create(trace->outline.type_count, trace->outline.frame_count,
                                      &entrant->board_descriptor);
    if (!board) {
        return false;
    }
    entrant->board = board;
    snprintf(board->strategy, sizeof board->strategy, "%s", request->strategy);
    board->warming = request->warming;
    board->aged_heap = measurement->settings->aged_heap;
    board->evict_bytes = measurement->settings->evict_bytes;
    board->planted_slowdown = request->planted_slowdown;
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        pb_board_sizes(board)[type] =
            request->sizes ? request->sizes[type]
                           : (pb_pool_size){.capacity = trace->outline.types[type].prewarm};
    }
    return true;
}

/* Only the clock decides, never the results so far, which would bias the intervals. */
static bool wants_round(const pb_measurement *measurement) {
    const pb_measure_settings *settings = measurement->settings;
    double seconds_after = (double)(measurement->spent_ns + measurement->last_round_ns) / 1e9;
    return measurement->round_count < settings->rounds ||
           (measurement->round_count < settings->max_rounds &&
            seconds_after <= settings->budget_seconds);
}

/* The one that is furthest behind, or NULL when all are done. */
static pb_measurement *next_measurement(pb_measurement *all, size_t count) {
    pb_measurement *next = NULL;
    for (pb_measurement *measurement = all; measurement < all + count; measurement++) {
        if (wants_round(measurement) &&
            (!next || measurement->progress_shown < next->progress_shown)) {
            next = measurement;
        }
    }
    return next;
}

/* A round holds a worker for each entrant, and each has its own live set. */
static bool fits_memory(const pb_measure_job *job, const pb_measure_settings *settings) {
    /* With a pool's spare room, a list of the live, and a process around them. */
    double worker_bytes = 2e6;
    for (uint32_t t = 0; t < job->trace->outline.type_count; t++) {
        const sc_type *type = &job->trace->outline.types[t];
        worker_bytes += (double)type->peak_live * (type->size + 24.0) * 1.125;
    }
    const size_t workers = settings->rounds > 0 ? job->entrant_count : 1;
    const double available = pb_available_memory();
    return worker_bytes * (double)workers <= available ||
           pb_error(
               "%s needs about %s for each of %zu workers, and %s of memory is free, which holds "
               "%.0f; choose fewer with --strategy and --allocator, or a smaller workload",
               job->trace->outline.name, rp_bytes(worker_bytes).text, workers,
               rp_bytes(available).text, floor(available / worker_bytes));
}

static bool start_measurement(const pb_measure_job *job, const pb_measure_settings *settings,
                              pb_measurement *measurement) {
    int64_t start = pb_now_ns();
    *measurement = (pb_measurement){
        .trace = job->trace,
        .settings = settings,
        .plan_descriptor = -1,
        .entrants = sc_alloc(job->entrant_count, sizeof *measurement->entrants),
        .entrant_count = job->entrant_count,
    };
    if (!pb_measure_accepts(job->trace) || !fits_memory(job, settings)) {
        return false;
    }
    pb_plan_compile(job->trace, settings->passes & PB_PASS_GROUPED, settings->skip_updates,
                    &measurement->plan);
    measurement->plan_descriptor = pb_plan_share(&measurement->plan);
    free(measurement->plan.ops); /* most of the plan, and only workers read it */
    measurement->plan.ops = NULL;
    bool ready = measurement->plan_descriptor >= 0;
    for (size_t i = 0; ready && i < job->entrant_count; i++) {
        ready = prepare_entrant(measurement, &job->entrants[i], &measurement->entrants[i]);
    }
    ready = ready && pb_run_memory_passes(measurement);
    measurement->spent_ns = pb_now_ns() - start;
    return ready;
}

static void end_measurement(pb_measurement *measurement) {
    for (pb_replay_entrant *entrant = measurement->entrants;
         entrant < measurement->entrants + measurement->entrant_count; entrant++) {
        for (size_t pass = 0; pass < PB_TIMED_COUNT; pass++) {
            pb_series_free(&entrant->series[pass]);
        }
        pb_board_destroy(entrant->board, entrant->board_descriptor);
        free(entrant->setup_ns);
        free(entrant->label);
    }
    free(measurement->entrants);
    if (measurement->plan_descriptor >= 0) {
        close(measurement->plan_descriptor);
    }
    pb_plan_free(&measurement->plan);
}

static bool has_shared_type(const sc_outline *outline) {
    for (uint32_t type = 0; type < outline->type_count; type++) {
        if (outline->types[type].traits & SC_TRAIT_CROSSES_THREADS) {
            return true;
        }
    }
    return false;
}

static void note_conditions(const pb_measurement *measurement, rp_scenario *scenario) {
    cpu_set_t cores = pb_process_cores(PB_MAX_LANES);
    if (measurement->trace->outline.parallel && CPU_COUNT(&cores) < PB_MAX_LANES) {
        pb_add_note(scenario, "Only one core was available, so the two threads took turns on it "
                              "and the times say nothing about contention.");
    }
    if (!measurement->trace->outline.parallel && measurement->trace->outline.thread_count > 1) {
        pb_add_note(scenario, "The workload has several threads; it was replayed on one.");
    }
    if (!measurement->trace->outline.parallel && has_shared_type(&measurement->trace->outline)) {
        pb_add_note(scenario, "Some types cross threads. In the game those need a concurrent pool, "
                              "whichever pool is best on one thread.");
    }
}

static bool measure_batch(const pb_measure_job *jobs, size_t count,
                          const pb_measure_settings *settings, rp_scenario *scenarios) {
    pb_measurement all[BATCH_JOBS];
    size_t started = 0;
    bool done = true;
    for (; done && started < count; started++) {
        done = start_measurement(&jobs[started], settings, &all[started]);
    }
    for (pb_measurement *next; done && (next = next_measurement(all, started));) {
        done = pb_run_round(next);
    }
    for (size_t i = 0; i < started; i++) {
        if (done) {
            pb_progress_advance(settings->progress, 1 - all[i].progress_shown);
            pb_summarize(&all[i], &scenarios[i]);
            note_conditions(&all[i], &scenarios[i]);
        }
        end_measurement(&all[i]);
    }
    return done;
}

bool pb_measure_together(const pb_measure_job *jobs, size_t job_count,
                         const pb_measure_settings *settings, rp_scenario *scenarios) {
    memset(scenarios, 0, job_count * sizeof *scenarios);
    bool done = true;
    for (size_t first = 0; done && first < job_count; first += BATCH_JOBS) {
        size_t count = job_count - first < BATCH_JOBS ? job_count - first : BATCH_JOBS;
        done = measure_batch(jobs + first, count, settings, scenarios + first);
    }
    return done;
}

bool pb_measure(const sc_trace *trace, const pb_entrant_request *entrants, size_t entrant_count,
                const pb_measure_settings *settings, rp_scenario *scenario) {
    return pb_measure_together(
        &(pb_measure_job){trace, (pb_entrant_request *)entrants, entrant_count}, 1, settings,
        scenario);
}
