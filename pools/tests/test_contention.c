/* Many threads on one pool at once. Stamps are plain writes, so that ThreadSanitizer also sees an
 * object that changes hands without synchronisation. */
#include "support.h"

#include "any_pool.h"
#include "start_thread.h"

#define THREADS 18 /* more than there are seats, or entries in a pool's first table of threads */

typedef struct arena {
    any_pool pool;
    size_t steps, most_held;
    size_t started, faults, constructs, destructs, gets, returns;
    gp_mutex lock;
    any_object mailbox[256];
    size_t mail;
} arena;

static bool construct(void *object, void *user) {
    *(size_t *)object = 0;
    if (gp_atomic_add(&((arena *)user)->constructs, 1) < 8) {
        gp_thread_yield(); /* lets others arrive while the objects are not ready */
    }
    return true;
}

static void destruct(void *object, void *user) {
    (void)object;
    gp_atomic_add(&((arena *)user)->destructs, 1);
}

static void on_get(void *object, void *user) {
    arena *a = user;
    gp_atomic_add(&a->faults, *(size_t *)object != 0);
    gp_atomic_add(&a->gets, 1);
}

static void on_return(void *object, void *user) {
    *(size_t *)object = 0;
    gp_atomic_add(&((arena *)user)->returns, 1);
}

/* Swaps the object for one that another thread got, so that objects are returned elsewhere. */
static any_object trade(arena *a, any_object object, test_random *random) {
    if (a->pool.kind == ANY_CONCURRENT && a->mail != 0) {
        gp_mutex_lock(&a->lock);
        any_object *slot = &a->mailbox[test_random_below(random, a->mail)];
        any_object theirs = *slot;
        *slot = object;
        gp_mutex_unlock(&a->lock);
        return theirs;
    }
    return object;
}

static size_t get_burst(arena *a, any_object *held, size_t count) {
    if (count % 2 == 0 && count <= ANY_MOST) {
        return any_get_many(&a->pool, held, count);
    }
    size_t got = 0;
    while (got < count && (held[got] = any_get(&a->pool)).pointer != NULL) {
        got++;
    }
    return got;
}

static void contend(void *user) {
    arena *a = user;
    size_t id = gp_atomic_add(&a->started, 1) + 1;
    test_random random = {id};
    any_object held[300];
    size_t faults = 0;
    while (gp_atomic_load(&a->started) < THREADS) {
        gp_thread_yield();
    }
    for (size_t step = 0; step < a->steps; step++) {
        size_t wanted = 1 + test_random_below(&random, a->most_held);
        size_t count = get_burst(a, held, wanted);
        faults += count != wanted;
        for (size_t i = 0; i < count; i++) {
            *(size_t *)held[i].pointer = id * 1000 + i;
        }
        if (step % 16 == 0) {
            any_trim(&a->pool, 0);
            faults += any_stats(&a->pool).created == 0; /* reads counts that others are writing */
        }
        for (size_t i = 0; i < count; i++) {
            faults += *(size_t *)held[i].pointer != id * 1000 + i;
            faults += any_return(&a->pool, i % 4 == 0 ? trade(a, held[i], &random) : held[i]) != 0;
        }
    }
    gp_atomic_add(&a->faults, faults);
}

static void run_threads(void (*job)(void *user), arena *a) {
    test_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_true(test_thread_start(&threads[i], job, a));
    }
    for (size_t i = 0; i < THREADS; i++) {
        test_thread_join(&threads[i]);
    }
}

static void play(any_kind kind, gp_pool_desc desc, size_t most_held, size_t mail) {
    test_heap heap = {0};
    arena a = {.steps = 150, .most_held = most_held, .mail = mail};
    desc.object_size = sizeof(size_t);
    desc.hooks.user = &a;
    desc.allocator = test_heap_allocator(&heap);
    assert_true(gp_mutex_init(&a.lock));
    assert_int_equal(any_init(&a.pool, kind, &desc), GP_OK);
    assert_int_equal(get_burst(&a, a.mailbox, mail), mail);
    run_threads(contend, &a);
    gp_stats stats = any_stats(&a.pool);
    assert_int_equal(a.faults, 0);
    assert_int_equal(stats.live, mail);
    assert_int_equal(stats.reserved_bytes, heap.bytes);
    assert_true(desc.max_live == 0 || stats.live + stats.idle <= desc.max_live);
    assert_true(desc.hooks.on_get == NULL || a.gets - a.returns == mail);
    assert_int_equal(any_destroy(&a.pool), mail);
    assert_int_equal(a.constructs, a.destructs);
    assert_int_equal(heap.blocks, 0);
    gp_mutex_destroy(&a.lock);
}

static const gp_hooks hooks = {construct, destruct, on_get, on_return, NULL, NULL};

