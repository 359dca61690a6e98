#include "any_pool.h"

#define KEY gp_key_name("thing")

bool any_supports(any_kind kind, const gp_pool_desc *desc) {
    switch (kind) {
    case ANY_HANDLE:
        return desc->max_idle == 0 && !desc->plain_malloc;
    case ANY_THREAD_LOCAL:
        return desc->buffer == NULL;
    case ANY_ADAPTIVE:
        return desc->buffer == NULL && desc->max_idle == 0;
    default:
        return true;
    }
}

static gp_status init_keyed(gp_keyed **pool, const gp_pool_desc *desc) {
    gp_status status = gp_keyed_create(pool, &(gp_keyed_desc){.allocator = desc->allocator});
    status = status == GP_OK ? gp_keyed_register(*pool, KEY, desc) : status;
    if (status != GP_OK) {
        gp_keyed_destroy(*pool);
    }
    return status;
}

gp_status any_init(any_pool *pool, any_kind kind, const gp_pool_desc *desc) {
    pool->kind = kind;
    switch (kind) {
    case ANY_STACK:
        return gp_stack_init(&pool->as.stack, desc);
    case ANY_HANDLE:
        return gp_handle_pool_init(&pool->as.handle, desc);
    case ANY_CONCURRENT:
        return gp_concurrent_create(&pool->as.concurrent, desc);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_create(&pool->as.local, desc);
    case ANY_KEYED:
        return init_keyed(&pool->as.keyed, desc);
    default:
        return gp_adaptive_init(&pool->as.adaptive,
                                &(gp_adaptive_desc){.pool = *desc, .min_capacity = 1});
    }
}

size_t any_destroy(any_pool *pool) {
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_destroy(&pool->as.stack);
    case ANY_HANDLE:
        return gp_handle_pool_destroy(&pool->as.handle);
    case ANY_CONCURRENT:
        return gp_concurrent_destroy(pool->as.concurrent);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_destroy(pool->as.local);
    case ANY_KEYED:
        return gp_keyed_destroy(pool->as.keyed);
    default:
        return gp_adaptive_destroy(&pool->as.adaptive);
    }
}

static void *get_pointer(any_pool *pool, gp_handle *handle) {
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_get(&pool->as.stack);
    case ANY_HANDLE:
        return gp_handle_pool_get(&pool->as.handle, handle);
    case ANY_CONCURRENT:
        return gp_concurrent_get(pool->as.concurrent);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_get(pool->as.local);
    case ANY_KEYED:
        return gp_keyed_get(pool->as.keyed, KEY);
    default:
        return gp_adaptive_get(&pool->as.adaptive);
    }
}

any_object any_get(any_pool *pool) {
    any_object object = {0};
    object.pointer = get_pointer(pool, &object.handle);
    return object;
}

gp_status any_return(any_pool *pool, any_object object) {
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_return(&pool->as.stack, object.pointer);
    case ANY_HANDLE:
        return gp_handle_pool_return(&pool->as.handle, object.handle);
    case ANY_CONCURRENT:
        return gp_concurrent_return(pool->as.concurrent, object.pointer);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_return(pool->as.local, object.pointer);
    case ANY_KEYED:
        return gp_keyed_return(pool->as.keyed, KEY, object.pointer);
    default:
        return gp_adaptive_return(&pool->as.adaptive, object.pointer);
    }
}

static size_t get_pointers(any_pool *pool, void **pointers, gp_handle *handles, size_t count) {
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_get_many(&pool->as.stack, pointers, count);
    case ANY_HANDLE:
        return gp_handle_pool_get_many(&pool->as.handle, handles, pointers, count);
    case ANY_CONCURRENT:
        return gp_concurrent_get_many(pool->as.concurrent, pointers, count);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_get_many(pool->as.local, pointers, count);
    case ANY_KEYED:
        return gp_keyed_get_many(pool->as.keyed, KEY, pointers, count);
    default:
        return gp_adaptive_get_many(&pool->as.adaptive, pointers, count);
    }
}

