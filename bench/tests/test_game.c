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

static void loading_ends_with_the_first_frame_and_lows_are_the_slowest_hundredth(void **state) {
    (void)state;
    /* After 2 s of loading, 200 frames of 1 ms, but for one of 3 ms and one of 5 ms. */
    pb_mark marks[201];
    uint64_t now_ns = 2000000000;
    for (size_t i = 0; i < SC_COUNT(marks); i++) {
        marks[i] = (pb_mark){7, SC_FRAME_SDL_FLIP, now_ns};
        now_ns += i == 20 ? 5000000 : i == 90 ? 3000000 : 1000000;
    }
    const pb_frame_times times = pb_frame_times_of(marks, SC_COUNT(marks));
    assert_int_equal(times.count, 201);
    assert_close(times.loading_seconds, 2);
    assert_close(times.play_seconds, 0.206);
    assert_close(times.mean_seconds, 0.00103);
    assert_close(times.p50_us, 1000);
    assert_close(times.p99_us, 1020);
    assert_close(times.low_1_percent_fps, 250);
}

static void fewer_than_two_frames_have_no_times(void **state) {
    (void)state;
    const pb_mark splash = {7, SC_FRAME_SDL_FLIP, 1000};
    for (size_t count = 0; count <= 1; count++) {
        const pb_frame_times times = pb_frame_times_of(&splash, count);
        assert_int_equal(times.count, count);
        assert_true(isnan(times.loading_seconds) && isnan(times.mean_seconds));
        assert_true(isnan(times.p99_us) && isnan(times.low_1_percent_fps));
    }
}

static void the_marker_of_the_process_with_most_frames_counts(void **state) {
    (void)state;
    const pb_mark marks[] = {{1, SC_FRAME_SDL_FLIP, 10},   {1, SC_FRAME_SDL_FLIP, 20},
                             {2, SC_FRAME_SDL_FLIP, 100},  {2, SC_FRAME_MARKER, 1000},
                             {2, SC_FRAME_SDL_FLIP, 1100}, {2, SC_FRAME_MARKER, 3000},
                             {2, SC_FRAME_SDL_FLIP, 3100}, {2, SC_FRAME_MARKER, 5000},
                             {2, SC_FRAME_SDL_FLIP, 5100}, {2, UINT32_MAX, 6000}};
    const pb_frame_times times = pb_frame_times_of(marks, SC_COUNT(marks));
    assert_int_equal(times.count, 3);
    assert_close(times.p50_us, 2);
}

/* Of 1 s of loading, `play_seconds` of play and whatever is left of 4 s. */
static pb_game learnt(pb_game game, uint64_t frames, double play_seconds, double sleep_share) {
    const pb_copy_result first = {
        .ending.wall_seconds = 5,
        .cpu_seconds = 4,
        .frames = {.count = frames, .loading_seconds = 1, .play_seconds = play_seconds}};
    pb_game_learn(&game, &first, sleep_share);
    return game;
}

static void work_is_frames_only_if_they_are_the_play(void **state) {
    (void)state;
    assert_int_equal(learnt((pb_game){0}, 10, 2, 0).work, RP_WORK_FRAME);
    assert_int_equal(learnt((pb_game){0}, 9, 2, 0).work, RP_WORK_RUN);
    assert_int_equal(learnt((pb_game){0}, 500, 1, 0).work, RP_WORK_RUN);
    assert_int_equal(learnt((pb_game){.frames = 2}, 2, 0.1, 0).work, RP_WORK_FRAME);
}

static void a_time_limit_becomes_the_frames_that_it_held(void **state) {
    (void)state;
    const pb_game with_frames = learnt((pb_game){.seconds = 5}, 300, 3, 0);
    assert_int_equal(with_frames.frames, 300);
    assert_close(with_frames.seconds, 0);
    const pb_game without = learnt((pb_game){.seconds = 5}, 0, NAN, 0);
    assert_int_equal(without.work, RP_WORK_ALLOCATION);
    assert_close(without.seconds, 5);
    const pb_game ended_sooner = learnt((pb_game){.seconds = 6}, 300, 3, 0);
    assert_int_equal(ended_sooner.frames, 0);
    assert_close(ended_sooner.seconds, 0);
}

static void a_game_that_sleeps_over_a_quarter_of_its_time_is_paced(void **state) {
    (void)state;
    assert_false(learnt((pb_game){0}, 100, 3, 0.25).paced);
    const pb_game game = learnt((pb_game){0}, 100, 3, 0.26);
    assert_true(game.paced);
    assert_close(game.core_share, 0.8);
}

static void cost_is_processor_time_for_a_unit_of_work(void **state) {
    (void)state;
    const pb_copy_result result = {
        .cpu_seconds = 4, .allocations = 1000, .frames.mean_seconds = 0.01};
    assert_close(pb_game_cost(&(pb_game){.work = RP_WORK_RUN}, &result), 4);
    assert_close(pb_game_cost(&(pb_game){.work = RP_WORK_FRAME}, &result), 0.01);
    assert_close(pb_game_cost(&(pb_game){.work = RP_WORK_ALLOCATION}, &result), 0.004);
}

static void wall_time_says_nothing_where_a_clock_sets_it(void **state) {
    (void)state;
    assert_true(pb_game_wall_time_tells(&(pb_game){.frames = 100}));
    assert_false(pb_game_wall_time_tells(&(pb_game){.frames = 100, .paced = true}));
    assert_false(pb_game_wall_time_tells(&(pb_game){.seconds = 1}));
}

/* Against a baseline of 1,000 frames and 100,000 allocations. */
static bool did_other_work(rp_work work, uint64_t frames, double allocations) {
    static pb_observation observation;
    observation.result = (pb_copy_result){.allocations = allocations, .frames.count = frames};
    const pb_launch launch = {.allocator = &(pb_allocator){.name = "plain"}};
    const rp_entrant baseline = {.frames = 1000, .allocations = 100000};
    rp_entrant entrant = {.role = RP_ENTRANT_ALLOCATOR};
    pb_entrant_describe(&entrant, &launch, &(pb_game){.work = work}, &observation, &baseline);
    return strstr(entrant.note, "other work") != NULL;
}

static void work_that_differs_by_over_three_percent_is_noted(void **state) {
    (void)state;
    assert_false(did_other_work(RP_WORK_FRAME, 971, 103900));
    assert_true(did_other_work(RP_WORK_FRAME, 969, 100000));
    assert_true(did_other_work(RP_WORK_FRAME, 1000, 104100));
    assert_false(did_other_work(RP_WORK_ALLOCATION, 0, 200000));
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
        cmocka_unit_test(loading_ends_with_the_first_frame_and_lows_are_the_slowest_hundredth),
        cmocka_unit_test(fewer_than_two_frames_have_no_times),
        cmocka_unit_test(the_marker_of_the_process_with_most_frames_counts),
        cmocka_unit_test(work_is_frames_only_if_they_are_the_play),
        cmocka_unit_test(a_time_limit_becomes_the_frames_that_it_held),
        cmocka_unit_test(a_game_that_sleeps_over_a_quarter_of_its_time_is_paced),
        cmocka_unit_test(cost_is_processor_time_for_a_unit_of_work),
        cmocka_unit_test(wall_time_says_nothing_where_a_clock_sets_it),
        cmocka_unit_test(work_that_differs_by_over_three_percent_is_noted),
        cmocka_unit_test(a_setting_is_taken_if_its_value_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
