#include "allocators/plan.h"
#include "game/verdict.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

static rp_entrant entrant(const char *name, double low, double speedup, double high,
                          double anonymous_bytes) {
    return (rp_entrant){.name = name,
                        .role = RP_ENTRANT_ALLOCATOR,
                        .wall_seconds = {1 / speedup, 1 / high, 1 / low},
                        .speedup = {speedup, low, high},
                        .peak_rss_bytes = anonymous_bytes * 2,
                        .peak_anonymous_bytes = anonymous_bytes};
}

static FILE *same_stream(void *stream, const char *path) {
    (void)path;
    return stream;
}

static void only_a_difference_beyond_the_noise_counts(void **state) {
    (void)state;
    rp_entrant entrants[] = {
        entrant("system", 1, 1, 1, 4096),          entrant("unsure", 0.9, 1.5, 2.5, 4096),
        entrant("slight", 1.01, 1.02, 1.03, 2048), entrant("quick", 1.2, 1.25, 1.3, 4096),
        entrant("=slow|er", 0.4, 0.5, 0.6, 4096),  entrant("system again", 0.85, 0.97, 1.1, NAN)};
    entrants[0].role = RP_ENTRANT_BASELINE;
    entrants[5].role = RP_ENTRANT_CONTROL;
    rp_race comparison = {.title = "game", .rounds = 5, .entrants = entrants, .entrant_count = 6};
    pb_judge_entrants(&comparison);

    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert_true(rp_write_allocators(&comparison, 1, &(rp_results){.created = ""},
                                    (rp_destination){same_stream, out}));
    fclose(out);
    static const char *const expected[] = {
        "game,quick,800.000,769.231,833.333,0.000,0.000,1.2500,1.2000,1.3000,faster,8192,4096,5,,",
        "1.5000,0.9000,2.5000,cannot tell",
        "1.0200,1.0100,1.0300,cannot tell",
        "0.5000,0.4000,0.6000,slower",
        "1.1000,control,,,5",
        "game,'=slow|er,",
        "=slow\\|er",
        "quick, 1.25×",
        "slight, with 2.00 KiB",
        "strayed 3.0%",
        "disturbed"};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        if (strstr(text, expected[i]) == NULL) {
            fail_msg("no '%s' in\n%s", expected[i], text);
        }
    }
    free(text);
}

static void no_difference_needs_a_narrow_interval_and_no_frame_limit(void **state) {
    (void)state;
    const struct {
        double high;
        bool hides_gains;
        const char *answer, *verdict;
    } cases[] = {{1.01, false, "none is measurably faster", "| no difference"},
                 {1.3, false, "cannot tell, since", "| cannot tell"},
                 {1.01, true, "Turn the limit off", "| cannot tell"}};
    for (size_t i = 0; i < SC_COUNT(cases); i++) {
        rp_entrant entrants[] = {entrant("system", 1, 1, 1, 4096),
                                 entrant("other", 1 / cases[i].high, 1, cases[i].high, 4096)};
        entrants[0].role = RP_ENTRANT_BASELINE;
        rp_race comparison = {.title = "game",
                              .entrants = entrants,
                              .entrant_count = 2,
                              .hides_gains = cases[i].hides_gains};
        pb_judge_entrants(&comparison);
        sc_string text = {0};
        assert_true(rp_write_allocators(&comparison, 1, &(rp_results){.created = ""},
                                        (rp_destination){same_stream, sc_string_stream(&text)}));
        char *written = sc_string_finish(&text);
        assert_non_null(strstr(written, cases[i].answer));
        assert_non_null(strstr(written, cases[i].verdict));
        free(written);
    }
}

static void a_short_command_runs_several_times_in_a_turn(void **state) {
    (void)state;
    assert_int_equal(pb_runs_in_turn(1), 1);
    assert_int_equal(pb_runs_in_turn(0.008), 3);
    assert_int_equal(pb_runs_in_turn(0.0001), 5);
}

static void rounds_fill_the_time_between_five_and_thirty(void **state) {
    (void)state;
    assert_int_equal(pb_rounds_that_fit(40, 0.5, 5), 16);
    assert_int_equal(pb_rounds_that_fit(40, 60, 5), 5);
    assert_int_equal(pb_rounds_that_fit(40, 0.01, 5), 30);
}

static void replays_make_loading_a_tenth_of_the_process(void **state) {
    (void)state;
    /* Loading takes 1 s and a replay 0.4 s, so 9 s of replays are needed. */
    assert_close(pb_replays_in_process(1.4, 3), 23);
    assert_close(pb_replays_in_process(0, 0), 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_difference_beyond_the_noise_counts),
        cmocka_unit_test(no_difference_needs_a_narrow_interval_and_no_frame_limit),
        cmocka_unit_test(a_short_command_runs_several_times_in_a_turn),
        cmocka_unit_test(rounds_fill_the_time_between_five_and_thirty),
        cmocka_unit_test(replays_make_loading_a_tenth_of_the_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
