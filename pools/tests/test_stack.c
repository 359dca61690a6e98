#include "support.h"

#include <gamepool/stack.h>

#include <string.h>

static gp_stack make(gp_pool_desc desc) {
    gp_stack pool;
    assert_int_equal(gp_stack_init(&pool, &desc), GP_OK);
    return pool;
}

static void get_all(gp_stack *pool, void **objects, size_t count) {
    assert_int_equal(gp_stack_get_many(pool, objects, count), count);
}

static void bad_descriptions_are_refused(void **state) {
    (void)state;
    static char buffer[64];
    test_heap heap = {0};
    const gp_allocator half = {.allocate = test_heap_allocator(&heap).allocate};
    const struct {
        gp_pool_desc desc;
        gp_status status;
    } cases[] = {
        {{.object_size = 0}, GP_ERROR_SIZE},
        {{.object_size = SIZE_MAX}, GP_ERROR_SIZE},
        {{.object_size = SIZE_MAX - 20}, GP_ERROR_SIZE},
        {{.object_size = 64, .capacity = SIZE_MAX / 32}, GP_ERROR_SIZE},
        {{.object_size = 64, .growth_step = SIZE_MAX}, GP_ERROR_SIZE},
        {{.object_size = 8, .alignment = SIZE_MAX / 2 + 1}, GP_ERROR_SIZE},
        {{.object_size = 8, .alignment = 24}, GP_ERROR_ALIGNMENT},
        {{.object_size = 8, .capacity = 6, .max_live = 5}, GP_ERROR_ARGUMENT},
        {{.object_size = 8, .capacity = 6, .max_idle = 5}, GP_ERROR_ARGUMENT},
        {{.object_size = 8, .allocator = half}, GP_ERROR_ARGUMENT},
        {{.object_size = 8, .buffer_size = 64}, GP_ERROR_ARGUMENT},
        {{.object_size = 8, .buffer = buffer, .buffer_size = 64}, GP_ERROR_MEMORY},
        {{.object_size = 8, .buffer = buffer, .plain_malloc = true}, GP_ERROR_ARGUMENT},
    };
    gp_stack pool;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(gp_stack_init(&pool, &cases[i].desc), cases[i].status);
        assert_null(gp_stack_get(&pool));
        assert_int_equal(gp_stack_destroy(&pool), 0);
    }
    assert_int_equal(gp_stack_init(&pool, NULL), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_stack_init(NULL, &cases[0].desc), GP_ERROR_ARGUMENT);
}

static void statistics_follow_gets_and_returns(void **state) {
    (void)state;
    gp_stack pool = make((gp_pool_desc){.object_size = 40, .capacity = 4, .growth_step = 3});
    void *objects[8];
    get_all(&pool, objects, 3);
    assert_int_equal(gp_stack_return_many(&pool, objects, 3), GP_OK);
    gp_stats stats = gp_stack_stats(&pool);
    assert_int_equal(stats.peak_live, 3);
    assert_int_equal(stats.idle, 4);
    assert_int_equal(stats.misses, 0);

    get_all(&pool, objects, 8);
    assert_int_equal(gp_stack_return(&pool, objects[0]), GP_OK);
    assert_int_equal(gp_stack_prewarm(&pool, SIZE_MAX), GP_ERROR_SIZE);
    stats = gp_stack_stats(&pool);
    assert_int_equal(stats.live, 7);
    assert_int_equal(stats.idle, 3);
    assert_int_equal(stats.peak_live, 8);
    assert_int_equal(stats.created, 10);
    assert_int_equal(stats.misses, 2);
    assert_int_equal(gp_stack_destroy(&pool), 7);
}

static void bytes_survive_return_and_reuse(void **state) {
    (void)state;
    gp_stack pool = make((gp_pool_desc){.object_size = 8});
    char *object = gp_stack_get(&pool);
    memcpy(object, "1234567", 8);
    assert_int_equal(gp_stack_return(&pool, object), GP_OK);
    assert_ptr_equal(gp_stack_get(&pool), object);
    assert_string_equal(object, "1234567");
    gp_stack_destroy(&pool);
}

static void a_limit_of_five_creates_five(void **state) {
    (void)state;
    gp_stack pool = make((gp_pool_desc){.object_size = 8, .max_live = 5, .growth_step = 4});
    void *objects[9];
    assert_int_equal(gp_stack_get_many(&pool, objects, 9), 5);
    assert_null(gp_stack_get(&pool));
    assert_int_equal(gp_stack_prewarm(&pool, 6), GP_ERROR_LIMIT);
    gp_stats stats = gp_stack_stats(&pool);
    assert_int_equal(stats.created, 5);
    assert_int_equal(stats.misses, 2);
    assert_int_equal(stats.refusals, 2);
    assert_int_equal(gp_stack_return(&pool, objects[2]), GP_OK);
    assert_ptr_equal(gp_stack_get(&pool), objects[2]);
    gp_stack_destroy(&pool);
}

