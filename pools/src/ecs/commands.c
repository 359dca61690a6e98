/* The command buffer: a list of bytes in which each command is followed by its data. */
#include "ecs/ecs_storage.h"

#include "backing.h"

typedef struct ecs_command {
    gp_ecs_command_kind kind;
    gp_component component;
    size_t data_bytes; /* 0 for an all-zero value */
    union {
        gp_entity entity;
        gp_ecs_template *from; /* NULL once its pool is destroyed */
    } target;
} ecs_command;

static size_t ecs_command_bytes(size_t data_bytes) {
    return gp_size_add(sizeof(ecs_command), gp_size_align(data_bytes, _Alignof(ecs_command)));
}

static ecs_command *ecs_command_at(const gp_ecs_list *commands, size_t offset) {
    return (ecs_command *)((unsigned char *)commands->items + offset);
}

static gp_status ecs_command_push(gp_ecs *world, gp_ecs_list *commands, ecs_command command,
                                  const void *data) {
    command.data_bytes = data == NULL ? 0 : gp_ecs_type_of(world, command.component)->size;
    size_t end = gp_size_add(commands->count, ecs_command_bytes(command.data_bytes));
    gp_status status = gp_ecs_list_reserve(world, commands, end, 1);
    if (status != GP_OK) {
        world->lost_command = world->changes_wait;
        return status;
    }
    ecs_command *stored = ecs_command_at(commands, commands->count);
    *stored = command;
    if (data != NULL) {
        memcpy(stored + 1, data, command.data_bytes);
    }
    commands->count = end;
    return GP_OK;
}

gp_status gp_ecs_commands_record(gp_ecs *world, gp_ecs_list *commands, gp_ecs_command_kind kind,
                                 gp_entity entity, gp_component component, const void *data) {
    if (!gp_ecs_is_live(world, entity)) {
        return GP_ERROR_STALE;
    }
    if (kind != GP_ECS_COMMAND_DESPAWN && gp_ecs_type_of(world, component) == NULL) {
        return GP_ERROR_NOT_FOUND;
    }
    ecs_command command = {.kind = kind, .component = component, .target.entity = entity};
    return ecs_command_push(world, commands, command, data);
}

gp_status gp_ecs_defer_despawn(gp_ecs *world, gp_entity entity) {
    return gp_ecs_commands_record(world, &world->commands, GP_ECS_COMMAND_DESPAWN, entity, 0, NULL);
}

gp_status gp_ecs_defer_return(gp_ecs_pool *pool, gp_entity entity) {
    if (!gp_ecs_pool_contains(pool, entity)) {
        bool live = gp_ecs_is_live(pool->world, entity);
        return gp_ecs_pool_refuse(pool, entity, live ? GP_ERROR_FOREIGN : GP_ERROR_STALE);
    }
    return gp_ecs_defer_despawn(pool->world, entity);
}

gp_status gp_ecs_defer_add(gp_ecs *world, gp_entity entity, gp_component component,
                           const void *data) {
    return gp_ecs_commands_record(world, &world->commands, GP_ECS_COMMAND_ADD, entity, component,
                                  data);
}

gp_status gp_ecs_defer_remove(gp_ecs *world, gp_entity entity, gp_component component) {
    return gp_ecs_commands_record(world, &world->commands, GP_ECS_COMMAND_REMOVE, entity, component,
                                  NULL);
}

gp_status gp_ecs_defer_spawn(gp_ecs_template *from, const gp_ecs_value *values,
                             size_t value_count) {
    if (values == NULL && value_count > 0) {
        return GP_ERROR_ARGUMENT;
    }
    gp_ecs *world = from->world;
    size_t start = world->commands.count;
    gp_status status =
        ecs_command_push(world, &world->commands,
                         (ecs_command){.kind = GP_ECS_COMMAND_SPAWN, .target.from = from}, NULL);
    for (size_t i = 0; status == GP_OK && i < value_count; i++) {
        ecs_command set = {.kind = GP_ECS_COMMAND_SET, .component = values[i].component};
        status = gp_ecs_table_find(from->table, set.component) == GP_ECS_NONE
                     ? GP_ERROR_NOT_FOUND
                     : ecs_command_push(world, &world->commands, set, values[i].data);
    }
    if (status != GP_OK) {
        world->commands.count = start;
    }
    return status;
}

gp_status gp_ecs_defer_get(gp_ecs_pool *pool, const gp_ecs_value *values, size_t value_count) {
    return gp_ecs_defer_spawn(pool->from, values, value_count);
}

