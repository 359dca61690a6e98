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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_matches_the_printed_tables),
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(a_mean_has_students_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
