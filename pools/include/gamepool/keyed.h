/* The keyed pool: a checked stack pool for each integer or string key, with sizes, limits, hooks
 * and statistics of its own. For one thread at a time. */
#ifndef GAMEPOOL_KEYED_H
#define GAMEPOOL_KEYED_H

#include <gamepool/stack.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Make one with gp_key_id or gp_key_name. An integer never equals a string. */
typedef struct gp_key {
    const char *name;
    uint64_t id;
} gp_key;

static inline gp_key gp_key_id(uint64_t id) {
    gp_key key = {NULL, id};
    return key;
}

/* The pool copies the text, and takes NULL for the empty one. Each use of the key hashes it, so
 * prefer integers in hot loops: those below 256 are inline. */
static inline gp_key gp_key_name(const char *name) {
    gp_key key = {name != NULL ? name : "", 0};
    return key;
}

typedef struct gp_keyed_desc {
    /* For keys that were not registered, whose pools are made by their first get or prewarm. It
     * is copied, and must not have a buffer. NULL: such keys are refused. */
    const gp_pool_desc *first_use;
    /* For the table of keys, and for each key whose description names no memory of its own. */
    gp_allocator allocator;
    /* For each refused return whose key has no pool, or no on_misuse hook of its own. */
    gp_misuse_hook *on_misuse;
    void *user;
} gp_keyed_desc;

typedef struct gp_keyed gp_keyed;

/* A NULL description means all defaults. Sets *pool to NULL on failure. */
GP_API gp_status gp_keyed_create(gp_keyed **pool, const gp_keyed_desc *desc);

/* Releases all objects, live ones too. Gives the number that were never returned. */
GP_API size_t gp_keyed_destroy(gp_keyed *pool);

/* Makes the key's pool, which lasts until destroy. GP_ERROR_EXISTS if it has one. */
GP_API gp_status gp_keyed_register(gp_keyed *pool, gp_key key, const gp_pool_desc *desc);

/* As gp_stack_get. Also NULL for a key that is refused. */
static inline void *gp_keyed_get(gp_keyed *pool, gp_key key);

/* As gp_stack_return on a checked pool, so the wrong key gives GP_ERROR_FOREIGN. A key without a
 * pool gives GP_ERROR_NOT_FOUND. */
static inline gp_status gp_keyed_return(gp_keyed *pool, gp_key key, void *object);

/* As the stack pool's calls, on one key. */
GP_API size_t gp_keyed_get_many(gp_keyed *pool, gp_key key, void **objects, size_t count);
GP_API gp_status gp_keyed_return_many(gp_keyed *pool, gp_key key, void *const *objects,
                                      size_t count);
GP_API gp_status gp_keyed_prewarm(gp_keyed *pool, gp_key key, size_t capacity);

/* As gp_stack_return_all, on every key or on one. A key without a pool has nothing to return. */
GP_API gp_status gp_keyed_return_all(gp_keyed *pool);
GP_API gp_status gp_keyed_key_return_all(gp_keyed *pool, gp_key key);

/* Whether the address is that of a live object of any key, in O(keys). If so it sets *key, unless
 * that is NULL. The key's name lasts as long as the pool. */
GP_API bool gp_keyed_owns(const gp_keyed *pool, const void *object, gp_key *key);

/* As gp_stack_next, over every key or over one. The first sets *key as gp_keyed_owns does. */
GP_API void *gp_keyed_next(gp_keyed *pool, gp_walk *walk, gp_key *key);
GP_API void *gp_keyed_key_next(gp_keyed *pool, gp_key key, gp_walk *walk);

/* As gp_stack_set_hooks. The first takes on_misuse and user from the description, and the hooks of
 * its first_use for all keys that are made by first use, past and future; nothing else is read.
 * The second is for one key, and gives GP_ERROR_NOT_FOUND if that has no pool. */
GP_API gp_status gp_keyed_set_hooks(gp_keyed *pool, const gp_keyed_desc *desc);
GP_API gp_status gp_keyed_key_set_hooks(gp_keyed *pool, gp_key key, const gp_hooks *hooks);