static gp_status ecs_command_spawn(gp_ecs_template *from, gp_entity *spawned) {
    if (from == NULL) {
        *spawned = (gp_entity){0, 0};
        return GP_ERROR_STALE;
    }
    gp_ecs_pool *pool = from->table->pool;
    return pool == NULL ? gp_ecs_spawn(from, spawned, NULL) : gp_ecs_pool_get(pool, spawned, NULL);
}

static void ecs_command_set(gp_ecs *world, gp_entity entity, gp_component component,
                            const void *data) {
    void *cell = gp_ecs_component(world, entity, component);
    if (cell == NULL) {
        return; /* a tag, or the spawn was skipped */
    }
    size_t size = gp_ecs_type_of(world, component)->size;
    if (data == NULL) {
        memset(cell, 0, size);
    } else {
        memcpy(cell, data, size);
    }
}

static gp_status ecs_command_run(gp_ecs *world, const ecs_command *command, gp_entity *spawned) {
    const void *data = command->data_bytes == 0 ? NULL : command + 1;
    switch (command->kind) {
    case GP_ECS_COMMAND_DESPAWN:
        return gp_ecs_despawn(world, command->target.entity);
    case GP_ECS_COMMAND_ADD:
        return gp_ecs_add(world, command->target.entity, command->component, data);
    case GP_ECS_COMMAND_REMOVE:
        return gp_ecs_remove(world, command->target.entity, command->component);
    case GP_ECS_COMMAND_SPAWN:
        return ecs_command_spawn(command->target.from, spawned);
    case GP_ECS_COMMAND_SET:
        ecs_command_set(world, *spawned, command->component, data);
        break;
    }
    return GP_OK;
}

gp_status gp_ecs_commands_run(gp_ecs *world, gp_ecs_list *commands, size_t *skipped) {
    gp_status status = GP_OK;
    gp_entity spawned = {0, 0};
    size_t done = 0;
    size_t skips = 0;
    while (status == GP_OK && done < commands->count) {
        const ecs_command *command = ecs_command_at(commands, done);
        gp_status result = ecs_command_run(world, command, &spawned);
        if (result == GP_ERROR_MEMORY) {
            status = result;
            memmove(commands->items, command, commands->count - done);
        } else {
            skips += result != GP_OK;
            done += ecs_command_bytes(command->data_bytes);
        }
    }
    commands->count -= done;
    if (skipped != NULL) {
        *skipped = skips;
    }
    return status;
}

gp_status gp_ecs_flush(gp_ecs *world, size_t *skipped) {
    if (skipped != NULL) {
        *skipped = 0;
    }
    if (world->queries != 0 && !world->changes_wait) {
        return GP_ERROR_BUSY;
    }
    if (world->queries != 0) {
        world->flush_waits = true;
        world->has_waiting = true;
        return GP_OK;
    }
    world->flush_waits = false;
    gp_status status = world->has_waiting ? gp_ecs_catch_up(world) : GP_OK;
    if (status == GP_OK) {
        status = gp_ecs_commands_run(world, &world->commands, skipped);
    }
    if (world->lost_command) {
        world->lost_command = false;
        return GP_ERROR_MEMORY;
    }
    return status;
}

gp_status gp_ecs_prewarm_commands(gp_ecs *world, size_t commands, size_t data_bytes) {
    size_t bytes = gp_size_add(gp_size_multiply(commands, sizeof(ecs_command)), data_bytes);
    return gp_ecs_list_reserve(world, &world->commands, bytes, 1);
}

void gp_ecs_commands_forget(gp_ecs *world, const gp_ecs_template *from) {
    for (size_t offset = 0; offset < world->commands.count;) {
        ecs_command *command = ecs_command_at(&world->commands, offset);
        if (command->kind == GP_ECS_COMMAND_SPAWN && command->target.from == from) {
            command->target.from = NULL;
        }
        offset += ecs_command_bytes(command->data_bytes);
    }
}

void gp_ecs_commands_drop(gp_ecs_pool *pool) {
    gp_ecs_list *commands = &pool->world->commands;
    size_t kept = 0;
    bool dropped = false; /* a value shares the fate of its spawn */
    for (size_t offset = 0; offset < commands->count;) {
        const ecs_command *command = ecs_command_at(commands, offset);
        size_t bytes = ecs_command_bytes(command->data_bytes);
        if (command->kind == GP_ECS_COMMAND_SPAWN) {
            dropped = command->target.from == pool->from;
        } else if (command->kind != GP_ECS_COMMAND_SET) {
            dropped = gp_ecs_pool_contains(pool, command->target.entity);
        }
        if (!dropped) {
            memmove(ecs_command_at(commands, kept), command, bytes);
            kept += bytes;
        }
        offset += bytes;
    }
    commands->count = kept;
}
