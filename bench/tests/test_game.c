/* The rules by which copies of a game are proven, timed and weighed. */
#include "game/entrant.h"
#include "game/first_run.h"
#include "game/quoting.h"
#include "game/settings.h"
#include "unit.h"

#include <scenarios/frame_source.h>

#include <sys/wait.h>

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

static pb_peak_memory peak_of(const char *only_program, pb_peak_memory sum) {
    pb_weighing weighing = {.only_program = only_program, .counted_sum = sum};
    pb_weighing_take(&weighing, "/bin/launcher", &(pb_memory_sample){900, 50, 880});
    pb_weighing_take(&weighing, "/opt/game", &(pb_memory_sample){300, 200, 100});
    pb_weighing_take(&weighing, "/opt/game", &(pb_memory_sample){500, 10, 20});
    pb_weighing_take(&weighing, "/bin/unread", &(pb_memory_sample){0});
    const pb_peak_memory peak = pb_counted_peak(&weighing);
    pb_weighing_free(&weighing);
    return peak;
}

static void memory_is_the_sum_or_the_largest_peak_that_counts(void **state) {
    (void)state;
    const pb_peak_memory none = {0};
    assert_close(peak_of(NULL, none).rss_bytes, 900 * 1024);
    assert_close(peak_of(NULL, (pb_peak_memory){1e6, 1e5}).rss_bytes, 1e6);
    assert_close(peak_of("./game", none).rss_bytes, 500 * 1024);
    /* The high-water mark caught a peak that the samples missed, and the other way round. */
    assert_close(peak_of("game", none).anonymous_bytes, 400 * 1024);
    assert_close(peak_of("launcher", none).anonymous_bytes, 50 * 1024);
    assert_true(isnan(peak_of("unread", none).rss_bytes));
}

static bool is_usual(int status, uint64_t play_frames) {
    return pb_shows_usual_status(
        &(pb_copy_result){.ending.status = status, .frames.play_count = play_frames});
}

static void a_status_is_usual_only_after_play_and_never_a_crash(void **state) {
    (void)state;
    assert_true(is_usual(W_EXITCODE(255, 0), 10));
    assert_false(is_usual(W_EXITCODE(255, 0), 9));
    assert_false(is_usual(W_EXITCODE(0, SIGSEGV), 100));
    assert_false(is_usual(W_EXITCODE(128 + SIGSEGV, 0), 100));
}

static bool is_taken(const char *version, const char *setting) {
    static const char report[] = "glibc.malloc.top_pad: 0x100 (min: 0x0)\n"
                                 "glibc.malloc.hugetlb: 0x0 (min: 0x0)\n"
                                 "glibc.malloc.tcache_count: 0x10000 (min: 0x0)\n"
                                 "mimalloc: option 'purge_delay': -1\n"
                                 "mimalloc: option 'eager_commit': 0\n"
                                 "mimalloc: option 'reserve_os_memory': 262144 KiB\n";
    return pb_setting_is_taken(report, version, setting);
}

static void a_tunable_is_taken_if_it_is_listed_and_malloc_keeps_it(void **state) {
    (void)state;
    assert_true(is_taken("glibc", "GLIBC_TUNABLES=glibc.malloc.top_pad=256"));
    assert_true(is_taken("glibc", "GLIBC_TUNABLES=glibc.malloc.top_pad=0400"));
    assert_false(is_taken("glibc", "GLIBC_TUNABLES=top_pad=256"));
    assert_false(is_taken("glibc", "GLIBC_TUNABLES=glibc.malloc.hugetlb=yes"));
    assert_false(
        is_taken("glibc", "GLIBC_TUNABLES=glibc.malloc.top_pad=256:glibc.malloc.hugetlb=1"));
    assert_false(is_taken("glibc", "GLIBC_TUNABLES=glibc.malloc.tcache_count=65536"));
}

static void an_option_is_taken_if_its_value_is_reported_in_its_own_unit(void **state) {
    (void)state;
    assert_true(is_taken("mimalloc", "MIMALLOC_PURGE_DELAY=-1"));
    assert_true(is_taken("mimalloc", "MIMALLOC_RESERVE_OS_MEMORY=256MiB"));
    assert_true(is_taken("mimalloc", "MIMALLOC_RESERVE_OS_MEMORY=268435456"));
    assert_true(is_taken("mimalloc", "MIMALLOC_EAGER_COMMIT=Off"));
    assert_false(is_taken("mimalloc", "MIMALLOC_EAGER_COMMIT=never"));
    assert_false(is_taken("mimalloc", "MIMALLOC_PURGE_DELAY=10"));
    assert_false(is_taken("mimalloc", "MIMALLOC_PAGE_RESET=0"));
}

static void a_setting_of_another_malloc_is_not_taken(void **state) {
    (void)state;
    assert_false(is_taken("jemalloc 5.3", "GLIBC_TUNABLES=glibc.malloc.top_pad=256"));
    assert_false(is_taken("glibc 2.36", "MALLOC_CONF=narenas:1"));
    assert_true(is_taken("glibc 2.36", "MALLOC_TOP_PAD_=1"));
    assert_true(is_taken("", "MALLOC_CONF=narenas:1"));
    assert_true(is_taken("glibc 2.36", "NO_MALLOC_READS_THIS=1"));
}

static void a_shell_reads_back_each_word_of_a_command(void **state) {
    (void)state;
    char *line = pb_shell_command((const char *[]){"a=b", "-é\n\t%\\'\xff", "it's $5", NULL});
    assert_null(strpbrk(line, "\n\t\xff"));
    assert_memory_equal(line, "'a=b' ", 6);
    char *script = sc_format("printf '[%%s]' %s", line);
    int status = 0;
    char *words = pb_process_capture(
        &(pb_process_desc){.argv = (const char *[]){"sh", "-c", script, NULL}}, 1, &status);
    assert_string_equal(words, "[a=b][-é\n\t%\\'\xff][it's $5]");
    free(words);
    free(script);
    free(line);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoting_keeps_each_word_whole),
        cmocka_unit_test(a_started_program_is_owed_until_it_answers),
        cmocka_unit_test(memory_is_the_sum_or_the_largest_peak_that_counts),
        cmocka_unit_test(a_status_is_usual_only_after_play_and_never_a_crash),
        cmocka_unit_test(a_tunable_is_taken_if_it_is_listed_and_malloc_keeps_it),
        cmocka_unit_test(an_option_is_taken_if_its_value_is_reported_in_its_own_unit),
        cmocka_unit_test(a_setting_of_another_malloc_is_not_taken),
        cmocka_unit_test(a_shell_reads_back_each_word_of_a_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