size_t any_get_many(any_pool *pool, any_object *objects, size_t count) {
    void *pointers[ANY_MOST] = {0};
    gp_handle handles[ANY_MOST] = {{0}};
    size_t got = get_pointers(pool, pointers, handles, count);
    for (size_t i = 0; i < got; i++) {
        objects[i] = (any_object){pointers[i], handles[i]};
    }
    return got;
}

gp_status any_return_many(any_pool *pool, const any_object *objects, size_t count) {
    void *pointers[ANY_MOST] = {0};
    gp_handle handles[ANY_MOST] = {{0}};
    for (size_t i = 0; i < count; i++) {
        pointers[i] = objects[i].pointer;
        handles[i] = objects[i].handle;
    }
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_return_many(&pool->as.stack, pointers, count);
    case ANY_HANDLE:
        return gp_handle_pool_return_many(&pool->as.handle, handles, count);
    case ANY_CONCURRENT:
        return gp_concurrent_return_many(pool->as.concurrent, pointers, count);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_return_many(pool->as.local, pointers, count);
    case ANY_KEYED:
        return gp_keyed_return_many(pool->as.keyed, KEY, pointers, count);
    default:
        return gp_adaptive_return_many(&pool->as.adaptive, pointers, count);
    }
}

static gp_pool_ref ref_of(any_pool *pool) {
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_ref(&pool->as.stack);
    case ANY_HANDLE:
        return gp_handle_pool_ref(&pool->as.handle);
    case ANY_CONCURRENT:
        return gp_concurrent_ref(pool->as.concurrent);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_ref(pool->as.local);
    case ANY_KEYED:
        return gp_keyed_ref(pool->as.keyed);
    default:
        return gp_adaptive_ref(&pool->as.adaptive);
    }
}

gp_stats any_stats(any_pool *pool) {
    gp_pool_ref ref = ref_of(pool);
    return ref.stats(ref.pool);
}

gp_status any_prewarm(any_pool *pool, size_t capacity) {
    gp_pool_ref ref = ref_of(pool);
    if (pool->kind == ANY_KEYED && gp_keyed_key_ref(pool->as.keyed, KEY, &ref) != GP_OK) {
        return GP_ERROR_BUSY; /* the key is gone only while the pool is being destroyed */
    }
    return ref.prewarm != NULL ? ref.prewarm(ref.pool, capacity) : GP_ERROR_LIMIT;
}

size_t any_trim(any_pool *pool, size_t keep_idle) {
    switch (pool->kind) {
    case ANY_STACK:
        return gp_stack_trim(&pool->as.stack, keep_idle);
    case ANY_HANDLE:
        return gp_handle_pool_trim(&pool->as.handle, keep_idle);
    case ANY_CONCURRENT:
        return gp_concurrent_trim(pool->as.concurrent, keep_idle);
    case ANY_THREAD_LOCAL:
        return gp_thread_local_trim(pool->as.local, keep_idle);
    case ANY_KEYED:
        return gp_keyed_trim(pool->as.keyed, keep_idle);
    default:
        return gp_adaptive_trim(&pool->as.adaptive, keep_idle);
    }
}

any_object any_next(any_pool *pool, any_cursor *at) {
    switch (pool->kind) {
    case ANY_HANDLE: {
        void *object = gp_handle_pool_next(&pool->as.handle, &at->handle);
        return (any_object){object, at->handle};
    }
    case ANY_KEYED:
        return (any_object){gp_keyed_next(pool->as.keyed, &at->walk, NULL)};
    case ANY_ADAPTIVE:
        return (any_object){gp_adaptive_next(&pool->as.adaptive, &at->walk)};
    default:
        return (any_object){gp_stack_next(&pool->as.stack, &at->walk)};
    }
}
