#include "check.h"
#include "synthetic.h"

#include <reports/summary.h>
#include <scenarios/base.h>

typedef struct fixture {
    rp_results results;
    rp_scenario *scenario;
    rp_summary summary;
} fixture;

static fixture make(synthetic_run run) {
    rp_results results = synthetic_results(run);
    return (fixture){.results = results, .scenario = results.scenarios};
}

static const rp_summary *summarize(fixture *test) {
    rp_summary_free(&test->summary);
    test->summary = rp_summarize(test->scenario);
    return &test->summary;
}

static void release(fixture *test) {
    rp_summary_free(&test->summary);
    rp_results_free(&test->results);
}

static void figures_follow_from_the_samples(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    const rp_figures *array = summarize(&test)->fastest;
    assert_near(array->frame_ns, 25e3, 1e-6);
    assert_near(array->over_baseline.speedup.value, 4, 1e-9);
    assert_near(array->over_baseline.saved_ns.value, 75e3, 1e-6);
    assert_near(array->over_best_malloc.speedup.value, 3.2, 1e-9);
    assert_near(array->layout_saved_ns, 30e3, 1e-6);
    assert_near(array->allocation_saved_ns, 45e3, 1e-6);
    assert_near(array->op_ns.value, 750, 1e-6);
    assert_near(array->get_ns, 1125, 1e-6);
    assert_near(array->return_ns, 375, 1e-6);
    assert_near(array->iterate_ns, 100, 1e-6);
    assert_near(array->warm_frame_ns, 12.5e3, 1e-6);
    assert_near(array->setup_ns, 7000, 0);
    /* The loading frames are the slowest of all, and count in none of these. */
    assert_near(array->first_frames_ns, 25e3, 35);
    assert_near(array->frame_p99_ns, 25e3, 35);
    assert_near(array->frame_max_ns, 125e3, 175);
    assert_near(array->worst_frame, SYNTHETIC_SPIKE_FRAME, 0);
    release(&test);
}

static void the_floor_and_the_control_never_win(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    synthetic_slow_down(test.scenario, ENTRANT_CONTROL, 0.01);
    test.scenario->entrants[ENTRANT_CONTROL].memory.peak_rss_bytes = 1;
    const rp_summary *summary = summarize(&test);
    assert_string_equal(summary->fastest->label, "array");
    assert_string_equal(summary->leanest->label, "array");
    assert_string_equal(summary->best_stable_pool->label, "stack");
    assert_string_equal(summary->best_malloc->label, "malloc (jemalloc)");
    assert_int_equal(summary->ranked_count, 4);
    release(&test);
}

static void our_own_malloc_is_never_the_best_malloc(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    rp_run_entrant *ours = &test.scenario->entrants[ENTRANT_JEMALLOC];
    free(ours->provider);
    ours->provider = sc_copy_text("libgamepool_malloc.so");
    const rp_summary *summary = summarize(&test);
    assert_ptr_equal(summary->best_malloc, summary->baseline);
    release(&test);
}

static void a_gain_inside_the_controls_stray_is_no_difference(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    synthetic_slow_down(test.scenario, ENTRANT_JEMALLOC, 98.0 / 80);
    assert_int_equal(summarize(&test)->best_malloc->over_baseline.outcome, RP_OUTCOME_FASTER);
    synthetic_slow_down(test.scenario, ENTRANT_CONTROL, 1.025);
    assert_int_equal(summarize(&test)->best_malloc->over_baseline.outcome,
                     RP_OUTCOME_NO_DIFFERENCE);
    assert_int_equal(test.summary.doubt, RP_DOUBT_NONE);
    synthetic_slow_down(test.scenario, ENTRANT_CONTROL, 1.025);
    assert_int_equal(summarize(&test)->doubt, RP_DOUBT_CONTROL_DIFFERS);
    release(&test);
}

static void preemptions_that_were_taken_out_raise_no_doubt_until_they_are_many(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    test.scenario->entrants[ENTRANT_STACK].rounds[0].disturbed_ns = 90e6;
    assert_near(summarize(&test)->preempted_share, 0.2, 1e-9);
    assert_int_equal(test.summary.doubt, RP_DOUBT_NONE);
    test.scenario->entrants[ENTRANT_STACK].rounds[0].disturbed_ns = 360e6;
    assert_int_equal(summarize(&test)->doubt, RP_DOUBT_PREEMPTIONS);
    release(&test);
}

