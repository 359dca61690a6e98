/* The misuse hook hears each refused return once, with the status that the call gives. */
#include "support.h"

#include "any_pool.h"
#include "helper_thread.h"

typedef struct heard {
    size_t count;
    gp_misuse last;
} heard;

static void hear(const gp_misuse *misuse, void *user) {
    *(heard *)user = (heard){((heard *)user)->count + 1, *misuse};
}

static void assert_heard(heard *log, gp_status given, gp_status expected) {
    assert_int_equal(given, expected);
    assert_int_equal(log->count, 1);
    assert_int_equal(log->last.status, expected);
    log->count = 0;
}

static void pools_with_stable_addresses_report(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        heard log = {0};
        const gp_pool_desc desc = {
            .object_size = 16, .checked = true, .hooks = {.on_misuse = hear, .user = &log}};
        any_pool pool;
        assert_int_equal(any_init(&pool, kind, &desc), GP_OK);
        any_object object = any_get(&pool);
        assert_int_equal(any_return(&pool, object), GP_OK);
        bool handles = kind == ANY_HANDLE;
        assert_heard(&log, any_return(&pool, object),
                     handles ? GP_ERROR_STALE : GP_ERROR_DOUBLE_RETURN);
        assert_true(handles ? gp_handle_equal(log.last.handle, object.handle)
                            : log.last.object == object.pointer);
        assert_heard(&log, any_return_many(&pool, &(any_object){&log}, 1),
                     handles ? GP_ERROR_STALE : GP_ERROR_FOREIGN);
        assert_heard(&log, any_return(&pool, (any_object){0}),
                     handles ? GP_ERROR_STALE : GP_ERROR_ARGUMENT);
        assert_int_equal(any_destroy(&pool), 0);
    }
}

static void *theirs;

static void get_theirs(void *pool) {
    theirs = gp_thread_local_get(pool);
}

static void another_threads_object_is_reported_as_such(void **state) {
    (void)state;
    heard log = {0};
    gp_thread_local *pool;
    assert_int_equal(gp_thread_local_create(&pool, &(gp_pool_desc){.object_size = 8}), GP_OK);
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, get_theirs, pool);
    gp_thread_local_set_hooks(pool, &(gp_hooks){.on_misuse = hear, .user = &log});
    assert_heard(&log, gp_thread_local_return(pool, theirs), GP_ERROR_THREAD);
    assert_non_null(gp_thread_local_get(pool));
    assert_heard(&log, gp_thread_local_return(pool, theirs), GP_ERROR_THREAD);
    helper_finish(&helper);
    assert_int_equal(gp_thread_local_destroy(pool), 2);
}

static void dense_pools_report(void **state) {
    (void)state;
    heard log = {0};
    gp_array array;
    gp_array_init(&array, &(gp_array_desc){.object_size = 8, .on_misuse = hear, .user = &log});
    assert_heard(&log, gp_array_return(&array, 0), GP_ERROR_RANGE);
    gp_array_destroy(&array);

    gp_ring ring;
    gp_ring_init(&ring,
                 &(gp_ring_desc){.object_size = 8, .capacity = 4, .on_misuse = hear, .user = &log});
    assert_heard(&log, gp_ring_return_many(&ring, 1), GP_ERROR_RANGE);
    gp_ring_destroy(&ring);

    gp_ecs *world;
    gp_ecs_pool *pool;
    gp_entity entity;
    gp_ecs_create(&world, NULL);
    gp_ecs_pool_create(world, &(gp_ecs_pool_desc){.on_misuse = hear, .user = &log}, &pool);
    gp_ecs_pool_get(pool, &entity, NULL);
    gp_ecs_query query;
    gp_ecs_query_begin(world, &(gp_ecs_query_desc){0}, &query);
    assert_heard(&log, gp_ecs_pool_return(pool, entity), GP_ERROR_BUSY);
    gp_ecs_query_end(&query);
    assert_int_equal(gp_ecs_pool_return(pool, entity), GP_OK);
    assert_heard(&log, gp_ecs_pool_return(pool, entity), GP_ERROR_STALE);
    gp_ecs_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pools_with_stable_addresses_report),
        cmocka_unit_test(another_threads_object_is_reported_as_such),
        cmocka_unit_test(dense_pools_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
