/* The one pass, and the questions that are too small for a file of their own. */
#include "analysis/advised.h"
#include "made_game.h"
#include "unit.h"

#include <scenarios/builder.h>

#include <stdlib.h>

/* 100 frames of play. `fire` churns and drips, `mix` is on another thread, and `load` keeps one
 * level from frame 40. Shutdown makes a few more. */
static const pb_model *play_game(made_game *game) {
    made_begin(game);
    for (uint32_t frame = 1; frame <= 100; frame++) {
        made_churn(game, "fire", 1, 48, 9);
        made_allocate(game, "fire", 1, 16);
        game->thread = 1;
        made_churn(game, "mix", 2, 512, 3);
        made_churn(game, "fire", 1, 48, 1);
        game->thread = 0;
        for (uint32_t i = 0; frame == 40 && i < 500; i++) {
            made_allocate(game, "load", 3, 100);
        }
        made_end_frame(game);
    }
    made_churn(game, "fire", 1, 48, 7);
    return made_model(game);
}

static void sites_are_counted_by_phase_and_by_thread(void **state) {
    (void)state;
    made_game game;
    const pb_model *model = play_game(&game);
    const pb_site *fire = made_site(model, "fire");
    assert_string_equal(fire->label, "fire at game.c:1");
    assert_int_equal(fire->all.allocations, 1107);
    assert_int_equal(fire->play.allocations, 1100);
    assert_int_equal(fire->play.worker_allocations, 100);
    assert_int_equal(fire->play.allocator_ns, 1100 * MADE_CALL_NS);
    assert_int_equal(fire->play.worker_ns, 100 * MADE_CALL_NS);
    assert_int_equal(made_site(model, "mix")->play.worker_allocations, 300);
    assert_int_equal(model->play.allocations, 1100 + 300 + 500);
    assert_int_equal(model->threads[1].play.allocations, 400);
    assert_true(model->threads[0].has_frames);
    assert_false(model->threads[1].has_frames);
    made_close(&game);
}

static void a_site_has_its_sizes_and_is_known_by_the_usual_one(void **state) {
    (void)state;
    made_game game;
    const pb_model *model = play_game(&game);
    const pb_site *fire = made_site(model, "fire");
    assert_int_equal(fire->size_count, 2);
    assert_int_equal(model->sizes[fire->first_size].bytes, 16);
    assert_int_equal(model->sizes[fire->first_size + 1].allocations, 1007);
    assert_int_equal(fire->key.bytes, 48);
    made_close(&game);
}

static void growth_is_of_play_and_only_a_drip_leaks(void **state) {
    (void)state;
    made_game game;
    const pb_model *model = play_game(&game);
    assert_int_equal(made_site(model, "fire")->at_end.bytes, 1600);
    assert_int_equal(pb_growth(&made_site(model, "load")->play).blocks, 500);
    assert_true(made_site(model, "fire")->leaks);
    assert_false(made_site(model, "load")->leaks);
    assert_false(made_site(model, "mix")->leaks);
    assert_int_equal(model->peak_rise_bytes, 1600 + 50000 + 512);
    made_close(&game);
}

typedef struct seen {
    uint32_t frames, calls;
    uint64_t allocations;
} seen;

static void see_frame(void *context, const pb_frame *frame) {
    seen *sum = context;
    assert_int_equal(frame->number, 50 + sum->frames);
    sum->frames++;
    for (size_t i = 0; i < frame->site_count; i++) {
        sum->allocations += frame->sites[i].use.allocations;
    }
}

static void see_call(void *context, rp_frame_call call) {
    (void)call;
    ((seen *)context)->calls++;
}

static void narrower_phases_count_less_but_remember_what_is_live(void **state) {
    (void)state;
    made_game game;
    play_game(&game);
    seen sum = {0};
    const pb_frame_watcher watcher = {&sum, see_frame, see_call, .frame_of_calls = 55};
    pb_model part;
    sc_error error;
    assert_true(pb_model_build(game.stream, pb_phases_between(game.stream, 50, 60), &watcher, &part,
                               &error));
    assert_int_equal(part.all.allocations, 140);
    assert_int_equal(made_site(&part, "load")->at_start.blocks, 500);
    assert_int_equal(made_site(&part, "fire")->at_end.blocks, 59);
    assert_false(made_site(&part, "fire")->leaks); /* ten frames are too few to tell */
    assert_int_equal(sum.frames, 10);
    assert_int_equal(sum.allocations, 140);
    assert_int_equal(sum.calls, 14 + 13);
    pb_model_free(&part);
    made_close(&game);
}

