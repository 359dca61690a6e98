#include "support.h"

#include <gamepool/gamepool.h>

#include <string.h>

static gp_size_classes make_pool(gp_size_classes_desc desc) {
    gp_size_classes pool;
    assert_int_equal(gp_size_classes_init(&pool, &desc), GP_OK);
    return pool;
}

static void classes_are_close_and_leave_no_gaps(void **state) {
    (void)state;
    gp_size_classes pool = make_pool((gp_size_classes_desc){.max_size = 60000});
    size_t previous = 0;
    for (size_t size = 1; size <= 65536; size++) {
        size_t rounded = gp_size_classes_class_size(&pool, size);
        assert_true(rounded >= size && rounded <= (size <= 1024 ? size + 15 : size + size / 4));
        assert_true(rounded == previous || size == previous + 1);
        previous = rounded;
    }
    assert_int_equal(gp_size_classes_class_size(&pool, 0), 16);
    assert_int_equal(gp_size_classes_class_size(&pool, 65537), 0);
    assert_int_equal(gp_size_classes_class_size(&pool, SIZE_MAX), 0);
    gp_size_classes_destroy(&pool);
}

typedef struct block {
    unsigned char *bytes;
    size_t size, alignment;
    unsigned char fill;
} block;

static void assert_filled(const block *held, size_t size) {
    size_t same = 0;
    while (same < size && held->bytes[same] == held->fill) {
        same++;
    }
    assert_int_equal(same, size);
}

static void change_block(gp_size_classes *pool, block *held, test_random *random) {
    size_t size = test_random_below(random, test_random_below(random, 4) == 0 ? 6000 : 300);
    if (held->bytes == NULL) {
        held->alignment = (size_t)1 << test_random_below(random, 9);
        held->bytes = gp_size_classes_get_aligned(pool, size, held->alignment);
    } else if (held->alignment <= 16 && size % 2 != 0) {
        held->bytes = gp_size_classes_resize(pool, held->bytes, held->size, size);
        assert_filled(held, size < held->size ? size : held->size);
    } else {
        assert_filled(held, held->size);
        assert_int_equal(
            gp_size_classes_return_aligned(pool, held->bytes, held->size, held->alignment), GP_OK);
        held->bytes = NULL;
        return;
    }
    assert_non_null(held->bytes);
    assert_int_equal((uintptr_t)held->bytes % (held->alignment < 16 ? 16 : held->alignment), 0);
    held->size = size;
    held->fill = (unsigned char)test_random_next(random);
    memset(held->bytes, held->fill, size);
}

static void blocks_keep_their_bytes_and_are_all_counted(void **state) {
    (void)state;
    const gp_size_classes_desc descs[] = {
        {0}, {.max_size = 40}, {.max_size = 3000, .checked = true}, {.plain_malloc = true}};
    for (size_t variant = 0; variant < COUNT_OF(descs); variant++) {
        test_heap heap = {0};
        test_random random = {variant};
        gp_size_classes_desc desc = descs[variant];
        desc.allocator = test_heap_allocator(&heap);
        gp_size_classes pool = make_pool(desc);
        block blocks[500] = {{0}};
        for (size_t step = 1; step <= 20000; step++) {
            change_block(&pool, &blocks[test_random_below(&random, COUNT_OF(blocks))], &random);
            if (step % 3000 == 0) {
                gp_size_classes_trim(&pool, 0);
            }
        }
        size_t live = 0;
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            live += blocks[i].bytes != NULL;
        }
        assert_int_equal(gp_size_classes_stats(&pool).live, live);
        assert_int_equal(gp_size_classes_stats(&pool).reserved_bytes, heap.bytes);
        assert_int_equal(gp_size_classes_destroy(&pool), live);
        assert_int_equal(heap.blocks, 0);
    }
}

static void only_large_blocks_reach_a_warm_allocator(void **state) {
    (void)state;
    test_heap heap = {0};
    gp_size_classes pool =
        make_pool((gp_size_classes_desc){.allocator = test_heap_allocator(&heap)});
    assert_int_equal(gp_size_classes_prewarm(&pool, 50, 100), GP_OK);
    assert_int_equal(gp_size_classes_prewarm(&pool, 1025, 1), GP_ERROR_NOT_FOUND);
    size_t calls = heap.calls;
    for (size_t i = 0; i < 100; i++) {
        assert_non_null(gp_size_classes_get_aligned(&pool, 49 + i % 16, i % 2 != 0 ? 64 : 0));
    }
    assert_int_equal(heap.calls, calls);
    gp_stats stats;
    assert_int_equal(gp_size_classes_class_stats(&pool, 64, &stats), GP_OK);
    assert_int_equal(stats.live, 100);
    assert_int_equal(gp_size_classes_class_stats(&pool, 1025, &stats), GP_ERROR_NOT_FOUND);

    void *large = gp_size_classes_get(&pool, 1025);
    size_t bytes = heap.bytes;
    assert_int_equal(gp_size_classes_return(&pool, large, 1025), GP_OK);
    assert_int_equal(heap.bytes, bytes - 1025);
    stats = gp_size_classes_stats(&pool);
    assert_int_equal(stats.misses, 1);
    assert_int_equal(stats.peak_live, 101);
    assert_int_equal(gp_size_classes_destroy(&pool), 100);
}

static void resize_is_like_realloc(void **state) {
    (void)state;
    gp_size_classes pool = make_pool((gp_size_classes_desc){.checked = true});
    assert_null(gp_size_classes_resize(&pool, NULL, 5, 0));
    void *bytes = gp_size_classes_resize(&pool, NULL, 5, 20);
    assert_ptr_equal(gp_size_classes_resize(&pool, bytes, 20, 32), bytes);
    assert_null(gp_size_classes_resize(&pool, bytes, 32, SIZE_MAX));
    assert_null(gp_size_classes_resize(&pool, bytes, 32, 0));
    assert_int_equal(gp_size_classes_destroy(&pool), 0);
}

