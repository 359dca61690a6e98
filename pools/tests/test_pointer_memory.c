/* What the pointer pools cost in memory, as the backing allocator sees it. */
#include "support.h"

#include <stdlib.h>

#include "any_pool.h"

#define OBJECTS ((size_t)100000)
#define OBJECT_SIZE ((size_t)64)

static any_object objects[OBJECTS];

static void cycle(any_pool *pool, size_t count) {
    for (size_t i = 0; i < count; i++) {
        objects[i] = any_get(pool);
        assert_non_null(objects[i].pointer);
    }
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(any_return(pool, objects[i]), GP_OK);
    }
}

static void bookkeeping_stays_within_its_budget(void **state) {
    (void)state;
    const struct {
        any_kind kind;
        bool checked;
        size_t bytes_per_slot;
    } budgets[] = {{ANY_STACK, false, 8},
                   {ANY_STACK, true, 13},
                   {ANY_HANDLE, false, 9},
                   {ANY_CONCURRENT, false, 8}};
    for (size_t i = 0; i < 2 * COUNT_OF(budgets); i++) {
        test_heap heap = {0};
        gp_pool_desc desc = {.object_size = OBJECT_SIZE,
                             .capacity = i % 2 * OBJECTS,
                             .checked = budgets[i / 2].checked,
                             .allocator = test_heap_allocator(&heap)};
        any_pool pool;
        assert_int_equal(any_init(&pool, budgets[i / 2].kind, &desc), GP_OK);
        cycle(&pool, OBJECTS);
        size_t slots = any_stats(&pool).idle;
        size_t budget = slots * (OBJECT_SIZE + budgets[i / 2].bytes_per_slot);
        assert_true(slots <= OBJECTS + OBJECTS / 8);
        assert_true(heap.bytes <= budget + budget / 100);
        any_destroy(&pool);
    }
}

static void a_warm_pool_never_allocates(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        for (int prewarmed = 0; prewarmed < 2; prewarmed++) {
            test_heap heap = {0};
            gp_pool_desc desc = {.object_size = 24, .allocator = test_heap_allocator(&heap)};
            any_pool pool;
            assert_int_equal(any_init(&pool, kind, &desc), GP_OK);
            if (prewarmed) {
                assert_int_equal(any_prewarm(&pool, 5000), GP_OK);
            } else {
                cycle(&pool, 5000);
            }
            size_t calls = heap.calls;
            size_t misses = any_stats(&pool).misses;
            for (size_t count = 5000; count > 0; count /= 3) {
                cycle(&pool, count);
                cycle(&pool, 5000);
            }
            assert_int_equal(heap.calls, calls);
            assert_int_equal(any_stats(&pool).misses, misses);
            any_destroy(&pool);
        }
    }
}

static void fill_buffer(any_kind kind, size_t size, size_t alignment, size_t count) {
    size_t bytes = GP_BUFFER_SIZE(size, alignment, count);
    unsigned char *block = calloc(bytes + 1, 1);
    gp_pool_desc desc = {.object_size = size,
                         .alignment = alignment,
                         .checked = true,
                         .reset_template = objects,
                         .buffer = block + 1,
                         .buffer_size = bytes};
    any_pool pool;
    assert_int_equal(any_init(&pool, kind, &desc), GP_OK);
    for (size_t i = 0; i < count; i++) {
        uintptr_t offset = (uintptr_t)any_get(&pool).pointer - (uintptr_t)desc.buffer;
        assert_true(offset <= bytes - size);
    }
    assert_null(any_get(&pool).pointer);
    assert_int_equal(any_stats(&pool).refusals, 1);
    any_destroy(&pool);
    free(block);
}

static void a_buffer_holds_what_its_size_promises(void **state) {
    (void)state;
    const size_t shapes[][2] = {{1, 1}, {7, 1}, {24, 16}, {64, 64}, {65, 8}, {100, 4096}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        for (size_t count = 1; count < 1200; count += 1 + count / 8) {
            fill_buffer(ANY_STACK, shapes[shape][0], shapes[shape][1], count);
            fill_buffer(ANY_HANDLE, shapes[shape][0], shapes[shape][1], count);
        }
    }
}

static void growing_and_trimming_for_long_leaves_memory_flat(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        any_pool pool;
        assert_int_equal(any_init(&pool, kind, &(gp_pool_desc){.object_size = 32}), GP_OK);
        size_t early_bytes = 0;
        for (size_t round = 0; round < 100; round++) {
            cycle(&pool, 1000 - round * 37 % 900);
            any_trim(&pool, 0);
            early_bytes = round == 1 ? any_stats(&pool).reserved_bytes : early_bytes;
        }
        assert_int_equal(any_stats(&pool).idle, 0);
        assert_int_equal(any_stats(&pool).reserved_bytes, early_bytes);
        any_destroy(&pool);
    }
}

static void an_impossible_prewarm_fails_at_once(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        test_heap heap = {0}; /* it refuses blocks above 1 GiB */
        gp_pool_desc desc = {.object_size = 1100, .allocator = test_heap_allocator(&heap)};
        any_pool pool;
        assert_int_equal(any_init(&pool, kind, &desc), GP_OK);
        assert_int_equal(any_prewarm(&pool, 1000000), GP_ERROR_MEMORY);
        assert_int_equal(any_prewarm(&pool, SIZE_MAX), GP_ERROR_SIZE);
        assert_true(heap.bytes < 8192);
        cycle(&pool, 10);
        any_destroy(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bookkeeping_stays_within_its_budget),
        cmocka_unit_test(an_impossible_prewarm_fails_at_once),
        cmocka_unit_test(a_warm_pool_never_allocates),
        cmocka_unit_test(a_buffer_holds_what_its_size_promises),
        cmocka_unit_test(growing_and_trimming_for_long_leaves_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
