#include "measure/schedule.h"
#include "measure/series.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static void a_preemption_goes_and_a_growth_spike_stays(void **state) {
    (void)state;
    const pb_step steps[4] = {{.loading = true}};
    pb_series series = {0};
    for (int round = 0; round < 5; round++) {
        pb_sample samples[4] = {{70000, 0}, {400, 600}, {90000, 600}, {400, 600}};
        samples[1].second_ns += round == 2 ? 3e6F : 0;
        samples[3].first_ns += round == 4 ? 500 : 0;
        pb_series_add_round(&series, samples, 4);
    }
    pb_totals totals[5];
    double medians[4];
    pb_series_reduce(&series, steps, totals, medians);

    assert_true(medians[0] == 70000 && medians[1] == 1000 && medians[2] == 90600);
    for (int round = 0; round < 5; round++) {
        assert_true(totals[round].loading_ns == 70000);
        assert_true(totals[round].first_ns == (round == 4 ? 91300 : 90800));
        assert_true(totals[round].second_ns == 1800);
        assert_true(totals[round].disturbed_ns == (round == 2 ? 3e6 : 0));
    }
    pb_series_free(&series);
}

static void two_rounds_cannot_say_which_was_disturbed(void **state) {
    (void)state;
    pb_series series = {0};
    pb_series_add_round(&series, &(pb_sample){100, 0}, 1);
    pb_series_add_round(&series, &(pb_sample){1e6F, 0}, 1);
    pb_totals totals[2];
    pb_series_reduce(&series, &(pb_step){0}, totals, NULL);
    assert_true(totals[1].first_ns == 1e6 && totals[1].disturbed_ns == 0);
    pb_series_free(&series);
}

static void turns_balance_places_and_neighbours(void **state) {
    (void)state;
    for (size_t count = 1; count <= 12; count++) {
        int places[12][12] = {{0}};
        int follows[12][12] = {{0}};
        for (size_t turn = 0; turn < 2 * count; turn++) {
            for (size_t place = 0; place < count; place++) {
                size_t worker = pb_schedule_order(count, turn, place);
                places[worker][place]++;
                if (place > 0) {
                    follows[worker][pb_schedule_order(count, turn, place - 1)]++;
                }
            }
        }
        for (size_t one = 0; one < count; one++) {
            for (size_t other = 0; other < count; other++) {
                assert_int_equal(places[one][other], 2);
                assert_int_equal(follows[one][other], one == other ? 0 : 2);
            }
        }
    }
}

static void a_round_that_is_slow_throughout_is_no_preemption(void **state) {
    (void)state;
    enum {
        STEPS = 40,
        ROUNDS = 5
    };
    pb_series series = {0};
    for (int round = 0; round < ROUNDS; round++) {
        pb_sample samples[STEPS];
        for (int step = 0; step < STEPS; step++) {
            samples[step] = (pb_sample){round > 0 ? 1e4F : step == 7 ? 53e4F : 3e4F, 0};
        }
        pb_series_add_round(&series, samples, STEPS);
    }
    pb_totals totals[ROUNDS];
    pb_series_reduce(&series, (pb_step[STEPS]){{.loading = false}}, totals, NULL);
    assert_int_equal(totals[0].first_ns, 30000 * STEPS);
    assert_int_equal(totals[0].disturbed_ns, 500000);
    pb_series_free(&series);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_that_is_slow_throughout_is_no_preemption),
        cmocka_unit_test(a_preemption_goes_and_a_growth_spike_stays),
        cmocka_unit_test(two_rounds_cannot_say_which_was_disturbed),
        cmocka_unit_test(turns_balance_places_and_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
