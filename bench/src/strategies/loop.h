/* The replay loop, written once. A strategy hands it a constant struct of inline functions, so the
 * compiler leaves no indirect call per object: one would cost as much as a pool operation. */
#ifndef BENCH_STRATEGIES_LOOP_H
#define BENCH_STRATEGIES_LOOP_H

#include "replay/object.h"
#include "strategies/strategy.h"

/* Updates the object, or adds its hash to `sum` if there is one. Inlining leaves only one of them.
 */
PB_INLINE void pb_visit(void *object, size_t size, uint64_t *sum) {
    if (sum) {
        pb_object_hash(object, size, sum);
    } else {
        pb_object_update(object, size);
    }
}

typedef struct pb_loop_calls {
    /* A pointer strategy gives these two, and the loop keeps its live list. */
    void *(*get)(pb_shelf *shelf, uint32_t slot);
    gp_status (*put)(pb_shelf *shelf, void *object);

    /* Any other gives these three. `each` visits the live objects in its natural order, passing
     * `size` on: PB_BODY_BYTES, or the size of a smaller object. */
    bool (*spawn)(pb_shelf *shelf, uint32_t slot, uint32_t serial);
    gp_status (*despawn)(pb_shelf *shelf, uint32_t slot);
    void (*each)(pb_shelf *shelf, size_t size, uint64_t *sum);

    /* Optional. */
    void (*put_all)(pb_shelf *shelf);                   /* takes the place of a bulk return's ops */
    void (*update_bodies)(pb_shelf *shelf);             /* the same kernel on another layout */
    void (*end_frame)(pb_shelf *shelf, double seconds); /* upkeep that a game would pay for */
} pb_loop_calls;

/* Ends the worker: a replay that cannot go on has no figures to give. */
_Noreturn void pb_loop_fail(const pb_shelf *shelf, gp_status status) __attribute__((cold));

/* The map between slots and the rows of a list that is kept dense by swap-removal. */
PB_INLINE uint32_t pb_rows_add(pb_shelf *shelf, uint32_t slot) {
    uint32_t row = shelf->live++;
    shelf->row_of_slot[slot] = row;
    shelf->slot_of_row[row] = slot;
    return row;
}

/* Gives the slot's row, which now belongs to the object that was in row `live`. */
PB_INLINE uint32_t pb_rows_remove(pb_shelf *shelf, uint32_t slot) {
    uint32_t row = shelf->row_of_slot[slot];
    uint32_t moved = shelf->slot_of_row[--shelf->live];
    shelf->row_of_slot[moved] = row;
    shelf->slot_of_row[row] = moved;
    return row;
}

PB_INLINE void pb_visit_span(void *first, size_t count, size_t stride, size_t size, uint64_t *sum) {
    unsigned char *object = first;
#pragma GCC unroll 4 /* as the live list's loop is */
    for (size_t i = 0; i < count; i++, object += stride) {
        pb_visit(object, size, sum);
    }
}

PB_INLINE void *pb_loop_new_object(const pb_loop_calls *calls, pb_shelf *shelf, uint32_t slot,
                                   uint32_t serial) {
    void *object = calls->get(shelf, slot);
    if (!object) {
        pb_loop_fail(shelf, GP_ERROR_MEMORY);
    }
    pb_object_init(object, shelf->size, serial);
    return object;
}

PB_INLINE void pb_loop_get(const pb_loop_calls *calls, pb_shelf *shelf, uint32_t slot,
                           uint32_t serial) {
    if (calls->get) {
        void *object = pb_loop_new_object(calls, shelf, slot, serial);
        shelf->objects[pb_rows_add(shelf, slot)] = object;
    } else if (!calls->spawn || !calls->spawn(shelf, slot, serial)) {
        pb_loop_fail(shelf, GP_ERROR_MEMORY);
    }
}

PB_INLINE void pb_loop_return(const pb_loop_calls *calls, pb_shelf *shelf, uint32_t slot) {
    gp_status status = GP_ERROR_ARGUMENT;
    if (calls->put) {
        uint32_t row = pb_rows_remove(shelf, slot);
        void *object = shelf->objects[row];
        shelf->objects[row] = shelf->objects[shelf->live];
        status = calls->put(shelf, object);
    } else if (calls->despawn) {
        status = calls->despawn(shelf, slot);
    }
    if (status != GP_OK) {
        pb_loop_fail(shelf, status);
    }
}

