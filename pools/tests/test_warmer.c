/* The warmer and wave preparation, on real stack pools. */
#include "support.h"

#include <gamepool/stack.h>
#include <gamepool/wave.h>

#include <math.h>

enum {
    POOLS = 3,
    OBJECT_NS = 1000
};

static const char *const names[POOLS] = {"bullet", "spark", "enemy"};

/* Its clock moves only when an object is constructed. */
typedef struct scene {
    gp_warmer *warmer;
    gp_stack pools[POOLS];
    uint64_t now_ns;
} scene;

static bool construct(void *object, void *user) {
    (void)object;
    ((scene *)user)->now_ns += OBJECT_NS;
    return true;
}

static uint64_t read_clock(void *user) {
    return ((scene *)user)->now_ns;
}

static void open_scene(scene *s, size_t first_max_live) {
    *s = (scene){0};
    gp_warmer_desc warmer_desc = {.clock_ns = read_clock, .user = s};
    assert_int_equal(gp_warmer_create(&s->warmer, &warmer_desc), GP_OK);
    for (size_t index = 0; index < POOLS; index++) {
        gp_pool_desc desc = {.object_size = 40, .hooks = {.construct = construct, .user = s}};
        desc.max_live = index == 0 ? first_max_live : 0;
        assert_int_equal(gp_stack_init(&s->pools[index], &desc), GP_OK);
        assert_int_equal(
            gp_warmer_register(s->warmer, names[index], gp_stack_ref(&s->pools[index])), GP_OK);
    }
}

static void close_scene(scene *s) {
    gp_warmer_destroy(s->warmer);
    for (size_t index = 0; index < POOLS; index++) {
        gp_stack_destroy(&s->pools[index]);
    }
}

static size_t idle(const scene *s, size_t pool) {
    return gp_stack_stats(&s->pools[pool]).idle;
}

static void assert_finishes_exactly(const size_t counts[POOLS], size_t budget) {
    scene s;
    open_scene(&s, 0);
    gp_warm_hint hints[POOLS];
    size_t total = 0;
    for (size_t index = 0; index < POOLS; index++) {
        hints[index] = (gp_warm_hint){names[index], counts[index]};
        total += counts[index];
    }
    assert_int_equal(gp_warmer_begin(s.warmer, hints, POOLS), GP_OK);
    for (size_t made = 0; made < total;) {
        assert_false(gp_warmer_done(s.warmer));
        assert_true(gp_warmer_progress(s.warmer) == (float)((double)made / (double)total));
        assert_int_equal(gp_warmer_step(s.warmer, budget), GP_OK);
        made += total - made < budget ? total - made : budget;
        assert_int_equal(idle(&s, 0) + idle(&s, 1) + idle(&s, 2), made);
        assert_int_equal(gp_warmer_remaining(s.warmer), total - made);
    }
    assert_true(gp_warmer_done(s.warmer) && gp_warmer_progress(s.warmer) == 1);
    assert_int_equal(gp_warmer_step(s.warmer, budget), GP_OK);
    for (size_t index = 0; index < POOLS; index++) {
        gp_stats stats = gp_stack_stats(&s.pools[index]);
        assert_int_equal(stats.created, counts[index]);
        assert_true(stats.live == 0 && stats.peak_live == 0 && stats.misses == 0);
    }
    close_scene(&s);
}

static void it_finishes_exactly_for_any_hints_and_budget(void **state) {
    (void)state;
    assert_finishes_exactly((size_t[]){8, 8, 0}, 20);
    assert_finishes_exactly((size_t[]){16, 8, 0}, 20);
    assert_finishes_exactly((size_t[]){128, 0, 0}, 20);
    assert_finishes_exactly((size_t[]){0, 0, 0}, 20);
    assert_finishes_exactly((size_t[]){5, 6, 7}, SIZE_MAX);
    test_random random = {7};
    for (int round = 0; round < 200; round++) {
        size_t counts[POOLS];
        for (size_t index = 0; index < POOLS; index++) {
            counts[index] = test_random_below(&random, 50);
        }
        assert_finishes_exactly(counts, 1 + test_random_below(&random, 40));
    }
}

