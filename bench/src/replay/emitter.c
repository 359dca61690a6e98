#include "replay/emitter.h"

#include <scenarios/base.h>

#include <stdlib.h>

static const uint32_t NEVER = UINT32_MAX;

/* The slots of one type on one lane. */
struct pb_slot_book {
    uint32_t *idle;
    uint32_t idle_count;
    uint32_t made;
    uint32_t drain_op;
};

static uint32_t lane_of(const pb_emitter *emitter, uint32_t event) {
    return emitter->trace->outline.parallel && emitter->trace->events[event].thread != 0;
}

static bool is_sent(const pb_emitter *emitter, uint32_t spawn) {
    uint32_t despawn = emitter->partner[spawn];
    return despawn != NEVER && lane_of(emitter, despawn) != lane_of(emitter, spawn);
}

static pb_slot_book *book_of(const pb_emitter *emitter, uint32_t type, uint32_t lane) {
    return &emitter->books[(size_t)type * PB_MAX_LANES + lane];
}

static uint32_t live_in(const pb_slot_book *book) {
    return book->made - book->idle_count;
}

/* Until pb_emit_finish a slot's lowest bit is its lane. */
static uint32_t take_slot(pb_emitter *emitter, uint32_t type, uint32_t lane) {
    pb_slot_book *book = book_of(emitter, type, lane);
    emitter->live++;
    if (book->idle_count > 0) {
        return book->idle[--book->idle_count];
    }
    SC_APPEND(book->idle, book->made) = 0; /* room for its release */
    return (book->made - 1) << 1 | lane;
}

static void release_slot(pb_emitter *emitter, uint32_t type, uint32_t slot) {
    pb_slot_book *book = book_of(emitter, type, slot & 1);
    book->idle[book->idle_count++] = slot;
    emitter->live--;
}

static void add_op(pb_emitter *emitter, pb_op_kind kind, uint32_t type, uint32_t slot) {
    pb_plan *plan = emitter->plan;
    SC_APPEND(plan->ops, plan->op_count) = (pb_op){slot, (uint16_t)type, (uint16_t)kind};
}

void pb_emit_add_run(pb_emitter *emitter, pb_run run) {
    pb_plan *plan = emitter->plan;
    SC_APPEND(plan->runs, plan->run_count) = run;
}

static void pair_events(pb_emitter *emitter) {
    const sc_trace *trace = emitter->trace;
    size_t *first_slot = sc_alloc((size_t)trace->outline.type_count + 1, sizeof *first_slot);
    for (uint32_t type = 0; type < trace->outline.type_count; type++) {
        first_slot[type + 1] = first_slot[type] + trace->outline.types[type].peak_live;
    }
    uint32_t *spawn_in = sc_alloc(first_slot[trace->outline.type_count], sizeof *spawn_in);
    for (uint32_t i = 0; i < trace->event_count; i++) {
        uint32_t *spawn = &spawn_in[first_slot[trace->events[i].type] + trace->events[i].slot];
        if (trace->events[i].despawn) {
            emitter->partner[i] = *spawn;
            emitter->partner[*spawn] = i;
        } else {
            emitter->partner[i] = NEVER;
            *spawn = i;
        }
    }
    free(spawn_in);
    free(first_slot);
}

/* Markers may come from a file, so one counts only if its events are what it says. */
static void note_bulk(pb_emitter *emitter, const sc_marker *marker) {
    const sc_trace *trace = emitter->trace;
    uint64_t end = (uint64_t)marker->event + marker->count;
    if (marker->count == 0 || end > trace->event_count) {
        return;
    }
    for (uint32_t i = marker->event; i < end; i++) {
        if (!trace->events[i].despawn || trace->events[i].type != marker->type ||
            lane_of(emitter, i) != lane_of(emitter, marker->event)) {
            return;
        }
    }
    if (!emitter->bulk) {
        emitter->bulk = sc_alloc(trace->event_count, sizeof *emitter->bulk);
    }
    emitter->bulk[marker->event] = marker->count;
}

void pb_emit_start(pb_emitter *emitter, const sc_trace *trace, pb_plan *plan) {
    *emitter = (pb_emitter){
        .trace = trace,
        .plan = plan,
        .partner = sc_alloc(trace->event_count, sizeof *emitter->partner),
        .slot = sc_alloc(trace->event_count, sizeof *emitter->slot),
        .books = sc_alloc((size_t)trace->outline.type_count * PB_MAX_LANES, sizeof *emitter->books),
    };
    plan->ops = sc_alloc(1, sizeof *plan->ops);
    pair_events(emitter);
    for (uint32_t i = 0; i < trace->outline.marker_count; i++) {
        if (trace->outline.markers[i].kind == SC_MARKER_BULK_RETURN) {
            note_bulk(emitter, &trace->outline.markers[i]);
        }
    }
}

void pb_emit_reserve_sent(pb_emitter *emitter, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; emitter->trace->outline.parallel && i < end; i++) {
        const sc_event *event = &emitter->trace->events[i];
        if (!event->despawn && is_sent(emitter, i)) {
            emitter->slot[i] = take_slot(emitter, event->type, 1 - lane_of(emitter, i));
        }
    }
}

