/* Lets a gamepool pool report its objects to `poolbench record`, so that a type stays in the
 * recordings after it has been pooled:
 *
 *     poolbench_report_pool(gp_stack_ref(&bullets), "Bullet");
 *
 * Copy this file freely, with poolbench_heap.h. */
#ifndef POOLBENCH_POOL_H
#define POOLBENCH_POOL_H

#include "poolbench_heap.h"

#include <gamepool/common.h>

/* Call it once, before the pool's first get. Without the recorder it leaves the pool as it is.
 * Under the recorder the pool has an observer for the rest of its life, and so leaves its fast
 * paths and cannot join an event log. The type may be NULL.
 *
 * Gives GP_ERROR_ARGUMENT for a pool whose objects have no one size. Under the recorder it gives
 * GP_ERROR_EXISTS for one that has an observer, and GP_ERROR_MEMORY beyond 16,384 pools. */
static inline gp_status poolbench_report_pool(gp_pool_ref pool, const char *type) {
    (void)type;
    if (!pool.observe || pool.object_size == 0) {
        return GP_ERROR_ARGUMENT;
    }
#if defined(__linux__) && defined(__GNUC__)
    const poolbench_heap_calls *recorder = poolbench_heap_recorder();
    if (recorder) {
        const void *observer = recorder->pool_observer(pool.pool, pool.object_size, type);
        return observer ? pool.observe(pool.pool, POOLBENCH_CAST(const gp_observer *, observer))
                        : GP_ERROR_MEMORY;
    }
#endif
    return GP_OK;
}

#endif
