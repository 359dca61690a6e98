#include "strategies/entities.h"

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    pb_entities *entities = shelf->pool;
    void *components[2];
    if (gp_ecs_spawn(entities->pattern, &shelf->handles[slot], components) != GP_OK) {
        return false;
    }
    pb_object_init(components[0], pb_body_size(shelf), serial);
    return true;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    pb_entities *entities = shelf->pool;
    return gp_ecs_despawn(entities->world, shelf->handles[slot]);
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    (void)size;
    return pb_entities_open_plain(shelf, false, 0, 0);
}

PB_REPLAY_LOOP(ecs_plain, .spawn = spawn, .despawn = despawn, .each = pb_entities_each);

const pb_strategy pb_ecs_plain_strategy = {
    .name = "ecs_plain",
    .summary = "ECS entities created and destroyed, with no pool and no prewarm",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY | PB_STRATEGY_NO_MISSES,
    .open = open_pool,
    PB_ENTITY_STRATEGY,
};
