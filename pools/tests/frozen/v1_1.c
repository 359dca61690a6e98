/* A game written against what gamepool 1.1 added to the pools of 1.0, in what C11 and C++17 share.
 * It uses every such public name.
 *
 * NEVER EDIT THIS FILE. If it stops building or passing, the library has broken its users: fix the
 * library. Names that a later release adds go in a file of their own. */
#include <gamepool/gamepool.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == GP_OK)
#define ZERO(type, name)                                                                           \
    type name;                                                                                     \
    memset(&(name), 0, sizeof(name))

static gp_misuse heard;

static void hear(const gp_misuse *misuse, void *user) {
    CHECK(user == &heard);
    heard = *misuse;
}

static gp_hooks hooks(void) {
    ZERO(gp_hooks, made);
    gp_misuse_hook *hook = hear;
    made.on_misuse = hook;
    made.user = &heard;
    return made;
}

static gp_pool_desc doubles(void) {
#ifdef __cplusplus
    ZERO(gp_pool_desc, desc);
    desc.object_size = sizeof(double);
#else
    gp_pool_desc desc = {GP_OBJECT_TYPE(double)};
#endif
    return desc;
}

static void use_stacks(void) {
    const gp_hooks new_hooks = hooks();
    ZERO(gp_adaptive_desc, desc);
    desc.pool = doubles();
    gp_stack stack;
    OK(gp_stack_init(&stack, &desc.pool));
    OK(gp_stack_set_hooks(&stack, &new_hooks));
    void *object = gp_stack_get(&stack);
    ZERO(gp_walk, walk);
    CHECK(gp_stack_owns(&stack, object) && gp_stack_next(&stack, &walk) == object);
    OK(gp_stack_return_all(&stack));
    CHECK(gp_stack_return(&stack, object) == heard.status && heard.object == object);
    gp_stack_destroy(&stack);

    gp_adaptive adaptive;
    OK(gp_adaptive_init(&adaptive, &desc));
    OK(gp_adaptive_set_hooks(&adaptive, &new_hooks));
    object = gp_adaptive_get(&adaptive);
    memset(&walk, 0, sizeof walk);
    CHECK(gp_adaptive_owns(&adaptive, object) && gp_adaptive_next(&adaptive, &walk) == object);
    OK(gp_adaptive_return_all(&adaptive));
    CHECK(gp_adaptive_destroy(&adaptive) == 0);

    gp_scoped scoped;
    gp_concurrent *concurrent;
    gp_thread_local *local;
    OK(gp_scoped_init(&scoped, &desc.pool));
    OK(gp_concurrent_create(&concurrent, &desc.pool));
    OK(gp_thread_local_create(&local, &desc.pool));
    OK(gp_scoped_set_hooks(&scoped, &new_hooks));
    OK(gp_concurrent_set_hooks(concurrent, &new_hooks));
    OK(gp_thread_local_set_hooks(local, NULL));
    gp_scoped_destroy(&scoped);
    gp_concurrent_destroy(concurrent);
    gp_thread_local_destroy(local);
}

static void use_handles(void) {
    const gp_hooks new_hooks = hooks();
    const gp_pool_desc desc = doubles();
    gp_handle_pool pool;
    gp_handle handle;
    OK(gp_handle_pool_init(&pool, &desc));
    OK(gp_handle_pool_set_hooks(&pool, &new_hooks));
    void *object = gp_handle_pool_get(&pool, &handle);
    CHECK(gp_handle_pool_owns(&pool, object) && !gp_handle_is_null(handle));
    CHECK(gp_handle_equal(gp_handle_pool_handle_of(&pool, object),
                          gp_handle_unpack(gp_handle_pack(handle))));
    OK(gp_handle_pool_return_all(&pool));
    CHECK(gp_handle_pool_return(&pool, handle) != GP_OK && gp_handle_equal(heard.handle, handle));
    gp_handle_pool_destroy(&pool);
}