static void hints_add_up_and_what_a_pool_has_counts(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 0);
    assert_int_equal(gp_stack_prewarm(&s.pools[0], 10), GP_OK);
    assert_non_null(gp_stack_get(&s.pools[0]));
    const gp_warm_hint hints[] = {{"bullet", 16}, {"bullet", 8}};
    assert_int_equal(gp_warmer_begin(s.warmer, hints, 2), GP_OK);
    assert_int_equal(gp_warmer_remaining(s.warmer), 14);
    assert_int_equal(gp_stack_prewarm(&s.pools[0], 20), GP_OK);
    assert_int_equal(gp_warmer_step(s.warmer, 100), GP_OK);
    assert_int_equal(gp_stack_stats(&s.pools[0]).created, 24);
    close_scene(&s);
}

static void a_pool_that_keeps_trimming_cannot_hold_up_the_end(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 0);
    assert_int_equal(gp_warmer_begin(s.warmer, &(gp_warm_hint){"spark", 100}, 1), GP_OK);
    for (int step = 0; step < 5; step++) {
        gp_stack_trim(&s.pools[1], 0);
        assert_int_equal(gp_warmer_step(s.warmer, 20), GP_OK);
    }
    assert_true(gp_warmer_done(s.warmer));
    close_scene(&s);
}

static void a_limit_is_filled_and_reported_and_the_rest_goes_on(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 13);
    const gp_warm_hint hints[] = {{"bullet", 100}, {"spark", 30}};
    assert_int_equal(gp_warmer_begin(s.warmer, hints, 2), GP_OK);
    assert_int_equal(gp_warmer_step(s.warmer, 20), GP_ERROR_LIMIT);
    assert_string_equal(gp_warmer_failed_name(s.warmer), "bullet");
    assert_true(idle(&s, 0) == 13 && idle(&s, 1) == 7);
    assert_int_equal(gp_warmer_step(s.warmer, 23), GP_OK);
    assert_true(gp_warmer_done(s.warmer));
    assert_int_equal(gp_warmer_unregister(s.warmer, "bullet"), GP_OK);
    assert_null(gp_warmer_failed_name(s.warmer));

    gp_pool_ref fixed = gp_stack_ref(&s.pools[0]);
    fixed.prewarm = NULL;
    assert_int_equal(gp_warmer_register(s.warmer, "fixed", fixed), GP_OK);
    for (size_t count = 13; count <= 14; count++) {
        assert_int_equal(gp_warmer_begin(s.warmer, &(gp_warm_hint){"fixed", count}, 1), GP_OK);
        assert_int_equal(gp_warmer_step(s.warmer, 5), count == 13 ? GP_OK : GP_ERROR_LIMIT);
        assert_true(gp_warmer_done(s.warmer));
    }
    close_scene(&s);
}

