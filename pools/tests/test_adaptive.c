#include "support.h"

#include <gamepool/adaptive.h>

#include <math.h>

static gp_adaptive pool;
static void *objects[10000];

static void start(gp_adaptive_desc desc) {
    desc.pool.object_size = 64;
    assert_int_equal(gp_adaptive_init(&pool, &desc), GP_OK);
}

static size_t capacity(void) {
    gp_stats stats = gp_adaptive_stats(&pool);
    return stats.live + stats.idle;
}

/* The burst is gone again before the first update, so only the peak can tell of it. */
static void play_interval(size_t burst) {
    for (size_t i = 0; i < burst; i++) {
        objects[i] = gp_adaptive_get(&pool);
    }
    assert_int_equal(gp_adaptive_return_many(&pool, objects, burst), GP_OK);
    for (int frame = 0; frame < 600; frame++) {
        assert_int_equal(gp_adaptive_update(&pool, 1.0 / 60), GP_OK);
    }
}

static void it_grows_by_half_above_85_percent_after_three_intervals(void **state) {
    (void)state;
    for (size_t burst = 85; burst <= 86; burst++) {
        start((gp_adaptive_desc){.pool.capacity = 100});
        play_interval(burst);
        play_interval(0);
        assert_int_equal(capacity(), 100);
        play_interval(0);
        assert_int_equal(capacity(), burst == 86 ? 150 : 100);
        play_interval(burst);
        assert_int_equal(capacity(), burst == 86 ? 150 : 100);
        assert_int_equal(gp_adaptive_stats(&pool).misses, 0);
        gp_adaptive_destroy(&pool);
    }
}

static void it_shrinks_once_the_peak_has_left_the_window(void **state) {
    (void)state;
    start((gp_adaptive_desc){.pool.capacity = 1000});
    play_interval(500);
    for (int i = 0; i < 5; i++) {
        play_interval(100);
    }
    assert_int_equal(capacity(), 1000);
    play_interval(100);
    size_t settled = capacity();
    assert_true(settled > 100 / 0.85 && settled < 100 / 0.25);
    play_interval(100);
    assert_int_equal(capacity(), settled);
    assert_int_equal(gp_adaptive_update(&pool, 1e300), GP_OK);
    assert_int_equal(capacity(), 16);
    gp_adaptive_destroy(&pool);
}

static void the_maximum_bounds_what_is_kept_and_refuses_nothing(void **state) {
    (void)state;
    start((gp_adaptive_desc){0});
    assert_int_equal(capacity(), 16);
    assert_int_equal(gp_adaptive_get_many(&pool, objects, 10000), 10000);
    assert_int_equal(gp_adaptive_update(&pool, 30), GP_OK);
    assert_int_equal(gp_adaptive_stats(&pool).live, 10000);
    assert_int_equal(gp_adaptive_return_many(&pool, objects, 10000), GP_OK);
    for (int i = 0; i < 3; i++) {
        play_interval(0);
        assert_true(capacity() > 3000 && capacity() <= 4096);
    }
    gp_adaptive_destroy(&pool);
}

static void resize_with_live_objects(test_heap *heap, void *user) {
    (void)user;
    gp_adaptive_desc desc = {.pool = {.object_size = 8, .allocator = test_heap_allocator(heap)}};
    if (gp_adaptive_init(&pool, &desc) != GP_OK) {
        assert_int_equal(heap->failures, 1);
        return;
    }
    size_t live = gp_adaptive_get_many(&pool, objects, 15);
    for (int i = 0; i < 6; i++) {
        size_t failures = heap->failures;
        gp_status status = gp_adaptive_update(&pool, 10);
        assert_int_equal(status, heap->failures > failures ? GP_ERROR_MEMORY : GP_OK);
        assert_int_equal(gp_adaptive_stats(&pool).live, live);
    }
    assert_int_equal(capacity(), 24);
    assert_int_equal(gp_adaptive_destroy(&pool), 15);
}

static void growth_never_changes_the_live_count(void **state) {
    (void)state;
    test_fail_each_allocation(resize_with_live_objects, NULL);
}

static void bad_settings_and_times_are_refused(void **state) {
    (void)state;
    gp_adaptive_desc bad[] = {{.interval_s = -1},
                              {.interval_s = NAN},
                              {.window_intervals = GP_ADAPTIVE_MAX_INTERVALS + 1},
                              {.window_intervals = 2, .min_intervals = 3},
                              {.grow_above = 0.2},
                              {.growth_factor = 1},
                              {.min_capacity = 9, .max_capacity = 8},
                              {.min_capacity = 9, .pool.max_live = 8}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        bad[i].pool.object_size = 8;
        assert_int_equal(gp_adaptive_init(&pool, &bad[i]), GP_ERROR_ARGUMENT);
    }
    start((gp_adaptive_desc){.pool.max_live = 5});
    assert_int_equal(capacity(), 5);
    assert_int_equal(gp_adaptive_update(&pool, -1), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_adaptive_update(&pool, NAN), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_adaptive_update(&pool, INFINITY), GP_ERROR_ARGUMENT);
    gp_adaptive_destroy(&pool);
}

static void the_default_maximum_gives_way_to_an_explicit_capacity(void **state) {
    (void)state;
    static void *held[8000];
    for (int prewarmed = 0; prewarmed < 2; prewarmed++) {
        gp_adaptive pool;
        const gp_adaptive_desc desc = {
            .pool = {.object_size = 8, .capacity = prewarmed ? 0 : 10000}};
        assert_int_equal(gp_adaptive_init(&pool, &desc), GP_OK);
        assert_int_equal(gp_adaptive_prewarm(&pool, 10000), GP_OK);
        for (int second = 0; second < 120; second++) {
            gp_adaptive_return_many(&pool, held, gp_adaptive_get_many(&pool, held, COUNT_OF(held)));
            gp_adaptive_update(&pool, 1);
        }
        assert_int_equal(gp_adaptive_stats(&pool).misses, 0);
        assert_int_equal(gp_adaptive_stats(&pool).created, 10000);
        gp_adaptive_destroy(&pool);
    }
}

static void a_load_that_repeats_never_raises_its_capacity(void **state) {
    (void)state;
    const size_t swell[] = {300, 700, 1200, 1600, 2000, 1600, 1200, 700, 300};
    start((gp_adaptive_desc){0});
    size_t first_peak = 0;
    for (size_t round = 0; round < 20; round++) {
        for (size_t i = 0; i < 2 * COUNT_OF(swell); i++) {
            play_interval(i < COUNT_OF(swell) ? swell[i] : 100 + 10 * round);
            first_peak = round == 0 && capacity() > first_peak ? capacity() : first_peak;
            assert_true(capacity() <= first_peak);
        }
        assert_true(capacity() < first_peak);
    }
    assert_int_equal(gp_adaptive_destroy(&pool), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_that_repeats_never_raises_its_capacity),
        cmocka_unit_test(the_default_maximum_gives_way_to_an_explicit_capacity),
        cmocka_unit_test(it_grows_by_half_above_85_percent_after_three_intervals),
        cmocka_unit_test(it_shrinks_once_the_peak_has_left_the_window),
        cmocka_unit_test(the_maximum_bounds_what_is_kept_and_refuses_nothing),
        cmocka_unit_test(growth_never_changes_the_live_count),
        cmocka_unit_test(bad_settings_and_times_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
