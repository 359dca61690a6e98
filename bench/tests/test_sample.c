/* The part of a large recording that `run` measures. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "workload/sample.h"

#include <scenarios/builder.h>

#include <stdio.h>
#include <string.h>

enum {
    TYPES = 100,
    FRAMES = 101
};

/* Type t makes t objects in each frame of play. Type 0 makes the most of all, but while loading. */
static sc_trace trace_of(sc_origin origin) {
    sc_builder *builder = sc_builder_create("game", 1.0 / 60);
    for (uint32_t type = 0; type < TYPES; type++) {
        char name[16];
        snprintf(name, sizeof name, "t%u", type);
        sc_builder_add_type(builder, &(sc_type){.name = name, .size = 8, .origin = origin});
    }
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
    for (uint32_t i = 0; i < 20000; i++) {
        sc_builder_spawn(builder, 0, 0);
    }
    for (uint32_t frame = 1; frame < FRAMES; frame++) {
        sc_builder_advance(builder, 1);
        for (uint32_t type = 0; type < TYPES; type++) {
            for (uint32_t i = 0; i < type; i++) {
                sc_builder_despawn(builder, type, sc_builder_spawn(builder, type, 0), 0);
            }
        }
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return trace;
}

static void sample(sc_trace *trace, bool has_frames) {
    sc_stream *stream = sc_stream_of_trace(trace);
    pb_workload workload = {.stream = stream, .outline = sc_stream_outline(stream)};
    assert_true(
        pb_sample_recording(&workload, &(pb_workload_request){.has_frames = has_frames}, true));
    assert_true(pb_workload_finish(&workload, trace));
}

static void the_busiest_sites_and_the_middle_of_play_are_kept(void **state) {
    (void)state;
    sc_trace trace = trace_of(SC_ORIGIN_CALL_SITE);
    sample(&trace, false);
    assert_int_equal(trace.outline.type_count, 64);
    assert_string_equal(trace.outline.types[0].name, "t99");
    assert_string_equal(trace.outline.types[63].name, "t36");
    assert_int_equal(trace.event_count, 58 * 8640);
    assert_int_equal(trace.outline.note_count, 2);
    assert_non_null(strstr(trace.outline.notes[0], "other 36 make 63000 of the 495000"));
    assert_non_null(strstr(trace.outline.notes[1], "frames 22 to 79"));
    sc_trace_free(&trace);
}

static void chosen_frames_and_other_workloads_stay_whole(void **state) {
    (void)state;
    sc_trace trace = trace_of(SC_ORIGIN_CALL_SITE);
    sample(&trace, true);
    assert_int_equal(trace.outline.frame_count, FRAMES);
    sc_trace_free(&trace);

    trace = trace_of(SC_ORIGIN_ENGINE);
    sample(&trace, false);
    assert_int_equal(trace.outline.type_count, TYPES);
    assert_int_equal(trace.outline.frame_count, FRAMES);
    sc_trace_free(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_busiest_sites_and_the_middle_of_play_are_kept),
        cmocka_unit_test(chosen_frames_and_other_workloads_stay_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
