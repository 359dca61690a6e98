/* Micro's timed loop, written once. The peers compile this very text as C++. */
#ifndef BENCH_ADAPTERS_LOOPS_BATCH_H
#define BENCH_ADAPTERS_LOOPS_BATCH_H

#include "adapters/loops/live_set.h"

// The analyser cannot see which of an adapter's calls exist.
// NOLINTBEGIN(clang-analyzer-core.*)

/* What a game's loop has in registers. It stays there because its address goes nowhere. */
typedef struct pb_batch {
    pb_pool pool;
    pb_ref **owners;
    size_t rows;
} pb_batch;

/* Compilers assume that an access through a union may touch anything, which would make these loops
 * reload the pool more often than a game's loops over its plain list of pointers do. */
PB_INLINE void **pb_pointer_in(pb_ref *ref) {
    return (void **)ref;
}

/* Stands for the game's code between a lone get and its return: the compiler may not keep the pool
 * in registers across it, or cancel one call against the other. Batches need none, since their
 * objects outlive the loop: they compile as a game's spawn and despawn loops do. */
PB_INLINE void pb_escape(const void *pointer) {
    __asm__ volatile("" : : "r"(pointer) : "memory");
}

PB_INLINE void pb_advance(void *object) {
    pb_head *head = (pb_head *)object;
    head->position += head->velocity;
}

/* Writes the stamp alone when `whole_size` is 0. */
PB_INLINE void pb_write_object(void *object, uint64_t stamp, size_t whole_size) {
    pb_head *head = (pb_head *)object;
    if (whole_size == 0) {
        head->stamp = stamp;
    }
    for (size_t piece = 0; piece < whole_size / sizeof *head; piece++) {
        head[piece].stamp = stamp;
        head[piece].position = 0;
        head[piece].velocity = 1;
    }
}

PB_INLINE uint64_t pb_next_serial(pb_live_set *set) {
    return ++set->serial << 32;
}

/* Fills `ref` and gives the written object; NULL on failure. */
PB_INLINE void *pb_batch_get(const pb_calls *calls, pb_batch *batch, pb_ref *ref, uint64_t stamp,
                             size_t whole_size) {
    void *object =
        calls->get ? calls->get(&batch->pool) : calls->get_handle(&batch->pool, (gp_handle *)ref);
    if (calls->put_row) {
        ref->row = batch->rows++;
        batch->owners[ref->row] = ref;
    } else if (calls->get) {
        *pb_pointer_in(ref) = object;
    }
    if (object != NULL && calls->stamp) {
        calls->stamp(&batch->pool, object, *ref, stamp, whole_size);
    } else if (object != NULL) {
        pb_write_object(object, stamp, whole_size);
    }
    return object;
}

PB_INLINE gp_status pb_batch_put(const pb_calls *calls, pb_batch *batch, pb_ref *ref) {
    if (calls->put_row) {
        const size_t row = ref->row;
        pb_ref *last = batch->owners[--batch->rows];
        last->row = row;
        batch->owners[row] = last;
        return calls->put_row(&batch->pool, row);
    }
    return calls->put          ? calls->put(&batch->pool, *pb_pointer_in(ref))
           : calls->put_handle ? calls->put_handle(&batch->pool, *(gp_handle *)ref)
           : calls->put_oldest ? calls->put_oldest(&batch->pool)
                               : calls->put_all(&batch->pool);
}

PB_INLINE bool pb_batch_pairs(const pb_calls *calls, pb_batch *batch, pb_live_set *set) {
    uint64_t seen = 0;
    const uint64_t first = pb_next_serial(set);
    for (uint64_t stamp = first, end = first + set->count; stamp < end; stamp++) {
        pb_ref ref;
        void *object = pb_batch_get(calls, batch, &ref, stamp, 0);
        if (object == NULL) {
            return false;
        }
        pb_escape(object);
        seen += ((const pb_head *)object)->stamp;
        if (pb_batch_put(calls, batch, &ref) != GP_OK) {
            return false;
        }
        pb_escape(batch->pool.state);
    }
    set->seen += seen;
    return true;
}

/* A NULL `order` visits the slots in turn. */
PB_INLINE bool pb_batch_gets(const pb_calls *calls, pb_batch *batch, pb_live_set *set,
                             const uint32_t *order, size_t count, size_t whole_size) {
    pb_ref *refs = set->refs;
    const uint64_t serial = pb_next_serial(set);
    for (size_t i = 0; i < count; i++) {
        const size_t slot = order != NULL ? order[i] : i;
        if (pb_batch_get(calls, batch, &refs[slot], serial | slot, whole_size) == NULL) {
            return false;
        }
    }
    return true;
}

