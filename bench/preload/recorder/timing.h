/* Times the allocator's calls, and the recorder's own work around them. Call only between
 * pb_recorder_enter and pb_recorder_leave. Nothing here changes errno.
 *
 * Two readings of the counter cost more than a quick call does. So calls come in runs: the first
 * runs of each millisecond are all timed, and of the later ones a random few, by which the
 * collector estimates the rest. A slow call that is not timed is still noticed, by the collector's
 * beats that pass during it. The beats also show how far the timed calls are off: see
 * scenarios/beats.h. */
#ifndef BENCH_PRELOAD_RECORDER_TIMING_H
#define BENCH_PRELOAD_RECORDER_TIMING_H

#include "connection.h"

#include <scenarios/ticks.h>

enum {
    /* The recorder's share of one timed call in this many stands for the others. A prime keeps it
     * out of step with the game's loops. */
    PB_CALLS_PER_AUDIT = 13
};

/* One call, from the hook's start to its end. */
typedef struct pb_call {
    pb_connection *connection;
    uint64_t audit_ticks;            /* when the hook began, or 0 if this call is not audited */
    uint64_t start_ticks, end_ticks; /* of the real function, if it is timed */
    uint32_t weight;                 /* as in pb_thread */
    uint32_t start_beat, end_beat;   /* if it is not timed */
} pb_call;

/* Sends the clock and what the thread has used; `with_process` adds what the process has. */
void pb_send_usage(pb_connection *connection, bool with_process);
void pb_send_usage_if_older(pb_connection *connection, uint64_t age_ns);

/* The slow paths of the functions below. */
void pb_plan_calls(pb_connection *connection);
float pb_timed_call_ns(pb_connection *connection, int64_t ticks, uint32_t weight);
float pb_untimed_call_ns(pb_connection *connection, uint32_t start_beat, uint32_t end_beat);
void pb_audit_call(uint64_t hook_ticks, uint64_t real_ticks);

/* With the time of the thread's previous free, which is all that NULL sends. */
static inline void pb_send_free(pb_connection *connection, const void *block) {
    pb_send_slot(connection, SC_SLOT_FREE, (uintptr_t)block, pb_this_thread.free_cost, 0);
    pb_this_thread.free_cost = 0;
}

static inline uint32_t pb_beat(const pb_connection *connection) {
    return atomic_load_explicit(&connection->beats->count, memory_order_acquire);
}

/* Gives false, and needs no pb_call_end, if the call is not the game's or is not being recorded. */
static inline bool pb_call_begin(pb_call *call) {
    if (!pb_recorder_enter()) {
        return false;
    }
    pb_thread *thread = &pb_this_thread;
    *call = (pb_call){.connection = pb_connected()};
    if (call->connection == NULL) {
        pb_recorder_leave();
        return false;
    }
    if (__builtin_expect(thread->run_calls == 0 || thread->beat != pb_beat(call->connection), 0)) {
        pb_plan_calls(call->connection);
    }
    thread->run_calls--;
    call->weight = thread->weight;
    if (call->weight != 0 && ++thread->calls_since_audit >= PB_CALLS_PER_AUDIT) {
        call->audit_ticks = sc_ticks_in_order();
    }
    return true;
}

/* Goes just before the real function, and pb_call_stop just after. */
static inline void pb_call_start(pb_call *call) {
    if (call->weight != 0) {
        call->start_ticks = sc_ticks_in_order();
    } else {
        call->start_beat = pb_beat(call->connection);
        atomic_store_explicit(&pb_this_thread.watched->call, call->start_beat + 1,
                              memory_order_relaxed);
    }
}

static inline void pb_call_stop(pb_call *call) {
    if (call->weight != 0) {
        call->end_ticks = sc_ticks_in_order();
    } else {
        atomic_store_explicit(&pb_this_thread.watched->call, 0, memory_order_relaxed);
        call->end_beat = pb_beat(call->connection);
    }
}

/* As a slot has it. */
static inline uint64_t pb_call_cost(const pb_call *call, size_t bytes) {
    if (call->weight != 0) {
        const int64_t ticks = (int64_t)(call->end_ticks - call->start_ticks);
        const float ns = pb_timed_call_ns(call->connection, ticks, call->weight);
        return sc_slot_timed_cost(bytes, call->weight > 1 ? SC_CALL_SAMPLED : SC_CALL_EXACT, ns);
    }
    if (__builtin_expect(call->start_beat == call->end_beat, 1)) {
        return sc_slot_timed_cost(bytes, SC_CALL_UNTIMED, 0);
    }
    const float ns = pb_untimed_call_ns(call->connection, call->start_beat, call->end_beat);
    return sc_slot_timed_cost(bytes, SC_CALL_UNTIMED, ns);
}

static inline void pb_call_end(const pb_call *call) {
    if (__builtin_expect(call->audit_ticks != 0, 0)) {
        pb_audit_call(sc_ticks_in_order() - call->audit_ticks, call->end_ticks - call->start_ticks);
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
