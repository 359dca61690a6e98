/* The event log of every kind of pool, checked against what the test did to the pool. */
#include "support.h"

#include "start_thread.h"

#include <gamepool/gamepool.h>

#include <stdlib.h>
#include <string.h>

enum {
    OBJECT_BYTES = 24,
    MAX_LIVE = 64,
    MAX_EVENTS = 20000
};

typedef struct log_file {
    char text[1 << 20];
    size_t length;
    size_t room; /* writes fail beyond this many bytes */
    size_t refused;
} log_file;

static log_file file;

static bool write_file(const char *bytes, size_t size, void *user) {
    log_file *to = user;
    if (to->length + size > to->room) {
        to->refused++;
        return false;
    }
    memcpy(to->text + to->length, bytes, size);
    to->length += size;
    to->text[to->length] = '\0';
    return true;
}

static void empty_file(void) {
    file.text[0] = '\0';
    file.length = file.refused = 0;
    file.room = sizeof file.text - 1;
}

static gp_diagnostics *log_pool(const char *name, gp_pool_ref pool) {
    empty_file();
    gp_diagnostics *diagnostics = NULL;
    assert_int_equal(gp_diagnostics_create(&diagnostics, NULL), GP_OK);
    assert_int_equal(gp_diagnostics_register(diagnostics, name, pool), GP_OK);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, write_file, &file), GP_OK);
    return diagnostics;
}

typedef struct log_row {
    uint64_t frame, id, size, thread;
    bool spawn;
} log_row;

/* Reads the row of a pool called "p" that follows the line at *line, and moves there. */
static bool next_row(char **line, log_row *row) {
    *line = strchr(*line, '\n') + 1;
    if (**line == '\0') {
        return false;
    }
    char *at = NULL;
    row->frame = strtoull(*line, &at, 10);
    row->spawn = strncmp(at, ",spawn,p,", 9) == 0;
    assert_true(row->spawn || strncmp(at, ",despawn,p,", 11) == 0);
    row->id = strtoull(at + (row->spawn ? 9 : 11), &at, 10);
    row->size = strtoull(at + 1, &at, 10);
    row->thread = strtoull(at + 1, &at, 10);
    return true;
}

/* A run on one pool. Each object has a serial number, and the test notes which one it got or
 * returned; the log must name the same object each time. */
typedef struct run {
    gp_diagnostics *diagnostics;
    test_random random;
    uint64_t frame;
    size_t serials[MAX_LIVE + 1]; /* of the live objects, in the order that the test keeps them */
    size_t live;
    struct {
        uint64_t frame;
        size_t serial; /* ANY_SERIAL within a bulk return */
        bool spawn;
    } events[MAX_EVENTS];
    size_t event_count;
} run;

#define ANY_SERIAL SIZE_MAX

static run now;

static void begin_run(gp_pool_ref pool) {
    memset(&now, 0, sizeof now);
    now.random.state = 5;
    now.diagnostics = log_pool("p", pool);
}

static void note(bool spawn, size_t serial) {
    now.events[now.event_count].frame = now.frame;
    now.events[now.event_count].serial = serial;
    now.events[now.event_count++].spawn = spawn;
}

static size_t note_get(void) {
    now.serials[now.live] = now.event_count;
    note(true, now.event_count);
    return now.live++;
}

/* The last object takes the place of this one. */
static void note_return(size_t index) {
    note(false, now.serials[index]);
    now.serials[index] = now.serials[--now.live];
}

static void note_return_all(void) {
    for (; now.live > 0; now.live--) {
        note(false, ANY_SERIAL);
    }
}

typedef enum action {
    GET,
    RETURN,
    RETURN_ALL,
    STOP
} action;

