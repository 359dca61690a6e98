/* What the concurrent and thread-local pools do as threads start, idle and end. */
#include "support.h"

#include "any_pool.h"
#include "helper_thread.h"

typedef struct batch {
    any_pool pool;
    test_heap heap;
    any_object objects[1000];
    size_t count, got;
    gp_status status;
} batch;

static batch shared;

static void start(any_kind kind, gp_pool_desc desc, size_t count) {
    shared = (batch){.count = count};
    desc.object_size = 32;
    desc.allocator = test_heap_allocator(&shared.heap);
    assert_int_equal(any_init(&shared.pool, kind, &desc), GP_OK);
}

static void finish(size_t leaks) {
    assert_int_equal(any_stats(&shared.pool).reserved_bytes, shared.heap.bytes);
    assert_int_equal(any_destroy(&shared.pool), leaks);
    assert_int_equal(shared.heap.blocks, 0);
}

static void get_batch(void *user) {
    batch *b = user;
    for (b->got = 0; b->got < b->count; b->got++) {
        b->objects[b->got] = any_get(&b->pool);
        if (b->objects[b->got].pointer == NULL) {
            break;
        }
    }
}

static void return_batch(void *user) {
    batch *b = user;
    b->status = GP_OK;
    for (size_t i = 0; i < b->got && b->status == GP_OK; i++) {
        b->status = any_return(&b->pool, b->objects[i]);
    }
}

static void cycle_batch(void *user) {
    get_batch(user);
    return_batch(user);
}

static void flush(void *user) {
    gp_concurrent_flush(((batch *)user)->pool.as.concurrent);
}

static void an_ended_thread_strands_nothing(void **state) {
    (void)state;
    for (any_kind kind = ANY_CONCURRENT; kind <= ANY_THREAD_LOCAL; kind++) {
        start(kind, (gp_pool_desc){0}, 500);
        size_t first_bytes = 0;
        for (int round = 0; round < 20; round++) {
            helper_thread helper;
            helper_start(&helper);
            helper_run(&helper, cycle_batch, &shared);
            helper_finish(&helper);
            any_trim(&shared.pool, 0);
            assert_int_equal(any_stats(&shared.pool).idle, 0);
            first_bytes = round == 0 ? shared.heap.bytes : first_bytes;
        }
        assert_int_equal(shared.heap.bytes, first_bytes);
        gp_stats stats = any_stats(&shared.pool);
        assert_true(stats.created >= 20 * 500 && stats.peak_live >= 500 && stats.peak_live < 600);
        finish(0);
    }
}

static void an_idle_thread_cannot_hoard_under_a_limit(void **state) {
    (void)state;
    start(ANY_CONCURRENT, (gp_pool_desc){.max_live = 300}, 301);
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, cycle_batch, &shared);
    get_batch(&shared);
    assert_int_equal(shared.got, 300);
    helper_run(&helper, return_batch, &shared);
    assert_int_equal(any_stats(&shared.pool).created, 300);
    helper_finish(&helper);
    finish(0);
}

static void an_idle_thread_can_flush_its_cache(void **state) {
    (void)state;
    start(ANY_CONCURRENT, (gp_pool_desc){.capacity = 1000}, 1000);
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, cycle_batch, &shared);
    assert_int_equal(any_stats(&shared.pool).live, 0);
    assert_int_equal(any_trim(&shared.pool, 0), 0);
    helper_run(&helper, flush, &shared);
    assert_int_equal(any_trim(&shared.pool, 0), 1000);
    helper_finish(&helper);
    finish(0);
}

static void a_thread_that_only_returns_neither_allocates_nor_hoards(void **state) {
    (void)state;
    start(ANY_CONCURRENT, (gp_pool_desc){0}, 1000);
    helper_thread helper;
    helper_start(&helper);
    for (int round = 0; round < 30; round++) {
        get_batch(&shared);
        size_t calls = shared.heap.calls;
        helper_run(&helper, return_batch, &shared);
        assert_int_equal(shared.heap.calls, calls);
        assert_int_equal(any_stats(&shared.pool).live, 0);
    }
    assert_true(any_stats(&shared.pool).created < 1600);
    helper_finish(&helper);
    finish(0);
}

