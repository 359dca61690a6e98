/* A world's life, its memory and its component types. */
#include "ecs/ecs_storage.h"

#include "backing.h"
#include "platform.h"

void *gp_ecs_allocate(gp_ecs *world, size_t bytes) {
    void *block = gp_allocate(&world->backing, bytes, GP_MAX_ALIGN);
    if (block != NULL) {
        world->reserved_bytes += bytes;
        memset(block, 0, bytes);
    }
    return block;
}

void gp_ecs_release(gp_ecs *world, void *block, size_t bytes) {
    world->reserved_bytes -= block != NULL ? bytes : 0;
    gp_release(&world->backing, block, bytes, GP_MAX_ALIGN);
}

gp_status gp_ecs_list_reserve(gp_ecs *world, gp_ecs_list *list, size_t count, size_t item_size) {
    if (count <= list->capacity) {
        return GP_OK;
    }
    size_t capacity = gp_size_max(count, gp_size_max(list->capacity * 2, 2));
    size_t bytes = gp_size_multiply(capacity, item_size);
    if (!gp_size_fits(bytes)) {
        return GP_ERROR_SIZE;
    }
    void *items = gp_ecs_allocate(world, bytes);
    if (items == NULL) {
        return GP_ERROR_MEMORY;
    }
    if (list->count > 0) {
        memcpy(items, list->items, list->count * item_size);
    }
    gp_ecs_release(world, list->items, list->capacity * item_size);
    list->items = items;
    list->capacity = capacity;
    return GP_OK;
}

gp_status gp_ecs_create(gp_ecs **world, const gp_ecs_desc *desc) {
    if (world == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *world = NULL;
    gp_allocator backing = desc == NULL ? (gp_allocator){0} : desc->allocator;
    if (!gp_allocator_is_valid(&backing)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_ecs *made = gp_allocate(&backing, sizeof *made, GP_MAX_ALIGN);
    if (made == NULL) {
        return GP_ERROR_MEMORY;
    }
    *made =
        (gp_ecs){.free_record = GP_ECS_NONE, .reserved_bytes = sizeof *made, .backing = backing};
    *world = made;
    return GP_OK;
}

size_t gp_ecs_destroy(gp_ecs *world) {
    if (world == NULL) {
        return 0;
    }
    size_t leaked = 0;
    while (world->pools != NULL) {
        gp_ecs_pool *pool = world->pools;
        world->pools = pool->next;
        leaked += gp_ecs_pool_release(pool);
    }
    while (world->templates != NULL) {
        gp_ecs_template *from = world->templates;
        world->templates = from->next;
        gp_ecs_release(world, from, from->bytes);
    }
    while (world->plain_tables != NULL) {
        gp_ecs_table *table = world->plain_tables;
        world->plain_tables = table->next;
        gp_ecs_table_destroy(world, table);
    }
    gp_ecs_release(world, world->records, gp_ecs_records_bytes(world->record_count));
    gp_ecs_release(world, world->tables.items, world->tables.capacity * sizeof(gp_ecs_table *));
    gp_ecs_release(world, world->types.items, world->types.capacity * sizeof(gp_ecs_type));
    gp_ecs_release(world, world->commands.items, world->commands.capacity);
    gp_ecs_release(world, world->waiting.items, world->waiting.capacity);
    gp_allocator backing = world->backing;
    gp_release(&backing, world, sizeof *world, GP_MAX_ALIGN);
    return leaked;
}

gp_status gp_ecs_register(gp_ecs *world, size_t size, size_t alignment, gp_component *component) {
    if (world == NULL || component == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *component = 0;
    gp_dense_column trial;
    gp_status status = gp_dense_column_init(&trial, gp_size_max(size, 1), alignment);
    if (status != GP_OK) {
        return status;
    }
    if (world->types.count >= GP_ECS_NONE - 1) {
        return GP_ERROR_LIMIT;
    }
    status = gp_ecs_list_reserve(world, &world->types, world->types.count + 1, sizeof(gp_ecs_type));
    if (status == GP_OK) {
        ((gp_ecs_type *)world->types.items)[world->types.count++] = (gp_ecs_type){size, alignment};
        *component = (gp_component)world->types.count;
    }
    return status;
}

const gp_ecs_type *gp_ecs_type_of(const gp_ecs *world, gp_component component) {
    if (component == 0 || component > world->types.count) {
        return NULL;
    }
    return (const gp_ecs_type *)world->types.items + (component - 1);
}

gp_status gp_ecs_trim(gp_ecs *world) {
    gp_status status = world->queries == 0 ? GP_OK : GP_ERROR_BUSY;
    for (size_t i = 0; status == GP_OK && i < world->tables.count; i++) {
        gp_ecs_table *table = gp_ecs_table_at(world, i);
        status = table == NULL ? GP_OK : gp_ecs_table_trim(world, table, 0);
    }
    return status;
}

gp_ecs_totals gp_ecs_stats(const gp_ecs *world) {
    return (gp_ecs_totals){.tables = world->tables.count - world->vacant_tables,
                           .pools = world->pool_count,
                           .misses = world->misses,
                           .reserved_bytes = world->reserved_bytes};
}