static void play_lies_between_the_first_present_and_the_last(void **state) {
    (void)state;
    made_game game;
    const pb_phases phases = play_game(&game)->phases;
    assert_int_equal(phases.play_first, 1);
    assert_int_equal(phases.play_end, 101);
    assert_int_equal(phases.play_frames, 100);
    assert_true(pb_is_covered(&phases, 101));
    assert_false(pb_is_shown(&phases, 101));
    pb_phases opening = pb_phases_between(game.stream, 0, 1);
    assert_int_equal(opening.play_frames, 0);
    pb_take_loading_as_play(&opening);
    assert_int_equal(opening.play_frames, 1);
    made_close(&game);
}

/* Frames 10 to 14 are loading. Each frame keeps one object of each of three types. */
static sc_stream *log_with_a_loading_screen(void) {
    sc_builder *builder = sc_builder_create("log", 1.0 / 60);
    sc_builder_add_type(builder, &(sc_type){.name = "f", .site = "f at a.c:1", .size = 8});
    sc_builder_add_type(builder, &(sc_type){.name = "bullet", .size = 48});
    sc_builder_add_type(builder, &(sc_type){.name = "f/16", .site = "f at a.c:1", .size = 16});
    for (uint32_t frame = 0; frame < 30; frame++) {
        sc_builder_advance(builder, frame > 0);
        if (frame == 10) {
            sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 5});
        }
        for (uint32_t type = 0; type < 3; type++) {
            sc_builder_spawn(builder, type, 0);
        }
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return sc_stream_of_trace(&trace);
}

static void a_log_has_types_for_sites_and_may_load_in_mid_play(void **state) {
    (void)state;
    sc_stream *stream = log_with_a_loading_screen();
    pb_model model;
    sc_error error;
    assert_true(pb_model_build(stream, pb_phases_of(stream), NULL, &model, &error));
    assert_int_equal(model.phases.play_frames, 25);
    assert_int_equal(model.site_count, 2);
    assert_int_equal(pb_growth(&made_site(&model, "bullet")->play).bytes, 25 * 48);
    assert_int_equal(made_site(&model, "f")->play.allocations, 50);
    assert_int_equal(model.play.worker_allocations, 0);
    pb_model_free(&model);
    sc_stream_close(stream);
}

static void a_long_memory_curve_stays_short_and_keeps_its_peak(void **state) {
    (void)state;
    pb_memory_curve curve = {0};
    for (uint64_t i = 0; i < 10 * (uint64_t)RP_MEMORY_POINTS; i++) {
        pb_add_memory_point(
            &curve, (rp_memory_point){.seconds = (double)i, .peak_bytes = i == 2 ? 999 : 5});
    }
    assert_true(curve.count >= RP_MEMORY_POINTS / 2 && curve.count <= RP_MEMORY_POINTS);
    assert_int_equal(pb_peak_live_bytes(&curve), 999);
    const double last_seconds = curve.points[curve.count - 1].seconds;
    assert_false(pb_memory_point_is_due(&curve, last_seconds + 1));
    assert_true(pb_memory_point_is_due(&curve, last_seconds + 1000));
    free(curve.points);
}

static void every_row_is_advised_but_dont_pool(void **state) {
    (void)state;
    assert_true(pb_is_advised(&(rp_tuning_row){.verdict = "pool"}));
    assert_true(pb_is_advised(&(rp_tuning_row){.verdict = "inconclusive"}));
    assert_true(pb_is_advised(&(rp_tuning_row){.verdict = ""}));
    assert_false(pb_is_advised(&(rp_tuning_row){.verdict = "dont_pool"}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_are_counted_by_phase_and_by_thread),
        cmocka_unit_test(a_site_has_its_sizes_and_is_known_by_the_usual_one),
        cmocka_unit_test(growth_is_of_play_and_only_a_drip_leaks),
        cmocka_unit_test(narrower_phases_count_less_but_remember_what_is_live),
        cmocka_unit_test(play_lies_between_the_first_present_and_the_last),
        cmocka_unit_test(a_log_has_types_for_sites_and_may_load_in_mid_play),
        cmocka_unit_test(a_long_memory_curve_stays_short_and_keeps_its_peak),
        cmocka_unit_test(every_row_is_advised_but_dont_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
