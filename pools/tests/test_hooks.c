/* Hooks that fail, and hooks that call back into their pool. */
#include "support.h"

#include "any_pool.h"

typedef struct node {
    any_object self, child;
} node;

typedef struct world {
    any_pool pool;
    test_heap heap;
    test_random random;
    size_t constructs, destructs, gets, returns, construct_budget;
    size_t depth;
    bool meddling, destroying;
} world;

static void start(world *w, any_kind kind, gp_pool_desc desc) {
    desc.object_size = sizeof(node);
    desc.hooks.user = w;
    desc.allocator = test_heap_allocator(&w->heap);
    assert_int_equal(any_init(&w->pool, kind, &desc), GP_OK);
}

static void finish(world *w, size_t leaks) {
    w->destroying = true;
    assert_int_equal(any_destroy(&w->pool), leaks);
    assert_int_equal(w->constructs, w->destructs);
    assert_int_equal(w->heap.blocks, 0);
}

static bool construct_within_budget(void *object, void *user) {
    (void)object;
    world *w = user;
    bool affordable = w->constructs - w->destructs < w->construct_budget;
    w->constructs += affordable;
    return affordable;
}

static void count_destruct(void *object, void *user) {
    (void)object;
    ((world *)user)->destructs++;
}

static void a_failed_construct_undoes_its_chunk(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        world w = {.construct_budget = 6};
        start(&w, kind,
              (gp_pool_desc){.capacity = 4,
                             .growth_step = 4,
                             .hooks = {construct_within_budget, count_destruct}});
        any_object objects[5];
        assert_int_equal(any_get_many(&w.pool, objects, 5), 4);
        assert_int_equal(any_prewarm(&w.pool, 7), GP_ERROR_MEMORY);
        assert_int_equal(w.constructs - w.destructs, 4);
        w.construct_budget = 8;
        assert_non_null(any_get(&w.pool).pointer);
        finish(&w, 5);
    }
}

static void return_child(void *object, void *user) {
    world *w = user;
    node *parent = object;
    w->returns++;
    assert_int_not_equal(any_return(&w->pool, parent->self), GP_OK);
    if (parent->child.pointer != NULL) {
        assert_int_equal(any_return(&w->pool, parent->child), GP_OK);
    }
    any_trim(&w->pool, 0);
    parent->child.pointer = NULL; /* the trim must have left this object alone */
}

static void on_return_can_return_others_but_not_its_own(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        world w = {0};
        start(&w, kind,
              (gp_pool_desc){.checked = true, .growth_step = 1, .hooks.on_return = return_child});
        any_object head = {0};
        for (int i = 0; i < 20; i++) {
            any_object object = any_get(&w.pool);
            *(node *)object.pointer = (node){object, head};
            head = object;
        }
        assert_int_equal(any_return(&w.pool, head), GP_OK);
        assert_int_equal(w.returns, 20);
        finish(&w, 0);
    }
}

static void meddle(world *w) {
    if (w->depth >= 2 || !w->meddling) {
        return;
    }
    w->depth++;
    any_object object = any_get(&w->pool);
    assert_true(object.pointer == NULL || !w->destroying);
    size_t dice = test_random_below(&w->random, 8);
    if (dice == 0) {
        any_trim(&w->pool, 0);
    } else if (dice == 1) {
        any_prewarm(&w->pool, test_random_below(&w->random, 12));
    }
    if (object.pointer != NULL) {
        assert_int_equal(any_return(&w->pool, object), GP_OK);
    }
    w->depth--;
}

static bool meddling_construct(void *object, void *user) {
    (void)object;
    world *w = user;
    w->constructs++;
    meddle(w);
    return true;
}

static void meddling_destruct(void *object, void *user) {
    count_destruct(object, user);
    meddle(user);
}

static void meddling_on_get(void *object, void *user) {
    (void)object;
    ((world *)user)->gets++;
    meddle(user);
}

static void meddling_on_return(void *object, void *user) {
    (void)object;
    ((world *)user)->returns++;
    meddle(user);
}

static void meddling_on_leak(void *object, void *user) {
    (void)object;
    meddle(user);
}

static void play_with_meddling_hooks(any_kind kind, gp_pool_desc desc) {
    world w = {.random = {kind}};
    desc.hooks = (gp_hooks){meddling_construct, meddling_destruct, meddling_on_get,
                            meddling_on_return, meddling_on_leak,  NULL};
    start(&w, kind, desc);
    w.meddling = true; /* the pool exists now, so hooks may use it */
    any_object live[300];
    size_t count = 0;
    for (size_t step = 0; step < COUNT_OF(live); step++) {
        if (count == 0 || test_random_below(&w.random, 5) < 3) {
            live[count] = any_get(&w.pool);
            assert_true(live[count].pointer != NULL || count == desc.max_live);
            count += live[count].pointer != NULL;
        } else {
            assert_int_equal(any_return(&w.pool, live[--count]), GP_OK);
        }
        gp_stats stats = any_stats(&w.pool);
        assert_int_equal(stats.live, count);
        assert_int_equal(w.gets - w.returns, count);
        assert_int_equal(w.constructs - w.destructs, stats.live + stats.idle);
        assert_int_equal(stats.reserved_bytes, w.heap.bytes);
        assert_true(desc.max_live == 0 || stats.live + stats.idle <= desc.max_live);
        assert_true(desc.max_idle == 0 || stats.idle <= desc.max_idle);
    }
    finish(&w, count);
}

static void every_hook_may_get_return_prewarm_and_trim(void **state) {
    (void)state;
    const gp_pool_desc modes[] = {{.growth_step = 3},
                                  {.checked = true},
                                  {.max_live = 9},
                                  {.max_idle = 3},
                                  {.plain_malloc = true}};
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
            if (any_supports(kind, &modes[mode])) {
                play_with_meddling_hooks(kind, modes[mode]);
            }
        }
    }
}

static void the_template_is_copied_and_hides_the_previous_life(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        int health = 100;
        gp_pool_desc desc = {.object_size = sizeof health, .reset_template = &health};
        any_pool pool;
        assert_int_equal(any_init(&pool, kind, &desc), GP_OK);
        health = 0;
        for (int life = 0; life < 2; life++) {
            any_object object = any_get(&pool);
            assert_int_equal(*(int *)object.pointer, 100);
            *(int *)object.pointer = health;
            assert_int_equal(any_return(&pool, object), GP_OK);
        }
        any_destroy(&pool);
        desc.hooks.construct = construct_within_budget;
        assert_int_equal(any_init(&pool, kind, &desc), GP_ERROR_ARGUMENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_construct_undoes_its_chunk),
        cmocka_unit_test(on_return_can_return_others_but_not_its_own),
        cmocka_unit_test(every_hook_may_get_return_prewarm_and_trim),
        cmocka_unit_test(the_template_is_copied_and_hides_the_previous_life),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
