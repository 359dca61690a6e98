/* A checked pool that grows in place, and its way back to the heap. */
#include "support.h"

#include <gamepool/stack.h>

#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#include <sys/resource.h>
#endif

#include "platform.h"
#include "sanitizer.h"

#define OBJECTS ((size_t)20000)

static void *objects[OBJECTS];

static gp_stack grown(gp_pool_desc desc, size_t count) {
    gp_stack pool;
    desc.checked = true;
    assert_int_equal(gp_stack_init(&pool, &desc), GP_OK);
    assert_int_equal(gp_stack_get_many(&pool, objects, count), count);
    return pool;
}

static void skip_without_ranges(void) {
    gp_stack pool = grown((gp_pool_desc){.object_size = 64}, 1000);
    bool has_range = pool.store.range != NULL;
    gp_stack_destroy(&pool);
    bool expected = false;
#ifdef __linux__
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    expected = limit.rlim_cur == RLIM_INFINITY;
#elif defined(_WIN32)
    expected = true;
#endif
    expected = expected && sizeof(void *) >= 8;
    assert_int_equal(has_range,
                     expected && !gp_sanitizer_is_watching() && !gp_sanitizer_seeks_leaks());
    if (!has_range) {
        skip();
    }
}

static void only_a_large_pool_on_the_default_allocator_has_a_range(void **state) {
    (void)state;
    gp_stack small = grown((gp_pool_desc){.object_size = 64}, 16);
    assert_null(small.store.range);
    gp_stack_destroy(&small);

    test_heap heap = {0};
    gp_stack pool =
        grown((gp_pool_desc){.object_size = 64, .allocator = test_heap_allocator(&heap)}, OBJECTS);
    assert_null(pool.store.range);
    assert_int_equal(gp_stack_stats(&pool).reserved_bytes, heap.bytes);
    gp_stack_destroy(&pool);
}

static void trimmed_holes_are_given_back_refused_and_filled_again(void **state) {
    (void)state;
    skip_without_ranges();
    gp_stack pool = grown((gp_pool_desc){.object_size = 80, .growth_step = 100}, OBJECTS);
    for (size_t i = 0; i < OBJECTS; i++) {
        assert_ptr_equal(objects[i], (char *)objects[0] + i * 80);
        memset(objects[i], 7, 80);
    }
    size_t full_bytes = gp_stack_stats(&pool).reserved_bytes;
    assert_true(full_bytes >= OBJECTS * (80 + 13) && full_bytes <= OBJECTS * (80 + 16));
    assert_int_equal(gp_stack_return_many(&pool, objects + 100, OBJECTS - 200), GP_OK);
    assert_int_equal(gp_stack_trim(&pool, 0), OBJECTS - 200);
    assert_true(gp_stack_stats(&pool).reserved_bytes < OBJECTS + 6 * gp_page_bytes() + 8192);
#ifdef __linux__
    unsigned char resident = 1;
    void *page = (void *)((uintptr_t)objects[OBJECTS / 2] & ~(gp_page_bytes() - 1));
    assert_int_equal(mincore(page, gp_page_bytes(), &resident), 0);
    assert_int_equal(resident & 1, 0);
#endif
    assert_int_equal(((char *)objects[99])[79], 7); /* these share pages with the hole */
    assert_int_equal(((char *)objects[OBJECTS - 100])[0], 7);
    assert_int_equal(gp_stack_return(&pool, objects[500]), GP_ERROR_FOREIGN);
    assert_false(gp_stack_owns(&pool, objects[500]));

    for (size_t i = 100; i < OBJECTS - 100; i++) {
        assert_ptr_equal(gp_stack_get(&pool), objects[i]);
        memset(objects[i], 8, 80);
    }
    assert_int_equal(gp_stack_return_many(&pool, objects, OBJECTS), GP_OK);
    assert_int_equal(gp_stack_trim(&pool, 0), OBJECTS);
    assert_int_equal(gp_stack_stats(&pool).reserved_bytes, 0);
    assert_null(pool.store.range);
    gp_stack_destroy(&pool);
}

static void a_pool_that_outgrows_its_range_goes_on_in_the_heap(void **state) {
    (void)state;
    skip_without_ranges();
    const size_t size = (size_t)1 << 20;
    gp_stack pool = grown((gp_pool_desc){.object_size = size, .growth_step = 7}, 140);
    assert_ptr_equal(objects[125], (char *)objects[0] + 125 * size);
    assert_int_equal(gp_stack_return(&pool, (char *)objects[125] + size), GP_ERROR_FOREIGN);
    gp_walk walk = {0};
    for (size_t i = 0; i < 140; i++) {
        assert_ptr_equal(gp_stack_next(&pool, &walk), objects[i]);
        assert_int_equal(gp_stack_return(&pool, objects[i]), GP_OK);
        assert_int_equal(gp_stack_return(&pool, objects[i]), GP_ERROR_DOUBLE_RETURN);
    }
    assert_int_equal(gp_stack_trim(&pool, 0), 140);
    assert_int_equal(gp_stack_stats(&pool).reserved_bytes, 0);
    gp_stack_destroy(&pool);
}

static void ranges_are_limited_in_number_and_come_back(void **state) {
    (void)state;
    skip_without_ranges();
    static gp_stack pools[600];
    for (int round = 0; round < 2; round++) {
        size_t ranges = 0;
        for (size_t i = 0; i < COUNT_OF(pools); i++) {
            pools[i] = grown((gp_pool_desc){.object_size = 64}, 100);
            ranges += pools[i].store.range != NULL;
            assert_int_equal(gp_stack_return_many(&pools[i], objects, 100), GP_OK);
        }
        assert_int_equal(ranges, 512);
        for (size_t i = 0; i < COUNT_OF(pools); i++) {
            gp_stack_destroy(&pools[i]);
        }
    }
}

#ifdef __linux__
static void a_limit_on_addresses_is_left_to_the_game(void **state) {
    (void)state;
    skip_without_ranges();
    struct rlimit limit = {(rlim_t)1 << 50, RLIM_INFINITY};
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0); /* an emulator may have ignored that */
    gp_stack pool = grown((gp_pool_desc){.object_size = 64}, OBJECTS);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}), 0);
    assert_int_equal(pool.store.range == NULL, limit.rlim_cur != RLIM_INFINITY);
    assert_int_equal(gp_stack_return_many(&pool, objects, OBJECTS), GP_OK);
    gp_stack_destroy(&pool);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_large_pool_on_the_default_allocator_has_a_range),
        cmocka_unit_test(trimmed_holes_are_given_back_refused_and_filled_again),
        cmocka_unit_test(a_pool_that_outgrows_its_range_goes_on_in_the_heap),
        cmocka_unit_test(ranges_are_limited_in_number_and_come_back),
#ifdef __linux__
        cmocka_unit_test(a_limit_on_addresses_is_left_to_the_game),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