static action next_action(size_t *index) {
    if (test_random_below(&now.random, 20) == 0) {
        gp_diagnostics_end_frame(now.diagnostics);
        now.frame++;
    }
    size_t dice = test_random_below(&now.random, 300);
    *index = test_random_below(&now.random, now.live == 0 ? 1 : now.live);
    if (now.event_count > 3000) {
        return STOP;
    }
    if (now.live == 0 || (dice < 180 && now.live < MAX_LIVE)) {
        return GET;
    }
    return dice == 299 ? RETURN_ALL : RETURN;
}

static void end_run(uint64_t size) {
    assert_int_equal(gp_diagnostics_stop_log(now.diagnostics), GP_OK);
    gp_diagnostics_destroy(now.diagnostics);
    uint64_t ids[MAX_LIVE] = {0};
    size_t serials[MAX_LIVE] = {0};
    size_t live = 0;
    char *line = file.text;
    log_row row = {0};
    for (size_t event = 0; event < now.event_count; event++) {
        assert_true(next_row(&line, &row));
        assert_int_equal(row.frame, now.events[event].frame);
        assert_int_equal(row.spawn, now.events[event].spawn);
        assert_int_equal(row.size, size);
        size_t place = 0;
        while (place < live && ids[place] != row.id) {
            place++;
        }
        assert_int_equal(place == live, row.spawn);
        size_t serial = now.events[event].serial;
        if (row.spawn) {
            ids[live] = row.id;
            serials[live++] = serial;
        } else {
            assert_true(serial == ANY_SERIAL || serial == serials[place]);
            ids[place] = ids[--live];
            serials[place] = serials[live];
        }
    }
    assert_false(next_row(&line, &row));
}

/* Defines the run of a pool of pointers. Its fast paths are opened first, and tried again after. */
#define POINTER_RUN(ref, size, get, give_back)                                                     \
    void *objects[MAX_LIVE];                                                                       \
    void *object = (get);                                                                          \
    assert_int_equal((give_back), GP_OK);                                                          \
    begin_run(ref);                                                                                \
    size_t index = 0;                                                                              \
    for (action next; (next = next_action(&index)) != STOP;) {                                     \
        if (next == GET) {                                                                         \
            objects[note_get()] = (get);                                                           \
            continue;                                                                              \
        }                                                                                          \
        object = objects[index];                                                                   \
        assert_int_equal((give_back), GP_OK);                                                      \
        note_return(index);                                                                        \
        objects[index] = objects[now.live];                                                        \
    }                                                                                              \
    end_run(size);                                                                                 \
    object = (get);                                                                                \
    assert_int_equal((give_back), GP_OK)

static const gp_pool_desc descs[] = {
    {.object_size = OBJECT_BYTES},
    {.object_size = OBJECT_BYTES, .checked = true},
    {.object_size = OBJECT_BYTES, .max_idle = 8},
    {.object_size = OBJECT_BYTES, .plain_malloc = true},
};

static void stack_pools(void **state) {
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(descs); kind++) {
        gp_stack pool;
        assert_int_equal(gp_stack_init(&pool, &descs[kind]), GP_OK);
        POINTER_RUN(gp_stack_ref(&pool), OBJECT_BYTES, gp_stack_get(&pool),
                    gp_stack_return(&pool, object));
        gp_stack_destroy(&pool);
    }
}

static void concurrent_pools(void **state) {
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(descs); kind++) {
        gp_concurrent *pool = NULL;
        assert_int_equal(gp_concurrent_create(&pool, &descs[kind]), GP_OK);
        POINTER_RUN(gp_concurrent_ref(pool), OBJECT_BYTES, gp_concurrent_get(pool),
                    gp_concurrent_return(pool, object));
        gp_concurrent_destroy(pool);
    }
}

static void thread_local_pool(void **state) {
    (void)state;
    gp_thread_local *pool = NULL;
    assert_int_equal(gp_thread_local_create(&pool, &descs[0]), GP_OK);
    POINTER_RUN(gp_thread_local_ref(pool), OBJECT_BYTES, gp_thread_local_get(pool),
                gp_thread_local_return(pool, object));
    gp_thread_local_destroy(pool);
}

