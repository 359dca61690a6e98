/* gamepool's event log and poolbench's reader agree: a genre played on logged pools loads as the
 * very same events. The two modules may not include each other, so the test is here. */
#include <gamepool/gamepool.h>
#include <scenarios/stream.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    TYPES = 7,
    MAX_LIVE = 2048
};

/* The names that the game registers, and how they read back. */
static const char *const names[TYPES][2] = {
    {"tree", "tree"},
    {"rock, \"large\"", "rock, \"large\""},
    {"a;b", "a;b"},
    {"=1+1", "'=1+1"},
    {" two\nlines", "%20two%0Alines"},
    {"\xc3\xa9p\xc3\xa9\x65", "\xc3\xa9p\xc3\xa9\x65"},
    {"# 7", "# 7"},
};

/* Even types use the stack pool. Odd ones use the array, which moves its objects. */
typedef struct game_pool {
    gp_stack stack;
    void *objects[MAX_LIVE]; /* by slot */
    gp_array array;          /* each object starts with its slot */
    size_t rows[MAX_LIVE];   /* by slot */
} game_pool;

static bool write_file(const char *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size;
}

static void play_event(game_pool *pool, sc_event event) {
    assert_true(event.slot < MAX_LIVE);
    if (event.type % 2 == 0 && event.despawn) {
        gp_stack_return(&pool->stack, pool->objects[event.slot]);
    } else if (event.type % 2 == 0) {
        pool->objects[event.slot] = gp_stack_get(&pool->stack);
    } else if (event.despawn) {
        size_t row = pool->rows[event.slot];
        gp_array_return(&pool->array, row);
        const uint32_t *moved = gp_array_at(&pool->array, row);
        if (moved != NULL) {
            pool->rows[*moved] = row;
        }
    } else {
        pool->rows[event.slot] = gp_array_count(&pool->array);
        *(uint32_t *)gp_array_get(&pool->array) = event.slot;
    }
}

static void play_with_log(const sc_trace *trace, FILE *file) {
    static game_pool pools[TYPES];
    gp_diagnostics *diagnostics = NULL;
    assert_int_equal(gp_diagnostics_create(&diagnostics, NULL), GP_OK);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, write_file, file), GP_OK);
    for (size_t type = 0; type < TYPES; type++) {
        game_pool *pool = &pools[type];
        size_t size = trace->outline.types[type].size;
        assert_int_equal(gp_stack_init(&pool->stack, &(gp_pool_desc){.object_size = size}), GP_OK);
        assert_int_equal(gp_array_init(&pool->array, &(gp_array_desc){.object_size = size}), GP_OK);
        gp_pool_ref ref = type % 2 == 0 ? gp_stack_ref(&pool->stack) : gp_array_ref(&pool->array);
        assert_int_equal(gp_diagnostics_register(diagnostics, names[type][0], ref), GP_OK);
    }
    for (uint32_t frame = 0, at = 0; frame < trace->outline.frame_count; frame++) {
        for (; at < trace->frame_start[frame + 1]; at++) {
            play_event(&pools[trace->events[at].type], trace->events[at]);
        }
        gp_diagnostics_end_frame(diagnostics);
    }
    assert_int_equal(gp_diagnostics_stop_log(diagnostics), GP_OK);
    gp_diagnostics_destroy(diagnostics);
    for (size_t type = 0; type < TYPES; type++) {
        gp_stack_destroy(&pools[type].stack);
        gp_array_destroy(&pools[type].array);
    }
}

static void a_logged_game_loads_as_what_was_played(void **state) {
    (void)state;
    sc_trace played;
    sc_trace loaded;
    sc_error error;
    assert_true(sc_genre_find("survival")->simulate(&(sc_simulation){.seed = 1}, &played, &error));
    assert_int_equal(played.outline.type_count, TYPES);
    FILE *file = tmpfile();
    assert_non_null(file);
    play_with_log(&played, file);
    rewind(file);
    sc_stream *stream = sc_stream_open(file, "game.csv", &(sc_load_options){0}, NULL, &error);
    assert_non_null(stream);
    assert_true(sc_stream_finish(stream, &loaded, &error));
    fclose(file);

    assert_int_equal(loaded.outline.type_count, TYPES);
    assert_int_equal(loaded.outline.thread_count, 1);
    assert_int_equal(loaded.event_count, played.event_count);
    assert_memory_equal(loaded.frame_start, played.frame_start,
                        (loaded.outline.frame_count + 1) * sizeof(uint32_t));
    for (uint32_t at = 0; at < played.event_count; at++) {
        sc_event wanted = played.events[at];
        sc_event got = loaded.events[at];
        assert_string_equal(loaded.outline.types[got.type].name, names[wanted.type][1]);
        assert_int_equal(loaded.outline.types[got.type].size,
                         played.outline.types[wanted.type].size);
        assert_true(got.slot == wanted.slot && got.despawn == wanted.despawn);
    }
    sc_trace_free(&played);
    sc_trace_free(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_logged_game_loads_as_what_was_played)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