static void an_unchecked_pool_refuses_null_and_surplus_returns(void **state) {
    (void)state;
    gp_stack pool = make((gp_pool_desc){.object_size = 8, .capacity = 2});
    void *objects[3] = {gp_stack_get(&pool), NULL, gp_stack_get(&pool)};
    assert_int_equal(gp_stack_return(&pool, NULL), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_stack_return_many(&pool, objects, 3), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_stack_return(&pool, objects[0]), GP_ERROR_DOUBLE_RETURN);
    assert_int_equal(gp_stack_destroy(&pool), 0);
}

static void a_checked_pool_refuses_every_wrong_address(void **state) {
    (void)state;
    const size_t sizes[] = {1, 3, 24, 64, 100};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        gp_pool_desc desc = {.object_size = sizes[s], .alignment = 1, .checked = true};
        gp_stack pool = make(desc);
        gp_stack other = make(desc);
        void *objects[300];
        assert_int_equal(gp_stack_return(&pool, objects), GP_ERROR_FOREIGN);
        get_all(&pool, objects, COUNT_OF(objects));
        assert_int_equal(gp_stack_return(&pool, objects[7]), GP_OK);
        gp_stats before = gp_stack_stats(&pool);

        assert_int_equal(gp_stack_return(&pool, objects[7]), GP_ERROR_DOUBLE_RETURN);
        assert_int_equal(gp_stack_return(&pool, objects), GP_ERROR_FOREIGN);
        assert_int_equal(gp_stack_return(&pool, (void *)(uintptr_t)16), GP_ERROR_FOREIGN);
        assert_int_equal(gp_stack_return(&pool, gp_stack_get(&other)), GP_ERROR_FOREIGN);
        assert_int_equal(gp_stack_return(&pool, (char *)objects[299] + sizes[s]), GP_ERROR_FOREIGN);
        for (size_t i = 0; i < COUNT_OF(objects); i++) {
            for (size_t inside = 1; inside < sizes[s]; inside++) {
                assert_int_equal(gp_stack_return(&pool, (char *)objects[i] + inside),
                                 GP_ERROR_FOREIGN);
            }
        }
        gp_stats after = gp_stack_stats(&pool);
        assert_memory_equal(&before, &after, sizeof before);
        assert_int_equal(gp_stack_return_many(&pool, objects, 300), GP_ERROR_DOUBLE_RETURN);
        assert_int_equal(gp_stack_destroy(&pool), 0);
        gp_stack_destroy(&other);
    }
}

static void trim_does_not_depend_on_return_order(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        test_random random = {seed};
        gp_stack pool = make((gp_pool_desc){.object_size = 32, .growth_step = 10});
        void *objects[100];
        get_all(&pool, objects, 100);
        void *survivors[2] = {objects[15], objects[99]};
        objects[15] = objects[98];
        for (size_t left = 98; left > 0; left--) {
            size_t pick = test_random_below(&random, left);
            assert_int_equal(gp_stack_return(&pool, objects[pick]), GP_OK);
            objects[pick] = objects[left - 1];
        }
        assert_int_equal(gp_stack_trim(&pool, 35), 60);
        assert_int_equal(gp_stack_trim(&pool, 0), 20);
        assert_int_equal(gp_stack_stats(&pool).idle, 18); /* what the two survivors pin */
        assert_int_equal(gp_stack_return_many(&pool, survivors, 2), GP_OK);
        assert_int_equal(gp_stack_trim(&pool, 0), 20);
        assert_int_equal(gp_stack_stats(&pool).reserved_bytes, 0);
        gp_stack_destroy(&pool);
    }
}

static void max_idle_releases_only_the_surplus(void **state) {
    (void)state;
    gp_stack pool = make((gp_pool_desc){.object_size = 32, .max_idle = 4});
    void *objects[50];
    get_all(&pool, objects, 50);
    for (int round = 0; round < 10; round++) {
        assert_int_equal(gp_stack_return_many(&pool, objects + 46, 4), GP_OK);
        get_all(&pool, objects + 46, 4);
    }
    assert_int_equal(gp_stack_stats(&pool).created, 50);
    assert_int_equal(gp_stack_return_many(&pool, objects, 50), GP_OK);
    assert_int_equal(gp_stack_stats(&pool).idle, 4);
    assert_int_equal(gp_stack_destroy(&pool), 0);
}

static void a_pool_with_one_object_is_tiny(void **state) {
    (void)state;
    gp_stack pool = make((gp_pool_desc){.object_size = 48});
    assert_int_equal(gp_stack_stats(&pool).reserved_bytes, 0);
    assert_non_null(gp_stack_get(&pool));
    assert_true(gp_stack_stats(&pool).reserved_bytes <= 256);
    gp_stack_destroy(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(statistics_follow_gets_and_returns),
        cmocka_unit_test(bytes_survive_return_and_reuse),
        cmocka_unit_test(a_limit_of_five_creates_five),
        cmocka_unit_test(an_unchecked_pool_refuses_null_and_surplus_returns),
        cmocka_unit_test(a_checked_pool_refuses_every_wrong_address),
        cmocka_unit_test(trim_does_not_depend_on_return_order),
        cmocka_unit_test(max_idle_releases_only_the_surplus),
        cmocka_unit_test(a_pool_with_one_object_is_tiny),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