static void no_object_has_two_owners(void **state) {
    (void)state;
    play(ANY_CONCURRENT, (gp_pool_desc){0}, 300, 256);
    play(ANY_CONCURRENT, (gp_pool_desc){.hooks = hooks}, 60, 64);
    play(ANY_CONCURRENT, (gp_pool_desc){.checked = true}, 40, 64);
    play(ANY_CONCURRENT, (gp_pool_desc){.checked = true, .hooks = hooks}, 40, 64);
    play(ANY_THREAD_LOCAL, (gp_pool_desc){0}, 40, 0);
    play(ANY_CONCURRENT, (gp_pool_desc){.max_idle = 30, .hooks = hooks}, 20, 16);
    play(ANY_THREAD_LOCAL, (gp_pool_desc){.hooks = hooks}, 40, 0);
}

static void no_get_fails_below_the_limit(void **state) {
    (void)state;
    play(ANY_CONCURRENT, (gp_pool_desc){.max_live = THREADS * 3 + 4}, 3, 4);
    play(ANY_CONCURRENT, (gp_pool_desc){.max_live = THREADS, .hooks = hooks}, 1, 0);
}

static void grab(void *user) {
    arena *a = user;
    for (int i = 0; i < 100; i++) {
        gp_atomic_add(&a->gets, any_get(&a->pool).pointer != NULL);
    }
}

static void a_limit_of_five_creates_five_under_threads(void **state) {
    (void)state;
    arena a = {0};
    gp_pool_desc desc = {.object_size = sizeof(size_t),
                         .max_live = 5,
                         .growth_step = 2,
                         .hooks = {.construct = construct, .user = &a}};
    assert_int_equal(any_init(&a.pool, ANY_CONCURRENT, &desc), GP_OK);
    run_threads(grab, &a);
    assert_int_equal(a.gets, 5);
    assert_int_equal(a.constructs, 5);
    assert_int_equal(any_stats(&a.pool).refusals, THREADS * 100 - 5);
    assert_int_equal(any_destroy(&a.pool), 5);
}

enum {
    BUDGET = 24
};

/* `gets` counts the objects that threads have claimed, and so is never below the live count. */
static void spend_budget(void *user) {
    arena *a = user;
    test_random random = {gp_atomic_add(&a->started, 1) + 1};
    for (int step = 0; step < 3000; step++) {
        any_object held[8];
        size_t count = 1 + test_random_below(&random, COUNT_OF(held));
        if (gp_atomic_add(&a->gets, count) + count <= BUDGET) {
            size_t got = get_burst(a, held, count);
            gp_atomic_add(&a->faults, got != count);
            if (step % 8 == 0) {
                gp_thread_yield();
            }
            while (got-- > 0) {
                gp_atomic_add(&a->faults, any_return(&a->pool, held[got]) != GP_OK);
            }
        }
        gp_atomic_add(&a->gets, 0 - count);
    }
}

static void threads_that_take_turns_at_a_budget_never_pass_its_peak(void **state) {
    (void)state;
    const gp_pool_desc descs[] = {{.object_size = 8, .capacity = BUDGET, .max_live = BUDGET},
                                  {.object_size = 8, .capacity = 1000, .checked = true}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        arena a = {0};
        assert_int_equal(any_init(&a.pool, ANY_CONCURRENT, &descs[i]), GP_OK);
        run_threads(spend_budget, &a);
        gp_stats stats = any_stats(&a.pool);
        assert_int_equal(a.faults, 0);
        assert_true(stats.peak_live >= 8 && stats.peak_live <= BUDGET);
        assert_int_equal(stats.misses + stats.refusals, 0);
        assert_int_equal(any_destroy(&a.pool), 0);
    }
}

static void return_the_mail(void *user) {
    arena *a = user;
    any_get(&a->pool); /* opens a cache; the object is kept, so that no mail is got again */
    gp_atomic_add(&a->started, 1);
    while (gp_atomic_load(&a->started) < THREADS) {
        gp_thread_yield();
    }
    for (size_t i = 0; i < COUNT_OF(a->mailbox); i++) {
        gp_status status = any_return(&a->pool, a->mailbox[i]);
        gp_atomic_add(&a->returns, status == GP_OK);
        gp_atomic_add(&a->faults, status != GP_OK && status != GP_ERROR_DOUBLE_RETURN);
    }
}

static void of_many_returns_of_one_object_one_is_accepted(void **state) {
    (void)state;
    for (int round = 0; round < 20; round++) {
        arena a = {0};
        const gp_pool_desc desc = {.object_size = 8, .capacity = 1000, .checked = true};
        assert_int_equal(any_init(&a.pool, ANY_CONCURRENT, &desc), GP_OK);
        assert_int_equal(get_burst(&a, a.mailbox, COUNT_OF(a.mailbox)), COUNT_OF(a.mailbox));
        run_threads(return_the_mail, &a);
        assert_int_equal(a.faults, 0);
        assert_int_equal(a.returns, COUNT_OF(a.mailbox));
        assert_int_equal(any_destroy(&a.pool), THREADS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_many_returns_of_one_object_one_is_accepted),
        cmocka_unit_test(threads_that_take_turns_at_a_budget_never_pass_its_peak),
        cmocka_unit_test(no_object_has_two_owners),
        cmocka_unit_test(no_get_fails_below_the_limit),
        cmocka_unit_test(a_limit_of_five_creates_five_under_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
