/* A child can use a pool that another thread was in the middle of using at the fork. */
#include "support.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "any_pool.h"
#include "start_thread.h"

#define BURST ((size_t)50)

static any_pool pool;
static size_t stops, constructions_begun, constructions_allowed;

static void churn(void *user) {
    (void)user;
    for (size_t round = 1; gp_atomic_load(&stops) == 0; round++) {
        any_object held[BURST];
        any_return_many(&pool, held, any_get_many(&pool, held, BURST));
        if (round % 64 == 0) {
            any_trim(&pool, 0);
            any_stats(&pool);
        }
    }
}

/* Each object must be its own. */
static void use_in_child(void *user) {
    (void)user;
    any_object held[BURST];
    if (any_get_many(&pool, held, BURST) != BURST) {
        _exit(1);
    }
    for (size_t i = 0; i < BURST; i++) {
        *(size_t *)held[i].pointer = i;
    }
    for (size_t i = 0; i < BURST; i++) {
        if (*(size_t *)held[i].pointer != i || any_return(&pool, held[i]) != GP_OK) {
            _exit(2);
        }
    }
}

/* The child's new thread is likely to get the name of the one that was left behind. */
static int status_of_child(void) {
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        use_in_child(NULL);
        test_thread thread;
        if (!test_thread_start(&thread, use_in_child, NULL)) {
            _exit(3);
        }
        test_thread_join(&thread);
        any_trim(&pool, 0);
        _exit(any_destroy(&pool) <= BURST ? 0 : 4);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_child_uses_a_pool_that_was_busy(void **state) {
    (void)state;
    const gp_pool_desc descs[] = {{.object_size = 64},
                                  {.object_size = 64, .checked = true},
                                  {.object_size = 64, .max_live = 2 * BURST},
                                  {.object_size = 64, .max_idle = 10}};
    for (size_t i = 0; i < 2 * COUNT_OF(descs); i++) {
        any_kind kind = i % 2 == 0 ? ANY_CONCURRENT : ANY_THREAD_LOCAL;
        assert_int_equal(any_init(&pool, kind, &descs[i / 2]), GP_OK);
        stops = 0;
        test_thread worker;
        assert_true(test_thread_start(&worker, churn, NULL));
        for (int child = 0; child < 12; child++) {
            usleep(500);
            assert_int_equal(status_of_child(), 0);
        }
        gp_atomic_add(&stops, 1);
        test_thread_join(&worker);
        assert_int_equal(any_destroy(&pool), 0);
    }
}

/* The first construction waits until it is allowed. */
static bool construct(void *object, void *user) {
    (void)object;
    (void)user;
    bool first = gp_atomic_add(&constructions_begun, 1) == 0;
    while (first && gp_atomic_load(&constructions_allowed) == 0) {
        gp_thread_yield();
    }
    return true;
}

static void get_one(void *user) {
    (void)user;
    any_return(&pool, any_get(&pool));
}

static void a_child_does_not_wait_for_a_constructor_that_was_left_behind(void **state) {
    (void)state;
    const gp_pool_desc desc = {
        .object_size = 64, .max_live = BURST, .growth_step = BURST, .hooks.construct = construct};
    assert_int_equal(any_init(&pool, ANY_CONCURRENT, &desc), GP_OK);
    test_thread worker;
    assert_true(test_thread_start(&worker, get_one, NULL));
    while (gp_atomic_load(&constructions_begun) == 0) {
        gp_thread_yield();
    }
    int status = status_of_child();
    gp_atomic_add(&constructions_allowed, 1);
    test_thread_join(&worker);
    assert_int_equal(status, 0);
    assert_int_equal(any_destroy(&pool), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_uses_a_pool_that_was_busy),
        cmocka_unit_test(a_child_does_not_wait_for_a_constructor_that_was_left_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
