#include "loading_help.h"

#include "genres/random.h"
#include "id_map.h"

static sc_builder *with_types(uint32_t size) {
    sc_builder *builder = sc_builder_create("test", 0.01);
    sc_builder_add_type(builder, &(sc_type){.name = "a", .size = size});
    sc_builder_add_type(builder, &(sc_type){.name = "b", .size = 8});
    return builder;
}

static void assert_fails(sc_builder *builder, const char *part) {
    sc_trace trace;
    sc_error error;
    assert_false(sc_builder_finish(builder, &trace, &error));
    if (strstr(error.message, part) == NULL) {
        fail_msg("'%s' lacks '%s'", error.message, part);
    }
}

/* Frame 0: a0 a1 b0, loading until frame 2. Frame 1: a0 leaves. Frame 3: a0, and b0 leaves in bulk.
 */
static sc_trace sample(void) {
    sc_builder *builder = with_types(16);
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 2});
    assert_int_equal(sc_builder_spawn(builder, 0, 0), 0);
    assert_int_equal(sc_builder_spawn(builder, 0, 0), 1);
    assert_int_equal(sc_builder_spawn(builder, 1, 1), 0);
    sc_builder_advance(builder, 1);
    sc_builder_despawn(builder, 0, 0, 1);
    sc_builder_advance(builder, 2);
    assert_int_equal(sc_builder_spawn(builder, 0, 0), 0);
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_BULK_RETURN, .type = 1, .count = 1});
    sc_builder_despawn(builder, 1, 0, 1);
    return finish_trace(builder);
}

static void counts_frames_and_threads(void **state) {
    (void)state;
    sc_trace trace = sample();
    const uint32_t starts[] = {0, 3, 4, 4, 6};
    assert_int_equal(trace.outline.frame_count, 4);
    assert_memory_equal(trace.frame_start, starts, sizeof starts);
    assert_int_equal(trace.outline.thread_count, 2);
    assert_int_equal(trace.outline.types[0].traits, SC_TRAIT_CROSSES_THREADS);
    assert_int_equal(trace.outline.types[1].traits, 0);
    assert_int_equal(sc_trace_peak_live_bytes(&trace), 40);
    const bool *loading = trace.outline.loading;
    assert_true(loading[0] && loading[1] && !loading[2] && !loading[3]);
    assert_types(trace, "a 16 3 1 2;b 8 1 1 1;");
}

static void selects_types(void **state) {
    (void)state;
    sc_trace trace = sample();
    sc_trace part;
    sc_error error;
    assert_true(sc_trace_select(
        &trace, (sc_selection){(uint32_t[]){1}, 1, 0, trace.outline.frame_count}, &part, &error));
    assert_int_equal(part.outline.frame_count, 4);
    assert_int_equal(part.outline.marker_count, 2);
    assert_int_equal(part.outline.markers[1].type, 0);
    assert_int_equal(part.outline.markers[1].event, 1);
    assert_types(part, "b 8 1 1 1;");
    assert_true(sc_trace_select(&trace,
                                (sc_selection){(uint32_t[]){0, 1}, 2, 0, trace.outline.frame_count},
                                &part, &error));
    assert_same_trace(&part, &trace);
    sc_trace_free(&part);
    sc_trace_free(&trace);
}

static void selects_frames(void **state) {
    (void)state;
    sc_trace trace = sample();
    sc_trace part;
    sc_error error;
    assert_true(sc_trace_select(&trace, (sc_selection){.first = 2, .end = 4}, &part, &error));
    assert_int_equal(part.outline.first_frame, 1);
    assert_int_equal(part.outline.frame_count, 3);
    assert_int_equal(part.frame_start[1], 2);
    assert_types(part, "a 16 2 0 2;b 8 1 1 1;");
    assert_true(sc_trace_select(&trace, (sc_selection){.first = 1, .end = 3}, &part, &error));
    const bool *loading = part.outline.loading;
    assert_true(loading[0] && loading[1] && !loading[2]);
    sc_trace_free(&part);
    assert_false(sc_trace_select(&trace, (sc_selection){.first = 2, .end = 5}, &part, &error));
    sc_trace_free(&trace);
}

