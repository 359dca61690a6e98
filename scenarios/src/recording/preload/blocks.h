/* What the hooks of malloc and of new share. */
#ifndef RECORDER_BLOCKS_H
#define RECORDER_BLOCKS_H

#include "hooking/hook.h"
#include "stacks.h"
#include "timing.h"

enum {
    SC_LONG_FREE_NS = 5000
};

#define SC_INLINE static inline __attribute__((always_inline))

/* Ends a call that gave a block. The ticket comes after the block, whoever freed it last. */
SC_INLINE void sc_end_allocation(sc_call *call, sc_slot_kind kind, const void *block, size_t bytes,
                                 sc_caller caller) {
    uint64_t key = sc_stack_key(call->connection, caller, call->end_ticks);
    uint64_t cost = sc_slot_cost(bytes, sc_call_ns(call));
    sc_send_slot(call->connection, kind, (uintptr_t)block, cost, key);
    sc_call_end(call);
}

/* A free takes its ticket before another thread can get the block, so its time is not yet known and
 * goes with the thread's next. Gives false, and needs no sc_end_free, if it is not recorded. */
SC_INLINE bool sc_begin_free(sc_call *call, const void *block) {
    if (block == NULL || !sc_call_begin(call)) {
        return false;
    }
    sc_send_free(call->connection, block);
    sc_call_start(call);
    return true;
}

SC_INLINE void sc_end_free(sc_call *call) {
    sc_call_stop(call);
    sc_this_thread.free_ns = sc_call_ns(call);
    /* A long one must not move to a later frame. */
    if (__builtin_expect(sc_this_thread.free_ns > SC_LONG_FREE_NS, 0)) {
        sc_send_free(call->connection, NULL);
    }
    sc_call_end(call);
}

/* Defines the hook of a function that frees `block`. The last two are lists in parentheses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SC_HOOK_FREE(name, filter, parameters, arguments)                                          \
    static __attribute__((noinline)) void on_##name(void(*real) parameters,                        \
                                                    SC_HOOK_LIST parameters) {                     \
        sc_call call;                                                                              \
        bool recorded = sc_begin_free(&call, block);                                               \
        real arguments;                                                                            \
        if (recorded) {                                                                            \
            sc_end_free(&call);                                                                    \
        }                                                                                          \
    }                                                                                              \
    SC_HOOK_VOID(name, on_##name, filter, parameters, arguments)
// NOLINTEND(bugprone-macro-parentheses)

#endif
