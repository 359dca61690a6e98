#include "strategies/entities.h"

PB_INLINE void set_active(pb_shelf *shelf, uint32_t slot, bool active) {
    pb_entities *entities = shelf->pool;
    *(bool *)gp_ecs_component(entities->world, shelf->handles[slot], entities->mark) = active;
}

PB_INLINE bool spawn(pb_shelf *shelf, uint32_t slot, uint32_t serial) {
    if (!pb_entities_take_idle(shelf, slot)) {
        return false;
    }
    set_active(shelf, slot, true);
    pb_entities_rewrite(shelf, slot, serial);
    return true;
}

PB_INLINE gp_status despawn(pb_shelf *shelf, uint32_t slot) {
    set_active(shelf, slot, false);
    return pb_entities_keep_idle(shelf->pool, shelf->handles[slot]);
}

PB_INLINE void each(pb_shelf *shelf, size_t size, uint64_t *sum) {
    pb_entities *entities = shelf->pool;
    gp_ecs_query query;
    gp_ecs_query_begin(entities->world, &entities->active, &query);
    while (gp_ecs_query_next(&query)) {
        unsigned char *bodies = gp_ecs_query_column(&query, 0);
        const bool *active = gp_ecs_query_column(&query, 1);
        for (size_t row = 0, count = query.count; row < count; row++) {
            if (active[row]) {
                pb_visit(bodies + row * size, size, sum);
            }
        }
    }
}

static gp_status open_pool(pb_shelf *shelf, pb_pool_size size) {
    pb_entities *entities = shelf->pool;
    gp_status status = pb_entities_open_plain(shelf, true, sizeof(bool), size.capacity);
    entities->active.with[1] = entities->mark;
    return status;
}

PB_REPLAY_LOOP(ecs_flag, .spawn = spawn, .despawn = despawn, .each = each);

const pb_strategy pb_ecs_flag_strategy = {
    .name = "ecs_flag",
    .summary = "ECS entities with an is-active field that every system tests",
    .traits = PB_STRATEGY_POOLED | PB_STRATEGY_ENTITY,
    .open = open_pool,
    PB_ENTITY_STRATEGY,
};
