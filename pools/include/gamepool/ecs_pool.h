/* Pools of entities. A pool keeps a table of rows made from a template: get activates a row and
 * resets every component, and return deactivates it in the same table. The world manages its
 * pools, and finds them by name. */
#ifndef GAMEPOOL_ECS_POOL_H
#define GAMEPOOL_ECS_POOL_H

#include <gamepool/ecs_world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_ecs_pool gp_ecs_pool;

typedef enum gp_ecs_pool_mode {
    /* Active rows lie before a boundary, so a query sees one span. A return moves the last
     * active row into the hole. */
    GP_ECS_POOL_TAG = 0,
    /* One bit a row says which are active. A return moves nothing, and queries step over holes. */
    GP_ECS_POOL_BIT
} gp_ecs_pool_mode;

/* Zero means the default. The name and the values are copied. */
typedef struct gp_ecs_pool_desc {
    const char *name; /* unique in the world; NULL for none */
    const gp_ecs_value *values;
    size_t value_count;
    gp_ecs_pool_mode mode;
    size_t capacity;    /* made ready at once */
    size_t max_live;    /* 0: grow on demand; otherwise get gives GP_ERROR_LIMIT */
    size_t growth_step; /* rows added when a get finds none; 0 doubles the capacity */
    /* Called for each member still live when the pool or its world is destroyed. It may read the
     * entity's components, and must not change the world. */
    void (*on_leak)(gp_entity entity, void *user);
    void *user;
    gp_misuse_hook *on_misuse; /* for each return that is refused */
} gp_ecs_pool_desc;

/* The world owns the pool. After a failure *pool is NULL. */
GP_API gp_status gp_ecs_pool_create(gp_ecs *world, const gp_ecs_pool_desc *desc,
                                    gp_ecs_pool **pool);

/* Ends the pool before its world. Its members go stale and its deferred commands are skipped.
 * Gives GP_ERROR_BUSY during a query. */
GP_API gp_status gp_ecs_pool_destroy(gp_ecs_pool *pool);

/* NULL if there is none. Compares with every name, so keep the result. */
GP_API gp_ecs_pool *gp_ecs_pool_find(gp_ecs *world, const char *name);

/* Activates an entity with exactly the template's components and values. Unless `components` is
 * NULL, it receives a pointer for each of the description's values, in their order, and NULL for a
 * tag. After a failure *entity is null. Gives GP_ERROR_BUSY while a query stands on this pool. It
 * does not allocate while the pool has an idle row, unless an entity index has been retired. */
GP_API gp_status gp_ecs_pool_get(gp_ecs_pool *pool, gp_entity *entity, void **components);

/* The same without the reset, for a caller who writes every component: they hold indeterminate
 * bytes. `components` is required. */
GP_API gp_status gp_ecs_pool_get_raw(gp_ecs_pool *pool, gp_entity *entity, void **components);

/* Gets all `count`, growing at most once, or none. */
GP_API gp_status gp_ecs_pool_get_many(gp_ecs_pool *pool, gp_entity *entities, size_t count);

/* Deactivates a member, and drops any components it has gained. Never allocates. Changes nothing
 * and gives GP_ERROR_STALE for a second return, GP_ERROR_FOREIGN for an entity that is not a
 * member, and GP_ERROR_BUSY during a query: use gp_ecs_defer_return there. Pointers to its
 * components become invalid. So do those to its table's last entity, unless that table is in bit
 * mode. */
GP_API gp_status gp_ecs_pool_return(gp_ecs_pool *pool, gp_entity entity);

/* Returns every entity that it can, and gives the first error. */
GP_API gp_status gp_ecs_pool_return_many(gp_ecs_pool *pool, const gp_entity *entities,
                                         size_t count);

/* Return every member of one pool, or of all the world's pools, and drop the deferred gets from
 * them and changes to their members. No component is moved. */
GP_API gp_status gp_ecs_pool_return_all(gp_ecs_pool *pool);
GP_API gp_status gp_ecs_return_all(gp_ecs *world);

/* The pool of a live entity, otherwise NULL. O(1). */
GP_API gp_ecs_pool *gp_ecs_pool_of(const gp_ecs *world, gp_entity entity);
GP_API bool gp_ecs_pool_contains(const gp_ecs_pool *pool, gp_entity entity);

/* Takes the hooks and `user` from the description, as after a reload of their code. */
GP_API gp_status gp_ecs_pool_set_hooks(gp_ecs_pool *pool, const gp_ecs_pool_desc *desc);

/* Makes live plus idle at least `capacity`. Beyond max_live it gives GP_ERROR_LIMIT. */
GP_API gp_status gp_ecs_pool_prewarm(gp_ecs_pool *pool, size_t capacity);

/* Moves the members to a table with room for `keep_idle` more, if that is smaller. */
GP_API gp_status gp_ecs_pool_trim(gp_ecs_pool *pool, size_t keep_idle);

/* reserved_bytes counts the pool's tables and its share of the world's entity records. */
GP_API gp_stats gp_ecs_pool_stats(const gp_ecs_pool *pool);
GP_API gp_pool_ref gp_ecs_pool_ref(gp_ecs_pool *pool);

#ifdef __cplusplus
}
#endif

#endif
