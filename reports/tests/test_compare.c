#include "check.h"
#include "synthetic.h"

#include <reports/compare.h>

typedef struct fixture {
    rp_results before;
    rp_results after;
    rp_comparison comparison;
} fixture;

/* The new run is on a machine that has become a twentieth slower. */
static fixture make(synthetic_run run) {
    fixture test = {.before = synthetic_results(run)};
    run.seed += 1000;
    run.machine_pace = 1.05;
    test.after = synthetic_results(run);
    return test;
}

static size_t regressions(fixture *test, double threshold) {
    rp_comparison_free(&test->comparison);
    test->comparison = rp_compare(&test->before, &test->after, threshold);
    return test->comparison.regression_count;
}

static const char *markdown(fixture *test) {
    regressions(test, 0.05);
    FILE *out = capture_begin();
    assert_true(rp_write_comparison(out, &test->comparison, RP_FORMAT_MARKDOWN));
    return capture_end(out);
}

static void release(fixture *test) {
    rp_comparison_free(&test->comparison);
    rp_results_free(&test->before);
    rp_results_free(&test->after);
}

/* Of 40 pairs of runs with about 100 entrants, how many show a regression. */
static int alarms(size_t rounds, double noise, double planted) {
    int count = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        fixture test = make((synthetic_run){
            .scenarios = 7, .extra_pools = 11, .rounds = rounds, .noise = noise, .seed = seed});
        synthetic_slow_down(&test.after.scenarios[seed % 7], ENTRANT_STACK, planted);
        count += regressions(&test, 0.05) > 0;
        release(&test);
    }
    return count;
}

static void noise_alone_raises_no_alarm(void **state) {
    (void)state;
    assert_int_equal(alarms(8, 0.02, 1), 0);
    assert_true(alarms(3, 0.08, 1) <= 2);
}

static void one_slower_entrant_in_a_hundred_is_found(void **state) {
    (void)state;
    assert_true(alarms(16, 0.02, 1.10) >= 38);
    assert_true(alarms(5, 0.02, 1.20) >= 38);
}

static void noisy_runs_say_what_they_could_hide(void **state) {
    (void)state;
    fixture test = make((synthetic_run){.rounds = 3, .noise = 0.2});
    assert_contains(markdown(&test), "Noise hides changes in time of up to");
    release(&test);
    test = make((synthetic_run){.rounds = 20, .noise = 0.005});
    assert_lacks(markdown(&test), "Noise hides");
    release(&test);
}

static void the_threshold_decides_a_clear_change(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    synthetic_slow_down(test.after.scenarios, ENTRANT_STACK, 1.04);
    synthetic_slow_down(test.after.scenarios, ENTRANT_ARRAY, 0.5);
    assert_int_equal(regressions(&test, 0.05), 0);
    assert_int_equal(regressions(&test, 0.03), 1);
    assert_contains(markdown(&test), "| game1 | array | 4.00× | 8.00× | **-50.0%** |");
    release(&test);
}

static void a_machine_in_another_state_widens_the_noise(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    rp_scenario *after = test.after.scenarios;
    /* A neighbour slows everything by 40%, and the array by 12% more. */
    for (size_t i = 0; i < after->entrant_count; i++) {
        synthetic_slow_down(after, i, i == ENTRANT_ARRAY ? 1.4 * 1.12 : 1.4);
    }
    assert_int_equal(regressions(&test, 0.05), 0);
    assert_contains(markdown(&test), "own time for game1 changed by +47.0%");
    synthetic_slow_down(after, ENTRANT_STACK, 1.2);
    assert_int_equal(regressions(&test, 0.05), 1);
    /* The floor is never judged, but its moving shows that ratios do. */
    synthetic_slow_down(after, ENTRANT_FLOOR, 1.2);
    assert_int_equal(regressions(&test, 0.05), 0);
    release(&test);
}

