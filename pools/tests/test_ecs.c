/* The ECS's rules one by one. test_ecs_model.c mixes its operations at random. */
#include "support.h"

#include "ecs/ecs_storage.h" /* to age a generation without two billion returns */

static const gp_ecs_pool_mode modes[] = {GP_ECS_POOL_TAG, GP_ECS_POOL_BIT};

typedef struct scene {
    test_heap heap;
    gp_ecs *world;
    gp_component health, burning, boss;
    gp_ecs_template *plain;
    int leaked_health;
} scene;

static int open_scene(void **state) {
    static scene s;
    s = (scene){0};
    assert_int_equal(gp_ecs_create(&s.world, &(gp_ecs_desc){test_heap_allocator(&s.heap)}), GP_OK);
    assert_int_equal(gp_ecs_register(s.world, sizeof(int), 0, &s.health), GP_OK);
    assert_int_equal(gp_ecs_register(s.world, sizeof(int), 0, &s.burning), GP_OK);
    assert_int_equal(gp_ecs_register(s.world, 0, 0, &s.boss), GP_OK);
    assert_int_equal(gp_ecs_template_create(s.world, &(gp_ecs_value){s.health, NULL}, 1, &s.plain),
                     GP_OK);
    *state = &s;
    return 0;
}

static int close_scene(void **state) {
    scene *s = *state;
    gp_ecs_destroy(s->world);
    return s->heap.blocks == 0 ? 0 : -1;
}

/* Its members start with a health of 100. */
static gp_ecs_pool *make_pool(scene *s, gp_ecs_pool_desc desc) {
    int full = 100;
    desc.values = &(gp_ecs_value){s->health, &full};
    desc.value_count = 1;
    gp_ecs_pool *pool;
    assert_int_equal(gp_ecs_pool_create(s->world, &desc, &pool), GP_OK);
    return pool;
}

static gp_entity get(gp_ecs_pool *pool) {
    gp_entity entity;
    assert_int_equal(gp_ecs_pool_get(pool, &entity, NULL), GP_OK);
    return entity;
}

static int *health_of(scene *s, gp_entity entity) {
    return gp_ecs_component(s->world, entity, s->health);
}

static size_t count_rows(scene *s, gp_ecs_query_desc desc) {
    size_t rows = 0;
    gp_ecs_query query;
    assert_int_equal(gp_ecs_query_begin(s->world, &desc, &query), GP_OK);
    while (gp_ecs_query_next(&query)) {
        rows += query.count;
    }
    return rows;
}

static void a_raw_get_gives_the_entitys_own_components(void **state) {
    scene *s = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.mode = modes[i], .max_live = 5});
        for (int round = 0; round < 2; round++) {
            gp_entity entities[6];
            void *health;
            for (int n = 0; n < 5; n++) {
                assert_int_equal(gp_ecs_pool_get_raw(pool, &entities[n], &health), GP_OK);
                *(int *)health = n + round;
            }
            assert_int_equal(gp_ecs_pool_get_raw(pool, &entities[5], &health), GP_ERROR_LIMIT);
            for (int n = 0; n < 5; n++) {
                assert_int_equal(*health_of(s, entities[n]), n + round);
                assert_int_equal(gp_ecs_pool_return(pool, entities[n]), GP_OK);
            }
        }
    }
}

static void a_recycled_entity_has_nothing_of_its_last_life(void **state) {
    scene *s = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.mode = modes[i], .max_live = 1});
        gp_entity old = get(pool);
        *health_of(s, old) = 3;
        assert_int_equal(gp_ecs_add(s->world, old, s->burning, NULL), GP_OK);
        assert_int_equal(gp_ecs_add(s->world, old, s->boss, NULL), GP_OK);
        gp_entity refused = old;
        assert_int_equal(gp_ecs_pool_get(pool, &refused, NULL), GP_ERROR_LIMIT);
        assert_false(gp_ecs_is_live(s->world, refused));
        assert_int_equal(gp_ecs_pool_return(pool, old), GP_OK);

        gp_entity fresh = get(pool);
        assert_int_equal(fresh.index, old.index);
        assert_int_equal(*health_of(s, fresh), 100);
        assert_false(gp_ecs_has(s->world, fresh, s->burning) ||
                     gp_ecs_has(s->world, fresh, s->boss));
        assert_null(health_of(s, old));
        assert_false(gp_ecs_pool_contains(pool, old));
        assert_int_equal(gp_ecs_pool_return(pool, old), GP_ERROR_STALE);
        assert_int_equal(gp_ecs_add(s->world, old, s->boss, NULL), GP_ERROR_STALE);
        assert_int_equal(gp_ecs_defer_return(pool, old), GP_ERROR_STALE);
        assert_true(gp_ecs_pool_contains(pool, fresh));
    }
}