static void mistakes_are_refused_and_leave_the_plan(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 0);
    const gp_warm_hint hints[] = {{"spark", 9}, {"sprak", 5}};
    assert_int_equal(gp_warmer_begin(s.warmer, &(gp_warm_hint){"enemy", 4}, 1), GP_OK);
    assert_int_equal(gp_warmer_begin(s.warmer, hints, 2), GP_ERROR_NOT_FOUND);
    assert_string_equal(gp_warmer_failed_name(s.warmer), "sprak");
    const gp_warm_hint huge[] = {{"spark", SIZE_MAX}, {"spark", 2}};
    assert_int_equal(gp_wave_begin(s.warmer, huge, 2), GP_ERROR_SIZE);
    assert_int_equal(gp_warmer_begin(s.warmer, &(gp_warm_hint){NULL, 1}, 1), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_warmer_begin(s.warmer, NULL, 1), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_warmer_step(s.warmer, 0), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_wave_step(s.warmer, NAN, 1), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_wave_step(s.warmer, 1, -1), GP_ERROR_ARGUMENT);
    gp_pool_ref ref = gp_stack_ref(&s.pools[0]);
    assert_int_equal(gp_warmer_register(s.warmer, "spark", ref), GP_ERROR_EXISTS);
    assert_int_equal(gp_warmer_register(s.warmer, NULL, ref), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_warmer_register(s.warmer, "none", (gp_pool_ref){0}), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_warmer_unregister(s.warmer, "none"), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_warmer_remaining(s.warmer), 4);
    assert_int_equal(gp_warmer_unregister(s.warmer, "enemy"), GP_OK);
    assert_true(gp_warmer_done(s.warmer));

    gp_warmer *lenient = NULL;
    assert_int_equal(gp_warmer_create(&lenient, &(gp_warmer_desc){.skip_unknown = true}), GP_OK);
    assert_int_equal(gp_warmer_register(lenient, "spark", ref), GP_OK);
    assert_int_equal(gp_warmer_begin(lenient, hints, 2), GP_OK);
    assert_int_equal(gp_warmer_step_for(lenient, UINT64_MAX), GP_OK);
    assert_int_equal(idle(&s, 0), 9);
    gp_warmer_destroy(lenient);
    close_scene(&s);
}

static void a_time_budget_is_used_and_kept(void **state) {
    (void)state;
    const uint64_t budgets_ns[] = {0, OBJECT_NS, 50 * OBJECT_NS + 500};
    for (size_t index = 0; index < COUNT_OF(budgets_ns); index++) {
        scene s;
        open_scene(&s, 0);
        const gp_warm_hint hints[] = {{"bullet", 333}, {"enemy", 200}};
        assert_int_equal(gp_warmer_begin(s.warmer, hints, 2), GP_OK);
        size_t each = index < 2 ? 1 : 50;
        for (size_t left = 533; left > 0;) {
            assert_int_equal(gp_warmer_step_for(s.warmer, budgets_ns[index]), GP_OK);
            left -= left < each ? left : each;
            assert_int_equal(gp_warmer_remaining(s.warmer), left);
        }
        assert_true(idle(&s, 0) == 333 && idle(&s, 2) == 200);
        close_scene(&s);
    }
}

static void a_wave_sums_its_entries_and_warms_the_shortfall_evenly(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 0);
    void *live[10];
    assert_int_equal(gp_stack_prewarm(&s.pools[2], 25), GP_OK);
    assert_int_equal(gp_stack_get_many(&s.pools[2], live, 10), 10);
    assert_int_equal(gp_stack_prewarm(&s.pools[1], 9), GP_OK);
    const gp_warm_hint wave[] = {{"enemy", 30}, {"spark", 5}, {"enemy", 25}};
    assert_int_equal(gp_wave_begin(s.warmer, wave, 3), GP_OK);
    assert_int_equal(gp_warmer_remaining(s.warmer), 40);
    assert_int_equal(gp_wave_step(s.warmer, 2, 0), GP_OK);
    for (size_t frames_left = 8; frames_left > 0; frames_left--) {
        assert_int_equal(gp_warmer_remaining(s.warmer), 5 * frames_left);
        assert_int_equal(gp_wave_step(s.warmer, 0.25 * (double)frames_left, 0.25), GP_OK);
    }
    assert_true(idle(&s, 2) == 55 && idle(&s, 1) == 9 && gp_warmer_done(s.warmer));
    close_scene(&s);
}

