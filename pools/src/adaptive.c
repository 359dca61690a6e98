#include <gamepool/adaptive.h>

#include <float.h>

#include "stack_internal.h"

#define ADAPTIVE_LEAST_CHUNK ((size_t)16)

#define ADAPTIVE_LARGE_BYTES ((size_t)256 << 20)

/* 600 frames of 1/60 s add up to a little less than 10 s. */
#define ADAPTIVE_ROUNDING 1e-6

static double adaptive_real_or(double value, double fallback) {
    return value != 0 ? value : fallback;
}

static size_t adaptive_count_or(size_t value, size_t fallback) {
    return value != 0 ? value : fallback;
}

/* A default gives way to the settings that were made. */
static void adaptive_configure(gp_adaptive *pool, const gp_adaptive_desc *desc) {
    pool->interval_s = adaptive_real_or(desc->interval_s, 10);
    pool->grow_above = adaptive_real_or(desc->grow_above, 0.85);
    pool->growth_factor = adaptive_real_or(desc->growth_factor, 1.5);
    pool->shrink_below = adaptive_real_or(desc->shrink_below, 0.25);
    pool->window_intervals =
        adaptive_count_or(desc->window_intervals, gp_size_max(6, desc->min_intervals));
    pool->min_intervals =
        adaptive_count_or(desc->min_intervals, gp_size_min(3, pool->window_intervals));
    pool->max_is_default = desc->max_capacity == 0;
    size_t most = adaptive_count_or(desc->max_capacity, gp_size_max(4096, desc->min_capacity));
    pool->max_capacity = gp_size_min(most, adaptive_count_or(desc->pool.max_live, SIZE_MAX));
    pool->min_capacity = adaptive_count_or(desc->min_capacity, gp_size_min(16, pool->max_capacity));
}

/* Written so that NaN fails. */
static bool adaptive_settings_agree(const gp_adaptive *pool) {
    return pool->interval_s > 0 && pool->interval_s <= DBL_MAX && pool->shrink_below > 0 &&
           pool->shrink_below < pool->grow_above && pool->grow_above <= 1 &&
           pool->growth_factor > 1 && pool->growth_factor <= DBL_MAX &&
           pool->min_intervals <= pool->window_intervals &&
           pool->window_intervals <= GP_ADAPTIVE_MAX_INTERVALS &&
           pool->min_capacity <= pool->max_capacity;
}

