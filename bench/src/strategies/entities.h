/* What the ECS strategies share. Each type has a world, whose entities have the object's body as
 * one component and the rest of its bytes as another. */
#ifndef BENCH_STRATEGIES_ENTITIES_H
#define BENCH_STRATEGIES_ENTITIES_H

#include "strategies/loop.h"

#include <gamepool/array.h>
#include <gamepool/ecs.h>

typedef struct pb_entities {
    gp_ecs *world;
    gp_ecs_pool *pool; /* or NULL, and entities come from the template */
    gp_ecs_template *pattern;
    gp_component body;
    gp_component rest; /* a tag when the body is the whole object */
    gp_component mark; /* the strategy's own third component, if it has one */
    gp_array idle;     /* the entities that the game keeps itself, for a pool without gamepool's */
    size_t misses;     /* of that list */
    gp_ecs_query_desc active;
} pb_entities;

PB_INLINE size_t pb_body_size(const pb_shelf *shelf) {
    return shelf->size < PB_BODY_BYTES ? shelf->size : PB_BODY_BYTES;
}

gp_status pb_entities_open_pool(pb_shelf *shelf, pb_pool_size size, gp_ecs_pool_mode mode);

/* Makes a template. With `marked`, it has a third component of `mark_size` zero bytes, and
 * `capacity` entities are spawned onto the idle list. */
gp_status pb_entities_open_plain(pb_shelf *shelf, bool marked, size_t mark_size, size_t capacity);

/* Spawns one more entity onto the idle list. */
gp_status pb_entities_add_idle(pb_entities *entities);

void pb_entities_close(pb_shelf *shelf);
gp_stats pb_entities_stats(const pb_shelf *shelf);
void pb_entities_read(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes);

/* The fields that every ECS strategy's pb_strategy has in common. */
#define PB_ENTITY_STRATEGY                                                                         \
    .pool_bytes = sizeof(pb_entities), .loop = &loop, .close = pb_entities_close,                  \
    .stats = pb_entities_stats, .read = pb_entities_read

/* The template gives the rest of the object, and the game writes the body. */
PB_INLINE bool pb_entities_get(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    pb_entities *entities = shelf->pool;
    void *components[2];
    if (gp_ecs_pool_get(entities->pool, &shelf->handles[slot], components) != GP_OK) {
        return false;
    }
    pb_object_init(components[0], pb_body_size(shelf), serial);
    return true;
}

PB_INLINE gp_status pb_entities_return(pb_shelf *shelf, uint32_t slot) {
    pb_entities *entities = shelf->pool;
    return gp_ecs_pool_return(entities->pool, shelf->handles[slot]);
}

PB_INLINE void pb_entities_each(pb_shelf *shelf, size_t size, uint64_t *sum) {
    pb_entities *entities = shelf->pool;
    gp_ecs_query query;
    gp_ecs_query_begin(entities->world, &entities->active, &query);
    while (gp_ecs_query_next(&query)) {
        pb_visit_span(gp_ecs_query_column(&query, 0), query.count, size, size, sum);
    }
}

/* Takes an entity off the idle list into the slot. */
PB_INLINE bool pb_entities_take_idle(pb_shelf *shelf, uint32_t slot) {
    pb_entities *entities = shelf->pool;
    if (gp_array_count(&entities->idle) == 0) {
        entities->misses++;
        if (pb_entities_add_idle(entities) != GP_OK) {
            return false;
        }
    }
    size_t last = gp_array_count(&entities->idle) - 1;
    shelf->handles[slot] = ((const gp_entity *)gp_array_span(&entities->idle).data)[last];
    return gp_array_return(&entities->idle, last) == GP_OK;
}

PB_INLINE gp_status pb_entities_keep_idle(pb_entities *entities, gp_entity entity) {
    gp_entity *place = gp_array_get(&entities->idle);
    if (!place) {
        return GP_ERROR_MEMORY;
    }
    *place = entity;
    return GP_OK;
}

/* Writes both components of a reused entity, as a game must when no pool resets them. */
PB_INLINE void pb_entities_rewrite(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    pb_entities *entities = shelf->pool;
    gp_entity entity = shelf->handles[slot];
    pb_object_init(gp_ecs_component(entities->world, entity, entities->body), pb_body_size(shelf),
                   serial);
    if (shelf->size > PB_BODY_BYTES) {
        pb_object_fill_rest(gp_ecs_component(entities->world, entity, entities->rest),
                            shelf->size - PB_BODY_BYTES);
    }
}

#endif