/* As gp_stack_trim on every key, with `keep_idle` for each. */
GP_API size_t gp_keyed_trim(gp_keyed *pool, size_t keep_idle);

/* All keys together, in O(1). The reference cannot prewarm. */
GP_API gp_stats gp_keyed_stats(const gp_keyed *pool);
GP_API gp_pool_ref gp_keyed_ref(gp_keyed *pool);

/* One key. GP_ERROR_NOT_FOUND if it has no pool yet. */
GP_API gp_status gp_keyed_key_stats(const gp_keyed *pool, gp_key key, gp_stats *stats);
GP_API gp_status gp_keyed_key_ref(gp_keyed *pool, gp_key key, gp_pool_ref *ref);

/* Private: the start of one key's pool, and of the whole. */
typedef struct gp_private_key_pool {
    uint64_t id; /* the integer, or the name's hash with its top bit set */
    size_t live; /* its share of the total */
    gp_stack stack;
} gp_private_key_pool;

typedef struct gp_private_keyed {
    gp_private_key_pool **table; /* open addressing, at most half full */
    size_t table_size;
    size_t live, peak_live;
} gp_private_keyed;

/* Private: names, large integers, growth, hooks and refusals. */
GP_API void *gp_private_keyed_get(gp_keyed *pool, gp_key key);
GP_API gp_status gp_private_keyed_return(gp_keyed *pool, gp_key key, void *object);

/* A small integer has its own place in the table. NULL for other keys. */
static inline gp_private_key_pool *gp_private_keyed_find(const gp_private_keyed *all, gp_key key) {
    gp_private_key_pool *key_pool =
        GP_PRIVATE_LIKELY(key.name == NULL && key.id < all->table_size / 2) ? all->table[2 * key.id]
                                                                            : NULL;
    return GP_PRIVATE_LIKELY(key_pool != NULL && key_pool->id == key.id) ? key_pool : NULL;
}

/* The inline paths, which do nothing where `key_pool` is NULL or they are closed. */
static inline void *gp_private_keyed_pop(gp_private_keyed *all, gp_private_key_pool *key_pool) {
    if (GP_PRIVATE_LIKELY(key_pool != NULL &&
                          key_pool->stack.count > key_pool->stack.checked_floor)) {
        size_t count = key_pool->stack.count - 1;
        key_pool->stack.count = count;
        if (!GP_PRIVATE_LIKELY(++all->live <= all->peak_live)) {
            all->peak_live = all->live;
        }
        key_pool->live++;
        return gp_private_stack_unlist(&key_pool->stack, count, GP_PRIVATE_MARK_LIVE);
    }
    return NULL;
}

static inline bool gp_private_keyed_push(gp_private_keyed *all, gp_private_key_pool *key_pool,
                                         void *object) {
    size_t slot;
    if (GP_PRIVATE_LIKELY(key_pool != NULL &&
                          gp_private_stack_accepts(&key_pool->stack, object, &slot))) {
        key_pool->stack.count = gp_private_stack_list(&key_pool->stack, object, slot);
        key_pool->live--;
        all->live--;
        return true;
    }
    return false;
}

static inline void *gp_keyed_get(gp_keyed *pool, gp_key key) {
    gp_private_keyed *all = (gp_private_keyed *)(void *)pool;
    void *object = gp_private_keyed_pop(all, gp_private_keyed_find(all, key));
    return GP_PRIVATE_LIKELY(object != NULL) ? object : gp_private_keyed_get(pool, key);
}

static inline gp_status gp_keyed_return(gp_keyed *pool, gp_key key, void *object) {
    gp_private_keyed *all = (gp_private_keyed *)(void *)pool;
    return gp_private_keyed_push(all, gp_private_keyed_find(all, key), object)
               ? GP_OK
               : gp_private_keyed_return(pool, key, object);
}

#ifdef __cplusplus
}
#endif

#endif
