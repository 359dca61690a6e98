#include "support.h"

#include "start_thread.h"

#include <gamepool/monitor.h>
#include <gamepool/stack.h>

static void a_warm_pool_shows_none_and_a_miss_shows_in_its_frame(void **state) {
    (void)state;
    test_heap heap = {0};
    gp_allocator inner = test_heap_allocator(&heap);
    gp_monitor monitor;
    assert_int_equal(gp_monitor_init(&monitor, &inner), GP_OK);
    gp_stack pool;
    gp_pool_desc desc = {.object_size = 24, .capacity = 10};
    desc.allocator = gp_monitor_allocator(&monitor);
    assert_int_equal(gp_stack_init(&pool, &desc), GP_OK);
    gp_monitor_counts frame = gp_monitor_end_frame(&monitor);
    assert_int_equal(frame.allocations, heap.calls);
    assert_int_equal(frame.allocated_bytes - frame.released_bytes, heap.bytes);

    for (int count = 0; count < 10; count++) {
        assert_non_null(gp_stack_get(&pool));
        assert_int_equal(gp_monitor_end_frame(&monitor).allocations, 0);
    }
    heap.fail_at = heap.calls + 1;
    assert_null(gp_stack_get(&pool));
    frame = gp_monitor_end_frame(&monitor);
    assert_true(frame.allocations == 1 && frame.failures == 1 && frame.allocated_bytes == 0);
    assert_non_null(gp_stack_get(&pool));
    assert_true(gp_monitor_end_frame(&monitor).allocations > 0);

    gp_stack_destroy(&pool);
    gp_monitor_counts total = gp_monitor_total(&monitor);
    assert_int_equal(total.allocations - total.failures, total.releases);
    assert_int_equal(total.allocated_bytes, total.released_bytes);
}

static void allocate_many(void *user) {
    gp_allocator allocator = gp_monitor_allocator(user);
    for (int count = 0; count < 20000; count++) {
        allocator.release(allocator.user, allocator.allocate(allocator.user, 8, 8), 8, 8);
    }
}

static void threads_lose_no_count(void **state) {
    (void)state;
    gp_monitor monitor;
    assert_int_equal(gp_monitor_init(&monitor, NULL), GP_OK);
    test_thread threads[2];
    assert_true(test_thread_start(&threads[0], allocate_many, &monitor));
    assert_true(test_thread_start(&threads[1], allocate_many, &monitor));
    size_t seen = gp_monitor_end_frame(&monitor).allocations;
    test_thread_join(&threads[0]);
    test_thread_join(&threads[1]);
    assert_int_equal(seen + gp_monitor_end_frame(&monitor).allocations, 40000);
}

static void half_an_allocator_is_refused(void **state) {
    (void)state;
    gp_monitor monitor;
    gp_allocator half = test_heap_allocator(NULL);
    half.release = NULL;
    assert_int_equal(gp_monitor_init(&monitor, &half), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_monitor_init(NULL, NULL), GP_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_pool_shows_none_and_a_miss_shows_in_its_frame),
        cmocka_unit_test(threads_lose_no_count),
        cmocka_unit_test(half_an_allocator_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