static void made_up_entities_are_stale(void **state) {
    scene *s = *state;
    gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.capacity = 4});
    assert_int_equal(gp_ecs_pool_return(pool, (gp_entity){0, 0}), GP_ERROR_STALE);
    gp_entity entity = get(pool);
    assert_int_equal(gp_ecs_pool_return(pool, entity), GP_OK);
    const gp_entity wrong[] = {{entity.index, entity.generation + 1}, {4, 1}, {UINT32_MAX, 1}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(gp_ecs_despawn(s->world, wrong[i]), GP_ERROR_STALE);
    }
    assert_int_equal(gp_ecs_pool_stats(pool).idle, 4);
}

static void a_record_is_retired_before_its_generation_wraps(void **state) {
    scene *s = *state;
    gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.capacity = 1, .max_live = 1});
    gp_entity first = get(pool);
    assert_int_equal(gp_ecs_pool_return(pool, first), GP_OK);
    s->world->records[first.index].generation = UINT32_MAX - 1;
    gp_entity last = get(pool);
    assert_int_equal(last.generation, UINT32_MAX);
    assert_int_equal(gp_ecs_pool_return(pool, last), GP_OK);

    s->heap.fail_at = s->heap.calls + 1;
    gp_entity next;
    assert_int_equal(gp_ecs_pool_get(pool, &next, NULL), GP_ERROR_MEMORY);
    for (int i = 0; i < 3; i++) {
        next = get(pool);
        assert_int_not_equal(next.index, first.index);
        assert_false(gp_ecs_is_live(s->world, first) || gp_ecs_is_live(s->world, last));
        assert_int_equal(gp_ecs_pool_return(pool, next), GP_OK);
    }
}

static void growth_steps_stop_at_a_limit_of_five(void **state) {
    scene *s = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        gp_ecs_pool *pool =
            make_pool(s, (gp_ecs_pool_desc){.mode = modes[i], .max_live = 5, .growth_step = 2});
        gp_entity entities[5];
        for (size_t n = 0; n < 3; n++) {
            entities[n] = get(pool);
            assert_int_equal(gp_ecs_pool_stats(pool).created, n < 2 ? 2 : 4);
        }
        assert_int_equal(gp_ecs_pool_get_many(pool, entities + 3, 3), GP_ERROR_LIMIT);
        assert_int_equal(gp_ecs_pool_get_many(pool, entities + 3, 2), GP_OK);
        gp_pool_ref ref = gp_ecs_pool_ref(pool);
        assert_int_equal(ref.prewarm(ref.pool, 6), GP_ERROR_LIMIT);
        gp_stats stats = ref.stats(ref.pool);
        assert_true(stats.created == 5 && stats.misses == 3 && stats.refusals == 1);

        entities[1] = entities[0];
        assert_int_equal(gp_ecs_pool_return_many(pool, entities, 5), GP_ERROR_STALE);
        assert_int_equal(gp_ecs_pool_stats(pool).live, 1);
    }
}

static void components_keep_their_alignment(void **state) {
    scene *s = *state;
    const size_t alignments[] = {32, 64, 4096};
    const char text[5] = "size";
    gp_ecs_value values[3];
    for (size_t i = 0; i < 3; i++) {
        values[i].data = text;
        assert_int_equal(gp_ecs_register(s->world, 5, alignments[i], &values[i].component), GP_OK);
    }
    gp_ecs_pool *pool;
    assert_int_equal(gp_ecs_pool_create(
                         s->world, &(gp_ecs_pool_desc){.values = values, .value_count = 3}, &pool),
                     GP_OK);
    for (int n = 0; n < 20; n++) {
        gp_entity entity = get(pool);
        assert_int_equal(n % 2 == 0 ? GP_OK : gp_ecs_add(s->world, entity, s->health, NULL), GP_OK);
        for (size_t i = 0; i < 3; i++) {
            const char *cell = gp_ecs_component(s->world, entity, values[i].component);
            assert_int_equal((uintptr_t)cell % alignments[i], 0);
            assert_string_equal(cell, text);
        }
    }
}