PB_INLINE void pb_loop_apply(const pb_loop_calls *calls, pb_lane *lane, const pb_op *ops,
                             size_t count) {
    pb_shelf *shelves = lane->shelves;
    uint32_t serial = lane->serial;
    for (const pb_op *op = ops, *end = ops + count; op < end; op++) {
        pb_shelf *shelf = &shelves[op->type];
        if (op->kind == PB_OP_GET) {
            pb_loop_get(calls, shelf, op->slot, serial++);
        } else if (__builtin_expect(op->kind == PB_OP_RETURN, 1)) {
            pb_loop_return(calls, shelf, op->slot);
        } else if (calls->get && op->kind == PB_OP_SEND) {
            void *object = pb_loop_new_object(calls, shelf, op->slot, serial++);
            lane->outbox[lane->outbox_count++] = (pb_letter){object, op->slot, op->type};
        } else if (calls->put_all) {
            calls->put_all(shelf);
            shelf->live = 0;
            op += op->slot;
        }
    }
    lane->serial = serial;
}

PB_INLINE void pb_loop_each(const pb_loop_calls *calls, pb_shelf *shelf, size_t size,
                            uint64_t *sum) {
    if (calls->each) {
        calls->each(shelf, size, sum);
        return;
    }
    /* Four at a time. A loop of one is slower, and on some processors runs at one of two speeds
     * from process to process, which doubled the scatter between rounds. */
    void **object = shelf->objects;
    void **end = object + shelf->live;
    for (; end - object >= 4; object += 4) {
        void *four[] = {object[0], object[1], object[2], object[3]};
        pb_visit(four[0], size, sum);
        pb_visit(four[1], size, sum);
        pb_visit(four[2], size, sum);
        pb_visit(four[3], size, sum);
    }
    for (; object < end; object++) {
        pb_visit(*object, size, sum);
    }
}

PB_INLINE void pb_loop_update(const pb_loop_calls *calls, pb_lane *lane) {
    for (pb_shelf *shelf = lane->shelves; shelf < lane->shelves + lane->type_count; shelf++) {
        if (shelf->size < PB_BODY_BYTES) {
            pb_loop_each(calls, shelf, shelf->size, NULL);
        } else if (calls->update_bodies) {
            calls->update_bodies(shelf);
        } else {
            pb_loop_each(calls, shelf, PB_BODY_BYTES, NULL);
        }
        if (calls->end_frame) {
            calls->end_frame(shelf, lane->frame_seconds);
        }
    }
}

PB_INLINE uint64_t pb_loop_sum(const pb_loop_calls *calls, pb_lane *lane) {
    uint64_t sum = 0;
    for (pb_shelf *shelf = lane->shelves; shelf < lane->shelves + lane->type_count; shelf++) {
        if (shelf->size < PB_BODY_BYTES) {
            pb_loop_each(calls, shelf, shelf->size, &sum);
        } else {
            pb_loop_each(calls, shelf, PB_BODY_BYTES, &sum);
        }
    }
    return sum;
}

/* Defines `loop` from the fields of a pb_loop_calls. A test finds the timed functions by their
 * names, and fails if one of them makes an indirect call. */
#define PB_REPLAY_LOOP(name, ...)                                                                  \
    static const pb_loop_calls calls = {__VA_ARGS__};                                              \
    static void timed_apply_##name(pb_lane *lane, const pb_op *ops, size_t count) {                \
        pb_loop_apply(&calls, lane, ops, count);                                                   \
    }                                                                                              \
    static void timed_update_##name(pb_lane *lane) {                                               \
        pb_loop_update(&calls, lane);                                                              \
    }                                                                                              \
    static uint64_t sum_##name(pb_lane *lane) {                                                    \
        return pb_loop_sum(&calls, lane);                                                          \
    }                                                                                              \
    static const pb_loop loop = {timed_apply_##name, timed_update_##name, sum_##name}

#endif
