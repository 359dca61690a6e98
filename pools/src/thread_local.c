#include <gamepool/thread_local.h>

#include "stack_internal.h"
#include "thread_table.h"

/* One thread's pool. Other threads read only what is published. */
typedef struct local_instance {
    _Alignas(64) gp_private_local head;
    gp_stats published; /* counts the objects in the stack's slots as live */
    struct local_instance *next;
    bool abandoned; /* a fork left its thread behind, perhaps halfway through a change */
} local_instance;

struct gp_thread_local {
    gp_thread_table threads;
    gp_store store; /* makes no objects: it keeps the description and pays for the instances */
    gp_mutex lock;
    local_instance *instances; /* those of ended threads too, if they have live objects */
    gp_stats ended;            /* the history of instances that are gone */
};

static void local_publish(local_instance *instance) {
    gp_stats stats = gp_stack_stats(&instance->head.stack);
    gp_stats *published = &instance->published;
    size_t count = instance->head.stack.count;
    gp_atomic_store_relaxed(&instance->head.published_count, count);
    gp_atomic_store_relaxed(&published->live, stats.live + count);
    gp_atomic_store_relaxed(&published->idle, stats.idle - count);
    gp_atomic_store_relaxed(&published->peak_live, stats.peak_live);
    gp_atomic_store_relaxed(&published->created, stats.created);
    gp_atomic_store_relaxed(&published->misses, stats.misses);
    gp_atomic_store_relaxed(&published->refusals, stats.refusals);
    gp_atomic_store_relaxed(&published->reserved_bytes, stats.reserved_bytes);
}

/* Needs the lock. */
static gp_stats local_sum(const gp_thread_local *pool) {
    gp_stats sum = pool->ended;
    sum.peak_live = 0;
    sum.reserved_bytes = sizeof *pool + pool->store.reserved_bytes;
    for (const local_instance *each = pool->instances; each != NULL; each = each->next) {
        size_t used = gp_atomic_load_relaxed(&each->published.live);
        size_t count = gp_size_min(used, gp_atomic_load_relaxed(&each->head.published_count));
        sum.live += used - count;
        sum.idle += gp_atomic_load_relaxed(&each->published.idle) + count;
        sum.peak_live += gp_atomic_load_relaxed(&each->published.peak_live);
        sum.created += gp_atomic_load_relaxed(&each->published.created);
        sum.misses += gp_atomic_load_relaxed(&each->published.misses);
        sum.refusals += gp_atomic_load_relaxed(&each->published.refusals);
        sum.reserved_bytes += gp_atomic_load_relaxed(&each->published.reserved_bytes);
    }
    sum.peak_live = gp_size_max(sum.peak_live, pool->ended.peak_live);
    return sum;
}

static bool local_drain(gp_exit_listener *listener);

static void local_abandon_others(gp_exit_listener *listener) {
    gp_thread_local *pool = GP_CONTAINER(listener, gp_thread_local, threads.listener);
    size_t place = 0;
    for (local_instance *each;
         (each = gp_thread_table_evict_next(&pool->threads, &place)) != NULL;) {
        each->abandoned = true;
    }
}

static const gp_exit_calls local_calls = {.on_exit = local_drain, .in_child = local_abandon_others};

/* Needs the lock. The instance starts empty, so no hook runs here. */
static local_instance *local_add_instance(gp_thread_local *pool) {
    if (pool->store.closing ||
        !gp_thread_table_reserve(&pool->threads, &pool->store, gp_private_thread_self())) {
        return NULL;
    }
    gp_pool_desc desc = pool->store.desc;
    desc.capacity = 0;
    desc.checked = true;
    desc.hooks.on_misuse = NULL; /* local_refuse calls it */
    local_instance *instance =
        gp_store_allocate(&pool->store, sizeof *instance, _Alignof(local_instance));
    if (instance == NULL || gp_stack_init(&instance->head.stack, &desc) != GP_OK) {
        gp_store_release(&pool->store, instance, sizeof *instance, _Alignof(local_instance));
        return NULL;
    }
    gp_stack_observe(&instance->head.stack, pool->store.observer);
    local_publish(instance);
    instance->abandoned = false;
    instance->next = pool->instances;
    pool->instances = instance;
    gp_thread_table_set_own(&pool->threads, instance, &local_calls);
    return instance;
}

static local_instance *local_own(gp_thread_local *pool) {
    local_instance *instance = gp_private_own_entry(pool);
    return instance != NULL ? instance : gp_thread_table_own(&pool->threads);
}

