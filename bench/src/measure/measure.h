/* Measures one trace on a set of entrants, by the method in docs/measuring.md. */
#ifndef BENCH_MEASURE_MEASURE_H
#define BENCH_MEASURE_MEASURE_H

#include "adapters/strategy.h"
#include "replay/warming.h"
#include "system/allocator.h"
#include "system/progress.h"

#include <reports/results.h>
#include <scenarios/trace.h>

typedef struct pb_entrant_request {
    const char *strategy;
    const pb_allocator *allocator;
    rp_role role;
    pb_warming warming;
    /* One for each of the trace's types; NULL takes the prewarm that the trace declares. */
    const pb_pool_size *sizes;
    /* Extra busy time in each frame, as a share of it: a known answer to test the method on. */
    double planted_slowdown;
    uint32_t skipped_passes; /* of those in the settings */
} pb_entrant_request;

/* Passes beyond the first, whole-frame one. What a pass left out would measure stays NAN. */
enum {
    PB_PASS_WARM = 1 << 0,
    PB_PASS_EVENTS = 1 << 1,
    PB_PASS_GROUPED = 1 << 2,
    PB_PASS_MEMORY = 1 << 3, /* also counts misses, and checks every byte of every object */
    PB_PASS_ALL = (1 << 4) - 1
};

typedef struct pb_measure_settings {
    uint32_t rounds; /* 0 leaves only the memory pass */
    /* Further rounds, up to this many in all, are run while a trace is within its budget. */
    uint32_t max_rounds;
    double budget_seconds;
    uint32_t passes;
    bool skip_updates; /* timed frames hold only their gets and returns */
    bool aged_heap;
    size_t evict_bytes;    /* read through, untimed, before each frame or group of calls; or 0 */
    pb_progress *progress; /* advanced by 1 for each trace; may be NULL */
} pb_measure_settings;

enum {
    /* Every frame's time is kept for every entrant and round. */
    PB_MAX_MEASURED_FRAMES = 500000
};

/* Reports a trace that has nothing to measure, or too many frames, and gives false. */
bool pb_measure_accepts(const sc_trace *trace);

/* Why the named strategy cannot replay the trace, as a static string; NULL if it can. */
const char *pb_measure_obstacle(const sc_trace *trace, const char *name);

/* Fills `scenario`, whose entrants follow the order of `cells`. Gives false after reporting the
 * cause: a crashed worker, an unproven allocator or checksums that differ. */
bool pb_measure(const sc_trace *trace, const pb_entrant_request *entrants, size_t entrant_count,
                const pb_measure_settings *settings, rp_scenario *scenario);

typedef struct pb_measure_job {
    const sc_trace *trace;
    pb_entrant_request *entrants;
    size_t entrant_count;
} pb_measure_job;

/* pb_measure for each job, with their rounds interleaved. A shared machine stays in one state for
 * seconds, and favours some strategies in it; rounds spread over the whole call see more of those
 * states, so their intervals hold better. Free the scenarios on failure too. */
bool pb_measure_together(const pb_measure_job *jobs, size_t job_count,
                         const pb_measure_settings *settings, rp_scenario *scenarios);

/* Adds a copy of a sentence to the scenario's notes. */
void pb_add_note(rp_scenario *scenario, const char *note);

#endif