static void adaptive_pool(void **state) {
    (void)state;
    gp_adaptive pool;
    assert_int_equal(gp_adaptive_init(&pool, &(gp_adaptive_desc){.pool = descs[0]}), GP_OK);
    POINTER_RUN(gp_adaptive_ref(&pool), OBJECT_BYTES, gp_adaptive_get(&pool),
                gp_adaptive_return(&pool, object));
    gp_adaptive_destroy(&pool);
}

static void keyed_pool_by_key_and_whole(void **state) {
    (void)state;
    gp_keyed *pool = NULL;
    gp_pool_ref refs[2];
    const gp_key key = gp_key_id(1);
    assert_int_equal(gp_keyed_create(&pool, &(gp_keyed_desc){.first_use = &descs[0]}), GP_OK);
    assert_int_equal(gp_keyed_prewarm(pool, key, 1), GP_OK);
    assert_int_equal(gp_keyed_key_ref(pool, key, &refs[0]), GP_OK);
    refs[1] = gp_keyed_ref(pool);
    for (size_t whole = 0; whole < 2; whole++) {
        POINTER_RUN(refs[whole], whole ? 0 : OBJECT_BYTES, gp_keyed_get(pool, key),
                    gp_keyed_return(pool, key, object));
    }
    begin_run(refs[1]);
    assert_int_equal(gp_diagnostics_register(now.diagnostics, "key", refs[0]), GP_ERROR_EXISTS);
    assert_non_null(gp_keyed_get(pool, gp_key_name("new")));
    note_get();
    end_run(0);
    gp_keyed_destroy(pool);
}

static void handle_pool(void **state) {
    (void)state;
    gp_handle_pool pool;
    gp_handle handles[MAX_LIVE];
    assert_int_equal(gp_handle_pool_init(&pool, &descs[0]), GP_OK);
    begin_run(gp_handle_pool_ref(&pool));
    size_t index = 0;
    for (action next; (next = next_action(&index)) != STOP;) {
        if (next == GET) {
            gp_handle_pool_get(&pool, &handles[note_get()]);
            continue;
        }
        assert_int_equal(gp_handle_pool_return(&pool, handles[index]), GP_OK);
        assert_int_equal(gp_handle_pool_return(&pool, handles[index]), GP_ERROR_STALE);
        note_return(index);
        handles[index] = handles[now.live];
    }
    end_run(OBJECT_BYTES);
    gp_handle_pool_destroy(&pool);
}

static void scoped_pool(void **state) {
    (void)state;
    gp_scoped pool;
    assert_int_equal(gp_scoped_init(&pool, &descs[0]), GP_OK);
    begin_run(gp_scoped_ref(&pool));
    size_t index = 0;
    for (action next; (next = next_action(&index)) != STOP;) {
        if (next == GET) {
            gp_scoped_get(&pool);
            note_get();
        } else if (index == 0) {
            gp_scoped_return_all(&pool);
            note_return_all();
        }
    }
    end_run(OBJECT_BYTES);
    gp_scoped_destroy(&pool);
}

static void struct_array(void **state) {
    (void)state;
    gp_array pool;
    assert_int_equal(gp_array_init(&pool, &(gp_array_desc){.object_size = OBJECT_BYTES}), GP_OK);
    gp_array_get_many(&pool, MAX_LIVE);
    gp_array_return_all(&pool);
    begin_run(gp_array_ref(&pool));
    size_t index = 0;
    for (action next; (next = next_action(&index)) != STOP;) {
        if (next == GET) {
            gp_array_get(&pool);
            note_get();
        } else if (next == RETURN) {
            gp_array_return(&pool, index);
            note_return(index);
        } else {
            gp_array_return_all(&pool);
            note_return_all();
        }
    }
    end_run(OBJECT_BYTES);
    gp_array_destroy(&pool);
}

