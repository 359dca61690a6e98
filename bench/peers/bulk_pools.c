/* The pools' bulk calls, in place of the loops over single ones. */
#include "adapters/loops/batch.h"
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

static void run_stack(const pb_pool *pool, pb_live_set *set, pb_batch_kind kind) {
    if (kind == PB_BATCH_GET) {
        stamp_all(set, gp_stack_get_many(pool->state, &set->refs->pointer, set->count));
    } else if (kind == PB_BATCH_RETURN_FIFO) {
        set->failed |= gp_stack_return_many(pool->state, &set->refs->pointer, set->count) != GP_OK;
    } else {
        pb_stack_strategy.batches->run(pool, set, kind);
    }
}

static void run_concurrent(const pb_pool *pool, pb_live_set *set, pb_batch_kind kind) {
    if (kind == PB_BATCH_GET) {
        stamp_all(set, gp_concurrent_get_many(pool->state, &set->refs->pointer, set->count));
    } else if (kind == PB_BATCH_RETURN_FIFO) {
        set->failed |=
            gp_concurrent_return_many(pool->state, &set->refs->pointer, set->count) != GP_OK;
    } else {
        pb_concurrent_strategy.batches->run(pool, set, kind);
    }
}

const pb_strategy *pb_bulk_pool(const char *name) {
    static pb_strategy bulk;
    static pb_batch_loop loop;
    const bool stack = strcmp(name, "stack bulk") == 0;
    if (!stack && strcmp(name, "concurrent bulk") != 0) {
        return NULL;
    }
    bulk = stack ? pb_stack_strategy : pb_concurrent_strategy;
    loop = (pb_batch_loop){stack ? run_stack : run_concurrent, bulk.batches->peek};
    bulk.batches = &loop;
    return &bulk;
}
