#include "support.h"

#include <gamepool/columns.h>

enum {
    MODEL_LIMIT = 5000,
    MASK_FIELD = 0
};

static const gp_field fields[] = {{1, 0}, {1, 0},  {2, 0},  {4, 0},
                                  {8, 0}, {12, 0}, {16, 0}, {20, 32}};

typedef struct model {
    gp_columns columns;
    test_heap *heap;
    test_random random;
    uint64_t ids[MODEL_LIMIT];
    size_t live, leaks;
} model;

static unsigned char pattern(uint64_t id, size_t field, size_t offset) {
    return (unsigned char)(id >> (field + offset) % 8 * 8);
}

static void assert_matches(const model *m) {
    assert_int_equal(gp_columns_count(&m->columns), m->live);
    size_t wrong = 0;
    for (size_t field = MASK_FIELD + 1; field < COUNT_OF(fields); field++) {
        for (size_t row = 0; row < m->live; row++) {
            const unsigned char *cell = gp_columns_at(&m->columns, field, row);
            size_t last = fields[field].size - 1;
            wrong += cell[0] != pattern(m->ids[row], field, 0) ||
                     cell[last] != pattern(m->ids[row], field, last);
        }
        assert_int_equal((uintptr_t)gp_columns_field(&m->columns, field) % 64, 0);
    }
    assert_int_equal(wrong, 0);
    assert_int_equal(gp_columns_stats(&m->columns).reserved_bytes, m->heap->bytes);
}

static void get_some(model *m, size_t count) {
    size_t failures = m->heap->failures;
    size_t row = count == 1 ? gp_columns_get(&m->columns) : gp_columns_get_many(&m->columns, count);
    bool failed = count == 0 || m->live + count > MODEL_LIMIT || failures != m->heap->failures;
    assert_int_equal(row, failed ? GP_NO_ROW : m->live);
    for (; !failed && count > 0; count--, m->live++) {
        m->ids[m->live] = test_random_next(&m->random);
        for (size_t field = 0; field < COUNT_OF(fields); field++) {
            unsigned char *cell = gp_columns_at(&m->columns, field, m->live);
            for (size_t i = 0; i < fields[field].size; i++) {
                cell[i] = pattern(m->ids[m->live], field, i);
            }
        }
    }
}

static void return_by_mask(model *m) {
    static const size_t percents[] = {0, 2, 2, 10, 50, 100};
    size_t percent = percents[test_random_below(&m->random, COUNT_OF(percents))];
    uint8_t outside[MODEL_LIMIT];
    bool in_pool = test_random_below(&m->random, 2) == 0;
    uint8_t *mask = in_pool ? gp_columns_field(&m->columns, MASK_FIELD) : outside;
    size_t count = in_pool ? m->live : m->live - test_random_below(&m->random, m->live / 8 + 1);
    assert_int_equal(gp_columns_return_masked(&m->columns, mask, m->live + 1), GP_ERROR_RANGE);
    for (size_t row = count; row-- > 0;) {
        bool marked = test_random_below(&m->random, 100) < percent;
        mask[row] = marked ? (uint8_t)(1 + row % 255) : 0;
        if (marked) {
            m->ids[row] = m->ids[--m->live];
        }
    }
    assert_int_equal(gp_columns_return_masked(&m->columns, mask, count), GP_OK);
}

static void step(model *m) {
    size_t choice = test_random_below(&m->random, 40);
    if (choice < 16) {
        get_some(m, choice < 6 ? 1 : test_random_below(&m->random, 2500));
    } else if (choice < 28) {
        return_by_mask(m);
    } else if (choice < 35) {
        size_t row = choice == 28 ? m->live : test_random_below(&m->random, m->live + 1);
        assert_int_equal(gp_columns_return(&m->columns, row),
                         row < m->live ? GP_OK : GP_ERROR_RANGE);
        if (row < m->live) {
            m->ids[row] = m->ids[--m->live];
        }
    } else if (choice < 38 && gp_columns_trim(&m->columns, 0) == GP_OK) {
        assert_int_equal(gp_columns_stats(&m->columns).idle, 0);
    } else if (choice == 38 && gp_columns_prewarm(&m->columns, 4096) == GP_OK) {
        assert_true(gp_columns_stats(&m->columns).idle + m->live >= 4096);
    } else if (choice == 39) {
        gp_columns_return_all(&m->columns);
        m->live = 0;
    }
}

static void note_leak(size_t row, void *user) {
    assert_int_equal(row, ((model *)user)->leaks++);
}