static pb_emit_filter class_of(const pb_emitter *emitter, uint32_t event, uint32_t begin) {
    if (!emitter->trace->events[event].despawn) {
        return PB_EMIT_GETS;
    }
    return emitter->partner[event] < begin ? PB_EMIT_OLD_RETURNS : PB_EMIT_NEW_RETURNS;
}

static void emit_event(pb_emitter *emitter, uint32_t index, uint32_t end, uint32_t lane) {
    const sc_event *event = &emitter->trace->events[index];
    if (event->despawn) {
        uint32_t bulk = emitter->bulk ? emitter->bulk[index] : 0;
        if (bulk <= end - index && bulk == live_in(book_of(emitter, event->type, lane))) {
            add_op(emitter, PB_OP_BULK, event->type, bulk);
        }
        uint32_t slot = emitter->slot[emitter->partner[index]];
        add_op(emitter, PB_OP_RETURN, event->type, slot);
        release_slot(emitter, event->type, slot);
    } else if (is_sent(emitter, index)) {
        add_op(emitter, PB_OP_SEND, event->type, emitter->slot[index]);
    } else {
        emitter->slot[index] = take_slot(emitter, event->type, lane);
        add_op(emitter, PB_OP_GET, event->type, emitter->slot[index]);
    }
}

int64_t pb_emit_run(pb_emitter *emitter, uint32_t begin, uint32_t end, uint32_t lane,
                    pb_emit_filter filter) {
    const sc_trace *trace = emitter->trace;
    pb_run run = {
        .ops.first = emitter->plan->op_count,
        .peak_op = emitter->plan->op_count,
        .returns = filter == PB_EMIT_OLD_RETURNS || filter == PB_EMIT_NEW_RETURNS,
    };
    int64_t bytes = 0;
    int64_t peak_bytes = 0;
    for (uint32_t i = begin; i < end; i++) {
        if (lane_of(emitter, i) != lane ||
            (filter != PB_EMIT_ALL && filter != class_of(emitter, i, begin))) {
            continue;
        }
        emit_event(emitter, i, end, lane);
        int64_t size = trace->outline.types[trace->events[i].type].size;
        bytes += trace->events[i].despawn ? -size : size;
        if (bytes > peak_bytes) {
            peak_bytes = bytes;
            run.peak_op = emitter->plan->op_count;
        }
    }
    run.ops.count = emitter->plan->op_count - run.ops.first;
    if (run.ops.count > 0 || filter == PB_EMIT_ALL) {
        pb_emit_add_run(emitter, run);
    }
    emitter->live_bytes += bytes;
    return peak_bytes;
}

uint32_t pb_emit_next_cut(const pb_emitter *emitter, uint32_t begin, uint32_t end, uint32_t lane) {
    for (uint32_t i = begin; emitter->bulk && i < end; i++) {
        if (emitter->bulk[i] && lane_of(emitter, i) == lane) {
            return i > begin ? i : emitter->bulk[i] < end - i ? i + emitter->bulk[i] : end;
        }
    }
    return end;
}

void pb_emit_drain(pb_emitter *emitter, pb_script *script) {
    const sc_trace *trace = emitter->trace;
    pb_plan *plan = emitter->plan;
    for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
        script->drain[lane].first = plan->op_count;
        for (uint32_t type = 0; type < trace->outline.type_count; type++) {
            pb_slot_book *book = book_of(emitter, type, lane);
            if (live_in(book) > 0) {
                add_op(emitter, PB_OP_BULK, type, live_in(book));
            }
            book->drain_op = plan->op_count;
            for (uint32_t i = 0; i < live_in(book); i++) {
                add_op(emitter, PB_OP_RETURN, type, 0);
            }
        }
        script->drain[lane].count = plan->op_count - script->drain[lane].first;
    }
    for (uint32_t i = 0; i < trace->event_count; i++) {
        if (emitter->partner[i] == NEVER) {
            uint32_t type = trace->events[i].type;
            plan->ops[book_of(emitter, type, lane_of(emitter, i))->drain_op++].slot =
                emitter->slot[i];
            release_slot(emitter, type, emitter->slot[i]);
        }
    }
}

void pb_emit_finish(pb_emitter *emitter) {
    pb_plan *plan = emitter->plan;
    /* Lane 1's slots go after lane 0's, where the two threads do not share cache lines. */
    for (pb_op *op = plan->ops; op < plan->ops + plan->op_count; op++) {
        if (op->kind != PB_OP_BULK) {
            op->slot = (op->slot >> 1) + (op->slot & 1 ? book_of(emitter, op->type, 0)->made : 0);
        }
    }
    for (uint32_t type = 0; type < plan->type_count; type++) {
        plan->types[type].size = emitter->trace->outline.types[type].size;
        for (uint32_t lane = 0; lane < PB_MAX_LANES; lane++) {
            plan->types[type].slots += book_of(emitter, type, lane)->made;
            free(book_of(emitter, type, lane)->idle);
        }
    }
    free(emitter->partner);
    free(emitter->slot);
    free(emitter->bulk);
    free(emitter->books);
}
