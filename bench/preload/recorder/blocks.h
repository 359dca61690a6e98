/* What the hooks of malloc and of new share. */
#ifndef BENCH_PRELOAD_RECORDER_BLOCKS_H
#define BENCH_PRELOAD_RECORDER_BLOCKS_H

#include "hooking/hook.h"
#include "stacks.h"
#include "timing.h"

enum {
    PB_LONG_FREE_NS = 5000
};

#define PB_HOOK_INLINE static inline __attribute__((always_inline))

/* Ends a call that gave a block. The ticket comes after the block, whoever freed it last. */
PB_HOOK_INLINE void pb_end_allocation(pb_call *call, sc_slot_kind kind, const void *block,
                                      size_t bytes, pb_caller caller) {
    uint64_t key = pb_stack_key(call->connection, caller);
    uint64_t cost = pb_call_cost(call, bytes);
    pb_send_slot(call->connection, kind, (uintptr_t)block, cost, key);
    pb_call_end(call);
}

/* A free takes its ticket before another thread can get the block, so its time is not yet known and
 * goes with the thread's next. Gives false, and needs no pb_end_free, if it is not recorded. */
PB_HOOK_INLINE bool pb_begin_free(pb_call *call, const void *block) {
    if (block == NULL || !pb_call_begin(call)) {
        return false;
    }
    pb_send_free(call->connection, block);
    pb_call_start(call);
    return true;
}

PB_HOOK_INLINE void pb_end_free(pb_call *call) {
    pb_call_stop(call);
    pb_this_thread.free_cost = pb_call_cost(call, 0);
    /* A long one must not move to a later frame. */
    if (__builtin_expect(sc_slot_cost_ns(pb_this_thread.free_cost) > PB_LONG_FREE_NS, 0)) {
        pb_send_free(call->connection, NULL);
    }
    pb_call_end(call);
}

/* Defines the hook of a function that frees `block`. The last two are lists in parentheses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PB_HOOK_FREE(name, filter, parameters, arguments)                                          \
    static __attribute__((noinline)) void on_##name(void(*real) parameters,                        \
                                                    PB_HOOK_LIST parameters) {                     \
        pb_call call;                                                                              \
        bool recorded = pb_begin_free(&call, block);                                               \
        real arguments;                                                                            \
        if (recorded) {                                                                            \
            pb_end_free(&call);                                                                    \
        }                                                                                          \
    }                                                                                              \
    PB_HOOK_VOID(name, on_##name, filter, parameters, arguments)
// NOLINTEND(bugprone-macro-parentheses)

#endif
