#include "strategies/entities.h"

#include <stdlib.h>

/* Makes the world and its first two components. The caller frees values[1].data. */
static gp_status open_world(pb_shelf *shelf, gp_ecs_value *values) {
    pb_entities *entities = shelf->pool;
    size_t rest_size = shelf->size - pb_body_size(shelf);
    gp_status status = gp_ecs_create(&entities->world, NULL);
    if (status == GP_OK) {
        status = gp_ecs_register(entities->world, pb_body_size(shelf), 0, &entities->body);
    }
    if (status == GP_OK) {
        status = gp_ecs_register(entities->world, rest_size, 0, &entities->rest);
    }
    entities->active.with[0] = entities->body;
    values[0] = (gp_ecs_value){entities->body, NULL};
    values[1] = (gp_ecs_value){entities->rest, NULL};
    if (status == GP_OK && rest_size > 0) {
        void *rest = malloc(rest_size);
        values[1].data = rest ? memset(rest, PB_FILL_BYTE, rest_size) : NULL;
        status = rest ? GP_OK : GP_ERROR_MEMORY;
    }
    return status;
}

gp_status pb_entities_open_pool(pb_shelf *shelf, pb_pool_size size, gp_ecs_pool_mode mode) {
    pb_entities *entities = shelf->pool;
    gp_ecs_value values[2];
    gp_status status = open_world(shelf, values);
    gp_ecs_pool_desc desc = {
        .values = values,
        .value_count = 2,
        .mode = mode,
        .capacity = size.capacity,
        .growth_step = size.growth_step,
    };
    if (status == GP_OK) {
        status = gp_ecs_pool_create(entities->world, &desc, &entities->pool);
    }
    free((void *)values[1].data);
    return status;
}

gp_status pb_entities_add_idle(pb_entities *entities) {
    gp_entity entity;
    gp_status status = gp_ecs_spawn(entities->pattern, &entity, NULL);
    return status == GP_OK ? pb_entities_keep_idle(entities, entity) : status;
}

gp_status pb_entities_open_plain(pb_shelf *shelf, bool marked, size_t mark_size, size_t capacity) {
    pb_entities *entities = shelf->pool;
    gp_ecs_value values[3];
    gp_status status = open_world(shelf, values);
    if (status == GP_OK && marked) {
        status = gp_ecs_register(entities->world, mark_size, 0, &entities->mark);
    }
    values[2] = (gp_ecs_value){entities->mark, NULL};
    if (status == GP_OK) {
        status =
            gp_ecs_template_create(entities->world, values, marked ? 3 : 2, &entities->pattern);
    }
    free((void *)values[1].data);
    if (status == GP_OK) {
        gp_array_desc desc = {.object_size = sizeof(gp_entity), .capacity = capacity};
        status = gp_array_init(&entities->idle, &desc);
    }
    for (size_t i = 0; status == GP_OK && i < capacity; i++) {
        status = pb_entities_add_idle(entities);
    }
    return status;
}

void pb_entities_close(pb_shelf *shelf) {
    pb_entities *entities = shelf->pool;
    if (entities->pattern) {
        gp_array_destroy(&entities->idle);
    }
    gp_ecs_destroy(entities->world);
}

gp_stats pb_entities_stats(const pb_shelf *shelf) {
    const pb_entities *entities = shelf->pool;
    gp_ecs_totals totals = gp_ecs_stats(entities->world);
    size_t list_bytes = entities->pattern ? gp_array_stats(&entities->idle).reserved_bytes : 0;
    return (gp_stats){
        .misses = totals.misses + entities->misses,
        .reserved_bytes = totals.reserved_bytes + list_bytes,
    };
}

void pb_entities_read(const pb_shelf *shelf, uint32_t slot, unsigned char *bytes) {
    const pb_entities *entities = shelf->pool;
    gp_entity entity = shelf->handles[slot];
    memcpy(bytes, gp_ecs_component(entities->world, entity, entities->body), pb_body_size(shelf));
    if (shelf->size > PB_BODY_BYTES) {
        memcpy(bytes + PB_BODY_BYTES, gp_ecs_component(entities->world, entity, entities->rest),
               shelf->size - PB_BODY_BYTES);
    }
}