static void a_wave_follows_gets_and_returns_during_its_countdown(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 0);
    void *live[20];
    assert_int_equal(gp_stack_prewarm(&s.pools[2], 20), GP_OK);
    assert_int_equal(gp_stack_get_many(&s.pools[2], live, 20), 20);
    assert_int_equal(gp_wave_begin(s.warmer, &(gp_warm_hint){"enemy", 30}, 1), GP_OK);
    assert_int_equal(gp_stack_return_many(&s.pools[2], live, 20), GP_OK);
    assert_int_equal(gp_wave_step(s.warmer, 1, 1), GP_OK);
    assert_int_equal(gp_stack_stats(&s.pools[2]).created, 30);
    assert_int_equal(gp_stack_get_many(&s.pools[2], live, 4), 4);
    assert_int_equal(gp_wave_step(s.warmer, -0.01, 0.016), GP_OK);
    assert_int_equal(idle(&s, 2), 30);
    close_scene(&s);
}

static void warm_on(test_heap *heap, void *user) {
    (void)user;
    gp_allocator allocator = test_heap_allocator(heap);
    gp_warmer *warmer = NULL;
    gp_stack pool;
    assert_int_equal(
        gp_stack_init(&pool, &(gp_pool_desc){.object_size = 8, .allocator = allocator}), GP_OK);
    const gp_warmer_desc desc = {.allocator = allocator};
    if (gp_warmer_create(&warmer, &desc) != GP_OK) {
        assert_null(warmer);
        assert_int_equal(gp_warmer_create(&warmer, &desc), GP_OK);
    }
    if (gp_warmer_register(warmer, "pool", gp_stack_ref(&pool)) != GP_OK) {
        assert_int_equal(gp_warmer_register(warmer, "pool", gp_stack_ref(&pool)), GP_OK);
    }
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(gp_warmer_begin(warmer, &(gp_warm_hint){"pool", 50}, 1), GP_OK);
        while (!gp_warmer_done(warmer)) {
            size_t failures = heap->failures;
            gp_status status = gp_warmer_step(warmer, 20);
            assert_int_equal(status, heap->failures == failures ? GP_OK : GP_ERROR_MEMORY);
        }
    }
    assert_int_equal(gp_stack_stats(&pool).idle, 50);
    gp_warmer_destroy(warmer);
    gp_stack_destroy(&pool);
}

static void any_allocation_may_fail_and_be_tried_again(void **state) {
    (void)state;
    test_fail_each_allocation(warm_on, NULL);
}

static void plain_malloc_does_not_fail_a_loading_screen(void **state) {
    (void)state;
    scene s;
    open_scene(&s, 0);
    gp_stack plain;
    const gp_pool_desc desc = {.object_size = 8, .plain_malloc = true};
    assert_int_equal(gp_stack_init(&plain, &desc), GP_OK);
    assert_int_equal(gp_warmer_register(s.warmer, "plain", gp_stack_ref(&plain)), GP_OK);
    assert_int_equal(gp_warmer_begin(s.warmer, &(gp_warm_hint){"plain", 50}, 1), GP_OK);
    assert_int_equal(gp_warmer_step(s.warmer, 5), GP_OK);
    assert_true(gp_warmer_done(s.warmer));
    assert_null(gp_warmer_failed_name(s.warmer));
    close_scene(&s);
    gp_stack_destroy(&plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finishes_exactly_for_any_hints_and_budget),
        cmocka_unit_test(hints_add_up_and_what_a_pool_has_counts),
        cmocka_unit_test(a_pool_that_keeps_trimming_cannot_hold_up_the_end),
        cmocka_unit_test(a_limit_is_filled_and_reported_and_the_rest_goes_on),
        cmocka_unit_test(mistakes_are_refused_and_leave_the_plan),
        cmocka_unit_test(a_time_budget_is_used_and_kept),
        cmocka_unit_test(a_wave_sums_its_entries_and_warms_the_shortfall_evenly),
        cmocka_unit_test(a_wave_follows_gets_and_returns_during_its_countdown),
        cmocka_unit_test(any_allocation_may_fail_and_be_tried_again),
        cmocka_unit_test(plain_malloc_does_not_fail_a_loading_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
