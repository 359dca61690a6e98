#include "adapters/entities.h"

#include <stdlib.h>

/* An entity's components, with their starting bytes. */
typedef struct recipe {
    gp_ecs_value values[3];
    size_t count;
    void *rest; /* the caller frees it */
} recipe;

static gp_status open_world(pb_pool *pool, const pb_pool_setup *setup, recipe *made) {
    pb_entities *entities = pool->state;
    size_t rest_size = setup->for_batches ? 0 : pool->size - pb_body_size(pool);
    gp_status status =
        gp_ecs_create(&entities->world, &(gp_ecs_desc){.allocator = setup->desc.allocator});
    if (status == GP_OK) {
        status = gp_ecs_register(entities->world, pool->size - rest_size, 0, &entities->body);
    }
    if (status == GP_OK) {
        status = gp_ecs_register(entities->world, rest_size, 0, &entities->rest);
    }
    entities->active.with[0] = entities->body;
    *made = (recipe){
        {{entities->body, NULL}, {entities->rest, NULL}}, setup->for_batches ? 1 : 2, NULL};
    if (status == GP_OK && rest_size > 0) {
        made->rest = malloc(rest_size);
        made->values[1].data = made->rest ? memset(made->rest, PB_FILL_BYTE, rest_size) : NULL;
        status = made->rest ? GP_OK : GP_ERROR_MEMORY;
    }
    return status;
}

gp_status pb_entities_open_pool(pb_pool *pool, const pb_pool_setup *setup, gp_ecs_pool_mode mode) {
    pb_entities *entities = pool->state;
    recipe made;
    gp_status status = open_world(pool, setup, &made);
    gp_ecs_pool_desc desc = {
        .values = made.values,
        .value_count = made.count,
        .mode = mode,
        .capacity = setup->desc.capacity,
        .growth_step = setup->desc.growth_step,
    };
    if (status == GP_OK) {
        status = gp_ecs_pool_create(entities->world, &desc, &entities->pool);
    }
    free(made.rest);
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
    recipe made;
    gp_status status = open_world(pool, setup, &made);
    if (status == GP_OK && marked) {
        status = gp_ecs_register(entities->world, mark_size, 0, &entities->mark);
        made.values[made.count++] = (gp_ecs_value){entities->mark, NULL};
    }
    if (status == GP_OK) {
        status =
            gp_ecs_template_create(entities->world, made.values, made.count, &entities->pattern);
    }
    free(made.rest);
    gp_array_desc desc = {.object_size = sizeof(gp_entity), .capacity = setup->desc.capacity};
    status = status == GP_OK ? gp_array_init(&entities->idle, &desc) : status;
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
    return gp_ecs_component(entities->world, ref.handle, entities->body);
}

void pb_entities_read(const pb_pool *pool, pb_ref ref, unsigned char *bytes) {
    const pb_entities *entities = pool->state;
    memcpy(bytes, pb_entities_find(pool, ref), pb_body_size(pool));
    if (pool->size > PB_BODY_BYTES) {
        memcpy(bytes + PB_BODY_BYTES, gp_ecs_component(entities->world, ref.handle, entities->rest),
               pool->size - PB_BODY_BYTES);
    }
}
