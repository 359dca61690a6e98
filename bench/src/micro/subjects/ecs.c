/* The ECS, with the object as an entity's one component, which each get also resets: its two pools,
 * and the three ways in which engines manage without them. */
#include "micro/loops.h"

#include <gamepool/ecs.h>

#include <stdlib.h>
#include <string.h>

typedef struct scene {
    gp_ecs *world;
    gp_ecs_pool *pool;
    gp_ecs_template *plain;
    gp_component object;
    gp_component marker; /* the tag of ecs_move, or the is-active byte of ecs_flag */
    size_t object_size;
    size_t idle_count;
    gp_entity idle[];
} scene;

static void destroy(void *pool) {
    gp_ecs_destroy(((scene *)pool)->world);
    free(pool);
}

static bool fill(scene *own, const pb_subject_setup *setup, gp_ecs_pool_mode mode, bool flagged) {
    if (gp_ecs_create(&own->world, &(gp_ecs_desc){.allocator = setup->allocator}) != GP_OK ||
        gp_ecs_register(own->world, setup->object_size, 0, &own->object) != GP_OK ||
        gp_ecs_register(own->world, flagged ? sizeof(bool) : 0, 0, &own->marker) != GP_OK) {
        return false;
    }
    const gp_ecs_value values[] = {{own->object, NULL}, {own->marker, &(bool){true}}};
    const gp_ecs_pool_desc desc = {
        .values = values, .value_count = 1, .mode = mode, .capacity = setup->capacity};
    own->object_size = setup->object_size;
    return gp_ecs_template_create(own->world, values, flagged ? 2 : 1, &own->plain) == GP_OK &&
           gp_ecs_pool_create(own->world, &desc, &own->pool) == GP_OK;
}

static void *create_as(const pb_subject_setup *setup, gp_ecs_pool_mode mode, bool flagged) {
    scene *own = calloc(1, sizeof *own + setup->most_live * sizeof(gp_entity));
    if (own != NULL && !fill(own, setup, mode, flagged)) {
        destroy(own);
        return NULL;
    }
    return own;
}

static void *create(const pb_subject_setup *setup) {
    return create_as(setup, GP_ECS_POOL_TAG, false);
}

static void *create_bit(const pb_subject_setup *setup) {
    return create_as(setup, GP_ECS_POOL_BIT, false);
}

static void *create_flag(const pb_subject_setup *setup) {
    return create_as(setup, GP_ECS_POOL_TAG, true);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    void *object = NULL;
    return gp_ecs_pool_get(((scene *)pool)->pool, (gp_entity *)ref, &object) == GP_OK ? object
                                                                                      : NULL;
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_ecs_pool_return(((scene *)pool)->pool, *(gp_entity *)ref) == GP_OK;
}

PB_LOOP_INLINE void *spawn(void *pool, pb_ref *ref) {
    void *components[2] = {NULL, NULL};
    return gp_ecs_spawn(((scene *)pool)->plain, (gp_entity *)ref, components) == GP_OK
               ? components[0]
               : NULL;
}

PB_LOOP_INLINE bool despawn(void *pool, pb_ref *ref) {
    return gp_ecs_despawn(((scene *)pool)->world, *(gp_entity *)ref) == GP_OK;
}

PB_LOOP_INLINE void *revive(scene *own, pb_ref *ref, bool flagged) {
    if (own->idle_count == 0) {
        return spawn(own, ref);
    }
    const gp_entity entity = own->idle[--own->idle_count];
    *(gp_entity *)ref = entity;
    if (flagged) {
        *(bool *)gp_ecs_component(own->world, entity, own->marker) = true;
    } else if (gp_ecs_remove(own->world, entity, own->marker) != GP_OK) {
        return NULL;
    }
    return memset(gp_ecs_component(own->world, entity, own->object), 0, own->object_size);
}

PB_LOOP_INLINE void *get_moved(void *pool, pb_ref *ref) {
    return revive(pool, ref, false);
}

PB_LOOP_INLINE bool put_moved(void *pool, pb_ref *ref) {
    scene *own = pool;
    own->idle[own->idle_count++] = *(gp_entity *)ref;
    return gp_ecs_add(own->world, *(gp_entity *)ref, own->marker, NULL) == GP_OK;
}

PB_LOOP_INLINE void *get_flagged(void *pool, pb_ref *ref) {
    return revive(pool, ref, true);
}

PB_LOOP_INLINE bool put_flagged(void *pool, pb_ref *ref) {
    scene *own = pool;
    own->idle[own->idle_count++] = *(gp_entity *)ref;
    *(bool *)gp_ecs_component(own->world, *(gp_entity *)ref, own->marker) = false;
    return true;
}

PB_LOOP_INLINE void iterate(void *pool, const pb_live_set *set) {
    const scene *own = pool;
    const gp_ecs_query_desc desc = {.with = {own->object}, .without = {own->marker}};
    gp_ecs_query query;
    gp_ecs_query_begin(own->world, &desc, &query);
    while (gp_ecs_query_next(&query)) {
        pb_iterate_span(gp_ecs_query_column(&query, 0), query.count, set->object_size);
    }
}

PB_LOOP_INLINE void iterate_flagged(void *pool, const pb_live_set *set) {
    const scene *own = pool;
    gp_ecs_query query;
    gp_ecs_query_begin(own->world, &(gp_ecs_query_desc){.with = {own->object, own->marker}},
                       &query);
    while (gp_ecs_query_next(&query)) {
        char *objects = gp_ecs_query_column(&query, 0);
        const bool *active = gp_ecs_query_column(&query, 1);
        for (size_t row = 0; row < query.count; row++) {
            if (active[row]) {
                pb_advance((pb_head *)(objects + row * set->object_size));
            }
        }
    }
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, iterate);
}

static void run_plain(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, spawn, despawn, iterate);
}

static void run_move(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get_moved, put_moved, iterate);
}

static void run_flag(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get_flagged, put_flagged, iterate_flagged);
}

static const pb_head *peek(void *pool, const pb_ref *ref) {
    const scene *own = pool;
    return gp_ecs_component(own->world, ref->handle, own->object);
}

static gp_stats stats(void *pool) {
    return gp_ecs_pool_stats(((scene *)pool)->pool);
}

#define ECS_SUBJECT(name, create, run, stats)                                                      \
    const pb_subject pb_##name##_subject = {                                                       \
        #name, PB_SHARING_NONE, PB_RETURNS_ANY, create, destroy, run, peek, stats}

ECS_SUBJECT(ecs_tag, create, run, stats);
ECS_SUBJECT(ecs_bit, create_bit, run, stats);
ECS_SUBJECT(ecs_plain, create, run_plain, NULL);
ECS_SUBJECT(ecs_move, create, run_move, NULL);
ECS_SUBJECT(ecs_flag, create_flag, run_flag, NULL);
