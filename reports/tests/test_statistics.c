#include "check.h"

#include <reports/statistics.h>

static void student_matches_the_printed_tables(void **state) {
    (void)state;
    assert_near(rp_student_t(0.95, 1), 12.706, 0.001);
    assert_near(rp_student_t(0.95, 2), 4.303, 0.001);
    assert_near(rp_student_t(0.95, 5), 2.571, 0.001);
    assert_near(rp_student_t(0.95, 30), 2.042, 0.001);
    assert_near(rp_student_t(0.999, 10), 4.587, 0.001);
    assert_near(rp_student_t(0.95, 1000000), 1.96, 0.003);
    assert_true(isnan(rp_student_t(0.95, 0)));
}

static void quantiles_interpolate(void **state) {
    (void)state;
    double samples[] = {4, 1, 3, 2};
    assert_near(rp_quantile(samples, 4, 0), 1, 0);
    assert_near(rp_quantile(samples, 4, 0.5), 2.5, 0);
    assert_near(rp_quantile(samples, 4, 1), 4, 0);
    assert_true(isnan(rp_quantile(samples, 0, 0.5)));
    samples[3] = NAN;
    assert_true(isnan(rp_quantile(samples, 4, 0)));
}

static void a_mean_has_students_interval(void **state) {
    (void)state;
    const double samples[] = {9, 10, 11};
    rp_interval mean = rp_mean(samples, 3);
    assert_near(mean.value, 10, 1e-12);
    assert_near(mean.low, 10 - 4.3027 / sqrt(3), 0.001);
    assert_near(mean.high, 10 + 4.3027 / sqrt(3), 0.001);
    assert_near(rp_mean(samples, 1).value, 9, 0);
    assert_true(isnan(rp_mean(samples, 1).low));
    assert_true(isnan(rp_mean(samples, 0).value));
}

static void pairing_cancels_drift(void **state) {
    (void)state;
    const double slow[] = {20, 200, 60};
    const double fast[] = {10, 100, 30};
    const double unmeasured[] = {10, 0, 30};
    rp_interval ratio = rp_paired_ratio(slow, fast, 3);
    assert_near(ratio.low, 2, 1e-9);
    assert_near(ratio.high, 2, 1e-9);
    assert_true(isnan(rp_paired_ratio(slow, unmeasured, 3).value));
}

static void a_difference_clears_the_interval_and_the_noise(void **state) {
    (void)state;
    assert_true(rp_ratio_differs((rp_interval){1.02, 1.01, 1.03}, NAN));
    assert_true(rp_ratio_differs((rp_interval){0.9, 0.88, 0.92}, 0.03));
    assert_false(rp_ratio_differs((rp_interval){1.02, 1.01, 1.03}, 0.03));
    assert_false(rp_ratio_differs((rp_interval){1.2, 0.99, 1.45}, 0));
    assert_false(rp_ratio_differs((rp_interval){2, NAN, NAN}, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_matches_the_printed_tables),
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(a_mean_has_students_interval),
        cmocka_unit_test(pairing_cancels_drift),
        cmocka_unit_test(a_difference_clears_the_interval_and_the_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
