/* What AddressSanitizer or Memcheck would say about a returned row. Skipped without either. */
#include "support.h"

#include <gamepool/gamepool.h>

#include "sanitizer.h"

#if defined(__has_include) && !defined(_WIN32) && !defined(NVALGRIND)
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define HAS_MEMCHECK
#endif
#endif

#ifdef __ELF__
__attribute__((weak)) int __asan_address_is_poisoned(const volatile void *address);
#endif

static bool is_forbidden(const void *address) {
#ifdef __ELF__
    if (__asan_address_is_poisoned != NULL) {
        return __asan_address_is_poisoned(address) != 0;
    }
#endif
#ifdef HAS_MEMCHECK
    char validity = 0;
    return VALGRIND_GET_VBITS(address, &validity, 1) == 3;
#else
    (void)address;
    return false;
#endif
}

static void need_a_checker(void **state) {
    (void)state;
    if (!gp_sanitizer_is_watching()) {
        skip();
    }
}

static void the_array_forbids_what_lies_past_its_count(void **state) {
    need_a_checker(state);
    gp_array array;
    assert_int_equal(gp_array_init(&array, &(gp_array_desc){.object_size = 16, .capacity = 3}),
                     GP_OK);
    char *first = gp_array_get_many(&array, 2);
    assert_true(!is_forbidden(first + 31) && is_forbidden(first + 32));
    assert_int_equal(gp_array_return(&array, 0), GP_OK);
    assert_true(!is_forbidden(first) && is_forbidden(first + 16));
    assert_false(is_forbidden(gp_array_get(&array)));
    gp_array_return_all(&array);
    assert_true(is_forbidden(first));
    gp_array_destroy(&array);
}

static void the_columns_forbid_rows_removed_by_mask(void **state) {
    need_a_checker(state);
    const gp_field fields[] = {{sizeof(float), 0}, {sizeof(double), 0}};
    gp_columns columns;
    assert_int_equal(
        gp_columns_init(&columns, &(gp_columns_desc){.fields = fields, .field_count = 2}), GP_OK);
    assert_int_equal(gp_columns_get_many(&columns, 4), 0);
    const float *x = gp_columns_field(&columns, 0);
    const double *y = gp_columns_field(&columns, 1);
    assert_int_equal(gp_columns_return_masked(&columns, (const uint8_t[]){1, 0, 1, 0}, 4), GP_OK);
    assert_true(is_forbidden(x + 2) && is_forbidden(y + 2));
    assert_false(is_forbidden(x + 1) || is_forbidden(y + 1));
    gp_columns_destroy(&columns);
}

static void the_ring_forbids_a_returned_object(void **state) {
    need_a_checker(state);
    gp_ring ring;
    assert_int_equal(gp_ring_init(&ring, &(gp_ring_desc){.object_size = 16, .capacity = 2}), GP_OK);
    const void *older = gp_ring_get(&ring);
    const void *newer = gp_ring_get(&ring);
    assert_int_equal(gp_ring_return_oldest(&ring), GP_OK);
    assert_true(is_forbidden(older) && !is_forbidden(newer));
    assert_ptr_equal(gp_ring_get(&ring), older);
    assert_false(is_forbidden(older));
    assert_int_equal(gp_ring_return_all(&ring), GP_OK);
    assert_true(is_forbidden(older) && is_forbidden(newer));
    gp_ring_destroy(&ring);
}

static void the_ecs_forbids_an_inactive_row_unless_a_query_asks(void **state) {
    need_a_checker(state);
    for (int mode = GP_ECS_POOL_TAG; mode <= GP_ECS_POOL_BIT; mode++) {
        gp_ecs *world;
        gp_ecs_pool *pool;
        gp_ecs_value value = {0};
        gp_ecs_pool_desc desc = {
            .values = &value, .value_count = 1, .mode = (gp_ecs_pool_mode)mode};
        assert_int_equal(gp_ecs_create(&world, NULL), GP_OK);
        assert_int_equal(gp_ecs_register(world, 16, 0, &value.component), GP_OK);
        assert_int_equal(gp_ecs_pool_create(world, &desc, &pool), GP_OK);
        gp_entity entity;
        void *cell;
        assert_int_equal(gp_ecs_pool_get(pool, &entity, &cell), GP_OK);
        assert_false(is_forbidden(cell));
        assert_int_equal(gp_ecs_pool_return(pool, entity), GP_OK);
        assert_true(is_forbidden(cell));

        gp_ecs_query query;
        gp_ecs_query_begin(world, &(gp_ecs_query_desc){.rows = GP_ECS_INACTIVE}, &query);
        assert_true(gp_ecs_query_next(&query));
        assert_false(is_forbidden(cell));
        gp_ecs_query_end(&query);
        assert_true(is_forbidden(cell));
        assert_int_equal(gp_ecs_destroy(world), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_array_forbids_what_lies_past_its_count),
        cmocka_unit_test(the_columns_forbid_rows_removed_by_mask),
        cmocka_unit_test(the_ring_forbids_a_returned_object),
        cmocka_unit_test(the_ecs_forbids_an_inactive_row_unless_a_query_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