/* Odd rounds race the destroy against the thread's exit. */
static void a_pool_can_be_destroyed_before_its_threads(void **state) {
    (void)state;
    for (size_t round = 0; round < 40; round++) {
        helper_thread helper;
        helper_start(&helper);
        for (int life = 0; life < 2; life++) {
            start(round % 4 < 2 ? ANY_CONCURRENT : ANY_THREAD_LOCAL, (gp_pool_desc){0}, 100);
            helper_run(&helper, cycle_batch, &shared);
            assert_int_equal(shared.got, 100);
            if (life == 1 && round % 2 == 1) {
                helper_dismiss(&helper);
            }
            assert_int_equal(any_destroy(&shared.pool), 0);
            assert_int_equal(shared.heap.blocks, 0);
        }
        helper_finish(&helper);
    }
}

static any_pool many[3000];

static void use_many(void *user) {
    size_t *wrong = user;
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(many); i++) {
            any_object object = any_get(&many[i]);
            *wrong += round == 1 && *(size_t *)object.pointer != i;
            *(size_t *)object.pointer = i;
            any_return(&many[i], object);
        }
    }
}

static void thousands_of_pools_share_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(many); i++) {
        any_kind kind = i % 2 == 0 ? ANY_CONCURRENT : ANY_THREAD_LOCAL;
        assert_int_equal(any_init(&many[i], kind, &(gp_pool_desc){.object_size = 8}), GP_OK);
    }
    size_t wrong = 0;
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, use_many, &wrong);
    helper_finish(&helper);
    use_many(&wrong);
    assert_int_equal(wrong, 0);
    for (size_t i = 0; i < COUNT_OF(many); i++) {
        assert_true(any_stats(&many[i]).reserved_bytes < 2048);
        assert_int_equal(any_destroy(&many[i]), 0);
    }
}

static void count_leak(void *object, void *user) {
    *(size_t *)user += *(size_t *)object;
}

static void a_thread_local_object_stays_with_its_thread(void **state) {
    (void)state;
    size_t leaked = 0;
    start(ANY_THREAD_LOCAL,
          (gp_pool_desc){.max_live = 1, .hooks = {.on_leak = count_leak, .user = &leaked}}, 1);
    assert_int_equal(any_return(&shared.pool, (any_object){&leaked}), GP_ERROR_FOREIGN);
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, get_batch, &shared);
    any_object theirs = shared.objects[0];
    assert_int_equal(any_return(&shared.pool, theirs), GP_ERROR_THREAD);
    any_object ours = any_get(&shared.pool);
    assert_int_equal(any_return(&shared.pool, theirs), GP_ERROR_THREAD);
    assert_int_equal(any_stats(&shared.pool).live, 2);
    assert_int_equal(any_return(&shared.pool, ours), GP_OK);
    helper_finish(&helper);
    *(size_t *)theirs.pointer = 42; /* still valid after its thread has ended */
    finish(1);
    assert_int_equal(leaked, 42);
}

static void use_shared_pool(void *object, void *user) {
    (void)object;
    cycle_batch(user);
}

static void cycle_one(void *user) {
    any_return(user, any_get(user));
}

static void hooks_may_use_other_pools_while_their_thread_ends(void **state) {
    (void)state;
    any_pool outer;
    gp_pool_desc desc = {.object_size = 8, .hooks = {.destruct = use_shared_pool, .user = &shared}};
    assert_int_equal(any_init(&outer, ANY_THREAD_LOCAL, &desc), GP_OK);
    start(ANY_THREAD_LOCAL, (gp_pool_desc){0}, 10);
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, cycle_one, &outer);
    helper_finish(&helper);
    assert_int_equal(shared.got, 10);
    assert_int_equal(any_stats(&shared.pool).idle, 0);
    any_destroy(&outer);
    finish(0);
}

#ifndef _WIN32

static void return_at_exit(void *key) {
    pthread_setspecific(*(pthread_key_t *)key, &shared);
    get_batch(&shared);
}

static void a_key_destructor_can_return_its_threads_objects(void **state) {
    (void)state;
    const any_kind kinds[] = {ANY_CONCURRENT, ANY_THREAD_LOCAL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        start(kinds[i], (gp_pool_desc){0}, 10);
        get_batch(&shared); /* so that the library's key is the older one, and is called first */
        return_batch(&shared);
        pthread_key_t key;
        assert_int_equal(pthread_key_create(&key, return_batch), 0);
        test_thread thread;
        assert_true(test_thread_start(&thread, return_at_exit, &key));
        test_thread_join(&thread);
        pthread_key_delete(key);
        assert_int_equal(shared.status, GP_OK);
        finish(0);
    }
}

