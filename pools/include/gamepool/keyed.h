/* The keyed pool: a checked stack pool for each integer or string key, with sizes, limits, hooks
 * and statistics of its own. For one thread at a time. */
#ifndef GAMEPOOL_KEYED_H
#define GAMEPOOL_KEYED_H

#include <gamepool/pool_desc.h>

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
 * prefer integers in hot loops. */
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
} gp_keyed_desc;

typedef struct gp_keyed gp_keyed;

/* A NULL description means all defaults. Sets *pool to NULL on failure. */
gp_status gp_keyed_create(gp_keyed **pool, const gp_keyed_desc *desc);

/* Releases all objects, live ones too. Gives the number that were never returned. */
size_t gp_keyed_destroy(gp_keyed *pool);

/* Makes the key's pool, which lasts until destroy. GP_ERROR_EXISTS if it has one. */
gp_status gp_keyed_register(gp_keyed *pool, gp_key key, const gp_pool_desc *desc);

/* As gp_stack_get. Also NULL for a key that is refused. */
void *gp_keyed_get(gp_keyed *pool, gp_key key);

/* As gp_stack_return on a checked pool, so the wrong key gives GP_ERROR_FOREIGN. A key without a
 * pool gives GP_ERROR_NOT_FOUND. */
gp_status gp_keyed_return(gp_keyed *pool, gp_key key, void *object);

/* As the stack pool's calls, on one key. */
size_t gp_keyed_get_many(gp_keyed *pool, gp_key key, void **objects, size_t count);
gp_status gp_keyed_return_many(gp_keyed *pool, gp_key key, void *const *objects, size_t count);
gp_status gp_keyed_prewarm(gp_keyed *pool, gp_key key, size_t capacity);

/* As gp_stack_trim on every key, with `keep_idle` for each. */
size_t gp_keyed_trim(gp_keyed *pool, size_t keep_idle);

/* All keys together, in O(1). The reference cannot prewarm. */
gp_stats gp_keyed_stats(const gp_keyed *pool);
gp_pool_ref gp_keyed_ref(gp_keyed *pool);

/* One key. GP_ERROR_NOT_FOUND if it has no pool yet. */
gp_status gp_keyed_key_stats(const gp_keyed *pool, gp_key key, gp_stats *stats);
gp_status gp_keyed_key_ref(gp_keyed *pool, gp_key key, gp_pool_ref *ref);

#ifdef __cplusplus
}
#endif

#endif
