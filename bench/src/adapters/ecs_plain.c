#include "adapters/entities.h"

PB_INLINE void *get(const pb_pool *pool, gp_entity *entity) {
    const pb_entities *entities = pool->state;
    void *object;
    return gp_ecs_spawn(entities->pattern, entity, &object) == GP_OK ? object : NULL;
}

PB_INLINE gp_status put(const pb_pool *pool, gp_entity entity) {
    const pb_entities *entities = pool->state;
    return gp_ecs_despawn(entities->world, entity);
}

static gp_status open_pool(pb_pool *pool, pb_pool_setup setup) {
    setup.desc.capacity = 0;
    return pb_entities_open_plain(pool, &setup, false, 0);
}

PB_DEFINE_LOOPS(ecs_plain, .get_handle = get, .put_handle = put, .each = pb_entities_each,
                .init = pb_entities_init, PB_ENTITY_CALLS);

const pb_strategy pb_ecs_plain_strategy = {
    .name = "ecs_plain",
    .summary = "ECS entities created and destroyed, with no pool and no prewarm",
    .traits = PB_STRATEGY_COMPARED | PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY |
              PB_STRATEGY_NO_MISSES | PB_STRATEGY_UNCOUNTED,
    .open = open_pool,
    PB_ENTITY_STRATEGY(ecs_plain),
};
