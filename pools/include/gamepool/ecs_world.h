/* An ECS world. Entities with the same components share a table that has one array per component.
 *
 * Keep entities, not component pointers. A pointer into a table lasts until that table grows or
 * is trimmed, or one of its entities is despawned or returned, or gains or loses a component.
 * Components move by memcpy. One thread at a time uses a world and all that belongs to it. */
#ifndef GAMEPOOL_ECS_WORLD_H
#define GAMEPOOL_ECS_WORLD_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_ecs gp_ecs;

/* A set of components with their starting values. Its world owns it. */
typedef struct gp_ecs_template gp_ecs_template;

/* All-zero is null. Once despawned or returned, an entity is stale for good. It means nothing in
 * another world. An index is retired after about two thousand million uses. */
typedef gp_handle gp_entity;

/* Counted from 1 in each world; 0 is no component. */
typedef uint32_t gp_component;

typedef struct gp_ecs_value {
    gp_component component;
    const void *data; /* copied by the call that receives it; NULL for all-zero or a tag */
} gp_ecs_value;

typedef struct gp_ecs_desc {
    gp_allocator allocator;
} gp_ecs_desc;

/* `desc` may be NULL. After a failure *world is NULL. */
GP_API gp_status gp_ecs_create(gp_ecs **world, const gp_ecs_desc *desc);

/* Destroys the world with its pools, templates and entities. Gives the number of pooled entities
 * that were never returned. Ignores NULL. */
GP_API size_t gp_ecs_destroy(gp_ecs *world);

/* A size of 0 makes a tag. With an alignment of 0 a column is a plain C array that starts on a
 * 64-byte boundary; otherwise each element is aligned, and padded to a multiple of it. */
GP_API gp_status gp_ecs_register(gp_ecs *world, size_t size, size_t alignment,
                                 gp_component *component);

/* Naming a component twice gives GP_ERROR_EXISTS. */
GP_API gp_status gp_ecs_template_create(gp_ecs *world, const gp_ecs_value *values,
                                        size_t value_count, gp_ecs_template **made);

/* Makes an entity that belongs to no pool. Unless `components` is NULL, it receives a pointer for
 * each of the template's values, in their order, and NULL for a tag. After a failure *entity is
 * null. Gives GP_ERROR_BUSY while a query stands on the template's table. */
GP_API gp_status gp_ecs_spawn(gp_ecs_template *from, gp_entity *entity, void **components);

/* Ends an entity; a pool's member goes back to its pool. Never allocates. Gives GP_ERROR_STALE,
 * or GP_ERROR_BUSY during a query. */
GP_API gp_status gp_ecs_despawn(gp_ecs *world, gp_entity entity);

GP_API bool gp_ecs_is_live(const gp_ecs *world, gp_entity entity);
GP_API bool gp_ecs_has(const gp_ecs *world, gp_entity entity, gp_component component);

/* NULL for a stale entity, a component that it lacks, or a tag. O(1). */
GP_API void *gp_ecs_component(gp_ecs *world, gp_entity entity, gp_component component);

/* These move the entity to another table, and it keeps its handle. `data` is NULL for all-zero,
 * and may point at another entity's component. They give GP_ERROR_EXISTS or GP_ERROR_NOT_FOUND
 * when there is nothing to do, and GP_ERROR_BUSY during a query. */
GP_API gp_status gp_ecs_add(gp_ecs *world, gp_entity entity, gp_component component,
                            const void *data);
GP_API gp_status gp_ecs_remove(gp_ecs *world, gp_entity entity, gp_component component);

/* Releases the idle rows of every table and pool. The 12-byte record of each entity slot stays,
 * since it is what keeps old handles stale. */
GP_API gp_status gp_ecs_trim(gp_ecs *world);

typedef struct gp_ecs_totals {
    size_t tables;
    size_t pools;
    size_t misses;         /* of all pools, destroyed ones included */
    size_t reserved_bytes; /* everything held from the backing allocator */
} gp_ecs_totals;

/* O(1). */
GP_API gp_ecs_totals gp_ecs_stats(const gp_ecs *world);

/* Private, for gamepool.hpp. From now on a return, despawn, add, remove, flush or pool's trim
 * during a query waits for the last query's end, and a get from any pool works. */
GP_API void gp_private_ecs_let_changes_wait(gp_ecs *world);

/* Private, for gamepool.hpp: has the heir's free records skip the generations that `old` used. */
GP_API void gp_private_ecs_succeed(gp_ecs *heir, const gp_ecs *old);

#ifdef __cplusplus
}
#endif

#endif
