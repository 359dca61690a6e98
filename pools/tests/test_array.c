#include "support.h"

#include <gamepool/array.h>

enum {
    MODEL_LIMIT = 300
};

static unsigned char pattern(uint32_t id, size_t offset) {
    return (unsigned char)((id >> (offset % 2 * 8)) + offset * 7);
}

static void stamp(unsigned char *object, size_t size, uint32_t id) {
    for (size_t i = 0; i < size; i++) {
        object[i] = pattern(id, i);
    }
}

typedef struct model {
    uint32_t ids[MODEL_LIMIT];
    size_t live, peak, refusals, size;
    uint32_t next_id;
} model;

static void assert_matches(const gp_array *array, const model *m) {
    gp_span span = gp_array_span(array);
    assert_int_equal(span.count, m->live);
    assert_int_equal(span.stride, m->size);
    size_t wrong = 0;
    for (size_t i = 0; i < m->live * m->size; i++) {
        wrong += ((unsigned char *)span.data)[i] != pattern(m->ids[i / m->size], i % m->size);
    }
    assert_int_equal(wrong, 0);
    assert_int_equal(gp_array_stats(array).peak_live, m->peak);
    assert_int_equal(gp_array_stats(array).refusals, m->refusals);
}

static void get_some(gp_array *array, model *m, test_heap *heap, size_t count) {
    size_t failures = heap->failures;
    gp_stats before = gp_array_stats(array);
    unsigned char *first = count == 1 ? gp_array_get(array) : gp_array_get_many(array, count);
    bool refused = m->live + count > MODEL_LIMIT;
    m->refusals += refused;
    if (refused || heap->failures != failures) {
        assert_null(first);
        assert_int_equal(gp_array_stats(array).misses, before.misses);
        return;
    }
    assert_ptr_equal(first, gp_array_at(array, m->live));
    assert_int_equal(gp_array_stats(array).misses, before.misses + (count > before.idle));
    for (size_t i = 0; i < count; i++) {
        m->ids[m->live++] = ++m->next_id;
        stamp(first + i * m->size, m->size, m->next_id);
    }
    m->peak = m->live > m->peak ? m->live : m->peak;
}

static void run_model(test_heap *heap, void *user) {
    model m = {.size = *(size_t *)user};
    gp_array_desc desc = {.object_size = m.size,
                          .capacity = 3,
                          .max_live = MODEL_LIMIT,
                          .allocator = test_heap_allocator(heap)};
    gp_array array;
    if (gp_array_init(&array, &desc) != GP_OK) {
        assert_int_equal(heap->failures, 1);
        assert_int_equal(gp_array_destroy(&array), 0);
        return;
    }
    test_random random = {m.size};
    for (int step = 0; step < 600; step++) {
        size_t choice = test_random_below(&random, 200);
        if (choice < 80) {
            get_some(&array, &m, heap, choice < 70 ? 1 : 2 + test_random_below(&random, 60));
        } else if (choice < 190) {
            size_t index = test_random_below(&random, m.live + 2);
            assert_int_equal(gp_array_return(&array, index),
                             index < m.live ? GP_OK : GP_ERROR_RANGE);
            if (index < m.live) {
                m.ids[index] = m.ids[--m.live];
            }
        } else if (choice < 195) {
            if (gp_array_trim(&array, 2) == GP_OK) {
                assert_true(gp_array_stats(&array).idle <= 2);
            }
        } else if (choice < 199) {
            if (gp_array_prewarm(&array, 100) == GP_OK) {
                assert_true(gp_array_stats(&array).idle + m.live >= 100);
            }
        } else {
            gp_array_return_all(&array);
            m.live = 0;
        }
        assert_matches(&array, &m);
        assert_int_equal(gp_array_stats(&array).reserved_bytes, heap->bytes);
    }
    assert_int_equal(gp_array_destroy(&array), m.live);
}

static void follows_a_model_at_every_copy_size(void **state) {
    (void)state;
    size_t sizes[] = {1, 2, 3, 4, 7, 8, 12, 16, 17, 32, 33, 64, 65, 128, 129, 200};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_heap heap = {0};
        run_model(&heap, &sizes[i]);
        assert_int_equal(heap.blocks, 0);
    }
}

static void survives_each_failed_allocation(void **state) {
    (void)state;
    size_t size = 12;
    test_fail_each_allocation(run_model, &size);
}

