#include "support.h"

#include "backing.h"
#include "start_thread.h"

static void size_arithmetic_keeps_an_overflow(void **state) {
    (void)state;
    assert_int_equal(gp_size_align(gp_size_add(gp_size_multiply(3, 7), 12), 16), 48);
    size_t huge = gp_size_multiply(SIZE_MAX / 2, 3);
    assert_false(gp_size_fits(huge));
    assert_false(gp_size_fits(gp_size_add(huge, 2)));
    assert_false(gp_size_fits(gp_size_align(huge, 64)));
    assert_false(gp_size_fits(gp_size_align(SIZE_MAX - 8, 64)));
}

static void the_default_heap_honours_every_alignment(void **state) {
    (void)state;
    gp_allocator heap = {0};
    for (size_t alignment = 1; alignment <= 8192; alignment *= 2) {
        void *block = gp_allocate(&heap, 3, alignment);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % alignment, 0);
        gp_release(&heap, block, 3, alignment);
    }
    assert_null(gp_allocate(&heap, GP_SIZE_OVERFLOW, 8));
}

static gp_mutex counter_lock = GP_MUTEX_INITIALIZER;
static size_t counter;
static size_t exits;
static gp_exit_key keys[2];

static void GP_EXIT_CALL count_exit(void *value) {
    gp_atomic_add(value, 1);
}

static void count_under_lock(void *user) {
    (void)user;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        gp_exit_key_set(keys[i], &exits);
    }
    for (int i = 0; i < 1000; i++) {
        gp_mutex_lock(&counter_lock);
        counter++;
        gp_mutex_unlock(&counter_lock);
    }
}

static void threads_exclude_each_other_and_run_their_exit_hooks(void **state) {
    (void)state;
    uint64_t start_ns = gp_clock_ns();
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_true(gp_exit_key_create(&keys[i], count_exit));
    }
    test_thread threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_true(test_thread_start(&threads[i], count_under_lock, NULL));
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        test_thread_join(&threads[i]);
    }
    assert_int_equal(counter, 3000);
    assert_int_equal(gp_atomic_load(&exits), 6);
    assert_true(gp_clock_ns() > start_ns);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_arithmetic_keeps_an_overflow),
        cmocka_unit_test(the_default_heap_honours_every_alignment),
        cmocka_unit_test(threads_exclude_each_other_and_run_their_exit_hooks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
