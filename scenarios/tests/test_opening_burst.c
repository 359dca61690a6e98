#include "loading_help.h"

#include <scenarios/loading.h>

enum {
    FRAMES = 200
};

/* From frame `first` up to `end`, every `step` frames: `count` objects that live `life` frames. */
typedef struct flow {
    uint32_t first, end, step, count, life;
} flow;

static sc_trace play(const flow *flows) {
    sc_builder *builder = sc_builder_create("test", 0.01);
    sc_builder_add_type(builder, &(sc_type){.name = "a", .size = 8});
    static uint32_t slots[100000];
    static uint32_t deaths[100000];
    uint32_t live = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        sc_builder_advance(builder, frame > 0);
        for (const flow *at = flows; at->count > 0; at++) {
            bool due = frame >= at->first && frame < at->end && (frame - at->first) % at->step == 0;
            for (uint32_t i = 0; due && i < at->count; i++) {
                slots[live] = sc_builder_spawn(builder, 0, 0);
                deaths[live++] = frame + at->life;
            }
        }
        for (uint32_t i = live; i-- > 0;) {
            if (deaths[i] == frame) {
                sc_builder_despawn(builder, 0, slots[i], 0);
                slots[i] = slots[--live];
                deaths[i] = deaths[live];
            }
        }
    }
    return finish_trace(builder);
}

static void finds_start_up_and_nothing_else(void **state) {
    (void)state;
    const flow steady = {0, FRAMES, 1, 50, 10};
    const struct {
        const char *what;
        flow flows[4];
        uint32_t loading;
    } cases[] = {
        {"steady", {steady}, 0},
        {"slow to fill", {{0, FRAMES, 1, 50, 80}}, 0},
        {"only grows", {{0, FRAMES, 1, 50, 999}}, 0},
        {"waves", {steady, {0, FRAMES, 40, 3000, 20}}, 0},
        {"lasting waves", {steady, {0, FRAMES, 40, 3000, 999}}, 0},
        {"a late crowd", {steady, {70, 71, 1, 3000, 999}}, 0},
        {"a few lasting objects in play", {steady, {0, 80, 1, 2, 999}}, 0},
        {"a lasting first frame", {steady, {0, 1, 1, 5000, 999}}, 1},
        {"a passing first frame", {steady, {0, 1, 1, 5000, 0}}, 1},
        {"busy first frames that keep nothing", {steady, {0, 60, 1, 5000, 0}}, 0},
        {"a screen after a far larger first frame",
         {steady, {0, 1, 1, 20000, 999}, {1, 21, 1, 60, 999}},
         21},
        {"a second level", {steady, {0, 1, 1, 3000, 999}, {80, 81, 1, 9000, 999}}, 1},
        {"a screen that outlasts play", {{0, 160, 1, 10, 999}, {160, FRAMES, 1, 50, 1}}, 160},
        {"start-up no busier than play", {{0, 60, 1, 50, 999}, {60, FRAMES, 1, 50, 5}}, 60}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        sc_trace trace = play(cases[i].flows);
        sc_error error;
        assert_true(sc_trace_detect_loading(&trace, &error));
        uint32_t loading = trace.outline.marker_count > 0 ? trace.outline.markers[0].frames : 0;
        if (loading != cases[i].loading) {
            fail_msg("%s: %u frames of loading", cases[i].what, loading);
        }
        assert_int_equal(has_note(&trace, "taken as loading"), loading > 0);
        sc_outline_set_loading(&trace.outline, 0);
        assert_int_equal(trace.outline.marker_count + trace.outline.note_count, 0);
        sc_trace_free(&trace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_start_up_and_nothing_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