static void columns(void **state) {
    (void)state;
    gp_columns pool;
    const gp_field fields[] = {{.size = 4}, {.size = OBJECT_BYTES - 4}};
    assert_int_equal(gp_columns_init(&pool, &(gp_columns_desc){.fields = fields, .field_count = 2}),
                     GP_OK);
    begin_run(gp_columns_ref(&pool));
    size_t index = 0;
    for (action next; (next = next_action(&index)) != STOP;) {
        if (next == GET) {
            gp_columns_get(&pool);
            note_get();
            continue;
        }
        uint8_t mask[MAX_LIVE] = {0};
        mask[index] = mask[index / 2] = 1;
        gp_columns_return_masked(&pool, mask, now.live);
        note_return(index);
        if (index != 0) {
            note_return(index / 2);
        }
    }
    end_run(OBJECT_BYTES);
    gp_columns_destroy(&pool);
}

static void note_return_oldest(void) {
    note(false, now.serials[0]);
    memmove(now.serials, now.serials + 1, --now.live * sizeof(size_t));
}

static void ring(void **state) {
    (void)state;
    gp_ring pool;
    const gp_ring_desc desc = {
        .object_size = OBJECT_BYTES, .capacity = 9, .when_full = GP_RING_OVERWRITE_OLDEST};
    assert_int_equal(gp_ring_init(&pool, &desc), GP_OK);
    begin_run(gp_ring_ref(&pool));
    size_t index = 0;
    for (action next; (next = next_action(&index)) != STOP;) {
        if (next != GET || now.live == desc.capacity) {
            note_return_oldest();
        }
        if (next == GET) {
            gp_ring_get(&pool);
            note_get();
        } else {
            gp_ring_return_oldest(&pool);
        }
    }
    end_run(OBJECT_BYTES);
    gp_ring_destroy(&pool);
}

/* Some members gain a tag, which takes them to another table and is neither a get nor a return. */
static void run_ecs_pool(gp_ecs_pool_mode mode) {
    gp_ecs *world = NULL;
    gp_ecs_pool *pool = NULL;
    gp_ecs_value value = {0};
    gp_component tag = 0;
    gp_entity entities[MAX_LIVE];
    assert_int_equal(gp_ecs_create(&world, NULL), GP_OK);
    assert_int_equal(gp_ecs_register(world, OBJECT_BYTES, 0, &value.component), GP_OK);
    assert_int_equal(gp_ecs_register(world, 0, 0, &tag), GP_OK);
    const gp_ecs_pool_desc desc = {.values = &value, .value_count = 1, .mode = mode};
    assert_int_equal(gp_ecs_pool_create(world, &desc, &pool), GP_OK);
    begin_run(gp_ecs_pool_ref(pool));
    size_t index = 0;
    for (action next; (next = next_action(&index)) != STOP;) {
        if (next == GET) {
            assert_int_equal(gp_ecs_pool_get(pool, &entities[note_get()], NULL), GP_OK);
            if (index % 4 == 1) {
                gp_ecs_add(world, entities[index], tag, NULL);
            }
        } else if (next == RETURN) {
            if (index % 2 == 0) {
                gp_ecs_pool_return(pool, entities[index]);
            } else {
                gp_ecs_defer_despawn(world, entities[index]);
                gp_ecs_flush(world, NULL);
            }
            note_return(index);
            entities[index] = entities[now.live];
        } else {
            gp_ecs_return_all(world);
            note_return_all();
        }
    }
    end_run(OBJECT_BYTES);
    gp_ecs_destroy(world);
}

static void ecs_pools(void **state) {
    (void)state;
    run_ecs_pool(GP_ECS_POOL_TAG);
    run_ecs_pool(GP_ECS_POOL_BIT);
}

typedef struct shared_pools {
    gp_concurrent *concurrent;
    gp_thread_local *local;
} shared_pools;

