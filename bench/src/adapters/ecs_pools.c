/* The ECS's two pools. The template gives the rest of an object, and the game writes the body. */
#include "adapters/entities.h"

PB_INLINE void *get(const pb_pool *pool, gp_entity *entity) {
    const pb_entities *entities = pool->state;
    void *object;
    return gp_ecs_pool_get(entities->pool, entity, &object) == GP_OK ? object : NULL;
}

PB_INLINE gp_status put(const pb_pool *pool, gp_entity entity) {
    const pb_entities *entities = pool->state;
    return gp_ecs_pool_return(entities->pool, entity);
}

static gp_status open_tag(pb_pool *pool, pb_pool_setup setup) {
    return pb_entities_open_pool(pool, &setup, GP_ECS_POOL_TAG);
}

static gp_status open_bit(pb_pool *pool, pb_pool_setup setup) {
    return pb_entities_open_pool(pool, &setup, GP_ECS_POOL_BIT);
}

PB_DEFINE_LOOPS(ecs_pool, .get_handle = get, .put_handle = put, .each = pb_entities_each,
                .init = pb_entities_init, PB_ENTITY_CALLS);

const pb_strategy pb_ecs_tag_strategy = {
    .name = "ecs_tag",
    .summary = "an ECS pool whose active rows lie before a boundary in one table",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY,
    .open = open_tag,
    PB_ENTITY_STRATEGY(ecs_pool),
};

const pb_strategy pb_ecs_bit_strategy = {
    .name = "ecs_bit",
    .summary = "an ECS pool with an active bit a row; a return moves nothing",
    .traits = PB_STRATEGY_ADVISED | PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY,
    .open = open_bit,
    PB_ENTITY_STRATEGY(ecs_pool),
};
