#include <reports/judge.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define TIMES(array) ((rp_times){array, sizeof(array) / sizeof(double), 0})

static void a_difference_must_clear_its_interval_and_the_noise(void **state) {
    (void)state;
    assert_int_equal(rp_judge((rp_interval){1.02, 1.01, 1.03}, NAN), RP_OUTCOME_FASTER);
    assert_int_equal(rp_judge((rp_interval){0.9, 0.88, 0.92}, 0.03), RP_OUTCOME_SLOWER);
    assert_int_equal(rp_judge((rp_interval){1.02, 1.01, 1.03}, 0.03), RP_OUTCOME_NO_DIFFERENCE);
    assert_int_equal(rp_judge((rp_interval){0.98, 0.97, 0.99}, 0.03), RP_OUTCOME_NO_DIFFERENCE);
    assert_int_equal(rp_judge((rp_interval){1.2, 0.99, 1.45}, 0), RP_OUTCOME_NO_DIFFERENCE);
    assert_int_equal(rp_judge((rp_interval){2, NAN, NAN}, 0), RP_OUTCOME_UNKNOWN);
}

static void pairing_cancels_drift_and_skips_what_was_not_measured(void **state) {
    (void)state;
    const double baseline[] = {100, 400, NAN, 250, 30};
    const struct {
        int other;
        double ns;
    } rounds[] = {{0, 50}, {0, 200}, {0, 7}, {0, 125}, {0, 0}};
    const rp_interval speedup = rp_speedup(RP_TIMES_OF(rounds, 5, ns), TIMES(baseline));
    assert_true(fabs(speedup.low - 2) < 1e-9 && fabs(speedup.high - 2) < 1e-9);
    assert_true(fabs(rp_control_stray(TIMES(baseline), RP_TIMES_OF(rounds, 5, ns)) - 0.5) < 1e-9);
}

static void the_fastest_is_the_first_with_the_least_geometric_mean(void **state) {
    (void)state;
    const double unmeasured[] = {NAN, NAN};
    const double steady[] = {11, 11};
    const double uneven[] = {4, 25};
    const rp_times entrants[] = {TIMES(unmeasured), TIMES(steady), TIMES(uneven), TIMES(uneven)};
    rp_fastest fastest = {0};
    for (size_t i = 0; i < 4; i++) {
        rp_fastest_offer(&fastest, &entrants[i], rp_typical_time(entrants[i]).value);
        assert_ptr_equal(fastest.entrant, &entrants[i < 3 ? i : 2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_difference_must_clear_its_interval_and_the_noise),
        cmocka_unit_test(pairing_cancels_drift_and_skips_what_was_not_measured),
        cmocka_unit_test(the_fastest_is_the_first_with_the_least_geometric_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
