/* Seeded random operations on every pointer pool, in every mode, against a list of what is live. */
#include "support.h"

#include <string.h>

#include "any_pool.h"

#define MOST_LIVE 700
#define BUILT 0xC7

typedef struct model {
    any_kind kind;
    gp_pool_desc desc;
    size_t steps;
    any_pool pool;
    test_heap *heap;
    test_random random;
    any_object live[MOST_LIVE + ANY_MOST];
    unsigned char stamps[MOST_LIVE + ANY_MOST];
    size_t count, peak, refusals, gets, returns;
    size_t constructs, destructs, on_gets, on_returns, leaks;
} model;

static bool construct(void *object, void *user) {
    ((model *)user)->constructs++;
    *(unsigned char *)object = BUILT;
    return true;
}

static void destruct(void *object, void *user) {
    assert_int_equal(*(unsigned char *)object, BUILT);
    ((model *)user)->destructs++;
}

static void on_get(void *object, void *user) {
    assert_int_equal(*(unsigned char *)object, BUILT);
    ((model *)user)->on_gets++;
}

static void on_return(void *object, void *user) {
    assert_int_equal(*(unsigned char *)object, BUILT);
    ((model *)user)->on_returns++;
}

static void on_leak(void *object, void *user) {
    model *m = user;
    size_t i = 0;
    while (i < m->count && m->live[i].pointer != object) {
        i++;
    }
    assert_true(i < m->count);
    m->live[i].pointer = NULL;
    m->leaks++;
}

static bool is_hooked(const model *m) {
    return m->desc.hooks.construct != NULL;
}

/* Each owner fills its object, so two owners or overlapping objects spoil a stamp. */
static void get_some(model *m, size_t wanted) {
    size_t failures = m->heap->failures;
    any_object *objects = m->live + m->count;
    size_t got = wanted == 1 ? (*objects = any_get(&m->pool)).pointer != NULL
                             : any_get_many(&m->pool, objects, wanted);
    size_t alignment = m->desc.alignment != 0 ? m->desc.alignment : _Alignof(max_align_t);
    for (size_t i = 0; i < got; i++) {
        unsigned char *bytes = objects[i].pointer;
        assert_int_equal((uintptr_t)bytes % alignment, 0);
        if (m->desc.reset_template != NULL) {
            assert_memory_equal(bytes, m->desc.reset_template, m->desc.object_size);
        }
        m->stamps[m->count] = (unsigned char)test_random_next(&m->random);
        memset(bytes + is_hooked(m), m->stamps[m->count++], m->desc.object_size - is_hooked(m));
    }
    m->gets += got;
    m->peak = m->count > m->peak ? m->count : m->peak;
    if (got < wanted && m->heap->failures == failures) {
        assert_int_equal(m->count, m->desc.max_live);
        m->refusals++;
    }
}

static void return_some(model *m, size_t count) {
    any_object objects[ANY_MOST] = {{0}};
    for (size_t i = 0; i < count; i++) {
        size_t pick = test_random_below(&m->random, m->count--);
        objects[i] = m->live[pick];
        const unsigned char *bytes = objects[i].pointer;
        assert_int_equal(bytes[is_hooked(m)], m->stamps[pick]);
        assert_int_equal(bytes[m->desc.object_size - 1], m->stamps[pick]);
        m->live[pick] = m->live[m->count];
        m->stamps[pick] = m->stamps[m->count];
    }
    size_t calls = m->heap->calls;
    assert_int_equal(count == 1 ? any_return(&m->pool, objects[0])
                                : any_return_many(&m->pool, objects, count),
                     GP_OK);
    assert_int_equal(m->heap->calls, calls);
    m->returns += count;
    if (m->desc.checked) {
        assert_int_not_equal(any_return(&m->pool, objects[0]), GP_OK);
    }
}

static void prewarm_some(model *m) {
    size_t capacity = 1 + test_random_below(&m->random, m->count + 40);
    size_t failures = m->heap->failures;
    gp_status status = any_prewarm(&m->pool, capacity);
    gp_stats stats = any_stats(&m->pool);
    if (status == GP_OK) {
        assert_true(m->desc.plain_malloc || stats.live + stats.idle >= capacity);
    } else if (status == GP_ERROR_MEMORY) {
        assert_true(m->heap->failures > failures);
    } else {
        assert_int_equal(status, GP_ERROR_LIMIT);
        assert_true(m->desc.max_live != 0 || m->desc.max_idle != 0);
    }
}

static void trim_some(model *m) {
    size_t keep = test_random_below(&m->random, 3) * 10;
    size_t idle = any_stats(&m->pool).idle;
    size_t released = any_trim(&m->pool, keep);
    assert_int_equal(any_stats(&m->pool).idle, idle - released);
    assert_true(released == 0 || idle - released >= keep);
}