gp_status gp_adaptive_init(gp_adaptive *pool, const gp_adaptive_desc *desc) {
    if (pool == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *pool = (gp_adaptive){.stack.store.closing = true};
    if (desc == NULL || desc->pool.buffer != NULL || desc->pool.max_idle != 0 ||
        (desc->pool.max_live != 0 && desc->pool.capacity > desc->pool.max_live)) {
        return GP_ERROR_ARGUMENT;
    }
    adaptive_configure(pool, desc);
    gp_pool_desc empty = desc->pool;
    empty.capacity = 0;
    gp_status status =
        adaptive_settings_agree(pool) ? gp_stack_init(&pool->stack, &empty) : GP_ERROR_ARGUMENT;
    if (status == GP_OK) {
        status = gp_adaptive_prewarm(pool, gp_size_max(desc->pool.capacity, pool->min_capacity));
    }
    if (status != GP_OK) {
        gp_adaptive_destroy(pool);
    }
    return status;
}

size_t gp_adaptive_destroy(gp_adaptive *pool) {
    return pool != NULL ? gp_stack_destroy(&pool->stack) : 0;
}

/* Chunk by chunk, an impossible request would fill the machine's memory before it failed. */
static bool adaptive_could_allocate(const gp_store *store, size_t count) {
    size_t bytes = count * store->stride;
    if (bytes < ADAPTIVE_LARGE_BYTES) {
        return true;
    }
    void *trial = gp_allocate(&store->desc.allocator, bytes, store->desc.alignment);
    bool possible = trial != NULL;
    gp_release(&store->desc.allocator, trial, bytes, store->desc.alignment);
    return possible;
}

gp_status gp_adaptive_prewarm(gp_adaptive *pool, size_t capacity) {
    const gp_store *store = &pool->stack.store;
    if (!gp_size_fits(gp_size_multiply(capacity, store->stride))) {
        return GP_ERROR_SIZE;
    }
    if (store->desc.max_live != 0 && capacity > store->desc.max_live) {
        return GP_ERROR_LIMIT;
    }
    if (capacity > store->capacity && !adaptive_could_allocate(store, capacity - store->capacity)) {
        return GP_ERROR_MEMORY;
    }
    gp_status status = GP_OK;
    for (size_t reached = store->capacity; status == GP_OK && reached < capacity;) {
        reached += gp_size_min(capacity - reached, gp_size_max(ADAPTIVE_LEAST_CHUNK, reached / 4));
        status = gp_stack_prewarm(&pool->stack, reached);
    }
    if (status == GP_OK && pool->max_is_default) {
        pool->max_capacity = gp_size_max(pool->max_capacity, capacity);
    }
    return status;
}

/* The smallest count that is at least `wanted`, within the pool's bounds. */
static size_t adaptive_bound(const gp_adaptive *pool, double wanted) {
    if (wanted >= (double)pool->max_capacity) {
        return pool->max_capacity;
    }
    size_t count = (size_t)wanted;
    return gp_size_max(pool->min_capacity, (double)count < wanted ? count + 1 : count);
}

/* Releases idle chunks until the capacity is at most `enough`, but never to below `least`. */
static void adaptive_shrink(gp_adaptive *pool, size_t least, size_t enough) {
    size_t keep_idle = least - gp_size_min(least, gp_stack_live(&pool->stack));
    gp_stack_shrink(&pool->stack, keep_idle, enough);
}

static gp_status adaptive_resize(gp_adaptive *pool) {
    size_t highest = 0;
    for (size_t i = 0; i < pool->window_intervals; i++) {
        highest = gp_size_max(highest, pool->peaks[i]);
    }
    double peak = (double)highest;
    double capacity = (double)pool->stack.store.capacity;
    size_t wanted = pool->min_capacity;
    pool->largest_capacity = gp_size_max(pool->largest_capacity, pool->stack.store.capacity);
    if (peak > capacity * pool->grow_above) {
        wanted = adaptive_bound(pool, capacity * pool->growth_factor);
        /* Or a load that only repeats itself would raise the peak, as the steps happened to fall.
         */
        if (peak <= (double)pool->largest_capacity * pool->grow_above) {
            wanted = gp_size_min(wanted, pool->largest_capacity);
        }
    } else if (peak < capacity * pool->shrink_below) {
        /* Aim between the thresholds, so that the next interval does not undo it. */
        double use = (pool->shrink_below + pool->grow_above) / 2;
        adaptive_shrink(pool, adaptive_bound(pool, peak / use), 0);
    }
    if (pool->stack.store.capacity > pool->max_capacity) {
        adaptive_shrink(pool, pool->min_capacity, pool->max_capacity);
    }
    return gp_adaptive_prewarm(pool, wanted);
}

gp_status gp_adaptive_update(gp_adaptive *pool, double elapsed_s) {
    if (!(elapsed_s >= 0 && elapsed_s <= DBL_MAX)) {
        return GP_ERROR_ARGUMENT;
    }
    if (pool->stack.store.closing) {
        return GP_ERROR_BUSY;
    }
    double due_s = pool->interval_s * (1 - ADAPTIVE_ROUNDING);
    size_t finished = 0;
    pool->elapsed_s += elapsed_s;
    for (; pool->elapsed_s >= due_s && finished < pool->window_intervals; finished++) {
        pool->elapsed_s -= pool->interval_s;
        pool->peaks[pool->intervals++ % pool->window_intervals] = pool->peak;
        pool->peak = gp_stack_live(&pool->stack);
    }
    if (pool->elapsed_s >= due_s) {
        pool->elapsed_s = 0; /* a pause longer than the window */
    }
    return finished != 0 && pool->intervals >= pool->min_intervals ? adaptive_resize(pool) : GP_OK;
}

size_t gp_adaptive_get_many(gp_adaptive *pool, void **objects, size_t count) {
    size_t got = gp_stack_get_many(&pool->stack, objects, count);
    pool->peak = gp_size_max(pool->peak, gp_stack_live(&pool->stack));
    return got;
}

gp_status gp_adaptive_return_many(gp_adaptive *pool, void *const *objects, size_t count) {
    return gp_stack_return_many(&pool->stack, objects, count);
}

gp_status gp_adaptive_return_all(gp_adaptive *pool) {
    return gp_stack_return_all(&pool->stack);
}

bool gp_adaptive_owns(const gp_adaptive *pool, const void *object) {
    return gp_stack_owns(&pool->stack, object);
}

gp_status gp_adaptive_set_hooks(gp_adaptive *pool, const gp_hooks *hooks) {
    return gp_stack_set_hooks(&pool->stack, hooks);
}

size_t gp_adaptive_trim(gp_adaptive *pool, size_t keep_idle) {
    return gp_stack_trim(&pool->stack, keep_idle);
}

gp_stats gp_adaptive_stats(const gp_adaptive *pool) {
    return gp_stack_stats(&pool->stack);
}

static gp_stats adaptive_ref_stats(void *pool) {
    return gp_adaptive_stats(pool);
}

static gp_status adaptive_ref_prewarm(void *pool, size_t capacity) {
    return gp_adaptive_prewarm(pool, capacity);
}

static gp_status adaptive_ref_observe(void *pool, const gp_observer *observer) {
    return gp_stack_observe(&((gp_adaptive *)pool)->stack, observer);
}

gp_pool_ref gp_adaptive_ref(gp_adaptive *pool) {
    return (gp_pool_ref){pool,
                         adaptive_ref_stats,
                         adaptive_ref_prewarm,
                         adaptive_ref_observe,
                         pool->stack.store.desc.object_size,
                         GP_POOL_STABLE};
}
