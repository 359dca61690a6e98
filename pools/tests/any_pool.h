/* The pools that hand out single pointers behind one interface, so that each test covers all. */
#ifndef GAMEPOOL_TESTS_ANY_POOL_H
#define GAMEPOOL_TESTS_ANY_POOL_H

#include <gamepool/gamepool.h>

typedef enum any_kind {
    ANY_STACK,
    ANY_HANDLE,
    ANY_CONCURRENT,
    ANY_THREAD_LOCAL,
    ANY_KEYED,
    ANY_ADAPTIVE,
    ANY_KIND_COUNT
} any_kind;

typedef struct any_pool {
    any_kind kind;
    union {
        gp_stack stack;
        gp_handle_pool handle;
        gp_concurrent *concurrent;
        gp_thread_local *local;
        gp_keyed *keyed;
        gp_adaptive adaptive;
    } as;
} any_pool;

typedef struct any_object {
    void *pointer; /* NULL if the get failed */
    gp_handle handle;
} any_object;

/* Whether the manual says that this kind takes these settings. */
bool any_supports(any_kind kind, const gp_pool_desc *desc);

/* Leaves nothing to destroy on failure. */
gp_status any_init(any_pool *pool, any_kind kind, const gp_pool_desc *desc);
size_t any_destroy(any_pool *pool);
any_object any_get(any_pool *pool);
gp_status any_return(any_pool *pool, any_object object);

/* At most ANY_MOST at a time. */
#define ANY_MOST 64
size_t any_get_many(any_pool *pool, any_object *objects, size_t count);
gp_status any_return_many(any_pool *pool, const any_object *objects, size_t count);

/* These two go through the pool's reference. */
gp_stats any_stats(any_pool *pool);
gp_status any_prewarm(any_pool *pool, size_t capacity);

size_t any_trim(any_pool *pool, size_t keep_idle);

typedef struct any_cursor {
    gp_walk walk;
    gp_handle handle;
} any_cursor;

/* For the kinds that can be walked. */
any_object any_next(any_pool *pool, any_cursor *at);

#endif
