/* Turns a trace's events into a plan's ops, in any order that keeps each get before its return.
 * It numbers the slots afresh, since another order has other objects live together. */
#ifndef BENCH_REPLAY_EMITTER_H
#define BENCH_REPLAY_EMITTER_H

#include "replay/plan.h"

typedef enum pb_emit_filter {
    PB_EMIT_ALL,
    PB_EMIT_OLD_RETURNS, /* of objects spawned before the range */
    PB_EMIT_GETS,
    PB_EMIT_NEW_RETURNS
} pb_emit_filter;

typedef struct pb_slot_book pb_slot_book;

typedef struct pb_emitter {
    const sc_trace *trace;
    pb_plan *plan;
    uint64_t live;
    int64_t live_bytes;
    uint32_t *partner; /* by event: a spawn's despawn, and a despawn's spawn */
    uint32_t *slot;    /* by spawn event */
    uint32_t *bulk;    /* by event: the length of the bulk return that starts there; may be NULL */
    pb_slot_book *books; /* by type and lane */
} pb_emitter;

void pb_emit_start(pb_emitter *emitter, const sc_trace *trace, pb_plan *plan);

/* Call before a step's runs. An object that changes lane gets its slot first, so that the receiver
 * is not returning that slot's previous object at the same moment. */
void pb_emit_reserve_sent(pb_emitter *emitter, uint32_t begin, uint32_t end);

/* Adds a run of the lane's events that pass the filter. Only PB_EMIT_ALL adds an empty one. Gives
 * the most that live bytes rise within it. */
int64_t pb_emit_run(pb_emitter *emitter, uint32_t begin, uint32_t end, uint32_t lane,
                    pb_emit_filter filter);
void pb_emit_add_run(pb_emitter *emitter, pb_run run);

/* The next start or end of one of the lane's bulk returns after `begin`, or `end`. */
uint32_t pb_emit_next_cut(const pb_emitter *emitter, uint32_t begin, uint32_t end, uint32_t lane);

/* Ends a script: returns the objects that the trace leaves live, oldest first. */
void pb_emit_drain(pb_emitter *emitter, pb_script *script);

/* Fills in the plan's types and releases the emitter. */
void pb_emit_finish(pb_emitter *emitter);

#endif
