/* What the ECS adapters share. Each type has a world, and an entity's one component is the whole
 * object, so that its update reads as much memory as the struct array's. */
#ifndef BENCH_ADAPTERS_ENTITIES_H
#define BENCH_ADAPTERS_ENTITIES_H

#include "adapters/loops/loops.h"
#include "adapters/stack_calls.h"

#include <gamepool/array.h>
#include <gamepool/ecs.h>

typedef struct pb_entities {
    gp_ecs *world;
    gp_ecs_pool *pool; /* or NULL, and entities come from the template */
    gp_ecs_template *pattern;
    gp_component object;
    gp_component mark; /* the strategy's second component, if it has one */
    gp_array idle;     /* the entities that the game keeps itself, for a pool without gamepool's */
    size_t misses;     /* of that list */
    gp_ecs_query_desc active;
} pb_entities;

gp_status pb_entities_open_pool(pb_pool *pool, const pb_pool_setup *setup, gp_ecs_pool_mode mode);

/* Makes a template, and spawns the starting capacity onto the idle list. With `marked`, it has a
 * further component of `mark_size` zero bytes. */
gp_status pb_entities_open_plain(pb_pool *pool, const pb_pool_setup *setup, bool marked,
                                 size_t mark_size);

/* Spawns one more entity onto the idle list. */
gp_status pb_entities_add_idle(pb_entities *entities);

void pb_entities_close(const pb_pool *pool);
gp_stats pb_entities_stats(const pb_pool *pool);
void *pb_entities_find(const pb_pool *pool, pb_ref ref);

/* The fields that every ECS adapter's pb_calls has in common. */
#define PB_ENTITY_CALLS .find = pb_entities_find, .for_stable_types = &pb_stack_calls

/* The fields that every ECS adapter's pb_strategy has in common. */
#define PB_ENTITY_STRATEGY(loops)                                                                  \
    .state_bytes = sizeof(pb_entities), PB_LOOPS(loops), .close = pb_entities_close,               \
    .stats = pb_entities_stats

/* The template has written the rest of the object. */
PB_INLINE void pb_entities_init(const pb_pool *pool, void *object, pb_ref ref, uint32_t serial) {
    (void)ref;
    pb_object_init(object, pool->size < PB_BODY_BYTES ? pool->size : PB_BODY_BYTES, serial);
}

PB_INLINE void pb_entities_each(const pb_pool *pool, pb_sweep sweep) {
    const pb_entities *entities = pool->state;
    gp_ecs_query query;
    gp_ecs_query_begin(entities->world, &entities->active, &query);
    while (gp_ecs_query_next(&query)) {
        void *rows = gp_ecs_query_column(&query, 0);
        pb_visit_span((gp_span){.data = rows, .count = query.count, .stride = pool->size}, sweep);
    }
}

PB_INLINE gp_status pb_entities_keep_idle(pb_entities *entities, gp_entity entity) {
    gp_entity *place = gp_array_get(&entities->idle);
    if (!place) {
        return GP_ERROR_MEMORY;
    }
    *place = entity;
    return GP_OK;
}

#endif