static void a_table_may_have_hundreds_of_components(void **state) {
    scene *s = *state;
    gp_ecs_value values[300];
    int numbers[300];
    for (int i = 0; i < 300; i++) {
        numbers[i] = i;
        values[i].data = &numbers[i];
        assert_int_equal(gp_ecs_register(s->world, sizeof(int), 0, &values[i].component), GP_OK);
    }
    gp_ecs_template *wide;
    gp_entity entity;
    assert_int_equal(gp_ecs_template_create(s->world, values, 300, &wide), GP_OK);
    assert_int_equal(gp_ecs_spawn(wide, &entity, NULL), GP_OK);
    assert_int_equal(gp_ecs_remove(s->world, entity, values[0].component), GP_OK);
    assert_null(gp_ecs_component(s->world, entity, values[0].component));
    for (int i = 1; i < 300; i++) {
        assert_int_equal(*(int *)gp_ecs_component(s->world, entity, values[i].component), i);
    }
}

static void add_may_copy_from_the_table_that_it_grows(void **state) {
    scene *s = *state;
    gp_entity first;
    assert_int_equal(gp_ecs_spawn(s->plain, &first, NULL), GP_OK);
    assert_int_equal(gp_ecs_add(s->world, first, s->burning, &(int){7}), GP_OK);
    for (int i = 0; i < 40; i++) {
        gp_entity next;
        assert_int_equal(gp_ecs_spawn(s->plain, &next, NULL), GP_OK);
        const void *fire = gp_ecs_component(s->world, first, s->burning);
        assert_int_equal(gp_ecs_add(s->world, next, s->burning, fire), GP_OK);
        assert_int_equal(*(int *)gp_ecs_component(s->world, next, s->burning), 7);
    }
}

static void note_leak(gp_entity entity, void *user) {
    scene *s = user;
    s->leaked_health += *health_of(s, entity);
}

static void the_world_manages_named_pools_and_reports_leaks(void **state) {
    scene *s = *state;
    gp_ecs_pool_desc desc = {.name = "rats", .on_leak = note_leak, .user = s};
    gp_ecs_pool *rats = make_pool(s, desc);
    gp_ecs_pool *twin;
    assert_int_equal(gp_ecs_pool_create(s->world, &desc, &twin), GP_ERROR_EXISTS);
    desc.name = "bats";
    desc.mode = GP_ECS_POOL_BIT;
    gp_ecs_pool *bats = make_pool(s, desc);
    assert_ptr_equal(gp_ecs_pool_find(s->world, "rats"), rats);
    assert_null(gp_ecs_pool_find(s->world, "cats"));

    gp_entity rat = get(rats);
    gp_entity bat = get(bats);
    gp_entity hero;
    assert_int_equal(gp_ecs_spawn(s->plain, &hero, NULL), GP_OK);
    assert_int_equal(gp_ecs_pool_return(bats, rat), GP_ERROR_FOREIGN);
    assert_int_equal(gp_ecs_defer_return(bats, hero), GP_ERROR_FOREIGN);
    assert_int_equal(gp_ecs_return_all(s->world), GP_OK);
    assert_false(gp_ecs_is_live(s->world, rat) || gp_ecs_is_live(s->world, bat));
    assert_true(gp_ecs_is_live(s->world, hero));

    rat = get(rats);
    assert_int_equal(gp_ecs_add(s->world, rat, s->boss, NULL), GP_OK);
    assert_int_equal(gp_ecs_defer_get(rats, &(gp_ecs_value){s->health, &(int){1}}, 1), GP_OK);
    assert_int_equal(gp_ecs_pool_destroy(rats), GP_OK);
    assert_int_equal(s->leaked_health, 100);
    assert_false(gp_ecs_is_live(s->world, rat));
    assert_null(gp_ecs_pool_find(s->world, "rats"));
    size_t skipped;
    assert_int_equal(gp_ecs_flush(s->world, &skipped), GP_OK);
    assert_int_equal(skipped, 1);
    assert_int_equal(count_rows(s, (gp_ecs_query_desc){.with = {s->health}}), 1);

    *health_of(s, get(bats)) = 20;
    get(make_pool(s, (gp_ecs_pool_desc){0}));
    assert_true(gp_ecs_stats(s->world).pools == 2 && gp_ecs_stats(s->world).tables == 3);
    assert_int_equal(gp_ecs_destroy(s->world), 2);
    assert_int_equal(s->leaked_health, 120);
    s->world = NULL;
}

