/* Times each call of the allocator, and the recorder's own work around it. Call only between
 * pb_recorder_enter and pb_recorder_leave. Nothing here changes errno. */
#ifndef BENCH_PRELOAD_RECORDER_TIMING_H
#define BENCH_PRELOAD_RECORDER_TIMING_H

#include "connection.h"

#include <scenarios/ticks.h>

enum {
    /* The recorder's share of one call in this many stands for the others. A prime keeps it out of
     * step with the game's loops. */
    PB_CALLS_PER_AUDIT = 61,
    PB_SLOW_CALL_NS = 50 * 1000
};

/* One call, from the hook's start to its end. */
typedef struct pb_call {
    pb_connection *connection;
    uint64_t audit_ticks;            /* when the hook began, or 0 if this call is not audited */
    uint64_t start_ticks, end_ticks; /* of the real function */
} pb_call;

/* Sends the clock and what the thread has used; `with_process` adds what the process has. */
void pb_send_usage(pb_connection *connection, bool with_process);

/* Takes the time for which the thread had lost its core out of a slow call's. */
float pb_without_preemption(pb_connection *connection, float call_ns);

void pb_audit_call(uint64_t hook_ticks, uint64_t real_ticks);

/* With the time of the thread's previous free, which is all that NULL sends. */
static inline void pb_send_free(pb_connection *connection, const void *block) {
    pb_send_slot(connection, SC_SLOT_FREE, (uintptr_t)block,
                 sc_slot_cost(0, pb_this_thread.free_ns), 0);
    pb_this_thread.free_ns = 0;
}

/* Gives false, and needs no pb_call_end, if the call is not the game's or is not being recorded. */
static inline bool pb_call_begin(pb_call *call) {
    if (!pb_recorder_enter()) {
        return false;
    }
    call->audit_ticks = ++pb_this_thread.calls_since_audit >= PB_CALLS_PER_AUDIT ? sc_ticks() : 0;
    call->connection = pb_connected();
    if (call->connection == NULL) {
        pb_recorder_leave();
    }
    return call->connection != NULL;
}

/* Goes just before the real function, and pb_call_stop just after. */
static inline void pb_call_start(pb_call *call) {
    call->start_ticks = sc_ticks();
    if (__builtin_expect(call->start_ticks >= pb_this_thread.next_reading_ticks, 0)) {
        pb_send_usage(call->connection, false);
        call->start_ticks = sc_ticks();
    }
}

static inline void pb_call_stop(pb_call *call) {
    call->end_ticks = sc_ticks();
}

/* The processor runs part of a call while it reads the counter, so the reading adds anything from
 * none to all of its own cost. Taking half off leaves the least error: about 5 ns a call at most.
 */
static inline float pb_call_ns(const pb_call *call) {
    float ticks = (float)(int64_t)(call->end_ticks - call->start_ticks);
    float ns = (ticks - pb_this_thread.counter_ticks / 2) * call->connection->ns_per_tick;
    return __builtin_expect(__builtin_fabsf(ns) < PB_SLOW_CALL_NS, 1)
               ? ns
               : pb_without_preemption(call->connection, ns);
}

static inline void pb_call_end(const pb_call *call) {
    if (__builtin_expect(call->audit_ticks != 0, 0)) {
        pb_audit_call(sc_ticks() - call->audit_ticks, call->end_ticks - call->start_ticks);
    }
    pb_recorder_leave();
}

/* Counts rare work of the recorder's in full. `stalled_ticks` is the thread's at `start_ticks`. */
static inline void pb_count_recorder_work(uint64_t start_ticks, uint64_t stalled_ticks) {
    int64_t ticks =
        (int64_t)(sc_ticks() - start_ticks - (pb_this_thread.stalled_ticks - stalled_ticks));
    pb_this_thread.recorder_ticks += ticks > 0 ? (uint64_t)ticks : 0;
    pb_this_thread.calls_since_audit %= PB_CALLS_PER_AUDIT;
}

#endif
