#include "check.h"
#include "synthetic.h"

#include <reports/summary.h>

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
    sc_error error;
    rp_summary_free(&test->summary);
    assert_true(rp_summarize(test->scenario, &test->summary, &error));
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

static void a_gain_inside_the_controls_stray_is_no_difference(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    synthetic_slow_down(test.scenario, ENTRANT_JEMALLOC, 98.0 / 80);
    assert_int_equal(summarize(&test)->best_malloc->over_baseline.outcome, RP_OUTCOME_FASTER);
    synthetic_slow_down(test.scenario, ENTRANT_CONTROL, 1.025);
    assert_int_equal(summarize(&test)->best_malloc->over_baseline.outcome,
                     RP_OUTCOME_NO_DIFFERENCE);
    assert_false(test.summary.disturbed);
    synthetic_slow_down(test.scenario, ENTRANT_CONTROL, 1.025);
    assert_true(summarize(&test)->disturbed);
    release(&test);
}

static void much_preemption_disturbs_a_run(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    test.scenario->entrants[ENTRANT_STACK].rounds[0].disturbed_ns = 360e6;
    assert_near(summarize(&test)->preempted_share, 0.5, 1e-9);
    assert_true(test.summary.disturbed);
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
        cmocka_unit_test(a_gain_inside_the_controls_stray_is_no_difference),
        cmocka_unit_test(much_preemption_disturbs_a_run),
        cmocka_unit_test(intervals_hold_the_truth_19_times_in_20),
        cmocka_unit_test(a_pass_may_be_missing_from_some_rounds),
        cmocka_unit_test(one_round_gives_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
