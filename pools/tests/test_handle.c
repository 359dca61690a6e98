#include "support.h"

#include <gamepool/handle.h>

static gp_handle_pool make(gp_pool_desc desc) {
    gp_handle_pool pool;
    desc.object_size = sizeof(size_t);
    assert_int_equal(gp_handle_pool_init(&pool, &desc), GP_OK);
    return pool;
}

static void assert_stale(gp_handle_pool *pool, gp_handle handle) {
    assert_null(gp_handle_pool_resolve(pool, handle));
    assert_int_equal(gp_handle_pool_return(pool, handle), GP_ERROR_STALE);
}

static void only_a_live_handle_resolves(void **state) {
    (void)state;
    gp_handle_pool pool = make((gp_pool_desc){.max_live = 1});
    assert_stale(&pool, (gp_handle){0, 0});
    gp_handle old;
    gp_handle current;
    void *object = gp_handle_pool_get(&pool, &old);
    assert_null(gp_handle_pool_get(&pool, &current));
    assert_true(current.index == 0 && current.generation == 0);
    assert_int_equal(gp_handle_pool_return(&pool, old), GP_OK);
    for (uint32_t guess = 0; guess < 200; guess++) {
        assert_stale(&pool, (gp_handle){guess / 10, guess % 10});
    }
    assert_ptr_equal(gp_handle_pool_get(&pool, &current), object);
    assert_stale(&pool, old);
    assert_stale(&pool, (gp_handle){UINT32_MAX, current.generation});
    assert_ptr_equal(gp_handle_pool_resolve(&pool, current), object);
    gp_handle_pool_destroy(&pool);
}

static void handles_stay_stale_across_a_trim(void **state) {
    (void)state;
    gp_handle_pool pool = make((gp_pool_desc){0});
    gp_handle old[200];
    gp_handle current[200];
    assert_int_equal(gp_handle_pool_get_many(&pool, old, NULL, 200), 200);
    assert_int_equal(gp_handle_pool_return_many(&pool, old, 200), GP_OK);
    assert_true(gp_handle_pool_trim(&pool, 0) >= 200);
    assert_stale(&pool, old[0]);
    assert_int_equal(gp_handle_pool_get_many(&pool, current, NULL, 200), 200);
    for (size_t i = 0; i < 200; i++) {
        assert_stale(&pool, old[i]);
    }
    assert_int_equal(gp_handle_pool_destroy(&pool), 200);
}

static void a_slot_is_retired_before_its_generation_wraps(void **state) {
    (void)state;
    gp_handle_pool pool = make((gp_pool_desc){.max_live = 1, .capacity = 1});
    gp_handle first;
    gp_handle handle;
    gp_handle_pool_get(&pool, &first);
    assert_int_equal(gp_handle_pool_return(&pool, first), GP_OK);
    pool.generations[first.index] = UINT32_MAX - 3; /* skips two thousand million uses */
    for (int use = 0; use < 6; use++) {
        assert_non_null(gp_handle_pool_get(&pool, &handle));
        assert_int_equal(handle.index == first.index, use < 2);
        assert_stale(&pool, first);
        assert_int_equal(gp_handle_pool_return(&pool, handle), GP_OK);
        assert_stale(&pool, handle);
        assert_stale(&pool, (gp_handle){0, 0});
        gp_handle_pool_trim(&pool, use == 0);
        assert_int_equal(gp_handle_pool_stats(&pool).idle, use == 0);
    }
    assert_int_equal(gp_handle_pool_destroy(&pool), 0);
}

static void a_walk_visits_each_live_object_once_despite_returns(void **state) {
    (void)state;
    gp_handle_pool pool = make((gp_pool_desc){.growth_step = 7});
    gp_handle handle = {0, 0};
    assert_null(gp_handle_pool_next(&pool, &handle));
    for (size_t i = 1; i <= 100; i++) {
        *(size_t *)gp_handle_pool_get(&pool, &handle) = i;
    }
    const size_t expected[] = {5050, 2500, 2500};
    for (size_t pass = 0; pass < COUNT_OF(expected); pass++) {
        size_t sum = 0;
        handle = (gp_handle){0, 0};
        for (size_t *value; (value = gp_handle_pool_next(&pool, &handle)) != NULL;) {
            sum += *value;
            if (*value % 2 == 0) {
                assert_int_equal(gp_handle_pool_return(&pool, handle), GP_OK);
            }
        }
        assert_int_equal(sum, expected[pass]);
    }
    assert_int_equal(gp_handle_pool_destroy(&pool), 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_live_handle_resolves),
        cmocka_unit_test(handles_stay_stale_across_a_trim),
        cmocka_unit_test(a_slot_is_retired_before_its_generation_wraps),
        cmocka_unit_test(a_walk_visits_each_live_object_once_despite_returns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
