/* All that an adapter includes: it builds both timed loops from one set of calls. */
#ifndef BENCH_ADAPTERS_LOOPS_LOOPS_H
#define BENCH_ADAPTERS_LOOPS_LOOPS_H

#include "adapters/loops/batch.h"
#include "adapters/loops/replay.h"

#include <gamepool/dense.h>

PB_INLINE void pb_visit(void *object, pb_sweep sweep) {
    if (sweep.in_batches) {
        pb_advance(object);
    } else {
        pb_visit_body(object, sweep);
    }
}

PB_INLINE void pb_visit_span(gp_span span, pb_sweep sweep) {
    unsigned char *object = span.data;
    if (sweep.update) {
        sweep.update(&(pb_objects){object, NULL, span.count, span.stride, sweep.size});
        return;
    }
    if (sweep.in_batches) {
        for (size_t i = 0; i < span.count; i++) {
            pb_visit(object + i * span.stride, sweep);
        }
        return;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < span.count; i++, object += span.stride) {
        pb_visit(object, sweep);
    }
}

/* Defines the loops from the fields of a pb_calls. A test finds the timed functions by their names,
 * and fails if one of them makes an indirect call. */
#define PB_DEFINE_LOOPS(name, ...)                                                                 \
    PB_DEFINE_REPLAY_LOOP(name, __VA_ARGS__);                                                      \
    static void timed_batch_##name(const pb_pool *pool, pb_live_set *set, pb_batch_kind kind) {    \
        pb_batch_run(&name##_calls, pool, set, kind);                                              \
    }                                                                                              \
    static const pb_head *peek_##name(const pb_pool *pool, pb_ref ref) {                           \
        return pb_batch_peek(&name##_calls, pool, ref);                                            \
    }                                                                                              \
    static const pb_batch_loop name##_batches = {timed_batch_##name, peek_##name}

/* The fields of a pb_strategy that has those loops. */
#define PB_LOOPS(name) .replay = &name##_replay, .batches = &name##_batches

#endif