PB_INLINE bool pb_batch_returns(const pb_calls *calls, pb_batch *batch, pb_live_set *set,
                                pb_batch_kind kind, size_t count) {
    if (calls->put_all) {
        return calls->put_all(&batch->pool) == GP_OK;
    }
    pb_ref *refs = set->refs;
    const uint32_t *order = set->order;
    uint64_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t slot = kind == PB_BATCH_RETURN_ORDER  ? order[i]
                            : kind == PB_BATCH_RETURN_LIFO ? count - 1 - i
                                                           : i;
        if (kind == PB_BATCH_RETURN_READ) {
            seen += ((const pb_head *)*pb_pointer_in(&refs[slot]))->stamp;
        }
        if (pb_batch_put(calls, batch, &refs[slot]) != GP_OK) {
            return false;
        }
    }
    set->seen += seen;
    return true;
}

PB_INLINE bool pb_batch_churn(const pb_calls *calls, pb_batch *batch, pb_live_set *set) {
    const uint32_t *order = set->order;
    if (order == NULL || !pb_batch_returns(calls, batch, set, PB_BATCH_RETURN_ORDER, PB_BURST)) {
        return false;
    }
    /* A game knows its objects' sizes when it is compiled. */
    switch (batch->pool.size) {
    case 16:
        return pb_batch_gets(calls, batch, set, order, PB_BURST, 16);
    case 64:
        return pb_batch_gets(calls, batch, set, order, PB_BURST, 64);
    default:
        return pb_batch_gets(calls, batch, set, order, PB_BURST, batch->pool.size);
    }
}

PB_INLINE bool pb_batch_iterate(const pb_calls *calls, pb_batch *batch, const pb_live_set *set) {
    const pb_sweep sweep = {batch->pool.size, NULL, true, NULL};
    if (calls->each) {
        calls->each(&batch->pool, sweep);
    }
    pb_ref *refs = set->refs;
    for (uint32_t slot = 0, count = set->count; !calls->each && slot < count; slot++) {
        pb_advance(*pb_pointer_in(&refs[slot]));
    }
    return true;
}

PB_INLINE bool pb_batch_choose(const pb_calls *calls, pb_batch *batch, pb_live_set *set,
                               pb_batch_kind kind) {
    switch (kind) {
    case PB_BATCH_PAIR:
        return pb_batch_pairs(calls, batch, set);
    case PB_BATCH_GET:
        return pb_batch_gets(calls, batch, set, NULL, set->count, 0);
    case PB_BATCH_GET_WHOLE:
        return pb_batch_gets(calls, batch, set, NULL, set->count, batch->pool.size);
    case PB_BATCH_RETURN_LIFO:
        return pb_batch_returns(calls, batch, set, PB_BATCH_RETURN_LIFO, set->count);
    case PB_BATCH_RETURN_FIFO:
        return pb_batch_returns(calls, batch, set, PB_BATCH_RETURN_FIFO, set->count);
    case PB_BATCH_RETURN_ORDER:
        return pb_batch_returns(calls, batch, set, PB_BATCH_RETURN_ORDER, set->count);
    case PB_BATCH_RETURN_READ:
        return pb_batch_returns(calls, batch, set, PB_BATCH_RETURN_READ, set->count);
    case PB_BATCH_CHURN:
        return pb_batch_churn(calls, batch, set);
    default:
        return pb_batch_iterate(calls, batch, set);
    }
}

PB_INLINE void pb_batch_run(const pb_calls *calls, const pb_pool *pool, pb_live_set *set,
                            pb_batch_kind kind) {
    pb_batch batch = {{pool->state, pool->size, 0}, set->owners, set->rows};
    set->failed |= !pb_batch_choose(calls, &batch, set, kind);
    set->rows = batch.rows;
}

PB_INLINE const pb_head *pb_batch_peek(const pb_calls *calls, const pb_pool *pool, pb_ref ref) {
    return (const pb_head *)(calls->put_row || calls->put_handle ? calls->find(pool, ref)
                                                                 : ref.pointer);
}

// NOLINTEND(clang-analyzer-core.*)

#endif
