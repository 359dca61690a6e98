#include "allocators/census.h"
#include "allocators/comparison.h"
#include "allocators/hyperfine.h"

#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Above any real process's id, so that nothing is sampled. */
enum {
    SHELL = 1 << 30,
    CHILD,
    SPAWNED
};

static void quoting_keeps_each_word_whole(void **state) {
    (void)state;
    char *line = pb_quote_words((const char *[]){"./game", "a b", "", "it's", "#$;%s", NULL});
    assert_string_equal(line, "./game 'a b' '' 'it'\\''s' '#$;%s'");
    free(line);
}

static void log_event(FILE *log, pb_probe_event event, int32_t id, const char *program) {
    pb_probe_record record = {.event = event, .id = id, .parent = SHELL, .provider = "/libc"};
    snprintf(record.program, sizeof record.program, "%s", program);
    assert_int_equal(fwrite(&record, sizeof record, 1, log), 1);
    fflush(log);
}

static bool answered_after(pb_census *census, FILE *log, pb_probe_event event, int32_t id,
                           const char *program) {
    log_event(log, event, id, program);
    pb_census_update(census, fileno(log));
    return pb_census_all_answered(census);
}

static void a_started_program_is_owed_until_it_answers(void **state) {
    (void)state;
    FILE *log = tmpfile();
    pb_census census = {0};
    pb_census_expect(&census, SHELL, "launcher");
    assert_false(pb_census_all_answered(&census));
    assert_true(answered_after(&census, log, PB_PROBE_STARTED, SHELL, "/bin/sh"));
    assert_true(answered_after(&census, log, PB_PROBE_FORKED, CHILD, ""));
    assert_false(answered_after(&census, log, PB_PROBE_EXECUTING, CHILD, "/missing"));
    assert_true(answered_after(&census, log, PB_PROBE_EXEC_FAILED, CHILD, ""));
    assert_false(answered_after(&census, log, PB_PROBE_EXECUTING, CHILD, "/game"));
    assert_true(answered_after(&census, log, PB_PROBE_STARTED, CHILD, "/game"));

    /* A child may answer before its parent has logged the spawn. */
    assert_true(answered_after(&census, log, PB_PROBE_STARTED, SPAWNED, "/helper"));
    assert_true(answered_after(&census, log, PB_PROBE_SPAWNED, SPAWNED, "/helper"));
    assert_false(answered_after(&census, log, PB_PROBE_SPAWNED, SPAWNED + 1, "/static"));
    assert_string_equal(census.programs[census.count - 1].path, "/static");
    pb_census_free(&census);
    fclose(log);
}

static rp_entrant entrant(const char *name, double low, double speedup, double high,
                          double anonymous_bytes) {
    return (rp_entrant){.name = name,
                        .role = RP_ENTRANT_ALLOCATOR,
                        .wall_seconds = {1 / speedup, 1 / high, 1 / low},
                        .speedup = {speedup, low, high},
                        .peak_rss_bytes = anonymous_bytes * 2,
                        .peak_anonymous_bytes = anonymous_bytes};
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
    pb_comparison_decide(&comparison);

    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    rp_write_allocators_csv(out, &comparison, 1);
    assert_true(rp_write_allocators_markdown(out, &comparison, 1, &(rp_results){.created = ""}));
    fclose(out);
    static const char *const expected[] = {
        "game,quick,800.000,769.231,833.333,0.000,0.000,1.2500,1.2000,1.3000,faster,8192,4096,5,,",
        "1.5000,0.9000,2.5000,no difference",
        "1.0200,1.0100,1.0300,no difference",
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoting_keeps_each_word_whole),
        cmocka_unit_test(a_started_program_is_owed_until_it_answers),
        cmocka_unit_test(only_a_difference_beyond_the_noise_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
