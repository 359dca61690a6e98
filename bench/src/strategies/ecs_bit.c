#include "strategies/entities.h"

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    return pb_entities_open_pool(shelf, size, GP_ECS_POOL_BIT);
}

PB_REPLAY_LOOP(ecs_bit, .spawn = pb_entities_get, .despawn = pb_entities_return,
               .each = pb_entities_each);

const pb_strategy pb_ecs_bit_strategy = {
    .name = "ecs_bit",
    .summary = "an ECS pool with an active bit a row; a return moves nothing",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY,
    .open = open_pool,
    PB_ENTITY_STRATEGY,
};
