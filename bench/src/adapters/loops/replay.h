/* The replay's timed loop, written once. */
#ifndef BENCH_ADAPTERS_LOOPS_REPLAY_H
#define BENCH_ADAPTERS_LOOPS_REPLAY_H

#include "adapters/loops/object.h"
#include "adapters/loops/shelf.h"

// The analyser cannot see which of an adapter's calls exist.
// NOLINTBEGIN(clang-analyzer-core.*)

PB_INLINE void pb_visit_body(void *object, pb_sweep sweep) {
    if (sweep.update) {
        const pb_objects one = {object, NULL, 1, sweep.size, sweep.size};
        sweep.update(&one);
    } else if (sweep.sum) {
        pb_object_hash(object, sweep.size, sweep.sum);
    } else {
        pb_object_update(object, sweep.size);
    }
}

/* Constant false, and so free, in the loop of a strategy whose objects never move. */
PB_INLINE bool pb_loop_in_stack(const pb_calls *calls, const pb_shelf *shelf) {
    return calls->for_stable_types && shelf->in_stack;
}

PB_INLINE pb_ref pb_loop_ref(const pb_calls *calls, const pb_shelf *shelf, uint32_t slot) {
    return calls->put_handle ? (pb_ref){.handle = shelf->handles[slot]}
                             : (pb_ref){.row = shelf->row_of_slot[slot]};
}

PB_INLINE void *pb_loop_new_object(const pb_calls *calls, pb_shelf *shelf, uint32_t slot,
                                   uint32_t serial) {
    const pb_pool *pool = &shelf->pool;
    void *object = calls->get          ? calls->get(pool)
                   : calls->get_handle ? calls->get_handle(pool, &shelf->handles[slot])
                                       : calls->get_slot(pool, slot);
    if (!object) {
        pb_loop_fail(shelf, GP_ERROR_MEMORY);
    }
    if (calls->init) {
        pb_ref ref =
            calls->put_row ? (pb_ref){.row = shelf->live} : pb_loop_ref(calls, shelf, slot);
        calls->init(pool, object, ref, serial);
    } else {
        pb_object_init(object, pool->size, serial);
    }
    return object;
}

PB_INLINE void pb_loop_get(const pb_calls *calls, pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    void *object = pb_loop_new_object(calls, shelf, slot, serial);
    if (!calls->each) {
        shelf->objects[pb_rows_add(shelf, slot)] = object;
    } else if (calls->put_row) {
        pb_rows_add(shelf, slot);
    }
}

PB_INLINE gp_status pb_loop_return(const pb_calls *calls, pb_shelf *shelf, uint32_t slot) {
    if (calls->put) {
        uint32_t row = pb_rows_remove(shelf, slot);
        void *object = shelf->objects[row];
        shelf->objects[row] = shelf->objects[shelf->live];
        return calls->put(&shelf->pool, object);
    }
    /* The last is reached only where a file's bulk-return marker does not fit its events. */
    return calls->put_handle   ? calls->put_handle(&shelf->pool, shelf->handles[slot])
           : calls->put_row    ? calls->put_row(&shelf->pool, pb_rows_remove(shelf, slot))
           : calls->put_oldest ? calls->put_oldest(&shelf->pool)
                               : GP_ERROR_ARGUMENT;
}

PB_INLINE void pb_loop_apply(const pb_calls *calls, pb_lane *lane, const pb_op *ops, size_t count) {
    pb_shelf *shelves = lane->shelves;
    uint32_t serial = lane->serial;
    for (const pb_op *op = ops, *end = ops + count; op < end; op++) {
        pb_shelf *shelf = &shelves[op->type];
        if (pb_loop_in_stack(calls, shelf)) {
            if (op->kind == PB_OP_GET) {
                pb_loop_get(calls->for_stable_types, shelf, op->slot, serial++);
            } else if (op->kind == PB_OP_RETURN) {
                pb_loop_check(shelf, pb_loop_return(calls->for_stable_types, shelf, op->slot));
            }
        } else if (op->kind == PB_OP_GET) {
            pb_loop_get(calls, shelf, op->slot, serial++);
        } else if (__builtin_expect(op->kind == PB_OP_RETURN, 1)) {
            pb_loop_check(shelf, pb_loop_return(calls, shelf, op->slot));
        } else if (!calls->each && op->kind == PB_OP_SEND) {
            void *object = pb_loop_new_object(calls, shelf, op->slot, serial++);
            lane->outbox[lane->outbox_count++] = (pb_letter){object, op->slot, op->type};
        } else if (calls->put_all) {
            pb_loop_check(shelf, calls->put_all(&shelf->pool));
            shelf->live = 0;
            op += op->slot;
        }
    }
    lane->serial = serial;
}