static void churn(void *user) {
    const shared_pools *pools = user;
    for (int count = 0; count < 2000; count++) {
        if (pools->local != NULL) {
            gp_thread_local_return(pools->local, gp_thread_local_get(pools->local));
        } else {
            gp_concurrent_return(pools->concurrent, gp_concurrent_get(pools->concurrent));
        }
    }
}

static void threads_log_whole_rows_in_frame_order(void **state) {
    (void)state;
    shared_pools kinds[2] = {{0}};
    assert_int_equal(gp_concurrent_create(&kinds[0].concurrent, &descs[0]), GP_OK);
    assert_int_equal(gp_thread_local_create(&kinds[1].local, &descs[0]), GP_OK);
    const gp_pool_ref refs[] = {gp_concurrent_ref(kinds[0].concurrent),
                                gp_thread_local_ref(kinds[1].local)};
    for (size_t kind = 0; kind < 2; kind++) {
        gp_diagnostics *diagnostics = log_pool("p", refs[kind]);
        test_thread threads[2];
        assert_true(test_thread_start(&threads[0], churn, &kinds[kind]));
        assert_true(test_thread_start(&threads[1], churn, &kinds[kind]));
        for (int frame = 0; frame < 200; frame++) {
            gp_diagnostics_end_frame(diagnostics);
            gp_thread_yield();
        }
        test_thread_join(&threads[0]);
        test_thread_join(&threads[1]);
        gp_diagnostics_destroy(diagnostics);

        log_row last[2] = {{0}}; /* the two threads' numbers are consecutive */
        size_t counts[2] = {0};
        log_row row = {0};
        for (char *line = file.text; next_row(&line, &row);) {
            const log_row *same = &last[row.thread % 2];
            const log_row *other = &last[1 - row.thread % 2];
            assert_true(row.frame >= same->frame && row.frame >= other->frame);
            assert_true(row.spawn ? !same->spawn : same->spawn && same->id == row.id);
            assert_false(other->spawn && other->id == row.id);
            last[row.thread % 2] = row;
            counts[row.thread % 2]++;
        }
        assert_true(counts[0] == 4000 && counts[1] == 4000);
    }
    gp_concurrent_destroy(kinds[0].concurrent);
    gp_thread_local_destroy(kinds[1].local);
}

static void names_stay_one_cell_of_text(void **state) {
    (void)state;
    static const char *const spellings[][2] = {
        {"big rock", "big rock"},
        {"a,\"b\"", "\"a,\"\"b\"\"\""},
        {"a;b", "\"a;b\""},
        {"=1+1", "'=1+1"},
        {"'x", "''x"},
        {"@a,b", "\"'@a,b\""},
        {" a\n\tb ", "%20a%0A%09b%20"},
        {"5% of %0A", "5% of %250A"},
    };
    for (size_t index = 0; index < COUNT_OF(spellings); index++) {
        gp_array pool;
        assert_int_equal(gp_array_init(&pool, &(gp_array_desc){.object_size = 8}), GP_OK);
        gp_diagnostics *diagnostics = log_pool(spellings[index][0], gp_array_ref(&pool));
        gp_array_get(&pool);
        gp_diagnostics_destroy(diagnostics);
        const char start[] = "frame,op,type,id,size,thread,poolbench\n0,spawn,";
        const char *cell = file.text + strlen(start);
        assert_memory_equal(file.text, start, strlen(start));
        assert_memory_equal(cell, spellings[index][1], strlen(spellings[index][1]));
        assert_memory_equal(cell + strlen(spellings[index][1]), ",0,8,", 5);
        gp_array_destroy(&pool);
    }
}