static void memory_is_judged_beyond_its_pages(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    rp_memory *before = &test.before.scenarios->entrants[ENTRANT_STACK].memory;
    rp_memory *after = &test.after.scenarios->entrants[ENTRANT_STACK].memory;
    before->peak_rss_bytes = 8192;
    after->peak_rss_bytes = 40960;
    assert_int_equal(regressions(&test, 0.05), 0);
    after->peak_rss_bytes = 8 << 20;
    assert_int_equal(regressions(&test, 0.05), 1);
    after->peak_rss_bytes = NAN;
    assert_int_equal(regressions(&test, 0.05), 0);
    after->peak_reserved_bytes *= 1.1;
    assert_contains(markdown(&test), "| **+10.0%** |  | regressed: memory |");
    release(&test);
}

static void unlike_runs_get_warnings(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    assert_lacks(markdown(&test), "Warning");
    synthetic_rename(&test.after.machine.items[0].value, "<Other>");
    synthetic_rename(&test.after.compiler.items[0].value, "cc 2");
    test.after.scenarios->workload_hash++;
    synthetic_slow_down(test.after.scenarios, ENTRANT_STACK, 2);
    const char *text = markdown(&test);
    assert_contains(text, "machine differs: cpu was Made-up CPU, and is now &lt;Other&gt;.");
    assert_contains(text, "compiler differs");
    assert_contains(text, "workload of game1 differs");
    assert_contains(text, "no entrant could be judged");
    assert_contains(text, "+100.0%");
    release(&test);
}

static void entrants_appear_and_vanish(void **state) {
    (void)state;
    fixture test = make((synthetic_run){.scenarios = 2});
    synthetic_rename(&test.after.scenarios[0].entrants[ENTRANT_STACK].strategy, "heap");
    synthetic_rename(&test.after.scenarios[1].name, "sequel");
    const char *text = markdown(&test);
    assert_contains(text, "6 appeared and 6 vanished");
    assert_contains(text, "| game1 | heap |  | 2.00× |  |  |  |  | appeared |");
    assert_contains(text, "| game1 | stack | 2.00× |  |  |  |  |  | vanished |");
    assert_int_equal(test.comparison.regression_count, 0);
    release(&test);
}

static void a_huge_comparison_fits_a_comment_and_keeps_its_regression(void **state) {
    (void)state;
    fixture test = make((synthetic_run){.scenarios = 60, .extra_pools = 14});
    synthetic_slow_down(&test.after.scenarios[59], ENTRANT_STACK, 1.5);
    const char *text = markdown(&test);
    assert_true(strlen(text) < 65536);
    assert_contains(text, "| game60 | stack | 2.00× | 1.33× | **+50.0%** |");
    assert_contains(text, "rows are left out");
    release(&test);
}

static void a_change_of_method_is_no_regression(void **state) {
    (void)state;
    fixture test = make((synthetic_run){0});
    synthetic_slow_down(test.after.scenarios, ENTRANT_ARRAY, 2);
    assert_int_equal(regressions(&test, 0.05), 1);
    test.before.scenarios->entrants[ENTRANT_ARRAY].split = true;
    assert_int_equal(regressions(&test, 0.05), 0);
    assert_contains(markdown(&test), "array keeps the objects of game1 in another way");
    synthetic_slow_down(test.after.scenarios, ENTRANT_STACK, 2);
    test.after.scenarios->play_gets += 300; /* frames that were loading are play */
    assert_int_equal(regressions(&test, 0.05), 0);
    release(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_alone_raises_no_alarm),
        cmocka_unit_test(a_change_of_method_is_no_regression),
        cmocka_unit_test(one_slower_entrant_in_a_hundred_is_found),
        cmocka_unit_test(noisy_runs_say_what_they_could_hide),
        cmocka_unit_test(the_threshold_decides_a_clear_change),
        cmocka_unit_test(a_machine_in_another_state_widens_the_noise),
        cmocka_unit_test(memory_is_judged_beyond_its_pages),
        cmocka_unit_test(unlike_runs_get_warnings),
        cmocka_unit_test(entrants_appear_and_vanish),
        cmocka_unit_test(a_huge_comparison_fits_a_comment_and_keeps_its_regression),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