static void use_keys(void) {
    const gp_hooks new_hooks = hooks();
    const gp_pool_desc first_use = doubles();
    ZERO(gp_keyed_desc, desc);
    desc.first_use = &first_use;
    desc.on_misuse = hear;
    desc.user = &heard;
    gp_keyed *pool;
    gp_key key;
    OK(gp_keyed_create(&pool, &desc));
    void *object = gp_keyed_get(pool, gp_key_id(7));
    OK(gp_keyed_set_hooks(pool, &desc));
    OK(gp_keyed_key_set_hooks(pool, gp_key_id(7), &new_hooks));
    ZERO(gp_walk, all);
    ZERO(gp_walk, one);
    CHECK(gp_keyed_owns(pool, object, &key) && key.id == 7);
    CHECK(gp_keyed_next(pool, &all, &key) == object &&
          gp_keyed_key_next(pool, key, &one) == object);
    OK(gp_keyed_key_return_all(pool, key));
    CHECK(gp_keyed_get(pool, gp_key_name("blast")) != NULL);
    OK(gp_keyed_return_all(pool));
    CHECK(gp_keyed_destroy(pool) == 0);
}

static void use_dense_pools(void) {
    const gp_field field = {sizeof(float), 0};
    ZERO(gp_array_desc, array_desc);
    ZERO(gp_ring_desc, ring_desc);
    ZERO(gp_columns_desc, columns_desc);
    ZERO(gp_ecs_pool_desc, ecs_desc);
    array_desc.object_size = ring_desc.object_size = ring_desc.capacity = 8;
    columns_desc.fields = &field;
    columns_desc.field_count = 1;
    gp_array array;
    gp_ring ring;
    gp_columns columns;
    gp_ecs *world;
    gp_ecs_pool *entities;
    OK(gp_array_init(&array, &array_desc));
    OK(gp_ring_init(&ring, &ring_desc));
    OK(gp_columns_init(&columns, &columns_desc));
    OK(gp_ecs_create(&world, NULL));
    OK(gp_ecs_pool_create(world, &ecs_desc, &entities));
    array_desc.on_misuse = ring_desc.on_misuse = columns_desc.on_misuse = ecs_desc.on_misuse = hear;
    array_desc.user = ring_desc.user = columns_desc.user = ecs_desc.user = &heard;
    OK(gp_array_set_hooks(&array, &array_desc));
    OK(gp_ring_set_hooks(&ring, &ring_desc));
    OK(gp_columns_set_hooks(&columns, &columns_desc));
    OK(gp_ecs_pool_set_hooks(entities, &ecs_desc));
    gp_entity raw;
    void *components[1];
    OK(gp_ecs_pool_get_raw(entities, &raw, components));
    OK(gp_ecs_pool_return(entities, raw));
    CHECK(gp_columns_return(&columns, 3) == GP_ERROR_RANGE && heard.status == GP_ERROR_RANGE);

    gp_diagnostics *diagnostics;
    gp_snapshot snapshot;
    OK(gp_diagnostics_create(&diagnostics, NULL));
    OK(gp_diagnostics_register(diagnostics, "array", gp_array_ref(&array)));
    CHECK(gp_array_get(&array) != NULL);
    CHECK(gp_diagnostics_snapshot(diagnostics, &snapshot, 1) == 1 && snapshot.recent_peak == 1);
    gp_diagnostics_destroy(diagnostics);
    gp_array_destroy(&array);
    gp_ring_destroy(&ring);
    gp_columns_destroy(&columns);
    gp_ecs_destroy(world);
}

static void use_sizes(void) {
    static gp_ring_desc ring;
    static gp_adaptive_desc adaptive;
    GP_APPLY_SIZES(&ring, 100, 128, 16, 128);
    GP_APPLY_SIZES(&adaptive, 100, 200, 16, 0);
    CHECK(ring.capacity == 128 && adaptive.pool.capacity == 100 && adaptive.max_capacity == 200);
    gp_ring pool;
    ring.object_size = 8;
    CHECK(gp_ring_init(&pool, &ring) == GP_OK);
    const gp_pool_kind kinds[] = {GP_POOL_ANY, GP_POOL_STABLE, GP_POOL_SHARED, GP_POOL_ENTITIES};
    CHECK(gp_ring_ref(&pool).kind == kinds[1]);
    gp_ring_destroy(&pool);
}

#if GP_VERSION < GP_MAKE_VERSION(1, 1, 0) || !defined(GP_API)
#error "gamepool 1.1 or later is needed"
#endif

int main(void) {
    CHECK(gp_version() == GP_MAKE_VERSION(GP_VERSION_MAJOR, GP_VERSION_MINOR, GP_VERSION_PATCH));
    use_stacks();
    use_handles();
    use_keys();
    use_dense_pools();
    use_sizes();
    return 0;
}