static void refuses_bad_descriptions(void **state) {
    (void)state;
    const struct {
        gp_array_desc desc;
        gp_status status;
    } cases[] = {
        {{.object_size = 0}, GP_ERROR_SIZE},
        {{.object_size = SIZE_MAX - 2, .alignment = 16}, GP_ERROR_SIZE},
        {{.object_size = 64, .capacity = SIZE_MAX / 32}, GP_ERROR_SIZE},
        {{.object_size = 8, .alignment = 24}, GP_ERROR_ALIGNMENT},
        {{.object_size = 8, .capacity = 6, .max_live = 5}, GP_ERROR_ARGUMENT},
    };
    gp_array array;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(gp_array_init(&array, &cases[i].desc), cases[i].status);
        assert_null(gp_array_get(&array));
        assert_int_equal(gp_array_destroy(&array), 0);
    }
    assert_int_equal(gp_array_init(&array, NULL), GP_ERROR_ARGUMENT);

    assert_int_equal(gp_array_init(&array, &(gp_array_desc){.object_size = 8}), GP_OK);
    assert_non_null(gp_array_get(&array));
    assert_null(gp_array_get_many(&array, SIZE_MAX));
    assert_null(gp_array_get_many(&array, 0));
    assert_null(gp_array_at(&array, 1));
    assert_int_equal(gp_array_return(&array, SIZE_MAX), GP_ERROR_RANGE);
    assert_int_equal(gp_array_destroy(&array), 1);
}

static void aligns_every_object(void **state) {
    (void)state;
    const size_t alignments[] = {32, 64, 4096};
    for (size_t i = 0; i < COUNT_OF(alignments); i++) {
        test_heap heap = {0};
        gp_array_desc desc = {
            .object_size = 20, .alignment = alignments[i], .allocator = test_heap_allocator(&heap)};
        gp_array array;
        assert_int_equal(gp_array_init(&array, &desc), GP_OK);
        for (int n = 0; n < 40; n++) {
            void *object = gp_array_get(&array);
            assert_non_null(object);
            assert_int_equal((uintptr_t)object % alignments[i], 0);
        }
        gp_array_destroy(&array);
    }
}

static void count_leak(void *object, void *user) {
    *(int *)user += *(int *)object;
}

static void a_limit_of_five_makes_five_and_leaks_are_reported(void **state) {
    (void)state;
    int sum = 0;
    gp_array_desc desc = {.object_size = sizeof(int),
                          .max_live = 5,
                          .growth_step = 2,
                          .on_leak = count_leak,
                          .user = &sum};
    gp_array array;
    assert_int_equal(gp_array_init(&array, &desc), GP_OK);
    for (int i = 1; i <= 5; i++) {
        *(int *)gp_array_get(&array) = i;
    }
    assert_null(gp_array_get(&array));
    gp_pool_ref ref = gp_array_ref(&array);
    assert_int_equal(ref.prewarm(ref.pool, 6), GP_ERROR_LIMIT);
    gp_stats stats = ref.stats(ref.pool);
    assert_int_equal(stats.created, 5);
    assert_int_equal(stats.misses, 3);
    assert_int_equal(stats.refusals, 1);
    assert_int_equal(gp_array_destroy(&array), 5);
    assert_int_equal(sum, 15);
}

typedef struct sweep {
    gp_array *array;
    int visits[101];
} sweep;

/* Drops the even numbers, and gets a new object for each so that the array grows meanwhile. */
static bool keep_odd(void *object, void *user) {
    sweep *s = user;
    int value = *(int *)object;
    s->visits[value]++;
    if (value % 2 == 0) {
        *(int *)gp_array_get(s->array) = 100;
    }
    return value % 2 != 0;
}

static void a_sweep_visits_each_object_once(void **state) {
    (void)state;
    gp_array array;
    assert_int_equal(gp_array_init(&array, &(gp_array_desc){.object_size = sizeof(int)}), GP_OK);
    int *values = gp_array_get_many(&array, 100);
    for (int i = 0; i < 100; i++) {
        values[i] = i;
    }
    sweep s = {.array = &array};
    assert_int_equal(gp_array_sweep(&array, keep_odd, &s), 50);
    int sum = 0;
    for (size_t i = 0; i < 100; i++) {
        assert_int_equal(s.visits[i], 1);
        sum += *(int *)gp_array_at(&array, i);
    }
    assert_int_equal(s.visits[100], 0);
    assert_int_equal(sum, 2500 + 50 * 100);
    assert_int_equal(gp_array_destroy(&array), 100);
}

static void holds_only_the_objects_and_never_allocates_once_warm(void **state) {
    (void)state;
    test_heap heap = {0};
    gp_array_desc desc = {
        .object_size = 64, .capacity = 100000, .allocator = test_heap_allocator(&heap)};
    gp_array array;
    assert_int_equal(gp_array_init(&array, &desc), GP_OK);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 100000; i++) {
            assert_non_null(gp_array_get(&array));
        }
        while (gp_array_return(&array, 0) == GP_OK) {
        }
    }
    assert_int_equal(heap.bytes, 64 * 100000);
    assert_int_equal(heap.calls, 1);
    gp_array_destroy(&array);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_model_at_every_copy_size),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(refuses_bad_descriptions),
        cmocka_unit_test(aligns_every_object),
        cmocka_unit_test(a_limit_of_five_makes_five_and_leaks_are_reported),
        cmocka_unit_test(a_sweep_visits_each_object_once),
        cmocka_unit_test(holds_only_the_objects_and_never_allocates_once_warm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
