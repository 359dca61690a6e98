/* Two ways in which engines keep idle entities without a pool: under a tag, and behind a flag. */
#include "adapters/entities.h"

PB_INLINE bool take_idle(pb_entities *entities, gp_entity *entity) {
    if (gp_array_count(&entities->idle) == 0) {
        entities->misses++;
        if (pb_entities_add_idle(entities) != GP_OK) {
            return false;
        }
    }
    size_t last = gp_array_count(&entities->idle) - 1;
    *entity = ((const gp_entity *)gp_array_span(&entities->idle).data)[last];
    return gp_array_return(&entities->idle, last) == GP_OK;
}

/* Writes all of a reused entity, as a game must when no pool resets it. */
PB_INLINE void restamp(const pb_pool *pool, void *object, pb_ref ref, uint64_t stamp,
                       size_t whole_size) {
    (void)ref;
    pb_write_object(memset(object, 0, pool->size), stamp, whole_size);
}

PB_INLINE void *get_moved(const pb_pool *pool, gp_entity *entity) {
    pb_entities *entities = pool->state;
    return take_idle(entities, entity) &&
                   gp_ecs_remove(entities->world, *entity, entities->mark) == GP_OK
               ? gp_ecs_component(entities->world, *entity, entities->object)
               : NULL;
}

PB_INLINE gp_status put_moved(const pb_pool *pool, gp_entity entity) {
    pb_entities *entities = pool->state;
    gp_status status = gp_ecs_add(entities->world, entity, entities->mark, NULL);
    return status == GP_OK ? pb_entities_keep_idle(entities, entity) : status;
}

static gp_status open_moved(pb_pool *pool, pb_pool_setup setup) {
    pb_entities *entities = pool->state;
    gp_status status = pb_entities_open_plain(pool, &setup, true, 0);
    entities->active.without[0] = entities->mark;
    return status;
}

PB_DEFINE_LOOPS(ecs_move, .get_handle = get_moved, .put_handle = put_moved,
                .each = pb_entities_each, .stamp = restamp, PB_ENTITY_CALLS);

const pb_strategy pb_ecs_move_strategy = {
    .name = "ecs_move",
    .summary = "ECS entities parked under an ordinary tag, which moves them between tables",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY | PB_STRATEGY_UNCOUNTED,
    .open = open_moved,
    PB_ENTITY_STRATEGY(ecs_move),
};

PB_INLINE void *get_flagged(const pb_pool *pool, gp_entity *entity) {
    pb_entities *entities = pool->state;
    if (!take_idle(entities, entity)) {
        return NULL;
    }
    *(bool *)gp_ecs_component(entities->world, *entity, entities->mark) = true;
    return gp_ecs_component(entities->world, *entity, entities->object);
}

PB_INLINE gp_status put_flagged(const pb_pool *pool, gp_entity entity) {
    pb_entities *entities = pool->state;
    *(bool *)gp_ecs_component(entities->world, entity, entities->mark) = false;
    return pb_entities_keep_idle(entities, entity);
}

PB_INLINE void each_flagged(const pb_pool *pool, pb_sweep sweep) {
    const pb_entities *entities = pool->state;
    gp_ecs_query query;
    gp_ecs_query_begin(entities->world, &entities->active, &query);
    while (gp_ecs_query_next(&query)) {
        unsigned char *rows = gp_ecs_query_column(&query, 0);
        const bool *active = gp_ecs_query_column(&query, 1);
        for (size_t row = 0, count = query.count; row < count; row++) {
            if (active[row]) {
                pb_visit(rows + row * pool->size, sweep);
            }
        }
    }
}

static gp_status open_flagged(pb_pool *pool, pb_pool_setup setup) {
    pb_entities *entities = pool->state;
    gp_status status = pb_entities_open_plain(pool, &setup, true, sizeof(bool));
    entities->active.with[1] = entities->mark;
    return status;
}

PB_DEFINE_LOOPS(ecs_flag, .get_handle = get_flagged, .put_handle = put_flagged,
                .each = each_flagged, .stamp = restamp, PB_ENTITY_CALLS);

const pb_strategy pb_ecs_flag_strategy = {
    .name = "ecs_flag",
    .summary = "ECS entities with an is-active field that every system tests",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY | PB_STRATEGY_UNCOUNTED,
    .open = open_flagged,
    PB_ENTITY_STRATEGY(ecs_flag),
};
