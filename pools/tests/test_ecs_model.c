/* Seeded random operations on a world with a tag pool, a bit pool and plain entities. */
#include "support.h"

#include <gamepool/ecs.h>

enum {
    KINDS = 4,   /* components; the last is a tag */
    SOURCES = 3, /* the tag pool, the bit pool, a plain template */
    PLAIN = 2,   /* the last source */
    POOL_LIMIT = 200,
    MOST_LIVE = 700,
    LARGEST = 72,
    REMEMBERED = 64
};

static const size_t sizes[KINDS] = {12, 3, LARGEST, 0};
static const unsigned char template_fill[KINDS] = {0x11, 0x22, 0x33, 0};
static const size_t template_kinds[] = {2, 0}; /* not in table order */

typedef struct member {
    gp_entity entity;
    size_t source;
    bool has[KINDS];
    unsigned char fill[KINDS];
} member;

typedef struct model {
    test_heap *heap;
    test_random random;
    gp_ecs *world;
    gp_component components[KINDS];
    gp_ecs_pool *pools[SOURCES]; /* NULL for the plain one */
    gp_ecs_template *plain;
    member members[MOST_LIVE];
    size_t count, live[SOURCES], peak[SOURCES];
    gp_entity dead[REMEMBERED];
    size_t deaths;
} model;

static bool set_up(model *m) {
    gp_status status = gp_ecs_create(&m->world, &(gp_ecs_desc){test_heap_allocator(m->heap)});
    for (size_t kind = 0; status == GP_OK && kind < KINDS; kind++) {
        status = gp_ecs_register(m->world, sizes[kind], 0, &m->components[kind]);
    }
    unsigned char data[2][LARGEST];
    gp_ecs_value values[2];
    for (size_t i = 0; i < 2; i++) {
        memset(data[i], template_fill[template_kinds[i]], LARGEST);
        values[i] = (gp_ecs_value){m->components[template_kinds[i]], data[i]};
    }
    for (size_t source = 0; status == GP_OK && source < PLAIN; source++) {
        gp_ecs_pool_desc desc = {.values = values,
                                 .value_count = 2,
                                 .mode = source == 0 ? GP_ECS_POOL_TAG : GP_ECS_POOL_BIT,
                                 .capacity = 5,
                                 .max_live = POOL_LIMIT};
        status = gp_ecs_pool_create(m->world, &desc, &m->pools[source]);
    }
    if (status == GP_OK) {
        status = gp_ecs_template_create(m->world, values, 2, &m->plain);
    }
    assert_int_equal(status, m->heap->failures == 0 ? GP_OK : GP_ERROR_MEMORY);
    return status == GP_OK;
}