static void a_stray_that_the_interval_covers_raises_no_doubt_until_that_is_wide(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    rp_round *control = test.scenario->entrants[ENTRANT_CONTROL].rounds;
    control[0].play_ns *= 1.1;
    control[1].play_ns *= 1.1;
    assert_true(summarize(&test)->control_stray > 0.03);
    assert_int_equal(test.summary.doubt, RP_DOUBT_NONE);
    control[2].play_ns *= 0.7;
    assert_int_equal(summarize(&test)->doubt, RP_DOUBT_CONTROL_SCATTERS);
    release(&test);
}

static void get_and_return_add_up_to_the_ops(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    test.scenario->play_returns /= 2;
    for (size_t i = 0; i < test.scenario->round_count; i++) {
        test.scenario->entrants[ENTRANT_ARRAY].rounds[i].get_ns *= 2;
    }
    const rp_figures *array = summarize(&test)->fastest;
    assert_near(array->get_ns * 2 + array->return_ns, array->op_ns.value * 3, 1e-6);
    assert_near(array->get_ns / array->return_ns, 3, 1e-9);
    release(&test);
}

/* With frames of 1 ms, a time counts from 10 µs. */
static fixture make_with_short_frames(void) {
    fixture test = make((synthetic_run){0});
    test.scenario->frame_seconds = 1e-3;
    return test;
}

static void set_worst_frame(fixture *test, size_t index, double ns) {
    rp_run_entrant *entrant = &test->scenario->entrants[index];
    entrant->frame_ns[SYNTHETIC_SPIKE_FRAME] = ns;
    for (size_t i = 0; i < test->scenario->round_count; i++) {
        entrant->rounds[i].worst_ns = ns;
    }
}

static void a_negligible_gain_is_a_tie(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    test.scenario->entrants[ENTRANT_JEMALLOC].memory.peak_rss_bytes = 1 << 20;
    test.scenario->frame_seconds = 0.1;
    assert_int_equal(summarize(&test)->best_pool->finding, RP_FINDING_TIE);
    assert_int_equal(test.summary.best_pool->over_best_malloc.outcome, RP_OUTCOME_FASTER);
    test.scenario->frame_seconds = 0.02; /* only the worst frame's 275 µs now counts */
    const rp_figures *pool = summarize(&test)->best_pool;
    assert_int_equal(pool->finding, RP_FINDING_POOL_WINS);
    assert_int_equal(pool->weighings[RP_MEASURE_WORST_FRAME].effect, RP_EFFECT_GAIN);
    assert_int_equal(pool->weighings[RP_MEASURE_FRAME].effect, RP_EFFECT_NEGLIGIBLE);
    release(&test);
}

static void a_faster_pool_that_loses_elsewhere_does_not_win(void **state) {
    (void)state;
    fixture test = make_with_short_frames();
    set_worst_frame(&test, ENTRANT_ARRAY, 900e3);
    assert_int_equal(summarize(&test)->fastest->finding, RP_FINDING_TRADE_OFF);
    assert_string_equal(test.summary.best_pool->label, "stack");
    test.scenario->entrants[ENTRANT_STACK].memory.peak_rss_bytes = 4 << 20;
    assert_int_equal(summarize(&test)->best_stable_pool->finding, RP_FINDING_TRADE_OFF);
    test.scenario->frame_seconds = 0.04;
    assert_int_equal(summarize(&test)->best_pool->finding, RP_FINDING_MALLOC_WINS);
    release(&test);
}

static void a_gain_that_another_malloc_brings_too_is_no_win(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    set_worst_frame(&test, ENTRANT_BASELINE, 130e3);
    const rp_figures *pool = summarize(&test)->best_pool;
    assert_int_equal(pool->weighings[RP_MEASURE_WORST_FRAME].effect, RP_EFFECT_MATCHED);
    assert_int_equal(pool->weighings[RP_MEASURE_MEMORY].effect, RP_EFFECT_MATCHED);
    assert_ptr_equal(pool->weighings[RP_MEASURE_MEMORY].rival, test.summary.baseline);
    assert_int_equal(pool->finding, RP_FINDING_TIE);
    release(&test);
}

static void a_gain_that_the_noise_could_hide_is_no_tie(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    test.scenario->entrants[ENTRANT_ARRAY].rounds[0].worst_ns *= 20;
    test.scenario->entrants[ENTRANT_ARRAY].rounds[1].worst_ns *= 20;
    assert_int_equal(summarize(&test)->best_pool->finding, RP_FINDING_CANNOT_TELL);
    release(&test);
}