static GP_PRIVATE_NOINLINE local_instance *local_start(gp_thread_local *pool) {
    gp_mutex_lock(&pool->lock);
    local_instance *instance = local_add_instance(pool);
    gp_mutex_unlock(&pool->lock);
    if (instance != NULL) {
        /* If this fails, the get may still find memory for a smaller chunk. */
        (void)gp_stack_prewarm(&instance->head.stack, pool->store.desc.capacity);
        local_publish(instance);
    }
    return instance;
}

static local_instance *local_own_or_start(gp_thread_local *pool) {
    local_instance *instance = local_own(pool);
    return instance != NULL ? instance : local_start(pool);
}

static size_t local_destroy_instance(gp_thread_local *pool, local_instance *instance) {
    size_t used = instance->published.live;
    size_t leaks = instance->abandoned ? used - gp_size_min(used, instance->head.published_count)
                                       : gp_stack_destroy(&instance->head.stack);
    gp_store_release(&pool->store, instance, sizeof *instance, _Alignof(local_instance));
    return leaks;
}

static bool local_drain(gp_exit_listener *listener) {
    gp_thread_local *pool = GP_CONTAINER(listener, gp_thread_local, threads.listener);
    local_instance *instance = local_own(pool);
    if (instance == NULL) {
        return false;
    }
    while (gp_thread_local_trim(pool, 0) != 0) {
        /* A destruct hook may have returned more. */
    }
    gp_mutex_lock(&pool->lock);
    gp_thread_table_set_own(&pool->threads, NULL, &local_calls);
    if (instance->head.stack.store.capacity == 0) {
        pool->ended.peak_live = local_sum(pool).peak_live;
        pool->ended.created += instance->published.created;
        pool->ended.misses += instance->published.misses;
        pool->ended.refusals += instance->published.refusals;
        local_instance **link = &pool->instances;
        while (*link != instance) {
            link = &(*link)->next;
        }
        *link = instance->next;
        local_destroy_instance(pool, instance); /* it is empty, so no hook runs under the lock */
    }
    gp_mutex_unlock(&pool->lock);
    return true;
}

/* This and the return try the inline path again, for a thread beyond the first seats. */
void *gp_private_thread_local_get(gp_thread_local *pool) {
    local_instance *instance = local_own_or_start(pool);
    if (instance == NULL) {
        return NULL;
    }
    void *object = gp_private_local_pop(&instance->head);
    if (object == NULL) {
        object = gp_stack_get(&instance->head.stack);
        local_publish(instance);
    }
    return object;
}

/* Words a refusal, and tells the misuse hook. */
static GP_PRIVATE_NOINLINE gp_status local_refuse(gp_thread_local *pool,
                                                  const local_instance *callers, gp_misuse misuse) {
    if (misuse.status == GP_ERROR_FOREIGN) {
        gp_mutex_lock(&pool->lock);
        const local_instance *first = pool->instances;
        bool others = first != NULL && (first != callers || first->next != NULL);
        gp_mutex_unlock(&pool->lock);
        misuse.status = pool->store.closing ? GP_ERROR_BUSY
                        : others            ? GP_ERROR_THREAD
                                            : GP_ERROR_FOREIGN;
    }
    return gp_store_report_misuse(&pool->store, misuse);
}

gp_status gp_private_thread_local_return(gp_thread_local *pool, void *object) {
    local_instance *instance = local_own(pool);
    gp_status status = object != NULL ? GP_ERROR_FOREIGN : GP_ERROR_ARGUMENT;
    if (instance != NULL) {
        if (gp_private_local_push(&instance->head, object)) {
            return GP_OK;
        }
        status = gp_stack_return(&instance->head.stack, object);
        local_publish(instance);
    }
    return status == GP_OK
               ? GP_OK
               : local_refuse(pool, instance, (gp_misuse){.status = status, .object = object});
}

size_t gp_thread_local_get_many(gp_thread_local *pool, void **objects, size_t count) {
    size_t got = 0;
    while (got < count && (objects[got] = gp_thread_local_get(pool)) != NULL) {
        got++;
    }
    return got;
}

gp_status gp_thread_local_return_many(gp_thread_local *pool, void *const *objects, size_t count) {
    gp_status first = GP_OK;
    for (size_t i = 0; i < count; i++) {
        gp_status status = gp_thread_local_return(pool, objects[i]);
        first = first != GP_OK ? first : status;
    }
    return first;
}

