#include "strategies/entities.h"

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    return pb_entities_open_pool(shelf, size, GP_ECS_POOL_TAG);
}

PB_REPLAY_LOOP(ecs_tag, .spawn = pb_entities_get, .despawn = pb_entities_return,
               .each = pb_entities_each);

const pb_strategy pb_ecs_tag_strategy = {
    .name = "ecs_tag",
    .summary = "an ECS pool whose active rows lie before a boundary in one table",
    .traits = PB_STRATEGY_DEFAULT | PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY,
    .open = open_pool,
    PB_ENTITY_STRATEGY,
};
