/* A strategy in the steady state of one access pattern, ready to be timed. Its pool keeps its
 * statistics, and the loops reach it through a pointer. */
#ifndef BENCH_MICRO_FIXTURE_H
#define BENCH_MICRO_FIXTURE_H

#include "adapters/loops/live_set.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An operation is a get and a return, but in the first three. */
typedef enum pb_pattern {
    PB_PATTERN_GET,
    PB_PATTERN_RETURN,
    PB_PATTERN_ITERATE,
    PB_PATTERN_PAIR,
    PB_PATTERN_LIFO,
    PB_PATTERN_FIFO,
    PB_PATTERN_RANDOM,
    PB_PATTERN_CHURN,
    PB_PATTERN_HANDOFF, /* one thread gets, the other reads and returns */
    PB_PATTERN_COUNT
} pb_pattern;

typedef struct pb_load {
    pb_pattern pattern;
    uint32_t object_size; /* a multiple of sizeof(pb_head) */
    uint32_t batch;       /* objects of each thread; churn needs at least twice PB_BURST */
    uint32_t threads;     /* 1 or 2 */
    bool prewarmed;       /* the pool starts with a batch's capacity, and not empty */
} pb_load;

typedef struct pb_fixture pb_fixture;

const char *pb_pattern_name(pb_pattern pattern);

/* Whether the load makes sense, and the strategy can carry it. */
bool pb_load_suits(const pb_load *load, const pb_strategy *strategy);

/* Operations of each thread in one step. */
uint32_t pb_load_step_operations(const pb_load *load);

/* Fills and ages the pool. `backing` may be NULL. Gives NULL on failure. The
 * fixture's own tables stay off the heap, and last until the process ends. */
pb_fixture *pb_fixture_create(const pb_strategy *strategy, const pb_load *load,
                              const gp_allocator *backing);
void pb_fixture_destroy(pb_fixture *fixture);

/* Gives the time of `steps` steps, or -1 when a get or a return failed. */
double pb_fixture_run_ns(pb_fixture *fixture, uint32_t steps);

/* Only for a strategy that has statistics. */
gp_stats pb_fixture_stats(pb_fixture *fixture);

/* Whether every live object holds what was last written to it, and the pool counts as many as
 * there are. The same steps give the same checksum on every strategy. */
bool pb_fixture_verify(pb_fixture *fixture, uint64_t *checksum);

#ifdef __cplusplus
}
#endif

#endif
