/* Changes that are asked for during a query, and made when the last query ends. A pool's new
 * member is live at once, in the pool's lobby, and only its move to the home table waits. */
#include "ecs/ecs_storage.h"

void gp_private_ecs_let_changes_wait(gp_ecs *world) {
    world->changes_wait = true;
}

gp_status gp_ecs_wait_change(gp_ecs *world, gp_ecs_command_kind kind, gp_entity entity,
                             gp_component component, const void *data) {
    world->has_waiting = true;
    return gp_ecs_commands_record(world, &world->waiting, kind, entity, component, data);
}

static gp_status ecs_wait_despawn_rows(gp_ecs *world, const gp_ecs_table *table) {
    gp_status status = GP_OK;
    for (size_t row = gp_ecs_table_extent(table); status == GP_OK && row-- > 0;) {
        if (gp_ecs_row_is_active(table, row)) {
            uint32_t index = table->entities[row];
            gp_entity entity = {index, world->records[index].generation};
            status = gp_ecs_wait_change(world, GP_ECS_COMMAND_DESPAWN, entity, 0, NULL);
        }
    }
    return status;
}

/* Member by member, so that those who join later in the same query stay. */
gp_status gp_ecs_wait_return_all(gp_ecs_pool *pool) {
    gp_ecs *world = pool->world;
    size_t start = world->waiting.count;
    for (const gp_ecs_table *table = pool->home; table != NULL; table = table->next) {
        gp_status status = ecs_wait_despawn_rows(world, table);
        if (status != GP_OK) {
            world->waiting.count = start;
            return status;
        }
    }
    gp_ecs_commands_drop(pool);
    return GP_OK;
}

static gp_status ecs_empty_lobby(gp_ecs_pool *pool) {
    gp_ecs *world = pool->world;
    const gp_ecs_table *lobby = pool->lobby;
    size_t capacity = pool->home->counts.capacity;
    gp_status status = gp_ecs_table_reserve(world, pool->home, lobby->counts.live);
    if (pool->home->counts.capacity != capacity) {
        pool->home->counts.misses++;
        world->misses++;
    }
    while (status == GP_OK && lobby->counts.live != 0) {
        gp_ecs_relocate(world, lobby->entities[lobby->counts.live - 1], pool->home);
    }
    return status;
}

static gp_status ecs_pool_catch_up(gp_ecs_pool *pool) {
    gp_status status = pool->lobby != NULL ? ecs_empty_lobby(pool) : GP_OK;
    if (status == GP_OK && pool->trim_waits) {
        pool->trim_waits = false;
        (void)gp_ecs_pool_trim(pool, pool->trim_keep_idle); /* a failure keeps the larger table */
    }
    return status;
}

gp_status gp_ecs_catch_up(gp_ecs *world) {
    gp_status status = gp_ecs_commands_run(world, &world->waiting, NULL);
    for (gp_ecs_pool *pool = world->pools; status == GP_OK && pool != NULL; pool = pool->next) {
        status = ecs_pool_catch_up(pool);
    }
    if (status == GP_OK && world->flush_waits) {
        world->flush_waits = false;
        status = gp_ecs_commands_run(world, &world->commands, NULL);
    }
    world->has_waiting = status != GP_OK;
    return status;
}