static void a_far_longer_frame_is_never_perhaps_a_gain(void **state) {
    (void)state;
    fixture test = make_with_short_frames();
    set_worst_frame(&test, ENTRANT_ARRAY, 2000e3);
    test.scenario->entrants[ENTRANT_ARRAY].rounds[0].worst_ns = 20e3;
    test.scenario->entrants[ENTRANT_ARRAY].rounds[1].worst_ns = 20e3;
    const rp_figures *array = summarize(&test)->fastest;
    assert_int_equal(array->weighings[RP_MEASURE_WORST_FRAME].effect, RP_EFFECT_MAY_LOSE);
    assert_int_equal(array->finding, RP_FINDING_TRADE_OFF);
    release(&test);
}

static void quick_calls_that_no_frame_shows_are_no_win(void **state) {
    (void)state;
    fixture test = make_with_short_frames();
    synthetic_slow_down(test.scenario, ENTRANT_STACK, 1.6);
    set_worst_frame(&test, ENTRANT_STACK, 400e3);
    const rp_figures *stack = summarize(&test)->best_stable_pool;
    assert_int_equal(stack->weighings[RP_MEASURE_CALLS].effect, RP_EFFECT_UNDONE);
    assert_int_equal(stack->finding, RP_FINDING_TIE);
    release(&test);
}

static void a_pool_that_moved_what_must_not_move_cannot_win(void **state) {
    (void)state;
    fixture test = make_with_short_frames();
    test.scenario->types[0].stable = true;
    assert_string_equal(summarize(&test)->best_pool->label, "stack");
    assert_string_equal(test.summary.fastest->label, "stack");
    test.scenario->entrants[ENTRANT_ARRAY].with_stack = true;
    assert_string_equal(summarize(&test)->best_pool->label, "array");
    release(&test);
}

static void memory_that_the_objects_cannot_fit_in_names_no_leanest(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    test.scenario->entrants[ENTRANT_JEMALLOC].memory.peak_rss_bytes = 0;
    assert_null(summarize(&test)->leanest);
    assert_int_equal(test.summary.best_pool->weighings[RP_MEASURE_MEMORY].effect,
                     RP_EFFECT_UNMEASURED);
    release(&test);
}

static void intervals_hold_the_truth_19_times_in_20(void **state) {
    (void)state;
    int held = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        fixture test = make((synthetic_run){.rounds = 4, .noise = 0.05, .seed = seed});
        rp_interval speedup = summarize(&test)->fastest->over_baseline.speedup;
        held += speedup.low <= 4 && 4 <= speedup.high;
        release(&test);
    }
    assert_near(held / 600.0, 0.95, 0.025);
}

static void a_pass_may_be_missing_from_some_rounds(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    rp_round *round = &test.scenario->entrants[ENTRANT_ARRAY].rounds[4];
    round->events_ns = round->get_ns = round->warm_ns = NAN;
    const rp_figures *array = summarize(&test)->fastest;
    assert_near(array->op_ns.low, 750, 1e-6);
    assert_near(array->get_ns, 1125, 1e-6);
    assert_near(array->warm_over_baseline.speedup.value, 4, 1e-9);
    release(&test);
}

static void one_round_gives_no_verdict(void **state) {
    (void)state;
    fixture test = make((synthetic_run){.rounds = 1});
    assert_int_equal(summarize(&test)->fastest->over_baseline.outcome, RP_OUTCOME_UNKNOWN);
    release(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_follow_from_the_samples),
        cmocka_unit_test(the_floor_and_the_control_never_win),
        cmocka_unit_test(our_own_malloc_is_never_the_best_malloc),
        cmocka_unit_test(a_gain_inside_the_controls_stray_is_no_difference),
        cmocka_unit_test(preemptions_that_were_taken_out_raise_no_doubt_until_they_are_many),
        cmocka_unit_test(a_stray_that_the_interval_covers_raises_no_doubt_until_that_is_wide),
        cmocka_unit_test(get_and_return_add_up_to_the_ops),
        cmocka_unit_test(a_negligible_gain_is_a_tie),
        cmocka_unit_test(a_far_longer_frame_is_never_perhaps_a_gain),
        cmocka_unit_test(quick_calls_that_no_frame_shows_are_no_win),
        cmocka_unit_test(a_faster_pool_that_loses_elsewhere_does_not_win),
        cmocka_unit_test(a_gain_that_another_malloc_brings_too_is_no_win),
        cmocka_unit_test(a_gain_that_the_noise_could_hide_is_no_tie),
        cmocka_unit_test(a_pool_that_moved_what_must_not_move_cannot_win),
        cmocka_unit_test(memory_that_the_objects_cannot_fit_in_names_no_leanest),
        cmocka_unit_test(intervals_hold_the_truth_19_times_in_20),
        cmocka_unit_test(a_pass_may_be_missing_from_some_rounds),
        cmocka_unit_test(one_round_gives_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
