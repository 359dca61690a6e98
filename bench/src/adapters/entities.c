#include "adapters/entities.h"

#include <stdlib.h>

/* Makes the world, and gives the object's component with its starting bytes. Free those. */
static gp_status open_world(pb_pool *pool, const pb_pool_setup *setup, gp_ecs_value *object) {
    pb_entities *entities = pool->state;
    const gp_ecs_desc desc = {.allocator = setup->desc.allocator};
    gp_status status = gp_ecs_create(&entities->world, &desc);
    if (status != GP_OK) {
        return status;
    }
    status = gp_ecs_register(entities->world, pool->size, 0, &entities->object);
    entities->active.with[0] = entities->object;
    *object = (gp_ecs_value){entities->object, NULL};
    if (status != GP_OK || setup->for_batches) {
        return status;
    }
    void *bytes = malloc(pool->size);
    if (bytes == NULL) {
        return GP_ERROR_MEMORY;
    }
    object->data = memset(bytes, PB_FILL_BYTE, pool->size);
    return GP_OK;
}

gp_status pb_entities_open_pool(pb_pool *pool, const pb_pool_setup *setup, gp_ecs_pool_mode mode) {
    pb_entities *entities = pool->state;
    gp_ecs_value object;
    gp_status status = open_world(pool, setup, &object);
    if (status != GP_OK) {
        return status;
    }
    const gp_ecs_pool_desc desc = {
        .values = &object,
        .value_count = 1,
        .mode = mode,
        .capacity = setup->desc.capacity,
        .growth_step = setup->desc.growth_step,
    };
    status = gp_ecs_pool_create(entities->world, &desc, &entities->pool);
    free((void *)object.data);
    return status;
}

gp_status pb_entities_add_idle(pb_entities *entities) {
    gp_entity entity;
    gp_status status = gp_ecs_spawn(entities->pattern, &entity, NULL);
    return status == GP_OK ? pb_entities_keep_idle(entities, entity) : status;
}

gp_status pb_entities_open_plain(pb_pool *pool, const pb_pool_setup *setup, bool marked,
                                 size_t mark_size) {
    pb_entities *entities = pool->state;
    gp_ecs_value values[2] = {0};
    gp_status status = open_world(pool, setup, &values[0]);
    if (status == GP_OK && marked) {
        status = gp_ecs_register(entities->world, mark_size, 0, &entities->mark);
        values[1] = (gp_ecs_value){entities->mark, NULL};
    }
    if (status == GP_OK) {
        status =
            gp_ecs_template_create(entities->world, values, marked ? 2 : 1, &entities->pattern);
    }
    free((void *)values[0].data);
    const gp_array_desc desc = {.object_size = sizeof(gp_entity), .capacity = setup->desc.capacity};
    if (status == GP_OK) {
        status = gp_array_init(&entities->idle, &desc);
    }
    for (size_t i = 0; status == GP_OK && i < desc.capacity; i++) {
        status = pb_entities_add_idle(entities);
    }
    return status;
}

void pb_entities_close(const pb_pool *pool) {
    pb_entities *entities = pool->state;
    if (entities->pattern) {
        gp_array_destroy(&entities->idle);
    }
    gp_ecs_destroy(entities->world);
}

gp_stats pb_entities_stats(const pb_pool *pool) {
    const pb_entities *entities = pool->state;
    gp_ecs_totals totals = gp_ecs_stats(entities->world);
    gp_stats stats = entities->pool ? gp_ecs_pool_stats(entities->pool) : (gp_stats){0};
    stats.misses = totals.misses + entities->misses;
    stats.reserved_bytes = totals.reserved_bytes +
                           (entities->pool ? 0 : gp_array_stats(&entities->idle).reserved_bytes);
    return stats;
}

void *pb_entities_find(const pb_pool *pool, pb_ref ref) {
    const pb_entities *entities = pool->state;
    return gp_ecs_component(entities->world, ref.handle, entities->object);
}