static void a_query_refuses_what_would_disturb_it(void **state) {
    scene *s = *state;
    gp_ecs_pool *towers = make_pool(s, (gp_ecs_pool_desc){.capacity = 4});
    gp_ecs_pool *shots = make_pool(s, (gp_ecs_pool_desc){0});
    gp_entity tower = get(towers);
    assert_int_equal(gp_ecs_pool_return(towers, get(towers)), GP_OK);
    gp_ecs_query query;
    assert_int_equal(gp_ecs_query_begin(s->world, &(gp_ecs_query_desc){.pool = towers}, &query),
                     GP_OK);
    assert_true(gp_ecs_query_next(&query));
    gp_entity shot;
    for (int i = 0; i < 50; i++) {
        shot = get(shots);
    }
    assert_int_equal(count_rows(s, (gp_ecs_query_desc){.with = {s->health}}), 51);
    assert_int_equal(gp_ecs_query_entity(&query, 0).index, tower.index);
    assert_int_equal(gp_ecs_query_entity(&query, 1).generation, 0);
    gp_entity none;
    const gp_status refused[] = {gp_ecs_pool_get(towers, &none, NULL),
                                 gp_ecs_pool_get_many(towers, &none, 1),
                                 gp_ecs_pool_return(towers, tower),
                                 gp_ecs_despawn(s->world, shot),
                                 gp_ecs_add(s->world, tower, s->boss, NULL),
                                 gp_ecs_remove(s->world, tower, s->health),
                                 gp_ecs_pool_prewarm(towers, 64),
                                 gp_ecs_pool_trim(towers, 0),
                                 gp_ecs_pool_destroy(towers),
                                 gp_ecs_return_all(s->world),
                                 gp_ecs_trim(s->world),
                                 gp_ecs_flush(s->world, NULL)};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_int_equal(refused[i], GP_ERROR_BUSY);
    }
    gp_ecs_query_end(&query);
    gp_ecs_query_end(&query);
    assert_false(gp_ecs_query_next(&query));
    assert_int_equal(gp_ecs_pool_return(towers, get(towers)), GP_OK);
}

/* Each tenth member is hit twice and leaves a wreck; the others catch fire. */
static void record_hits(scene *s, gp_ecs_pool *pool) {
    gp_ecs_query query;
    gp_ecs_query_desc desc = {.with = {s->health}, .pool = pool};
    assert_int_equal(gp_ecs_query_begin(s->world, &desc, &query), GP_OK);
    while (gp_ecs_query_next(&query)) {
        const int *health = gp_ecs_query_column(&query, 0);
        for (size_t row = 0; row < query.count; row++) {
            gp_entity entity = gp_ecs_query_entity(&query, row);
            if (health[row] % 10 == 0) {
                gp_ecs_value wreck = {s->health, &health[row]};
                assert_int_equal(gp_ecs_defer_return(pool, entity), GP_OK);
                assert_int_equal(gp_ecs_defer_return(pool, entity), GP_OK);
                assert_int_equal(gp_ecs_defer_spawn(s->plain, &wreck, 1), GP_OK);
            } else {
                assert_int_equal(gp_ecs_defer_add(s->world, entity, s->boss, NULL), GP_OK);
                assert_int_equal(gp_ecs_defer_add(s->world, entity, s->burning, &health[row]),
                                 GP_OK);
                assert_int_equal(gp_ecs_defer_remove(s->world, entity, s->health), GP_OK);
            }
        }
    }
}

static int sum_of(scene *s, gp_component component) {
    int sum = 0;
    gp_ecs_query query;
    gp_ecs_query_begin(s->world, &(gp_ecs_query_desc){.with = {component}}, &query);
    while (gp_ecs_query_next(&query)) {
        for (size_t row = 0; row < query.count; row++) {
            sum += ((int *)gp_ecs_query_column(&query, 0))[row];
        }
    }
    return sum;
}

