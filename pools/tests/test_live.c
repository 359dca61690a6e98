/* Return-all, the ownership test and the walk, against a list of what is live. */
#include "support.h"

#include "any_pool.h"

static const any_kind kinds[] = {ANY_STACK, ANY_HANDLE, ANY_KEYED, ANY_ADAPTIVE};

static bool owns(any_pool *pool, const void *object) {
    return pool->kind == ANY_HANDLE     ? gp_handle_pool_owns(&pool->as.handle, object)
           : pool->kind == ANY_KEYED    ? gp_keyed_owns(pool->as.keyed, object, NULL)
           : pool->kind == ANY_ADAPTIVE ? gp_adaptive_owns(&pool->as.adaptive, object)
                                        : gp_stack_owns(&pool->as.stack, object);
}

static gp_status return_all(any_pool *pool) {
    return pool->kind == ANY_HANDLE     ? gp_handle_pool_return_all(&pool->as.handle)
           : pool->kind == ANY_KEYED    ? gp_keyed_return_all(pool->as.keyed)
           : pool->kind == ANY_ADAPTIVE ? gp_adaptive_return_all(&pool->as.adaptive)
                                        : gp_stack_return_all(&pool->as.stack);
}

typedef struct thing {
    _Alignas(32) size_t visits;
} thing;

static void count_return(void *object, void *user) {
    (void)object;
    ++*(size_t *)user;
}

/* Leaves 200 live among 100 idle, in no order. */
static void scatter(any_pool *pool, any_object *live, test_random *random) {
    for (size_t i = 0; i < 300; i++) {
        live[i] = any_get(pool);
        assert_int_equal((uintptr_t)live[i].pointer % 32, 0);
        ((thing *)live[i].pointer)->visits = 0;
    }
    for (size_t count = 300; count > 200; count--) {
        any_object *chosen = &live[test_random_below(random, count)];
        assert_true(owns(pool, chosen->pointer));
        assert_int_equal(any_return(pool, *chosen), GP_OK);
        assert_false(owns(pool, chosen->pointer));
        *chosen = live[count - 1];
    }
}

static void play_floors(any_pool *pool) {
    test_random random = {7};
    any_object live[300];
    for (int floor = 0; floor < 4; floor++) {
        scatter(pool, live, &random);
        assert_false(owns(pool, NULL) || owns(pool, live) ||
                     owns(pool, (char *)live[0].pointer + 1));
        any_cursor at = {0};
        for (any_object each; floor > 0 && (each = any_next(pool, &at)).pointer != NULL;) {
            ((thing *)each.pointer)->visits++;
        }
        for (size_t i = 0; i < 200; i++) {
            assert_int_equal(((thing *)live[i].pointer)->visits, floor > 0);
        }
        if (floor == 2) { /* each return may release the chunk that the walk is in */
            at = (any_cursor){0};
            for (any_object each; (each = any_next(pool, &at)).pointer != NULL; any_trim(pool, 0)) {
                assert_int_equal(any_return(pool, each), GP_OK);
            }
        } else {
            assert_int_equal(return_all(pool), GP_OK);
        }
        assert_int_equal(any_stats(pool).live, 0);
        assert_false(owns(pool, live[0].pointer));
        assert_null(any_next(pool, &(any_cursor){0}).pointer);
    }
}

static void each_live_object_is_owned_walked_once_and_returned(void **state) {
    (void)state;
    size_t returns = 0;
    const gp_pool_desc descs[] = {
        {GP_OBJECT_TYPE(thing)},
        {GP_OBJECT_TYPE(thing), .checked = true, .growth_step = 3},
        {GP_OBJECT_TYPE(thing), .max_idle = 50},
        {GP_OBJECT_TYPE(thing), .max_idle = 500},
        {GP_OBJECT_TYPE(thing), .plain_malloc = true},
        {GP_OBJECT_TYPE(thing), .hooks = {.on_return = count_return, .user = &returns}}};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (size_t d = 0; d < COUNT_OF(descs); d++) {
            any_pool pool;
            if (any_supports(kinds[k], &descs[d])) {
                assert_int_equal(any_init(&pool, kinds[k], &descs[d]), GP_OK);
                play_floors(&pool);
                assert_int_equal(any_destroy(&pool), 0);
            }
        }
    }
    assert_int_equal(returns, COUNT_OF(kinds) * 4 * 300);
}

static void walk_with_little_memory(test_heap *heap, void *user) {
    (void)user;
    gp_stack pool;
    const gp_pool_desc desc = {.object_size = 8, .allocator = test_heap_allocator(heap)};
    assert_int_equal(gp_stack_init(&pool, &desc), GP_OK);
    size_t got = 0;
    for (int i = 0; i < 40; i++) {
        got += gp_stack_get(&pool) != NULL;
    }
    gp_walk walk = {0};
    size_t seen = 0;
    while (gp_stack_next(&pool, &walk) != NULL) {
        seen++;
    }
    assert_int_equal(seen, got);
    assert_int_equal(gp_stack_destroy(&pool), got);
}

static void a_walk_is_whole_when_memory_has_run_out(void **state) {
    (void)state;
    test_fail_each_allocation(walk_with_little_memory, NULL);
}

static void handles_compare_and_pack(void **state) {
    (void)state;
    const gp_handle handle = {0x12345678, 0x9abcdef1};
    assert_int_equal(gp_handle_pack(handle), 0x9abcdef112345678);
    assert_true(gp_handle_equal(gp_handle_unpack(gp_handle_pack(handle)), handle));
    assert_false(gp_handle_equal(handle, (gp_handle){handle.index, 1}));
    assert_false(gp_handle_equal(handle, (gp_handle){1, handle.generation}));
    assert_true(gp_handle_is_null(gp_handle_unpack(0)));
    assert_false(gp_handle_is_null((gp_handle){0, 1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_live_object_is_owned_walked_once_and_returned),
        cmocka_unit_test(a_walk_is_whole_when_memory_has_run_out),
        cmocka_unit_test(handles_compare_and_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
