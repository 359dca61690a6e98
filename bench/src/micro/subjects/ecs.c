/* The ECS pools, with the object as an entity's one component. Each get also resets it. */
#include "micro/loops.h"

#include <gamepool/ecs.h>

#include <stdlib.h>

typedef struct pooled_world {
    gp_ecs *world;
    gp_ecs_pool *pool;
    gp_component object;
} pooled_world;

static void destroy(void *pool) {
    gp_ecs_destroy(((pooled_world *)pool)->world);
    free(pool);
}

static void *create_as(const pb_subject_setup *setup, gp_ecs_pool_mode mode) {
    pooled_world *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return NULL;
    }
    if (gp_ecs_create(&own->world, &(gp_ecs_desc){.allocator = setup->allocator}) == GP_OK &&
        gp_ecs_register(own->world, setup->object_size, 0, &own->object) == GP_OK) {
        const gp_ecs_value value = {own->object, NULL};
        const gp_ecs_pool_desc desc = {
            .values = &value, .value_count = 1, .mode = mode, .capacity = setup->capacity};
        if (gp_ecs_pool_create(own->world, &desc, &own->pool) == GP_OK) {
            return own;
        }
    }
    destroy(own);
    return NULL;
}

static void *create_tag(const pb_subject_setup *setup) {
    return create_as(setup, GP_ECS_POOL_TAG);
}

static void *create_bit(const pb_subject_setup *setup) {
    return create_as(setup, GP_ECS_POOL_BIT);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    void *object = NULL;
    return gp_ecs_pool_get(((pooled_world *)pool)->pool, &ref->handle, &object) == GP_OK ? object
                                                                                         : NULL;
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_ecs_pool_return(((pooled_world *)pool)->pool, ref->handle) == GP_OK;
}

PB_LOOP_INLINE void iterate(void *pool, const pb_live_set *set) {
    const pooled_world *own = pool;
    gp_ecs_query query;
    gp_ecs_query_begin(own->world, &(gp_ecs_query_desc){.with = {own->object}}, &query);
    while (gp_ecs_query_next(&query)) {
        pb_iterate_span(gp_ecs_query_column(&query, 0), query.count, set->object_size);
    }
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, iterate);
}

static const pb_head *peek(void *pool, const pb_ref *ref) {
    const pooled_world *own = pool;
    return gp_ecs_component(own->world, ref->handle, own->object);
}

static gp_stats stats(void *pool) {
    return gp_ecs_pool_stats(((pooled_world *)pool)->pool);
}

const pb_subject pb_ecs_tag_subject = {"ecs_tag", PB_SHARING_NONE, create_tag, destroy, run, peek,
                                       stats};
const pb_subject pb_ecs_bit_subject = {"ecs_bit", PB_SHARING_NONE, create_bit, destroy, run, peek,
                                       stats};