PB_INLINE void pb_loop_each(const pb_calls *calls, pb_shelf *shelf, pb_sweep sweep) {
    if (calls->each && !pb_loop_in_stack(calls, shelf)) {
        calls->each(&shelf->pool, sweep);
        return;
    }
    if (sweep.update) {
        const pb_objects all = {NULL, shelf->objects, shelf->live, 0, sweep.size};
        sweep.update(&all);
        return;
    }
    /* Four at a time. A loop of one is slower, and on some processors runs at one of two speeds
     * from process to process, which doubled the scatter between rounds. */
    void **object = shelf->objects;
    void **end = object + shelf->live;
    for (; end - object >= 4; object += 4) {
        void *four[] = {object[0], object[1], object[2], object[3]};
        pb_visit_body(four[0], sweep);
        pb_visit_body(four[1], sweep);
        pb_visit_body(four[2], sweep);
        pb_visit_body(four[3], sweep);
    }
    for (; object < end; object++) {
        pb_visit_body(*object, sweep);
    }
}

/* The frame's update or, with `sum`, the checksum. */
PB_INLINE void pb_loop_sweep(const pb_calls *calls, pb_lane *lane, uint64_t *sum,
                             pb_user_update *update) {
    for (pb_shelf *shelf = lane->shelves; shelf < lane->shelves + lane->type_count; shelf++) {
        if (update || shelf->pool.size < PB_BODY_BYTES) {
            pb_loop_each(calls, shelf, (pb_sweep){shelf->pool.size, sum, false, update});
        } else {
            pb_loop_each(calls, shelf, (pb_sweep){PB_BODY_BYTES, sum, false, NULL});
        }
        if (calls->end_frame && !sum) {
            pb_loop_check(shelf, calls->end_frame(&shelf->pool, lane->frame_seconds));
        }
    }
}

PB_INLINE void *pb_loop_read(const pb_calls *calls, const pb_shelf *shelf, uint32_t slot,
                             unsigned char *scratch) {
    if (pb_loop_in_stack(calls, shelf)) {
        return shelf->objects[shelf->row_of_slot[slot]];
    }
    if (calls->read) {
        calls->read(&shelf->pool, pb_loop_ref(calls, shelf, slot), scratch);
        return scratch;
    }
    void *object = calls->find ? calls->find(&shelf->pool, pb_loop_ref(calls, shelf, slot))
                               : shelf->objects[shelf->row_of_slot[slot]];
    pb_loop_check(shelf, object ? GP_OK : GP_ERROR_STALE);
    return object;
}

#define PB_DEFINE_REPLAY_LOOP(name, ...)                                                           \
    static const pb_calls name##_calls = {__VA_ARGS__};                                            \
    static void timed_apply_##name(pb_lane *lane, const pb_op *ops, size_t count) {                \
        pb_loop_apply(&name##_calls, lane, ops, count);                                            \
    }                                                                                              \
    static void timed_update_##name(pb_lane *lane) {                                               \
        pb_loop_sweep(&name##_calls, lane, NULL, NULL);                                            \
    }                                                                                              \
    static void update_with_##name(pb_lane *lane, pb_user_update *update) {                        \
        pb_loop_sweep(&name##_calls, lane, NULL, update);                                          \
    }                                                                                              \
    static uint64_t sum_##name(pb_lane *lane) {                                                    \
        uint64_t sum = 0;                                                                          \
        pb_loop_sweep(&name##_calls, lane, &sum, NULL);                                            \
        return sum;                                                                                \
    }                                                                                              \
    static void *read_##name(const pb_shelf *shelf, uint32_t slot, unsigned char *scratch) {       \
        return pb_loop_read(&name##_calls, shelf, slot, scratch);                                  \
    }                                                                                              \
    static const pb_replay_loop name##_replay = {timed_apply_##name, timed_update_##name,          \
                                                 update_with_##name, sum_##name, read_##name}

// NOLINTEND(clang-analyzer-core.*)

#endif