static void count_misuse(const gp_misuse *misuse, void *count) {
    *(size_t *)count += misuse->status != GP_OK;
}

static void mistaken_returns_are_refused(void **state) {
    (void)state;
    size_t misuses = 0;
    gp_size_classes pool = make_pool(
        (gp_size_classes_desc){.checked = true, .on_misuse = count_misuse, .user = &misuses});
    char *small = gp_size_classes_get(&pool, 40);
    assert_int_equal(gp_size_classes_return(&pool, small, 2000), GP_ERROR_FOREIGN);
    char *large = gp_size_classes_get(&pool, 2000);
    assert_int_equal(gp_size_classes_return(&pool, small, 80), GP_ERROR_FOREIGN);
    assert_int_equal(gp_size_classes_return(&pool, small, 2000), GP_ERROR_FOREIGN);
    assert_int_equal(gp_size_classes_return(&pool, large, 40), GP_ERROR_FOREIGN);
    assert_int_equal(gp_size_classes_return(&pool, large, 2001), GP_ERROR_FOREIGN);
    assert_int_equal(gp_size_classes_return(&pool, NULL, 40), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_size_classes_return(&pool, NULL, 2000), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_size_classes_return_aligned(&pool, small, 40, 3), GP_ERROR_ALIGNMENT);
    assert_null(gp_size_classes_get_aligned(&pool, 40, 48));
    assert_int_equal(misuses, 8);
    assert_int_equal(gp_size_classes_set_hooks(&pool, NULL), GP_OK);
    assert_int_equal(gp_size_classes_return(&pool, small, 40), GP_OK);
    assert_int_equal(gp_size_classes_return(&pool, large, 2000), GP_OK);
    assert_int_equal(gp_size_classes_return(&pool, small, 40), GP_ERROR_DOUBLE_RETURN);
    assert_int_equal(gp_size_classes_return(&pool, large, 2000), GP_ERROR_FOREIGN);
    assert_int_equal(misuses, 8);
    assert_int_equal(gp_size_classes_destroy(&pool), 0);
    assert_null(gp_size_classes_get(&pool, 40));
    assert_int_equal(gp_size_classes_init(&pool, &(gp_size_classes_desc){.max_size = SIZE_MAX}),
                     GP_ERROR_SIZE);
}

static void back_a_pool_while_memory_fails(test_heap *heap, void *user) {
    (void)user;
    gp_size_classes classes;
    const gp_size_classes_desc desc = {.checked = true, .allocator = test_heap_allocator(heap)};
    if (gp_size_classes_init(&classes, &desc) != GP_OK) {
        return;
    }
    gp_array array;
    const gp_array_desc backed = {.object_size = 24,
                                  .allocator = gp_size_classes_allocator(&classes)};
    assert_int_equal(gp_array_init(&array, &backed), GP_OK);
    for (size_t i = 0; i < 200; i++) {
        assert_true(gp_array_get(&array) != NULL || gp_array_get(&array) != NULL);
    }
    assert_int_equal(gp_array_destroy(&array), 200);
    assert_int_equal(gp_size_classes_destroy(&classes), 0);
}

static void it_backs_other_pools_and_survives_failures(void **state) {
    (void)state;
    test_fail_each_allocation(back_a_pool_while_memory_fails, NULL);
}

static bool count_rows(const char *bytes, size_t size, void *user) {
    for (size_t i = 0; i < size; i++) {
        *(size_t *)user += bytes[i] == '\n';
    }
    return true;
}

static void the_log_takes_the_whole_or_a_class(void **state) {
    (void)state;
    gp_size_classes pool = make_pool((gp_size_classes_desc){0});
    gp_pool_ref one;
    assert_int_equal(gp_size_classes_class_ref(&pool, 1025, &one), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_size_classes_class_ref(&pool, 100, &one), GP_OK);
    assert_int_equal(one.object_size, 112);
    gp_diagnostics *diagnostics;
    size_t rows = 0;
    assert_int_equal(gp_diagnostics_create(&diagnostics, NULL), GP_OK);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, count_rows, &rows), GP_OK);
    assert_int_equal(gp_diagnostics_register(diagnostics, "112", one), GP_OK);
    assert_int_equal(gp_diagnostics_register(diagnostics, "all", gp_size_classes_ref(&pool)),
                     GP_ERROR_EXISTS);
    gp_size_classes_get(&pool, 100); /* a row */
    gp_size_classes_get(&pool, 10);
    assert_int_equal(gp_diagnostics_unregister(diagnostics, "112"), GP_OK);
    assert_int_equal(gp_diagnostics_register(diagnostics, "all", gp_size_classes_ref(&pool)),
                     GP_OK);
    gp_size_classes_return(&pool, gp_size_classes_get(&pool, 10), 10);
    gp_size_classes_return(&pool, gp_size_classes_get(&pool, 5000), 5000);
    gp_diagnostics_destroy(diagnostics);
    assert_int_equal(rows, 1 + 1 + 4);
    gp_size_classes_destroy(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_are_close_and_leave_no_gaps),
        cmocka_unit_test(blocks_keep_their_bytes_and_are_all_counted),
        cmocka_unit_test(only_large_blocks_reach_a_warm_allocator),
        cmocka_unit_test(resize_is_like_realloc),
        cmocka_unit_test(mistaken_returns_are_refused),
        cmocka_unit_test(it_backs_other_pools_and_survives_failures),
        cmocka_unit_test(the_log_takes_the_whole_or_a_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