static void run_model(test_heap *heap, void *user) {
    size_t steps = *(size_t *)user;
    model m = {.heap = heap, .random = {steps}};
    gp_columns_desc desc = {.fields = fields,
                            .field_count = COUNT_OF(fields),
                            .capacity = 3,
                            .max_live = MODEL_LIMIT,
                            .allocator = test_heap_allocator(heap),
                            .on_leak = note_leak,
                            .user = &m};
    gp_status status = gp_columns_init(&m.columns, &desc);
    assert_int_equal(status, heap->failures == 0 ? GP_OK : GP_ERROR_MEMORY);
    for (size_t i = 0; status == GP_OK && i < steps; i++) {
        step(&m);
        assert_matches(&m);
    }
    assert_int_equal(gp_columns_destroy(&m.columns), m.live);
    assert_int_equal(m.leaks, m.live);
}

static void follows_a_model(void **state) {
    (void)state;
    test_heap heap = {0};
    size_t steps = 500;
    run_model(&heap, &steps);
    assert_int_equal(heap.blocks, 0);
}

static void survives_each_failed_allocation(void **state) {
    (void)state;
    size_t steps = 40;
    test_fail_each_allocation(run_model, &steps);
}

static void aligns_each_element_and_keeps_a_limit_of_five(void **state) {
    (void)state;
    test_heap heap = {0};
    const gp_field aligned[] = {{1, 0}, {4, 32}, {4, 4096}, {65, 64}};
    gp_columns_desc desc = {.fields = aligned,
                            .field_count = 4,
                            .max_live = 5,
                            .allocator = test_heap_allocator(&heap)};
    gp_columns columns;
    assert_int_equal(gp_columns_init(&columns, &desc), GP_OK);
    for (size_t row = 0; row < 5; row++) {
        assert_int_equal(gp_columns_get(&columns), row);
        for (size_t field = 1; field < 4; field++) {
            uintptr_t address = (uintptr_t)gp_columns_at(&columns, field, row);
            assert_true(address != 0 && address % aligned[field].alignment == 0);
        }
    }
    assert_int_equal(gp_columns_get(&columns), GP_NO_ROW);
    assert_null(gp_columns_at(&columns, 0, 5));
    assert_null(gp_columns_at(&columns, 4, 0));
    assert_null(gp_columns_field(&columns, 4));
    assert_int_equal(gp_columns_return_masked(&columns, NULL, 5), GP_ERROR_ARGUMENT);
    gp_pool_ref ref = gp_columns_ref(&columns);
    assert_int_equal(ref.prewarm(ref.pool, 6), GP_ERROR_LIMIT);
    assert_int_equal(ref.stats(ref.pool).created, 5);
    assert_int_equal(ref.stats(ref.pool).refusals, 1);
    assert_int_equal(gp_columns_destroy(&columns), 5);
}

static void refuses_bad_descriptions(void **state) {
    (void)state;
    const gp_field bad[] = {{4, 0}, {0, 0}, {4, 3}};
    const struct {
        gp_columns_desc desc;
        gp_status status;
    } cases[] = {
        {{.field_count = 1}, GP_ERROR_ARGUMENT},
        {{.fields = bad}, GP_ERROR_ARGUMENT},
        {{.fields = bad, .field_count = 2}, GP_ERROR_SIZE},
        {{.fields = bad + 2, .field_count = 1}, GP_ERROR_ALIGNMENT},
        {{.fields = fields, .field_count = 8, .capacity = SIZE_MAX / 40}, GP_ERROR_SIZE},
        {{.fields = bad, .field_count = 1, .capacity = 6, .max_live = 5}, GP_ERROR_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gp_columns columns;
        assert_int_equal(gp_columns_init(&columns, &cases[i].desc), cases[i].status);
        assert_int_equal(gp_columns_get(&columns), GP_NO_ROW);
        assert_int_equal(gp_columns_destroy(&columns), 0);
    }
}

/* The model's own allocator cannot enlarge a block, so it never moves columns within one. */
static void rows_survive_growth_on_the_c_heap(void **state) {
    (void)state;
    const size_t steps[] = {0, 1, 511};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        static model m;
        test_heap unused = {0};
        m = (model){.heap = &unused, .random = {i + 1}};
        const gp_columns_desc desc = {
            .fields = fields, .field_count = COUNT_OF(fields), .growth_step = steps[i]};
        assert_int_equal(gp_columns_init(&m.columns, &desc), GP_OK);
        while (m.live < 3000) {
            get_some(&m, 1);
        }
        assert_int_equal(gp_columns_prewarm(&m.columns, 20000), GP_OK);
        assert_int_equal(gp_columns_trim(&m.columns, 5), GP_OK);
        get_some(&m, 100);
        unused.bytes = gp_columns_stats(&m.columns).reserved_bytes;
        assert_matches(&m);
        assert_int_equal(gp_columns_destroy(&m.columns), 3100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_survive_growth_on_the_c_heap),
        cmocka_unit_test(follows_a_model),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(aligns_each_element_and_keeps_a_limit_of_five),
        cmocka_unit_test(refuses_bad_descriptions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
