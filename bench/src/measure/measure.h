/* Measures one trace on a set of cells, by the method in docs/measuring.md. */
#ifndef BENCH_MEASURE_MEASURE_H
#define BENCH_MEASURE_MEASURE_H

#include "system/allocator.h"
#include "system/progress.h"

#include <reports/results.h>
#include <scenarios/trace.h>

typedef enum pb_warming {
    PB_WARMING_STARTUP, /* every pool is made ready before the first frame */
    PB_WARMING_NONE,
    PB_WARMING_SCENE,
    PB_WARMING_STAGGERED,
    PB_WARMING_WAVE
} pb_warming;

/* How one type's pool starts and grows. Zero means the pool's default. */
typedef struct pb_pool_size {
    uint32_t capacity;
    uint32_t growth_step;
    uint32_t max_live;
} pb_pool_size;

typedef struct pb_cell_request {
    const char *strategy;
    const pb_allocator *allocator;
    rp_role role;
    pb_warming warming;
    /* One for each of the trace's types; NULL takes the prewarm that the trace declares. */
    const pb_pool_size *sizes;
    /* Extra busy time in each frame, as a share of it: a known answer to test the method on. */
    double planted_slowdown;
} pb_cell_request;

/* Passes beyond the first, whole-frame one. What a pass left out would measure stays NAN. */
enum {
    PB_PASS_WARM = 1 << 0,
    PB_PASS_EVENTS = 1 << 1,
    PB_PASS_GROUPED = 1 << 2,
    PB_PASS_MEMORY = 1 << 3, /* also counts misses, and checks every byte of every object */
    PB_PASS_ALL = (1 << 4) - 1
};

typedef struct pb_measure_settings {
    uint32_t rounds;
    uint32_t passes;
    bool aged_heap;
    size_t evict_bytes;    /* read through between frames, untimed; 0 for none */
    pb_progress *progress; /* advanced by 1 in all; may be NULL */
} pb_measure_settings;

/* Why the strategy cannot replay the trace, as a static string; NULL if it can. */
const char *pb_measure_obstacle(const sc_trace *trace, const char *strategy);

/* Fills `scenario`, whose cells follow the order of `cells`. Gives false after reporting the
 * cause: a crashed worker, an unproven allocator or checksums that differ. */
bool pb_measure(const sc_trace *trace, const pb_cell_request *cells, size_t cell_count,
                const pb_measure_settings *settings, rp_scenario *scenario);

#endif
