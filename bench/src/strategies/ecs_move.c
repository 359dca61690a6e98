#include "strategies/entities.h"

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    pb_entities *entities = shelf->pool;
    if (!pb_entities_take_idle(shelf, slot) ||
        gp_ecs_remove(entities->world, shelf->handles[slot], entities->mark) != GP_OK) {
        return false;
    }
    pb_entities_rewrite(shelf, slot, serial);
    return true;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    pb_entities *entities = shelf->pool;
    gp_status status = gp_ecs_add(entities->world, shelf->handles[slot], entities->mark, NULL);
    return status == GP_OK ? pb_entities_keep_idle(entities, shelf->handles[slot]) : status;
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    pb_entities *entities = shelf->pool;
    gp_status status = pb_entities_open_plain(shelf, true, 0, size.capacity);
    entities->active.without[0] = entities->mark;
    return status;
}

PB_REPLAY_LOOP(ecs_move, .spawn = spawn, .despawn = despawn, .each = pb_entities_each);

const pb_strategy pb_ecs_move_strategy = {
    .name = "ecs_move",
    .summary = "ECS entities parked under an ordinary tag, which moves them between tables",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY,
    .open = open_pool,
    PB_ENTITY_STRATEGY,
};
