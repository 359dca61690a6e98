/* Times each call of the allocator, and the recorder's own work around it. Call only between
 * sc_enter and sc_leave. Nothing here changes errno. */
#ifndef RECORDER_TIMING_H
#define RECORDER_TIMING_H

#include "connection.h"

#include <scenarios/ticks.h>

enum {
    /* The recorder's share of one call in this many stands for the others. A prime keeps it out of
     * step with the game's loops. */
    SC_CALLS_PER_AUDIT = 61,
    SC_SLOW_CALL_NS = 50 * 1000
};

/* One call, from the hook's start to its end. */
typedef struct sc_call {
    sc_connection *connection;
    uint64_t audit_ticks;            /* when the hook began, or 0 if this call is not audited */
    uint64_t start_ticks, end_ticks; /* of the real function */
} sc_call;

/* Sends the clock and what the thread has used; `with_process` adds what the process has. */
void sc_send_usage(sc_connection *connection, bool with_process);

/* Takes the time for which the thread had lost its core out of a slow call's. */
float sc_without_preemption(sc_connection *connection, float call_ns);

void sc_audit_call(uint64_t hook_ticks, uint64_t real_ticks);

/* With the time of the thread's previous free, which is all that NULL sends. */
static inline void sc_send_free(sc_connection *connection, const void *block) {
    sc_send_slot(connection, SC_SLOT_FREE, (uintptr_t)block,
                 sc_slot_cost(0, sc_this_thread.free_ns), 0);
    sc_this_thread.free_ns = 0;
}

/* Gives false, and needs no sc_call_end, if the call is not the game's or is not being recorded. */
static inline bool sc_call_begin(sc_call *call) {
    if (!sc_enter()) {
        return false;
    }
    call->audit_ticks = ++sc_this_thread.calls_since_audit >= SC_CALLS_PER_AUDIT ? sc_ticks() : 0;
    call->connection = sc_connected();
    if (call->connection == NULL) {
        sc_leave();
    }
    return call->connection != NULL;
}

/* Goes just before the real function, and sc_call_stop just after. */
static inline void sc_call_start(sc_call *call) {
    call->start_ticks = sc_ticks();
    if (__builtin_expect(call->start_ticks >= sc_this_thread.next_reading_ticks, 0)) {
        sc_send_usage(call->connection, false);
        call->start_ticks = sc_ticks();
    }
}

static inline void sc_call_stop(sc_call *call) {
    call->end_ticks = sc_ticks();
}

/* The processor runs part of a call while it reads the counter, so the reading adds anything from
 * none to all of its own cost. Taking half off leaves the least error: about 5 ns a call at most.
 */
static inline float sc_call_ns(const sc_call *call) {
    float ticks = (float)(int64_t)(call->end_ticks - call->start_ticks);
    float ns = (ticks - sc_this_thread.counter_ticks / 2) * call->connection->ns_per_tick;
    return __builtin_expect(__builtin_fabsf(ns) < SC_SLOW_CALL_NS, 1)
               ? ns
               : sc_without_preemption(call->connection, ns);
}

static inline void sc_call_end(const sc_call *call) {
    if (__builtin_expect(call->audit_ticks != 0, 0)) {
        sc_audit_call(sc_ticks() - call->audit_ticks, call->end_ticks - call->start_ticks);
    }
    sc_leave();
}

/* Counts rare work of the recorder's in full. `stalled_ticks` is the thread's at `start_ticks`. */
static inline void sc_count_own_work(uint64_t start_ticks, uint64_t stalled_ticks) {
    int64_t ticks =
        (int64_t)(sc_ticks() - start_ticks - (sc_this_thread.stalled_ticks - stalled_ticks));
    sc_this_thread.own_ticks += ticks > 0 ? (uint64_t)ticks : 0;
    sc_this_thread.calls_since_audit %= SC_CALLS_PER_AUDIT;
}

#endif
