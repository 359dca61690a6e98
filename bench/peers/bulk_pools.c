/* The pools' bulk calls, in place of the loops over single ones. */
#include "micro/loops.h"
#include "peers.h"

#include <gamepool/gamepool.h>

#include <assert.h>
#include <string.h>

static_assert(sizeof(pb_ref) == sizeof(void *), "a set's refs are passed as pointers");

static void stamp_all(pb_live_set *set, size_t got) {
    const pb_ref *refs = set->refs;
    const uint64_t serial = pb_next_serial(set);
    for (size_t slot = 0; slot < got; slot++) {
        pb_write_object(refs[slot].pointer, serial | slot, 0);
    }
    set->failed |= got != set->count;
}

static void run_stack(void *pool, pb_live_set *set, pb_batch_loop loop) {
    if (loop == PB_LOOP_GET) {
        stamp_all(set, gp_stack_get_many(pool, &set->refs->pointer, set->count));
    } else if (loop == PB_LOOP_RETURN_FIFO) {
        set->failed |= gp_stack_return_many(pool, &set->refs->pointer, set->count) != GP_OK;
    } else {
        pb_stack_subject.run(pool, set, loop);
    }
}

static void run_concurrent(void *pool, pb_live_set *set, pb_batch_loop loop) {
    if (loop == PB_LOOP_GET) {
        stamp_all(set, gp_concurrent_get_many(pool, &set->refs->pointer, set->count));
    } else if (loop == PB_LOOP_RETURN_FIFO) {
        set->failed |= gp_concurrent_return_many(pool, &set->refs->pointer, set->count) != GP_OK;
    } else {
        pb_concurrent_subject.run(pool, set, loop);
    }
}

const pb_subject *pb_bulk_pool(const char *name) {
    static pb_subject bulk;
    if (strcmp(name, "stack bulk") == 0) {
        bulk = pb_stack_subject;
        bulk.run = run_stack;
        return &bulk;
    }
    if (strcmp(name, "concurrent bulk") == 0) {
        bulk = pb_concurrent_subject;
        bulk.run = run_concurrent;
        return &bulk;
    }
    return NULL;
}