static void refuses_what_passes_a_limit(void **state) {
    (void)state;
    sc_builder *builder = with_types(1);
    assert_false(sc_builder_expect(builder, 0, SC_MAX_EVENTS + 1));
    assert_fails(builder, "more events");
    builder = with_types(1);
    sc_builder_advance(builder, UINT64_MAX);
    assert_fails(builder, "frames span");
    builder = with_types(1U << 30);
    for (int i = 0; i < 17; i++) {
        assert_null(sc_builder_failure(builder));
        sc_builder_spawn(builder, 0, 0);
    }
    assert_fails(builder, "16 GiB");
    builder = with_types(1);
    sc_builder_spawn(builder, 0, SC_MAX_THREADS);
    assert_fails(builder, "more threads");
    builder = with_types(1);
    for (int i = 2; i <= SC_MAX_TYPES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        assert_null(sc_builder_failure(builder));
        sc_builder_add_type(builder, &(sc_type){.name = name, .size = 1});
    }
    assert_fails(builder, "more types");
}

static void refuses_broken_promises(void **state) {
    (void)state;
    sc_builder *builder = with_types(1);
    sc_builder_despawn(builder, 0, sc_builder_spawn(builder, 0, 0), 0);
    sc_builder_despawn(builder, 0, 0, 0);
    assert_fails(builder, "not live");
    builder = with_types(1);
    sc_builder_add_type(builder, &(sc_type){.name = "a", .size = 1});
    assert_fails(builder, "two types");
    builder = with_types(1);
    sc_builder_outline(builder)->types[0].traits = SC_TRAIT_STABLE | (SC_TRAITS_KNOWN + 1);
    assert_fails(builder, "a trait that this version does not know");
    builder = with_types(1);
    sc_builder_outline(builder)->types[0].cap = 1;
    sc_builder_spawn(builder, 0, 0);
    sc_builder_spawn(builder, 0, 0);
    assert_fails(builder, "above its cap");
    builder = with_types(1);
    sc_builder_spawn(builder, 0, 0);
    sc_builder_spawn(builder, 0, 0);
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_BULK_RETURN, .count = 1});
    sc_builder_despawn(builder, 0, 0, 0);
    assert_fails(builder, "not of all live");
    builder = with_types(1);
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_WAVE, .type = 2});
    assert_fails(builder, "does not fit");
    builder = with_types(1);
    sc_builder_outline(builder)->parallel = true;
    sc_builder_despawn(builder, 0, sc_builder_spawn(builder, 0, 0), 1);
    assert_fails(builder, "two threads");
}

static void id_map_agrees_with_an_array(void **state) {
    (void)state;
    enum {
        IDS = 600000 /* enough for the shards to turn dense */
    };
    static uint32_t model[IDS];
    sc_id_map map = {0};
    sc_random random = sc_random_seeded(1, 0);
    for (uint32_t step = 1; step < 3 * IDS; step++) {
        uint64_t id = sc_random_below(&random, IDS);
        if (sc_random_chance(&random, 0.7)) {
            bool added;
            sc_object *object = sc_id_map_put(&map, id * 16, &added);
            assert_int_equal(added, model[id] == 0);
            assert_int_equal(object->slot, model[id]);
            *object = (sc_object){.slot = model[id] = step, .type = SC_MAX_TYPES - 1};
        } else {
            sc_object object = {0};
            assert_int_equal(sc_id_map_take(&map, id * 16, &object), model[id] != 0);
            assert_int_equal(object.slot, model[id]);
            model[id] = 0;
        }
    }
    sc_id_map_free(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_frames_and_threads),
                                       cmocka_unit_test(selects_types),
                                       cmocka_unit_test(selects_frames),
                                       cmocka_unit_test(refuses_what_passes_a_limit),
                                       cmocka_unit_test(refuses_broken_promises),
                                       cmocka_unit_test(id_map_agrees_with_an_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
