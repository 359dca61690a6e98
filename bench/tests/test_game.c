/* The rules by which copies of a game are proven, timed and weighed. */
#include "game/entrant.h"
#include "game/quoting.h"
#include "game/settings.h"
#include "unit.h"

#include <scenarios/frame_source.h>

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

static bool all_answered(const pb_census *census) {
    for (size_t i = 0; i < census->count; i++) {
        if (census->programs[i].provider == NULL) {
            return false;
        }
    }
    return true;
}

static bool answered_after(pb_census *census, FILE *log, pb_probe_event event, int32_t id,
                           const char *program) {
    log_event(log, event, id, program);
    pb_census_update(census, fileno(log));
    return all_answered(census);
}

static void a_started_program_is_owed_until_it_answers(void **state) {
    (void)state;
    FILE *log = tmpfile();
    pb_census census = {0};
    pb_census_expect(&census, SHELL, "launcher");
    assert_false(all_answered(&census));
    assert_true(answered_after(&census, log, PB_PROBE_STARTED, SHELL, "/bin/sh"));
    assert_true(answered_after(&census, log, PB_PROBE_FORKED, CHILD, ""));
    assert_false(answered_after(&census, log, PB_PROBE_EXECUTING, CHILD, "/missing"));
    assert_true(answered_after(&census, log, PB_PROBE_EXEC_FAILED, CHILD, ""));
    assert_false(answered_after(&census, log, PB_PROBE_EXECUTING, CHILD, "/game"));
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

static void memory_is_that_of_the_largest_program_that_counts(void **state) {
    (void)state;
    pb_program programs[] = {
        {.path = "/bin/launcher",
         .highest = {.peak_kib = 900, .anonymous_kib = 50, .file_kib = 880}},
        {.path = "/opt/game", .highest = {.peak_kib = 500, .anonymous_kib = 200, .file_kib = 100}},
        {.path = "/bin/unread"}};
    const pb_census census = {.programs = programs, .count = 3};
    assert_close(pb_census_peak_memory(&census, NULL).rss_bytes, 900 * 1024);
    assert_close(pb_census_peak_memory(&census, "./game").rss_bytes, 500 * 1024);
    /* The high-water mark caught a peak that the samples missed, and the other way round. */
    assert_close(pb_census_peak_memory(&census, "game").anonymous_bytes, 400 * 1024);
    assert_close(pb_census_peak_memory(&census, "launcher").anonymous_bytes, 50 * 1024);
    assert_true(isnan(pb_census_peak_memory(&census, "unread").rss_bytes));
}

static void a_setting_is_taken_if_its_value_is_reported(void **state) {
    (void)state;
    static const char report[] = "glibc.malloc.top_pad: 0x100 (min: 0x0)\n"
                                 "glibc.malloc.hugetlb: 0x0 (min: 0x0)\n"
                                 "option 'purge_delay': -1\n"
                                 "option 'reserve_os_memory': 262144 KiB\n";
    assert_true(pb_setting_is_taken(report, "GLIBC_TUNABLES=glibc.malloc.top_pad=256"));
    assert_false(pb_setting_is_taken(
        report, "GLIBC_TUNABLES=glibc.malloc.top_pad=256:glibc.malloc.hugetlb=1"));
    assert_true(pb_setting_is_taken(report, "MIMALLOC_PURGE_DELAY=-1"));
    assert_true(pb_setting_is_taken(report, "MIMALLOC_RESERVE_OS_MEMORY=256MiB"));
    assert_false(pb_setting_is_taken(report, "MIMALLOC_PURGE_DELAY=10"));
    assert_false(pb_setting_is_taken(report, "MIMALLOC_PAGE_RESET=0"));
    assert_true(pb_setting_is_taken(report, "NO_MALLOC_READS_THIS=1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoting_keeps_each_word_whole),
        cmocka_unit_test(a_started_program_is_owed_until_it_answers),
        cmocka_unit_test(memory_is_that_of_the_largest_program_that_counts),
        cmocka_unit_test(a_setting_is_taken_if_its_value_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
