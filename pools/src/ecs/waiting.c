/* Changes that are asked for during a query, and made when the last query ends. A pool's new
 * member is live at once, in a lobby of the pool, and only its move to the home table waits. */
#include "ecs/ecs_storage.h"

void gp_private_ecs_let_changes_wait(gp_ecs *world) {
    world->changes_wait = true;
}

gp_status gp_ecs_wait_change(gp_ecs *world, gp_ecs_command_kind kind, gp_entity entity,
                             gp_component component, const void *data) {
    world->has_waiting = true;
    bool lost_before = world->lost_command;
    gp_status status =
        gp_ecs_commands_record(world, &world->waiting, kind, entity, component, data);
    if (status != GP_ERROR_MEMORY || kind != GP_ECS_COMMAND_DESPAWN) {
        return status;
    }
    gp_ecs_doomed(world)[entity.index / 8] |= (unsigned char)(1u << entity.index % 8);
    world->has_doomed = true;
    world->lost_command = lost_before;
    return GP_OK;
}

static void ecs_wait_despawn_rows(gp_ecs *world, const gp_ecs_table *table) {
    for (size_t row = gp_ecs_table_extent(table); row-- > 0;) {
        if (gp_ecs_row_is_active(table, row)) {
            uint32_t index = table->entities[row];
            gp_entity entity = {index, world->records[index].generation};
            (void)gp_ecs_wait_change(world, GP_ECS_COMMAND_DESPAWN, entity, 0, NULL);
        }
    }
}

/* Member by member, so that those who join later in the same query stay. */
gp_status gp_ecs_wait_return_all(gp_ecs_pool *pool) {
    for (const gp_ecs_table *table = pool->home; table != NULL; table = table->next) {
        ecs_wait_despawn_rows(pool->world, table);
    }
    gp_ecs_commands_drop(pool);
    return GP_OK;
}

static void ecs_despawn_doomed(gp_ecs *world) {
    unsigned char *doomed = gp_ecs_doomed(world);
    for (uint32_t index = 0; index < world->record_count; index++) {
        if ((doomed[index / 8] >> index % 8 & 1) != 0) {
            (void)gp_ecs_despawn(world, (gp_entity){index, world->records[index].generation});
        }
    }
    memset(doomed, 0, gp_ecs_doomed_bytes(world->record_count));
    world->has_doomed = false;
}

static gp_status ecs_empty_lobby(gp_ecs_pool *pool, const gp_ecs_table *lobby) {
    gp_ecs *world = pool->world;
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
    gp_status status = GP_OK;
    for (gp_ecs_table *table = pool->home; status == GP_OK && table != NULL; table = table->next) {
        status = table->is_lobby ? ecs_empty_lobby(pool, table) : GP_OK;
    }
    if (status == GP_OK && pool->trim_waits) {
        pool->trim_waits = false;
        (void)gp_ecs_pool_trim(pool, pool->trim_keep_idle); /* a failure keeps the larger table */
    }
    return status;
}

gp_status gp_ecs_catch_up(gp_ecs *world) {
    if (world->has_doomed) {
        ecs_despawn_doomed(world);
    }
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
