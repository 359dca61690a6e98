/* Queries, which hand out entities as spans of contiguous rows, and the command buffer, which
 * holds changes back until the queries have ended. */
#ifndef GAMEPOOL_ECS_QUERY_H
#define GAMEPOOL_ECS_QUERY_H

#include <gamepool/dense.h>
#include <gamepool/ecs_pool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GP_ECS_MAX_TERMS 8

/* An inactive row is an idle row of a pool. It has no entity, a query sees the template's values
 * in it, and what is written to it is lost. Entities outside pools are always active. */
typedef enum gp_ecs_rows {
    GP_ECS_ACTIVE = 0,
    GP_ECS_INACTIVE,
    GP_ECS_ALL
} gp_ecs_rows;

/* Each list ends at its first 0, or when it is full. */
typedef struct gp_ecs_query_desc {
    gp_component with[GP_ECS_MAX_TERMS];
    gp_component without[GP_ECS_MAX_TERMS];
    gp_ecs_rows rows;
    gp_ecs_pool *pool; /* only this pool's members; NULL for the whole world */
} gp_ecs_query_desc;

/* Lives on the caller's stack, allocates nothing and must not be copied while it runs. */
typedef struct gp_ecs_query {
    size_t count; /* rows in the current span, at least 1 */
    bool active;  /* whether they are active: a span never mixes the two */

    /* The rest is private. */
    bool sees_lobbies;
    size_t first;
    uint64_t singles; /* rows of a scattered bit-mode word, still to be given one at a time */
    size_t singles_row;
    size_t next_row;
    size_t next_table;
    gp_ecs *world;
    struct gp_private_ecs_table *table;
    unsigned char *data[GP_ECS_MAX_TERMS];
    size_t strides[GP_ECS_MAX_TERMS];
    gp_ecs_query_desc desc;
} gp_ecs_query;

/* Starts a query, which runs until gp_ecs_query_next gives false or gp_ecs_query_end is called.
 * After a failure, such as an unregistered component, it has no spans. Queries may nest.
 *
 * While one runs, nothing may be returned, despawned, added or removed. Gets and spawns work,
 * except into the table that it stands on, and it may go on to visit them. It looks at every table
 * of the world, or of its pool. */
GP_API gp_status gp_ecs_query_begin(gp_ecs *world, const gp_ecs_query_desc *desc,
                                    gp_ecs_query *query);

/* Needed only when a loop is left early. Harmless on a query that has ended. */
GP_API void gp_ecs_query_end(gp_ecs_query *query);

/* Private: the out-of-line part of gp_ecs_query_next. */
GP_API bool gp_private_ecs_query_next(gp_ecs_query *query);

/* Moves to the next span, or ends the query and gives false. */
static inline bool gp_ecs_query_next(gp_ecs_query *query) {
    if (query->singles == 0) {
        return gp_private_ecs_query_next(query);
    }
    query->first = query->singles_row + gp_private_lowest_bit(query->singles);
    query->singles &= query->singles - 1;
    return true;
}

/* The span's `count` values of the component with[term], valid until the next span. The term must
 * be one of the list, and not a tag. */
static inline void *gp_ecs_query_column(const gp_ecs_query *query, size_t term) {
    return query->data[term] + query->first * query->strides[term];
}

/* The entity in a row of the span. Null for an inactive row, and for one not below `count`. */
GP_API gp_entity gp_ecs_query_entity(const gp_ecs_query *query, size_t row);

/* Each of these records the call of the same name for gp_ecs_flush, and copies any data. They
 * refuse at once an entity that is already stale or foreign, and an unregistered component. */
GP_API gp_status gp_ecs_defer_return(gp_ecs_pool *pool, gp_entity entity);
GP_API gp_status gp_ecs_defer_despawn(gp_ecs *world, gp_entity entity);
GP_API gp_status gp_ecs_defer_add(gp_ecs *world, gp_entity entity, gp_component component,
                                  const void *data);
GP_API gp_status gp_ecs_defer_remove(gp_ecs *world, gp_entity entity, gp_component component);

/* The values replace the template's, so each must name one of its components. */
GP_API gp_status gp_ecs_defer_get(gp_ecs_pool *pool, const gp_ecs_value *values,
                                  size_t value_count);
GP_API gp_status gp_ecs_defer_spawn(gp_ecs_template *from, const gp_ecs_value *values,
                                    size_t value_count);

/* Runs the recorded commands in order. One that no longer applies is skipped, and counted in
 * *skipped unless that is NULL: a second return of one entity, say, or a get at the limit. After
 * GP_ERROR_MEMORY the remaining commands wait for the next flush. GP_ERROR_BUSY during a query. */
GP_API gp_status gp_ecs_flush(gp_ecs *world, size_t *skipped);

/* Makes room for this many commands, so that recording them does not allocate. Each value given
 * to a command counts as one more, and its size, rounded up to 8, towards `data_bytes`. */
GP_API gp_status gp_ecs_prewarm_commands(gp_ecs *world, size_t commands, size_t data_bytes);

#ifdef __cplusplus
}
#endif

#endif
