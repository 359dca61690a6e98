#include "measure/measure.h"

#include "measure/measurement.h"
#include "system/clock.h"
#include "system/machine.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_JOBS = 8 /* each holds its plan in memory, and a descriptor for every cell */
};

static bool has_play_frame(const sc_trace *trace) {
    return memchr(trace->loading, false, trace->frame_count) != NULL;
}

bool pb_measure_accepts(const sc_trace *trace) {
    if (trace->event_count == 0) {
        return pb_error("%s has no events to replay", trace->name);
    }
    if (trace->frame_count > PB_MAX_MEASURED_FRAMES) {
        return pb_error("%s has %u frames, and at most %d can be measured at once; choose some "
                        "with --frames A:B",
                        trace->name, trace->frame_count, PB_MAX_MEASURED_FRAMES);
    }
    return has_play_frame(trace) ||
           pb_error("every frame of %s is loading, so there is no play to measure", trace->name);
}

static bool prepare_cell(const pb_measurement *own, const pb_cell_request *request, pb_cell *cell) {
    const sc_trace *trace = own->trace;
    const char *obstacle = pb_measure_obstacle(trace, request->strategy);
    if (obstacle) {
        return pb_error("%s cannot replay %s: %s", request->strategy, trace->name, obstacle);
    }
    if (!pb_warms_at_startup(request->warming) &&
        (trace->parallel || !pb_strategy_find(request->strategy)->prewarm)) {
        return pb_error("%s cannot be warmed during %s", request->strategy, trace->name);
    }
    *cell = (pb_cell){
        .request = request,
        .passes = own->settings->passes & ~request->skipped_passes,
        .label =
            pb_format("%s with %s on %s", trace->name, request->strategy, request->allocator->name),
    };
    pb_board *board =
        pb_board_create(trace->type_count, trace->frame_count, &cell->board_descriptor);
    if (!board) {
        return false;
    }
    cell->board = board;
    snprintf(board->strategy, sizeof board->strategy, "%s", request->strategy);
    board->warming = request->warming;
    board->aged_heap = own->settings->aged_heap;
    board->evict_bytes = own->settings->evict_bytes;
    board->planted_slowdown = request->planted_slowdown;
    for (uint32_t type = 0; type < trace->type_count; type++) {
        pb_board_sizes(board)[type] = request->sizes
                                          ? request->sizes[type]
                                          : (pb_pool_size){.capacity = trace->types[type].prewarm};
    }
    return true;
}

/* Only the clock decides, never the results so far, which would bias the intervals. */
static bool wants_round(const pb_measurement *own) {
    const pb_measure_settings *settings = own->settings;
    double seconds_after = (double)(own->spent_ns + own->last_round_ns) / 1e9;
    return own->round_count < settings->rounds ||
           (own->round_count < settings->max_rounds && seconds_after <= settings->budget_seconds);
}

/* The one that is furthest behind, or NULL when all are done. */
static pb_measurement *next_measurement(pb_measurement *all, size_t count) {
    pb_measurement *next = NULL;
    for (pb_measurement *own = all; own < all + count; own++) {
        if (wants_round(own) && (!next || own->progress_shown < next->progress_shown)) {
            next = own;
        }
    }
    return next;
}

/* A round holds a worker for each cell, and each has its own live set. */
static bool fits_memory(const pb_measure_job *job, const pb_measure_settings *settings) {
    /* With a pool's spare room, a list of the live, and a process around them. */
    double worker_bytes = 2e6;
    for (uint32_t t = 0; t < job->trace->type_count; t++) {
        const sc_type *type = &job->trace->types[t];
        worker_bytes += (double)type->peak_live * (type->size + 24.0) * 1.125;
    }
    const size_t workers = settings->rounds > 0 ? job->cell_count : 1;
    const double available = pb_available_memory();
    return worker_bytes * (double)workers <= available ||
           pb_error(
               "%s needs about %s for each of %zu workers, and %s of memory is free, which holds "
               "%.0f; choose fewer with --strategy and --allocator, or a smaller workload",
               job->trace->name, rp_bytes(worker_bytes).text, workers, rp_bytes(available).text,
               floor(available / worker_bytes));
}

static bool start_measurement(const pb_measure_job *job, const pb_measure_settings *settings,
                              pb_measurement *own) {
    int64_t start = pb_now_ns();
    *own = (pb_measurement){
        .trace = job->trace,
        .settings = settings,
        .plan_descriptor = -1,
        .cells = pb_alloc(job->cell_count, sizeof *own->cells),
        .cell_count = job->cell_count,
    };
    if (!pb_measure_accepts(job->trace) || !fits_memory(job, settings)) {
        return false;
    }
    pb_plan_compile(job->trace, settings->passes & PB_PASS_GROUPED, settings->skip_updates,
                    &own->plan);
    own->plan_descriptor = pb_plan_share(&own->plan);
    free(own->plan.ops); /* most of the plan, and only workers read it */
    own->plan.ops = NULL;
    bool ready = own->plan_descriptor >= 0;
    for (size_t i = 0; ready && i < job->cell_count; i++) {
        ready = prepare_cell(own, &job->cells[i], &own->cells[i]);
    }
    ready = ready && pb_run_memory_passes(own);
    own->spent_ns = pb_now_ns() - start;
    return ready;
}

static void end_measurement(pb_measurement *own) {
    for (pb_cell *cell = own->cells; cell < own->cells + own->cell_count; cell++) {
        for (size_t pass = 0; pass < PB_TIMED_COUNT; pass++) {
            pb_series_free(&cell->series[pass]);
        }
        pb_board_destroy(cell->board, cell->board_descriptor);
        free(cell->setup_ns);
        free(cell->label);
    }
    free(own->cells);
    if (own->plan_descriptor >= 0) {
        close(own->plan_descriptor);
    }
    pb_plan_free(&own->plan);
}

static void note_conditions(const pb_measurement *own, rp_scenario *scenario) {
    cpu_set_t cores = pb_process_cores(PB_MAX_LANES);
    if (own->trace->parallel && CPU_COUNT(&cores) < PB_MAX_LANES) {
        pb_add_note(scenario, "Only one core was available, so the two threads took turns on it "
                              "and the times say nothing about contention.");
    }
    if (!own->trace->parallel && own->trace->thread_count > 1) {
        pb_add_note(scenario, "The workload has several threads; it was replayed on one.");
    }
    if (own->settings->aged_heap) {
        pb_add_note(scenario, "The heap was aged first. Resident bytes count only what was added "
                              "to it, so objects that fill its holes cost none.");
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

bool pb_measure(const sc_trace *trace, const pb_cell_request *cells, size_t cell_count,
                const pb_measure_settings *settings, rp_scenario *scenario) {
    return pb_measure_together(&(pb_measure_job){trace, (pb_cell_request *)cells, cell_count}, 1,
                               settings, scenario);
}