static void check_statistics(model *m) {
    gp_stats stats = any_stats(&m->pool);
    assert_int_equal(stats.live, m->count);
    assert_true(stats.peak_live == m->peak ||
                (m->kind == ANY_CONCURRENT && stats.peak_live > m->peak));
    assert_int_equal(stats.refusals, m->refusals);
    assert_true(m->desc.buffer != NULL || stats.reserved_bytes == m->heap->bytes);
    assert_true(m->desc.max_live == 0 || stats.live + stats.idle <= m->desc.max_live);
    assert_true(m->desc.max_idle == 0 || stats.idle <= m->desc.max_idle);
    assert_true(!m->desc.plain_malloc || stats.idle == 0);
    if (is_hooked(m)) {
        assert_int_equal(m->constructs - m->destructs, stats.live + stats.idle);
        assert_true(m->heap->failures != 0 || m->constructs == stats.created);
        assert_int_equal(m->on_gets, m->gets);
        assert_int_equal(m->on_returns, m->returns);
    }
}

static void take_step(model *m, size_t step) {
    size_t dice = test_random_below(&m->random, 100);
    size_t count = dice % 4 == 0 ? 1 + test_random_below(&m->random, ANY_MOST) : 1;
    bool rising = step / (m->steps / 5) % 2 == 0;
    if (dice < 3) {
        trim_some(m);
    } else if (dice < 6) {
        prewarm_some(m);
    } else if (m->count == 0 || (dice < (rising ? 70 : 30) && m->count < MOST_LIVE)) {
        get_some(m, count);
    } else {
        return_some(m, count < m->count ? count : m->count);
    }
}

static void play(test_heap *heap, void *user) {
    model m = *(const model *)user;
    m.heap = heap;
    m.desc.hooks.user = &m;
    m.desc.hooks.on_leak = on_leak;
    if (m.desc.buffer == NULL) {
        m.desc.allocator = test_heap_allocator(heap);
    }
    gp_status status = any_init(&m.pool, m.kind, &m.desc);
    if (status == GP_OK) {
        for (size_t step = 0; step < m.steps; step++) {
            take_step(&m, step);
            check_statistics(&m);
        }
        assert_int_equal(any_destroy(&m.pool), m.count);
        assert_int_equal(m.leaks, m.count);
    } else if (any_supports(m.kind, &m.desc)) {
        assert_int_equal(status, GP_ERROR_MEMORY);
        assert_int_equal(heap->failures, 1);
    }
    assert_true(any_supports(m.kind, &m.desc) || status == GP_ERROR_ARGUMENT);
    assert_int_equal(m.constructs, m.destructs);
    assert_int_equal(heap->blocks, 0);
}

static unsigned char buffer[GP_BUFFER_SIZE(24, 32, 300) + 1];

#define HOOKS                                                                                      \
    { construct, destruct, on_get, on_return, NULL, NULL }

static const gp_pool_desc modes[] = {
    {.object_size = 64},
    {.object_size = 3, .alignment = 1, .capacity = 17},
    {.object_size = 40, .alignment = 32, .checked = true},
    {.object_size = 100, .alignment = 4096, .max_live = 50},
    {.object_size = 12, .alignment = 4, .growth_step = 1, .checked = true},
    {.object_size = 72, .alignment = 64, .growth_step = 37, .capacity = 5, .max_live = 333},
    {.object_size = 24, .max_idle = 20, .capacity = 7},
    {.object_size = 24, .max_idle = 9, .max_live = 90, .checked = true, .hooks = HOOKS},
    {.object_size = 16, .capacity = 10, .hooks = HOOKS},
    {.object_size = 16, .plain_malloc = true, .capacity = 10, .hooks = HOOKS},
    {.object_size = 10, .reset_template = "template!"},
    {.object_size = 24,
     .alignment = 32,
     .max_live = 300,
     .checked = true,
     .buffer = buffer + 1,
     .buffer_size = sizeof buffer - 1},
};

static void every_pool_agrees_with_the_model(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
            model m = {.kind = kind, .desc = modes[mode], .steps = 2500, .random = {mode}};
            play(&(test_heap){0}, &m);
        }
    }
}

static void every_pool_survives_each_failed_allocation(void **state) {
    (void)state;
    for (any_kind kind = 0; kind < ANY_KIND_COUNT; kind++) {
        for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
            model m = {.kind = kind, .desc = modes[mode], .steps = 30, .random = {mode + kind}};
            if (m.desc.buffer == NULL && any_supports(kind, &m.desc)) {
                test_fail_each_allocation(play, &m);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pool_agrees_with_the_model),
        cmocka_unit_test(every_pool_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
