#include "support.h"

#include <gamepool/scoped.h>

typedef struct tally {
    gp_scoped pool;
    size_t gets, returns, leaks;
} tally;

static void on_get(void *object, void *user) {
    (void)object;
    ((tally *)user)->gets++;
}

static void on_return(void *object, void *user) {
    (void)object;
    tally *t = user;
    t->returns++;
    assert_null(gp_scoped_get(&t->pool));
    assert_int_equal(gp_scoped_return_all(&t->pool), GP_ERROR_BUSY);
    assert_int_equal(gp_scoped_trim(&t->pool, 0), 0);
}

static void on_leak(void *object, void *user) {
    (void)object;
    ((tally *)user)->leaks++;
}

static void play(test_heap *heap, void *user) {
    tally t = {0};
    gp_pool_desc desc = *(const gp_pool_desc *)user;
    desc.allocator = test_heap_allocator(heap);
    desc.hooks.on_leak = on_leak;
    desc.hooks.user = &t;
    if (gp_scoped_init(&t.pool, &desc) != GP_OK) {
        assert_int_equal(heap->failures, 1);
        return;
    }
    test_random random = {7};
    void *live[2000];
    size_t count = 0;
    size_t peak = 0;
    for (int step = 0; step < 200; step++) {
        size_t dice = test_random_below(&random, 10);
        size_t failures = heap->failures;
        if (dice == 0) {
            assert_int_equal(gp_scoped_return_all(&t.pool), GP_OK);
            count = 0;
        } else if (dice == 1) {
            gp_scoped_trim(&t.pool, 3);
        } else if (dice == 2) {
            gp_pool_ref ref = gp_scoped_ref(&t.pool);
            assert_true(ref.prewarm(ref.pool, count + 9) != GP_OK || ref.stats(ref.pool).idle >= 9);
        } else {
            size_t got = gp_scoped_get_many(&t.pool, live + count, dice);
            assert_true(got == dice || count + got == desc.max_live || heap->failures > failures);
            for (; got > 0; got--, count++) {
                assert_true(desc.alignment == 0 || (uintptr_t)live[count] % desc.alignment == 0);
                *(size_t *)live[count] = count;
            }
        }
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(*(size_t *)live[i], i);
        }
        peak = count > peak ? count : peak;
        gp_stats stats = gp_scoped_stats(&t.pool);
        assert_int_equal(stats.live, count);
        assert_int_equal(stats.peak_live, peak);
        assert_int_equal(stats.reserved_bytes, heap->bytes);
        assert_true(desc.max_live == 0 || stats.live + stats.idle <= desc.max_live);
        assert_true(desc.hooks.on_get == NULL || t.gets - t.returns == count);
    }
    assert_int_equal(gp_scoped_destroy(&t.pool), count);
    assert_int_equal(t.leaks, count);
}

static void it_agrees_with_a_model_whichever_allocation_fails(void **state) {
    (void)state;
    gp_pool_desc modes[] = {
        {.object_size = 24, .capacity = 5},
        {.object_size = 8, .alignment = 4096, .growth_step = 7, .max_live = 30},
        {.object_size = 8, .hooks = {.on_get = on_get, .on_return = on_return}},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        test_fail_each_allocation(play, &modes[i]);
    }
}

static void the_next_scope_reuses_the_same_memory(void **state) {
    (void)state;
    static char buffer[GP_BUFFER_SIZE(48, 16, 40)];
    gp_pool_desc desc = {
        .object_size = 48, .alignment = 16, .buffer = buffer, .buffer_size = sizeof buffer};
    gp_scoped pool;
    void *scopes[2][41] = {{0}};
    assert_int_equal(gp_scoped_init(&pool, &desc), GP_OK);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(gp_scoped_get_many(&pool, scopes[i], 41), 40);
        assert_int_equal(gp_scoped_return_all(&pool), GP_OK);
    }
    assert_memory_equal(scopes[0], scopes[1], sizeof scopes[0]);
    assert_int_equal(gp_scoped_destroy(&pool), 0);
    assert_int_equal(gp_scoped_init(&pool, &(gp_pool_desc){.object_size = 8, .max_idle = 1}),
                     GP_ERROR_ARGUMENT);
}

static void returns_of_all_keep_the_peak_and_let_the_pool_be_trimmed(void **state) {
    (void)state;
    gp_scoped scoped;
    assert_int_equal(gp_scoped_init(&scoped, &(gp_pool_desc){.object_size = 16, .capacity = 8}),
                     GP_OK);
    const size_t counts[] = {3, 3, 4, 0, 8, 9, 2, 12, 1};
    const size_t peaks[] = {3, 3, 4, 4, 8, 9, 9, 12, 12};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        void *got[12];
        assert_int_equal(gp_scoped_get_many(&scoped, got, counts[i]), counts[i]);
        assert_int_equal(gp_scoped_return_all(&scoped), GP_OK);
        assert_int_equal(gp_scoped_stats(&scoped).live, 0);
        assert_int_equal(gp_scoped_stats(&scoped).peak_live, peaks[i]);
    }
    gp_scoped_trim(&scoped, 0);
    assert_int_equal(gp_scoped_stats(&scoped).reserved_bytes, 0);
    assert_non_null(gp_scoped_get(&scoped));
    assert_int_equal(gp_scoped_destroy(&scoped), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(returns_of_all_keep_the_peak_and_let_the_pool_be_trimmed),
        cmocka_unit_test(it_agrees_with_a_model_whichever_allocation_fails),
        cmocka_unit_test(the_next_scope_reuses_the_same_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