static void mistakes_and_a_full_disk_leave_the_pools_unharmed(void **state) {
    (void)state;
    gp_stack pool;
    assert_int_equal(gp_stack_init(&pool, &descs[1]), GP_OK);
    gp_pool_ref blind = gp_stack_ref(&pool);
    blind.observe = NULL;
    gp_diagnostics *diagnostics = log_pool("p", gp_stack_ref(&pool));
    assert_int_equal(gp_diagnostics_start_log(diagnostics, write_file, &file), GP_ERROR_EXISTS);
    assert_int_equal(gp_diagnostics_register(diagnostics, "q", gp_stack_ref(&pool)),
                     GP_ERROR_EXISTS);
    assert_int_equal(gp_diagnostics_register(diagnostics, "q", blind), GP_ERROR_ARGUMENT);
    file.room = 20000;
    for (int count = 0; count < 2000; count++) {
        assert_int_equal(gp_stack_return(&pool, gp_stack_get(&pool)), GP_OK);
    }
    assert_int_equal(gp_diagnostics_stop_log(diagnostics), GP_ERROR_WRITE);
    assert_true(file.length > 0 && file.refused == 1);
    assert_int_equal(gp_diagnostics_stop_log(diagnostics), GP_OK);

    empty_file();
    assert_int_equal(gp_diagnostics_register(diagnostics, "q", blind), GP_OK);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, write_file, &file), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, NULL, NULL), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_diagnostics_unregister(diagnostics, "q"), GP_OK);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, write_file, &file), GP_OK);
    assert_int_equal(gp_stack_return(&pool, &pool), GP_ERROR_FOREIGN);
    assert_int_equal(gp_diagnostics_unregister(diagnostics, "p"), GP_OK);
    assert_int_equal(gp_stack_return(&pool, gp_stack_get(&pool)), GP_OK);
    gp_diagnostics_destroy(diagnostics);
    assert_string_equal(file.text, "frame,op,type,id,size,thread,poolbench\n");
    gp_stack_destroy(&pool);
}

static void log_on(test_heap *heap, void *user) {
    gp_array *pool = user;
    gp_diagnostics *diagnostics = NULL;
    empty_file();
    gp_status status = gp_diagnostics_create(
        &diagnostics, &(gp_diagnostics_desc){.allocator = test_heap_allocator(heap)});
    status =
        status == GP_OK ? gp_diagnostics_register(diagnostics, "p", gp_array_ref(pool)) : status;
    status = status == GP_OK ? gp_diagnostics_start_log(diagnostics, write_file, &file) : status;
    for (size_t count = 2; count <= 2000; count *= 10) {
        assert_non_null(gp_array_get_many(pool, count));
        assert_int_equal(gp_array_return(pool, 0), GP_OK);
    }
    status = status == GP_OK ? gp_diagnostics_stop_log(diagnostics) : status;
    assert_int_equal(status, heap->failures == 0 ? GP_OK : GP_ERROR_MEMORY);
    assert_true(file.length == 0 || file.text[file.length - 1] == '\n');
    gp_diagnostics_destroy(diagnostics);
    gp_array_return_all(pool);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    gp_array pool;
    assert_int_equal(gp_array_init(&pool, &(gp_array_desc){.object_size = 8}), GP_OK);
    test_fail_each_allocation(log_on, &pool);
    gp_array_destroy(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stack_pools),
        cmocka_unit_test(concurrent_pools),
        cmocka_unit_test(thread_local_pool),
        cmocka_unit_test(adaptive_pool),
        cmocka_unit_test(keyed_pool_by_key_and_whole),
        cmocka_unit_test(handle_pool),
        cmocka_unit_test(scoped_pool),
        cmocka_unit_test(struct_array),
        cmocka_unit_test(columns),
        cmocka_unit_test(ring),
        cmocka_unit_test(ecs_pools),
        cmocka_unit_test(threads_log_whole_rows_in_frame_order),
        cmocka_unit_test(names_stay_one_cell_of_text),
        cmocka_unit_test(mistakes_and_a_full_disk_leave_the_pools_unharmed),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