/* Gives whether the flush reached its `failing`th allocation. */
static bool flush_hits(scene *s, gp_ecs_pool_mode mode, size_t failing) {
    gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.mode = mode});
    for (int i = 0; i < 100; i++) {
        *health_of(s, get(pool)) = i;
    }
    assert_int_equal(gp_ecs_prewarm_commands(s->world, 400, 800), GP_OK);
    size_t calls = s->heap.calls;
    record_hits(s, pool);
    assert_int_equal(s->heap.calls, calls);
    assert_int_equal(gp_ecs_pool_stats(pool).live, 100);

    s->heap.fail_at = calls + failing;
    size_t skipped[2];
    gp_status status = gp_ecs_flush(s->world, &skipped[0]);
    assert_int_equal(status, s->heap.failures == 0 ? GP_OK : GP_ERROR_MEMORY);
    assert_int_equal(gp_ecs_flush(s->world, &skipped[1]), GP_OK);
    assert_int_equal(skipped[0] + skipped[1], 10);
    assert_int_equal(gp_ecs_pool_stats(pool).live, 90);
    assert_int_equal(count_rows(s, (gp_ecs_query_desc){.with = {s->boss, s->burning}}), 90);
    assert_int_equal(sum_of(s, s->health), 450);
    assert_int_equal(sum_of(s, s->burning), 4950 - 450);
    return status != GP_OK;
}

static void commands_run_in_order_and_outlast_a_failed_flush(void **state) {
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        size_t failing = 0;
        for (bool failed = true; failed;) {
            assert_int_equal(close_scene(state), 0);
            open_scene(state);
            failed = flush_hits(*state, modes[i], ++failing);
        }
        assert_true(failing > 10);
    }
}

static void a_refused_command_leaves_nothing_behind(void **state) {
    scene *s = *state;
    gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.max_live = 1});
    const gp_ecs_value values[] = {{s->health, &(int){5}}, {s->burning, NULL}, {s->health, NULL}};
    s->heap.fail_at = s->heap.calls + 2; /* the command fits, and its value does not */
    assert_int_equal(gp_ecs_defer_get(pool, values, 1), GP_ERROR_MEMORY);
    assert_int_equal(gp_ecs_defer_get(pool, values, 2), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_ecs_defer_get(pool, values + 2, 1), GP_OK);
    assert_int_equal(gp_ecs_defer_get(pool, values, 1), GP_OK); /* at the limit by then */
    size_t skipped;
    assert_int_equal(gp_ecs_flush(s->world, &skipped), GP_OK);
    assert_int_equal(skipped, 1);
    assert_int_equal(gp_ecs_pool_stats(pool).live, 1);
    assert_int_equal(sum_of(s, s->health), 0);
}

static void bit_mode_moves_nothing_and_gives_long_runs_whole(void **state) {
    scene *s = *state;
    gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.mode = GP_ECS_POOL_BIT, .capacity = 300});
    gp_entity entities[256];
    assert_int_equal(gp_ecs_pool_get_many(pool, entities, 256), GP_OK);
    const int *last = health_of(s, entities[255]);
    assert_int_equal(gp_ecs_pool_return(pool, entities[70]), GP_OK);
    assert_ptr_equal(health_of(s, entities[255]), last);

    const size_t counts[] = {70, 185, 1, 44};
    gp_ecs_query query;
    gp_ecs_query_begin(s->world, &(gp_ecs_query_desc){.rows = GP_ECS_ALL}, &query);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_true(gp_ecs_query_next(&query));
        assert_int_equal(query.count, counts[i]);
        assert_int_equal(query.active, i < 2);
    }
    assert_false(gp_ecs_query_next(&query));
}