#endif

static void the_warmer_counts_every_threads_objects(void **state) {
    (void)state;
    start(ANY_THREAD_LOCAL, (gp_pool_desc){.growth_step = 100}, 100);
    helper_thread other;
    helper_start(&other);
    helper_run(&other, get_batch, &shared);
    gp_warmer *warmer;
    assert_int_equal(gp_warmer_create(&warmer, NULL), GP_OK);
    gp_pool_ref pool = gp_thread_local_ref(shared.pool.as.local);
    assert_int_equal(gp_warmer_register(warmer, "node", pool), GP_OK);
    assert_int_equal(gp_warmer_begin(warmer, &(gp_warm_hint){"node", 130}, 1), GP_OK);
    for (size_t step = 1; step <= 3; step++) {
        assert_int_equal(gp_warmer_step(warmer, 10), GP_OK);
        assert_int_equal(any_stats(&shared.pool).created, 100 + 10 * step);
    }
    assert_true(gp_warmer_done(warmer));
    gp_warmer_destroy(warmer);
    helper_finish(&other);
    finish(100);
}

static void checks_or_a_limit_keep_the_statistics_exact_across_caches(void **state) {
    (void)state;
    const gp_pool_desc descs[] = {{.capacity = 1000, .checked = true},
                                  {.capacity = 1000, .max_live = 1000}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        start(ANY_CONCURRENT, descs[i], 100);
        helper_thread helper;
        helper_start(&helper);
        helper_run(&helper, cycle_batch, &shared);
        cycle_batch(&shared);
        any_object kept = any_get(&shared.pool);
        helper_run(&helper, cycle_batch, &shared); /* from its own cache, and yet to a new peak */
        assert_int_equal(any_stats(&shared.pool).peak_live, 101);
        assert_int_equal(any_return(&shared.pool, kept), GP_OK);

        shared.count = 1000;
        get_batch(&shared);
        helper_run(&helper, return_batch, &shared);
        gp_stats stats = any_stats(&shared.pool);
        assert_int_equal(stats.peak_live, 1000);
        assert_int_equal(stats.live, 0);
        assert_int_equal(stats.misses, 0);
        assert_int_equal(any_trim(&shared.pool, 0), 1000);
        helper_finish(&helper);
        finish(0);
    }
}

static void an_object_in_another_threads_cache_cannot_be_returned(void **state) {
    (void)state;
    start(ANY_CONCURRENT, (gp_pool_desc){.checked = true}, 200);
    helper_thread helper;
    helper_start(&helper);
    helper_run(&helper, cycle_batch, &shared);
    cycle_one(&shared.pool);
    for (size_t i = 0; i < shared.got; i++) {
        char *object = shared.objects[i].pointer;
        assert_int_equal(any_return(&shared.pool, shared.objects[i]), GP_ERROR_DOUBLE_RETURN);
        assert_int_equal(any_return(&shared.pool, (any_object){object + 8}), GP_ERROR_FOREIGN);
    }
    helper_finish(&helper);
    finish(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_in_another_threads_cache_cannot_be_returned),
        cmocka_unit_test(checks_or_a_limit_keep_the_statistics_exact_across_caches),
        cmocka_unit_test(an_ended_thread_strands_nothing),
        cmocka_unit_test(an_idle_thread_cannot_hoard_under_a_limit),
        cmocka_unit_test(an_idle_thread_can_flush_its_cache),
        cmocka_unit_test(a_thread_that_only_returns_neither_allocates_nor_hoards),
        cmocka_unit_test(a_pool_can_be_destroyed_before_its_threads),
        cmocka_unit_test(thousands_of_pools_share_nothing),
        cmocka_unit_test(a_thread_local_object_stays_with_its_thread),
        cmocka_unit_test(hooks_may_use_other_pools_while_their_thread_ends),
#ifndef _WIN32
        cmocka_unit_test(a_key_destructor_can_return_its_threads_objects),
#endif
        cmocka_unit_test(the_warmer_counts_every_threads_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