gp_status gp_thread_local_prewarm(gp_thread_local *pool, size_t capacity) {
    local_instance *instance = local_own_or_start(pool);
    if (instance == NULL) {
        return pool->store.closing ? GP_ERROR_BUSY : GP_ERROR_MEMORY;
    }
    gp_status status = gp_stack_prewarm(&instance->head.stack, capacity);
    local_publish(instance);
    return status;
}

size_t gp_thread_local_trim(gp_thread_local *pool, size_t keep_idle) {
    local_instance *instance = local_own(pool);
    if (instance == NULL) {
        return 0;
    }
    size_t released = gp_stack_trim(&instance->head.stack, keep_idle);
    local_publish(instance);
    return released;
}

gp_status gp_thread_local_set_hooks(gp_thread_local *pool, const gp_hooks *hooks) {
    gp_mutex_lock(&pool->lock);
    gp_status status = gp_store_set_hooks(&pool->store, hooks);
    gp_hooks inner = pool->store.desc.hooks;
    inner.on_misuse = NULL;
    for (local_instance *each = pool->instances; status == GP_OK && each != NULL;
         each = each->next) {
        gp_stack_set_hooks(&each->head.stack, &inner);
    }
    gp_mutex_unlock(&pool->lock);
    return status;
}

gp_stats gp_thread_local_stats(gp_thread_local *pool) {
    gp_mutex_lock(&pool->lock);
    gp_stats stats = local_sum(pool);
    gp_mutex_unlock(&pool->lock);
    return stats;
}

gp_status gp_thread_local_create(gp_thread_local **pool, const gp_pool_desc *desc) {
    if (pool != NULL) {
        *pool = NULL;
    }
    if (pool == NULL || desc == NULL || desc->buffer != NULL) {
        return GP_ERROR_ARGUMENT;
    }
    gp_store store;
    gp_status status = gp_store_init(&store, desc);
    if (status != GP_OK) {
        return status;
    }
    gp_thread_local *made = gp_allocate(&desc->allocator, sizeof *made, _Alignof(gp_thread_local));
    if (made != NULL) {
        *made = (gp_thread_local){.store = store};
    }
    if (made == NULL || !gp_mutex_init(&made->lock)) {
        gp_release(&desc->allocator, made, sizeof *made, _Alignof(gp_thread_local));
        gp_store_destroy(&store);
        return GP_ERROR_MEMORY;
    }
    gp_exit_listener_open(&made->threads.listener, &made->lock, &local_calls);
    *pool = made;
    return GP_OK;
}

size_t gp_thread_local_destroy(gp_thread_local *pool) {
    if (pool == NULL) {
        return 0;
    }
    gp_allocator allocator = pool->store.desc.allocator;
    gp_exit_listener_close(&pool->threads.listener);
    gp_thread_table_release(&pool->threads, &pool->store);
    pool->store.closing = true;
    size_t leaks = 0;
    while (pool->instances != NULL) {
        local_instance *instance = pool->instances;
        pool->instances = instance->next;
        leaks += local_destroy_instance(pool, instance);
    }
    gp_store_destroy(&pool->store);
    gp_mutex_destroy(&pool->lock);
    gp_release(&allocator, pool, sizeof *pool, _Alignof(gp_thread_local));
    return leaks;
}

static gp_stats local_ref_stats(void *pool) {
    return gp_thread_local_stats(pool);
}

/* A reference's capacity is that of its statistics, so the other threads' objects count. */
static gp_status local_ref_prewarm(void *pool, size_t capacity) {
    const local_instance *callers = local_own_or_start(pool);
    gp_stats all = gp_thread_local_stats(pool);
    size_t total = all.live + all.idle;
    size_t others =
        callers != NULL ? total - gp_size_min(total, callers->head.stack.store.capacity) : 0;
    return gp_thread_local_prewarm(pool, capacity - gp_size_min(capacity, others));
}

static gp_status local_ref_observe(void *user, const gp_observer *observer) {
    gp_thread_local *pool = user;
    gp_mutex_lock(&pool->lock);
    gp_status status = gp_store_observe(&pool->store, observer);
    for (local_instance *each = pool->instances; status == GP_OK && each != NULL;
         each = each->next) {
        gp_stack_observe(&each->head.stack, observer);
    }
    gp_mutex_unlock(&pool->lock);
    return status;
}

gp_pool_ref gp_thread_local_ref(gp_thread_local *pool) {
    return (gp_pool_ref){pool,
                         local_ref_stats,
                         local_ref_prewarm,
                         local_ref_observe,
                         pool->store.desc.object_size,
                         GP_POOL_STABLE};
}