static void bad_arguments_are_named(void **state) {
    scene *s = *state;
    gp_component component;
    assert_int_equal(gp_ecs_register(s->world, 8, 12, &component), GP_ERROR_ALIGNMENT);
    assert_int_equal(gp_ecs_register(s->world, SIZE_MAX, 0, &component), GP_ERROR_SIZE);
    const gp_ecs_value values[] = {{s->boss, NULL}, {s->health, NULL}, {s->boss, NULL}, {99, NULL}};
    const struct {
        gp_ecs_pool_desc desc;
        gp_status status;
    } cases[] = {
        {{.values = values, .value_count = 3}, GP_ERROR_EXISTS},
        {{.values = values + 3, .value_count = 1}, GP_ERROR_NOT_FOUND},
        {{.value_count = 1}, GP_ERROR_ARGUMENT},
        {{.capacity = 6, .max_live = 5}, GP_ERROR_ARGUMENT},
        {{.mode = (gp_ecs_pool_mode)9}, GP_ERROR_ARGUMENT},
        {{.capacity = SIZE_MAX}, GP_ERROR_SIZE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gp_ecs_pool *pool;
        assert_int_equal(gp_ecs_pool_create(s->world, &cases[i].desc, &pool), cases[i].status);
        assert_null(pool);
    }
    gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){0});
    gp_entity entity = get(pool);
    assert_int_equal(gp_ecs_pool_get_many(pool, &entity, SIZE_MAX), GP_ERROR_SIZE);
    assert_int_equal(gp_ecs_add(s->world, entity, 0, NULL), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_ecs_defer_add(s->world, entity, 99, NULL), GP_ERROR_NOT_FOUND);
    gp_ecs_query query;
    assert_int_equal(gp_ecs_query_begin(s->world, &(gp_ecs_query_desc){.without = {99}}, &query),
                     GP_ERROR_NOT_FOUND);
    assert_false(gp_ecs_query_next(&query));
    assert_int_equal(gp_ecs_pool_return(pool, entity), GP_OK);
}

static void an_entity_costs_16_bytes_and_a_warm_pool_never_allocates(void **state) {
    enum {
        MANY = 100000
    };
    static gp_entity entities[MANY];
    scene *s = *state;
    assert_true(s->heap.bytes < 1024);
    gp_ecs_value values[4] = {{0}};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(gp_ecs_register(s->world, 16, 0, &values[i].component), GP_OK);
    }
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        size_t before = s->heap.bytes;
        gp_ecs_pool_desc desc = {
            .values = values, .value_count = 4, .mode = modes[i], .capacity = MANY};
        gp_ecs_pool *pool;
        assert_int_equal(gp_ecs_pool_create(s->world, &desc, &pool), GP_OK);
        size_t bytes = s->heap.bytes - before;
        assert_true(bytes <= (size_t)MANY * (64 + 16) * 101 / 100);
        assert_true(bytes - gp_ecs_pool_stats(pool).reserved_bytes < 64); /* the list of tables */

        size_t calls = s->heap.calls;
        for (int round = 0; round < 2; round++) {
            assert_int_equal(gp_ecs_pool_get_many(pool, entities, MANY), GP_OK);
            assert_int_equal(gp_ecs_pool_return_many(pool, entities, MANY), GP_OK);
        }
        assert_int_equal(s->heap.calls, calls);
    }
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

static void a_growth_that_fails_keeps_no_memory(void **state) {
    scene *s = *state;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        gp_ecs_pool *pool = make_pool(s, (gp_ecs_pool_desc){.mode = modes[i], .capacity = 4});
        size_t bytes = s->heap.bytes;
        gp_status status = GP_ERROR_MEMORY;
        for (size_t call = 1; status != GP_OK; call++) {
            assert_int_equal(s->heap.bytes, bytes);
            assert_int_equal(gp_ecs_stats(s->world).reserved_bytes, bytes);
            s->heap.fail_at = s->heap.calls + call;
            status = gp_ecs_pool_prewarm(pool, 10000);
        }
        s->heap.fail_at = 0;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_recycled_entity_has_nothing_of_its_last_life),
        SCENE_TEST(a_raw_get_gives_the_entitys_own_components),
        SCENE_TEST(made_up_entities_are_stale),
        SCENE_TEST(a_record_is_retired_before_its_generation_wraps),
        SCENE_TEST(growth_steps_stop_at_a_limit_of_five),
        SCENE_TEST(a_growth_that_fails_keeps_no_memory),
        SCENE_TEST(components_keep_their_alignment),
        SCENE_TEST(a_table_may_have_hundreds_of_components),
        SCENE_TEST(add_may_copy_from_the_table_that_it_grows),
        SCENE_TEST(the_world_manages_named_pools_and_reports_leaks),
        SCENE_TEST(a_query_refuses_what_would_disturb_it),
        SCENE_TEST(commands_run_in_order_and_outlast_a_failed_flush),
        SCENE_TEST(a_refused_command_leaves_nothing_behind),
        SCENE_TEST(bit_mode_moves_nothing_and_gives_long_runs_whole),
        SCENE_TEST(bad_arguments_are_named),
        SCENE_TEST(an_entity_costs_16_bytes_and_a_warm_pool_never_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