static bool is_filled(const unsigned char *bytes, size_t size, unsigned char fill) {
    return size == 0 || (bytes[0] == fill && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void remember(model *m, gp_entity entity, size_t source) {
    member *made = &m->members[m->count++];
    *made = (member){.entity = entity, .source = source};
    for (size_t i = 0; i < 2; i++) {
        size_t kind = template_kinds[i];
        unsigned char *cell = gp_ecs_component(m->world, entity, m->components[kind]);
        assert_true(is_filled(cell, sizes[kind], template_fill[kind]));
        made->has[kind] = true;
        made->fill[kind] = (unsigned char)test_random_next(&m->random);
        memset(cell, made->fill[kind], sizes[kind]);
    }
    if (++m->live[source] > m->peak[source]) {
        m->peak[source] = m->live[source];
    }
}

static void forget(model *m, size_t index) {
    m->dead[m->deaths++ % REMEMBERED] = m->members[index].entity;
    m->live[m->members[index].source]--;
    m->members[index] = m->members[--m->count];
}

static void make_some(model *m, size_t source, size_t count) {
    gp_ecs_pool *pool = m->pools[source];
    gp_entity entities[40];
    void *cells[2];
    size_t failures = m->heap->failures;
    size_t calls = m->heap->calls;
    size_t idle = pool == NULL ? 0 : gp_ecs_pool_stats(pool).idle;
    gp_status status = pool == NULL ? gp_ecs_spawn(m->plain, entities, cells)
                       : count == 1 ? gp_ecs_pool_get(pool, entities, cells)
                                    : gp_ecs_pool_get_many(pool, entities, count);
    bool refused = pool != NULL && m->live[source] + count > POOL_LIMIT;
    assert_int_equal(status, refused                         ? GP_ERROR_LIMIT
                             : failures != m->heap->failures ? GP_ERROR_MEMORY
                                                             : GP_OK);
    assert_true(count > idle || m->heap->calls == calls);
    for (size_t i = 0; status == GP_OK && count == 1 && i < 2; i++) {
        assert_ptr_equal(cells[i],
                         gp_ecs_component(m->world, entities[0], m->components[template_kinds[i]]));
    }
    for (size_t i = 0; status == GP_OK && i < count; i++) {
        remember(m, entities[i], source);
    }
}

static void end_one(model *m, size_t index) {
    const member *one = &m->members[index];
    size_t calls = m->heap->calls;
    assert_int_equal(gp_ecs_pool_return(m->pools[one->source == 0], one->entity), GP_ERROR_FOREIGN);
    bool by_pool = one->source != PLAIN && index % 4 != 0;
    assert_int_equal(by_pool ? gp_ecs_pool_return(m->pools[one->source], one->entity)
                             : gp_ecs_despawn(m->world, one->entity),
                     GP_OK);
    assert_int_equal(gp_ecs_pool_return(m->pools[0], one->entity), GP_ERROR_STALE);
    assert_int_equal(m->heap->calls, calls);
    forget(m, index);
}

static void change_one(model *m, member *one, size_t kind, bool adding) {
    unsigned char data[LARGEST];
    unsigned char fill = (unsigned char)test_random_below(&m->random, 4);
    memset(data, fill, sizeof data);
    size_t failures = m->heap->failures;
    gp_status status =
        adding ? gp_ecs_add(m->world, one->entity, m->components[kind], fill == 0 ? NULL : data)
               : gp_ecs_remove(m->world, one->entity, m->components[kind]);
    if (one->has[kind] == adding) {
        assert_int_equal(status, adding ? GP_ERROR_EXISTS : GP_ERROR_NOT_FOUND);
    } else if (failures != m->heap->failures) {
        assert_int_equal(status, GP_ERROR_MEMORY);
    } else {
        assert_int_equal(status, GP_OK);
        one->has[kind] = adding;
        one->fill[kind] = fill;
    }
}

static void manage_pool(model *m, size_t source, size_t choice) {
    gp_ecs_pool *pool = m->pools[source];
    if (choice == 0) {
        assert_int_equal(gp_ecs_pool_return_all(pool), GP_OK);
        for (size_t i = m->count; i-- > 0;) {
            if (m->members[i].source == source) {
                forget(m, i);
            }
        }
    } else if (choice < 3 && gp_ecs_pool_trim(pool, 3) == GP_OK) {
        assert_true(gp_ecs_pool_stats(pool).idle <= 3);
    } else if (choice == 3 && gp_ecs_trim(m->world) == GP_OK) {
        assert_int_equal(gp_ecs_pool_stats(pool).idle, 0);
    } else if (choice > 3 && gp_ecs_pool_prewarm(pool, 150) == GP_OK) {
        assert_true(gp_ecs_pool_stats(pool).idle + m->live[source] >= 150);
    }
}

static void check_members(const model *m) {
    for (size_t i = 0; i < m->count; i++) {
        const member *one = &m->members[i];
        assert_ptr_equal(gp_ecs_pool_of(m->world, one->entity), m->pools[one->source]);
        for (size_t kind = 0; kind < KINDS; kind++) {
            const void *cell = gp_ecs_component(m->world, one->entity, m->components[kind]);
            assert_int_equal(gp_ecs_has(m->world, one->entity, m->components[kind]),
                             one->has[kind]);
            assert_int_equal(cell != NULL, one->has[kind] && sizes[kind] > 0);
            assert_true(cell == NULL || is_filled(cell, sizes[kind], one->fill[kind]));
        }
    }
    for (size_t i = 0; i < REMEMBERED; i++) {
        assert_false(gp_ecs_is_live(m->world, m->dead[i]));
    }
    for (size_t source = 0; source < PLAIN; source++) {
        assert_int_equal(gp_ecs_pool_stats(m->pools[source]).live, m->live[source]);
        assert_int_equal(gp_ecs_pool_stats(m->pools[source]).peak_live, m->peak[source]);
    }
    assert_int_equal(gp_ecs_stats(m->world).reserved_bytes, m->heap->bytes);
    assert_int_equal(gp_ecs_stats(m->world).misses,
                     gp_ecs_pool_stats(m->pools[0]).misses + gp_ecs_pool_stats(m->pools[1]).misses);
}

static uint64_t digest(gp_entity entity) {
    test_random mixer = {(uint64_t)entity.index << 32 | entity.generation};
    return test_random_next(&mixer);
}

/* With the first component and without the tag. */
static void check_query(const model *m, gp_ecs_rows rows, size_t source) {
    uint64_t active = 0;
    size_t inactive = 0;
    gp_ecs_query_desc desc = {.with = {m->components[0]},
                              .without = {m->components[3]},
                              .rows = rows,
                              .pool = m->pools[source]};
    for (size_t i = 0; rows != GP_ECS_INACTIVE && i < m->count; i++) {
        const member *one = &m->members[i];
        if (one->has[0] && !one->has[3] && (desc.pool == NULL || one->source == source)) {
            active += digest(one->entity);
        }
    }
    for (size_t i = 0; rows != GP_ECS_ACTIVE && i < PLAIN; i++) {
        inactive += desc.pool == NULL || i == source ? gp_ecs_pool_stats(m->pools[i]).idle : 0;
    }
    gp_ecs_query query;
    assert_int_equal(gp_ecs_query_begin(m->world, &desc, &query), GP_OK);
    while (gp_ecs_query_next(&query)) {
        const unsigned char *cell = gp_ecs_query_column(&query, 0);
        assert_true(query.count > 0);
        for (size_t row = 0; row < query.count; row++, cell += sizes[0]) {
            gp_entity entity = gp_ecs_query_entity(&query, row);
            if (query.active) {
                assert_ptr_equal(cell, gp_ecs_component(m->world, entity, m->components[0]));
                active -= digest(entity);
            } else {
                assert_true(entity.generation == 0 && is_filled(cell, sizes[0], template_fill[0]));
                inactive--;
            }
        }
    }
    assert_int_equal(active, 0);
    assert_int_equal(inactive, 0);
}

static void step(model *m) {
    size_t choice = test_random_below(&m->random, 300);
    size_t source = test_random_below(&m->random, SOURCES);
    size_t index = test_random_below(&m->random, m->count + (m->count == 0));
    if (choice < 100 || m->count == 0) {
        size_t count = choice < 90 || source == PLAIN ? 1 : 2 + test_random_below(&m->random, 38);
        if (m->count + count <= MOST_LIVE) {
            make_some(m, source, count);
        }
    } else if (choice < 220) {
        end_one(m, index);
    } else if (choice < 294) {
        change_one(m, &m->members[index], test_random_below(&m->random, KINDS), choice % 2 == 0);
    } else {
        manage_pool(m, source % PLAIN, choice - 294);
    }
}

static void run_model(test_heap *heap, void *user) {
    size_t steps = *(size_t *)user;
    model m = {.heap = heap, .random = {steps}};
    steps = set_up(&m) ? steps : 0;
    size_t failures = 0;
    for (size_t i = 0; i < steps; i++) {
        step(&m);
        if (i % 13 == 0 || heap->failures != failures) {
            check_members(&m);
            check_query(&m, (gp_ecs_rows)test_random_below(&m.random, 3),
                        test_random_below(&m.random, SOURCES));
        }
        failures = heap->failures;
    }
    assert_int_equal(gp_ecs_destroy(m.world), m.live[0] + m.live[1]);
}

static void follows_a_model(void **state) {
    (void)state;
    for (size_t steps = 8000; steps < 8003; steps++) {
        test_heap heap = {0};
        run_model(&heap, &steps);
        assert_int_equal(heap.blocks, 0);
    }
}

static void survives_each_failed_allocation(void **state) {
    (void)state;
    size_t steps = 300;
    test_fail_each_allocation(run_model, &steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_model),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
