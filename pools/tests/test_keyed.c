#include "support.h"

#include <gamepool/keyed.h>

#include <stdio.h>

static void each_key_has_its_own_pool(void **state) {
    (void)state;
    gp_keyed *pool;
    assert_int_equal(gp_keyed_create(&pool, &(gp_keyed_desc){0}), GP_OK);
    gp_key boss = gp_key_name("boss");
    gp_key spark = gp_key_id(0);
    gp_pool_desc large = {.object_size = 900, .alignment = 64, .max_live = 1};
    assert_int_equal(gp_keyed_register(pool, boss, &large), GP_OK);
    assert_int_equal(gp_keyed_register(pool, boss, &large), GP_ERROR_EXISTS);
    assert_int_equal(gp_keyed_register(pool, spark, &(gp_pool_desc){0}), GP_ERROR_SIZE);
    assert_null(gp_keyed_get(pool, spark));
    assert_int_equal(gp_keyed_prewarm(pool, spark, 4), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_keyed_register(pool, spark, &(gp_pool_desc){.object_size = 8}), GP_OK);
    assert_int_equal(gp_keyed_prewarm(pool, spark, 4), GP_OK);

    void *object = gp_keyed_get(pool, boss);
    assert_null(gp_keyed_get(pool, boss));
    assert_non_null(gp_keyed_get(pool, spark));
    assert_int_equal(gp_keyed_return(pool, spark, object), GP_ERROR_FOREIGN);
    assert_int_equal(gp_keyed_return(pool, gp_key_name(""), object), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_keyed_return(pool, boss, object), GP_OK);
    assert_int_equal(gp_keyed_return(pool, boss, object), GP_ERROR_DOUBLE_RETURN);

    gp_stats stats;
    assert_int_equal(gp_keyed_key_stats(pool, boss, &stats), GP_OK);
    assert_true(stats.live == 0 && stats.idle == 1 && stats.refusals == 1);
    assert_int_equal(gp_keyed_key_stats(pool, gp_key_id(9), &stats), GP_ERROR_NOT_FOUND);
    stats = gp_keyed_stats(pool);
    assert_true(stats.live == 1 && stats.idle == 4 && stats.peak_live == 2 && stats.created == 5);
    assert_int_equal(gp_keyed_destroy(pool), 1);
}

/* The name lives in a buffer that the next key overwrites. */
static gp_key numbered_key(size_t number) {
    static char name[32];
    snprintf(name, sizeof name, "%u", (unsigned)number / 2);
    return number % 2 == 0 ? gp_key_id((uint64_t)number << 40) : gp_key_name(name);
}

static void make_keys_on_first_use(test_heap *heap, void *user) {
    static void *objects[2000];
    size_t count = *(size_t *)user;
    const size_t zero = 0;
    gp_pool_desc first_use = {.object_size = sizeof zero, .reset_template = &zero};
    gp_keyed *pool;
    if (gp_keyed_create(&pool, &(gp_keyed_desc){&first_use, test_heap_allocator(heap)}) != GP_OK) {
        assert_int_equal(heap->failures, 1);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        objects[i] = gp_keyed_get(pool, numbered_key(i));
        objects[i] = objects[i] != NULL ? objects[i] : gp_keyed_get(pool, numbered_key(i));
        assert_int_equal(*(size_t *)objects[i], 0);
        assert_int_equal(gp_keyed_stats(pool).reserved_bytes, heap->bytes);
    }
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(gp_keyed_return(pool, numbered_key(i ^ 1), objects[i]), GP_ERROR_FOREIGN);
        assert_int_equal(gp_keyed_return(pool, numbered_key(i), objects[i]), GP_OK);
    }
    assert_int_equal(gp_keyed_stats(pool).peak_live, count);
    gp_keyed_trim(pool, 0);
    assert_int_equal(gp_keyed_stats(pool).idle, 0);
    assert_int_equal(gp_keyed_destroy(pool), 0);
}

static void keys_are_made_on_first_use(void **state) {
    (void)state;
    make_keys_on_first_use(&(test_heap){0}, &(size_t){2000});
    test_fail_each_allocation(make_keys_on_first_use, &(size_t){12});
}

static void a_null_name_is_not_the_integer_zero(void **state) {
    (void)state;
    gp_keyed *pool;
    assert_int_equal(gp_keyed_create(&pool, NULL), GP_OK);
    const gp_pool_desc desc = {.object_size = 8};
    assert_int_equal(gp_keyed_register(pool, gp_key_id(0), &desc), GP_OK);
    assert_null(gp_keyed_get(pool, gp_key_name(NULL)));
    assert_int_equal(gp_keyed_destroy(pool), 0);
}

static void small_large_and_named_keys_share_one_exact_total(void **state) {
    (void)state;
    const gp_key keys[] = {gp_key_name("a"), gp_key_name("b"), gp_key_id(1u << 20), gp_key_id(256),
                           gp_key_id(0),     gp_key_id(7),     gp_key_id(255)};
    gp_keyed *keyed;
    const gp_pool_desc each = {.object_size = 16, .capacity = 2};
    assert_int_equal(gp_keyed_create(&keyed, &(gp_keyed_desc){.first_use = &each}), GP_OK);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_int_equal(gp_keyed_return(keyed, keys[i], gp_keyed_get(keyed, keys[i])), GP_OK);
    }
    assert_int_equal(gp_keyed_stats(keyed).peak_live, 1);
    void *got[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        got[i] = gp_keyed_get(keyed, keys[i]);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_int_equal(gp_keyed_stats(keyed).live, COUNT_OF(keys) - i);
        assert_int_equal(gp_keyed_stats(keyed).idle, COUNT_OF(keys) + i);
        assert_int_equal(gp_keyed_return(keyed, keys[(i + 1) % COUNT_OF(keys)], got[i]),
                         GP_ERROR_FOREIGN);
        assert_int_equal(gp_keyed_return(keyed, keys[i], got[i]), GP_OK);
        assert_int_equal(gp_keyed_return(keyed, keys[i], got[i]), GP_ERROR_DOUBLE_RETURN);
    }
    assert_int_equal(gp_keyed_stats(keyed).peak_live, COUNT_OF(keys));
    assert_int_equal(gp_keyed_destroy(keyed), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_large_and_named_keys_share_one_exact_total),
        cmocka_unit_test(each_key_has_its_own_pool),
        cmocka_unit_test(keys_are_made_on_first_use),
        cmocka_unit_test(a_null_name_is_not_the_integer_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
