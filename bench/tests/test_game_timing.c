/* What the copies of a game are judged by: frames, phases, waiting and equal work. */
#include "game/work.h"
#include "unit.h"

#include <scenarios/frame_source.h>

#include <string.h>

static void loading_ends_with_the_first_frame_and_lows_are_the_slowest_hundredth(void **state) {
    (void)state;
    /* After 2 s of loading, 200 frames of 1 ms, but for one of 3 ms and one of 5 ms. */
    pb_mark marks[201];
    uint64_t now_ns = 2000000000;
    for (size_t i = 0; i < SC_COUNT(marks); i++) {
        marks[i] = (pb_mark){7, SC_FRAME_SDL_FLIP, now_ns};
        now_ns += i == 20 ? 5000000 : i == 90 ? 3000000 : 1000000;
    }
    const pb_frame_times times = pb_frame_times_of(marks, SC_COUNT(marks), 0, 4000);
    assert_int_equal(times.count, 201);
    assert_close(times.loading_seconds, 2);
    assert_close(times.play_seconds, 0.206);
    assert_close(times.mean_seconds, 0.00103);
    assert_close(times.p50_us, 1000);
    assert_close(times.p99_us, 1020);
    assert_close(times.low_1_percent_fps, 250);
    assert_close(times.worst_us, 5000);
    assert_close(times.over_budget, 1);
}

static void fewer_than_two_frames_have_no_times(void **state) {
    (void)state;
    const pb_mark splash = {7, SC_FRAME_SDL_FLIP, 1000};
    for (size_t count = 0; count <= 1; count++) {
        const pb_frame_times times = pb_frame_times_of(&splash, count, 0, 4000);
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
    const pb_frame_times times = pb_frame_times_of(marks, SC_COUNT(marks), 0, 4000);
    assert_int_equal(times.count, 3);
    assert_close(times.p50_us, 2);
}

static void a_time_limit_does_not_end_later_runs_in_a_longer_splash(void **state) {
    (void)state;
    pb_mark marks[140];
    for (size_t i = 0; i < SC_COUNT(marks); i++) {
        marks[i] = (pb_mark){7, i < 100 ? SC_FRAME_SDL_FLIP : SC_FRAME_GLX_SWAP_BUFFERS, 1000 * i};
    }
    const pb_copy_result first = {.ending.wall_seconds = 5,
                                  .frames = pb_frame_times_of(marks, SC_COUNT(marks), 0, 4000)};
    pb_game game = {.seconds = 5};
    pb_game_learn(&game, &first, (pb_waiting){0});
    assert_int_equal(game.frames, 40);
    assert_int_equal(game.splash_calls, 1 << SC_FRAME_SDL_FLIP);
}

/* Of 1 s of loading, `play_seconds` of play and whatever is left of 4 s. */
static pb_game learnt(pb_game game, uint64_t frames, double play_seconds, double sleep_share) {
    const pb_copy_result first = {
        .ending.wall_seconds = 5,
        .cpu_seconds = 4,
        .frames = {.count = frames, .loading_seconds = 1, .play_seconds = play_seconds}};
    pb_game_learn(&game, &first, (pb_waiting){.sleep_share = sleep_share});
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

/* F ends a frame, [ and ] are the game's marks of loading. The Nth frame takes N milliseconds. */
static pb_frame_times play(const char *script, uint64_t loading_frames) {
    pb_mark marks[32];
    uint64_t frames = 0;
    uint64_t now_ns = 0;
    for (size_t i = 0; script[i] != '\0'; i++) {
        uint32_t source = script[i] == '[' ? PB_MARK_LOADING_BEGINS : PB_MARK_LOADING_ENDS;
        if (script[i] == 'F') {
            source = SC_FRAME_MARKER;
            now_ns += ++frames * 1000000;
        }
        marks[i] =
            (pb_mark){.process = 7, .source = source, .cpu_ns = now_ns, .wall_ns = 2 * now_ns};
    }
    return pb_frame_times_of(marks, strlen(script), loading_frames, 1e6);
}

static void the_first_frames_can_be_loading(void **state) {
    (void)state;
    const pb_frame_times times = play("FFFFF", 3);
    assert_int_equal(times.count, 5);
    assert_int_equal(times.play_count, 2);
    assert_false(times.marks_loading);
    assert_close(times.loading_seconds, 0.006);
    assert_close(times.mean_seconds, 0.0045);
    assert_close(times.mean_wall_seconds, 0.009);
    assert_true(isnan(play("FFFFF", 5).mean_seconds));
}

static void a_frame_that_holds_any_marked_loading_is_no_play(void **state) {
    (void)state;
    const pb_frame_times times = play("[FF]FF[]FF[F", 0);
    assert_true(times.marks_loading);
    assert_int_equal(times.play_count, 2);
    assert_close(times.play_seconds, 0.004 + 0.006);
    assert_close(times.worst_us, 6000);
}

/* Each letter is a look, 10 ms after the last: the frame's thread runs (r), waits for a core (w) or
 * sleeps (s). A capital also ends a frame. */
static void add_looks(pb_looks *looks, const char *script, size_t times,
                      const pb_thread_look *worker) {
    for (size_t i = 0; i < times * strlen(script); i++) {
        const char letter = script[i % strlen(script)];
        pb_look look = {.wall_seconds = looks->latest.wall_seconds + 0.01,
                        .cpu_seconds = looks->latest.cpu_seconds,
                        .frames = looks->latest.frames + (strchr("RWS", letter) != NULL)};
        look.cpu_seconds += strchr("rR", letter) != NULL ? 0.01 : 0;
        SC_APPEND(look.threads, look.thread_count) =
            (pb_thread_look){.id = 1, .awake = strchr("sS", letter) == NULL, .ends_frames = true};
        if (worker != NULL) { /* its sleeps are those of each frame, in the frame's middle */
            const uint64_t middles = (i + strlen(script) / 2) / strlen(script);
            SC_APPEND(look.threads, look.thread_count) = (pb_thread_look){
                .id = 2, .awake = worker->awake, .sleeps = worker->sleeps * middles};
        }
        pb_looks_add(looks, look);
    }
}

static pb_waiting waiting_in(pb_looks *looks) {
    const pb_waiting waiting = pb_waiting_of(looks);
    pb_looks_free(looks);
    return waiting;
}

static void a_busy_machine_does_not_hide_sleep(void **state) {
    (void)state;
    pb_looks looks = {0};
    add_looks(&looks, "R", 1, NULL);
    add_looks(&looks, "swwwwwwR", 20, NULL);
    assert_true(waiting_in(&looks).sleep_share > 0.48);
}

static void one_long_wait_or_a_sleepy_start_is_no_pace(void **state) {
    (void)state;
    pb_looks looks = {0};
    add_looks(&looks, "sr", 100, NULL); /* before the first frame */
    add_looks(&looks, "R", 10, NULL);
    add_looks(&looks, "s", 100, NULL); /* for a network */
    add_looks(&looks, "R", 10, NULL);
    add_looks(&looks, "s", 30, NULL); /* for a file */
    add_looks(&looks, "R", 10, NULL);
    add_looks(&looks, "s", 500, NULL); /* a helper that is left */
    assert_true(waiting_in(&looks).sleep_share < 0.01);
}

static void a_game_without_frames_can_be_paced(void **state) {
    (void)state;
    pb_looks looks = {0};
    add_looks(&looks, "sssr", 20, NULL);
    assert_true(fabs(waiting_in(&looks).sleep_share - 0.75) < 0.03);
}

static void a_worker_is_restless_if_it_never_sleeps_in_a_frame(void **state) {
    (void)state;
    const pb_thread_look workers[] = {{.awake = true}, {.awake = true, .sleeps = 1}, {0}};
    for (size_t i = 0; i < SC_COUNT(workers); i++) {
        pb_looks looks = {0};
        add_looks(&looks, "rrrR", 20, &workers[i]);
        const pb_waiting waiting = waiting_in(&looks);
        assert_int_equal(waiting.restless_worker, i == 0);
        assert_int_equal(waiting.parallel, i < 2);
    }
}

static void only_polling_in_play_is_a_frame_limit(void **state) {
    (void)state;
    pb_game game = {.work = RP_WORK_FRAME};
    pb_copy_result result = {.cpu_seconds = 2, .polling_seconds = 1, .frames.play_seconds = 1};
    pb_game_learn_waiting(&game, &result, (pb_waiting){0});
    assert_int_equal(game.spin, RP_SPIN_NONE);
    result.frames.polling_seconds = 0.11;
    pb_game_learn_waiting(&game, &result, (pb_waiting){0});
    assert_int_equal(game.spin, RP_SPIN_CLOCK);
}

/* Of 5 ms frames, of which every fifth is held up for a turn. */
static bool keeps_time(double jitter_us, double cpu_us_of_most, double cpu_us_held_up) {
    double cpu_us[50];
    double wall_us[50];
    for (size_t i = 0; i < SC_COUNT(cpu_us); i++) {
        cpu_us[i] = i % 5 == 0 ? cpu_us_held_up : cpu_us_of_most;
        wall_us[i] = i % 5 == 0 ? 35000 : 5000 + jitter_us * (double)i;
    }
    return pb_frames_keep_time(cpu_us, wall_us, SC_COUNT(cpu_us));
}

static void long_frames_of_one_exact_length_are_a_limit(void **state) {
    (void)state;
    assert_true(keeps_time(0.1, 5000, 2500));
    assert_false(keeps_time(0.1, 5000, 5100)); /* steady work */
    assert_false(keeps_time(0.1, 1000, 1000)); /* a limit that sleeps */
    assert_false(keeps_time(5, 5000, 2500));
}

static void threads_that_take_twice_as_long_on_one_core_spin(void **state) {
    (void)state;
    pb_game game = {0};
    pb_game_learn_turns(&game, &(pb_copy_result){.cost = 5}, 1);
    assert_int_equal(game.spin, RP_SPIN_NONE);
    game.parallel = true;
    pb_game_learn_turns(&game, &(pb_copy_result){.cost = 1.9}, 1);
    assert_int_equal(game.spin, RP_SPIN_NONE);
    pb_game_learn_turns(&game, &(pb_copy_result){.cost = 2.1}, 1);
    assert_int_equal(game.spin, RP_SPIN_THREADS);
}

static pb_copy_result run_of(uint64_t frames, uint64_t play_frames, double allocations) {
    return (pb_copy_result){.allocations = allocations,
                            .frames = {.count = frames, .play_count = play_frames}};
}

static pb_work_difference difference(const pb_usual_work *usual, pb_copy_result result) {
    return pb_compare_work(&(pb_game){.work = RP_WORK_FRAME}, usual, &result, true);
}

static void work_may_differ_by_three_percent(void **state) {
    (void)state;
    pb_usual_work usual = {0};
    const pb_copy_result baseline = run_of(1000, 900, 100000);
    pb_usual_work_add(&usual, &baseline);
    assert_int_equal(difference(&usual, run_of(971, 871, 103900)), PB_SAME_WORK);
    assert_int_equal(difference(&usual, run_of(969, 869, 100000)), PB_OTHER_FRAMES);
    assert_int_equal(difference(&usual, run_of(1000, 900, 104100)), PB_OTHER_ALLOCATIONS);
    /* Only its loading screen is shorter. */
    assert_int_equal(difference(&usual, run_of(910, 900, 100000)), PB_SAME_WORK);
}

static void the_baselines_own_variation_is_allowed_for(void **state) {
    (void)state;
    pb_usual_work usual = {0};
    for (uint64_t frames = 900; frames <= 1100; frames += 50) {
        const pb_copy_result baseline = run_of(frames, frames, 100.0 * (double)frames);
        pb_usual_work_add(&usual, &baseline);
        assert_int_equal(pb_frames_are_steady(&usual), frames == 900);
    }
    assert_int_equal(difference(&usual, run_of(850, 850, 85000)), PB_SAME_WORK);
    assert_int_equal(difference(&usual, run_of(1000, 1000, 40000)), PB_OTHER_ALLOCATIONS);
}

static void where_runs_vary_a_gain_must_outweigh_any_lack_of_work(void **state) {
    (void)state;
    const pb_game game = {.work = RP_WORK_RUN};
    pb_usual_work usual = {0};
    pb_usual_work_add(&usual, &(pb_copy_result){.allocations = 0.7e6});
    assert_false(pb_may_hide_less_work(&game, &usual));
    pb_usual_work_add(&usual, &(pb_copy_result){.allocations = 1.3e6});
    assert_true(pb_may_hide_less_work(&game, &usual));
    assert_true(pb_less_work_explains(&usual, 0.4e6, (rp_interval){2.5, 2.1, 2.9}));
    assert_false(pb_less_work_explains(&usual, 0.9e6, (rp_interval){2.5, 2.1, 2.9}));
}

static void a_game_that_a_clock_ends_must_last_until_then(void **state) {
    (void)state;
    const pb_game game = {.work = RP_WORK_ALLOCATION, .seconds = 2};
    const pb_usual_work usual = {.allocations = {.count = 1, .mean = 1e5}};
    pb_copy_result result = {.allocations = 2e5, .ending.wall_seconds = 2};
    assert_int_equal(pb_compare_work(&game, &usual, &result, true), PB_SAME_WORK);
    result.ending.wall_seconds = 1;
    assert_int_equal(pb_compare_work(&game, &usual, &result, true), PB_ENDED_EARLY);
}

static void only_another_build_may_allocate_differently(void **state) {
    (void)state;
    const pb_usual_work usual = {0};
    const pb_copy_result result = {0};
    rp_entrant setting = {.role = RP_ENTRANT_ALLOCATOR};
    pb_take_work_difference(&setting, PB_OTHER_ALLOCATIONS, &usual, &result);
    assert_true(setting.other_work);
    rp_entrant build = {.role = RP_ENTRANT_COMMAND};
    pb_take_work_difference(&build, PB_OTHER_ALLOCATIONS, &usual, &result);
    assert_false(build.other_work);
    pb_take_work_difference(&build, PB_OTHER_FRAMES, &usual, &result);
    assert_true(build.other_work);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_ends_with_the_first_frame_and_lows_are_the_slowest_hundredth),
        cmocka_unit_test(fewer_than_two_frames_have_no_times),
        cmocka_unit_test(the_marker_of_the_process_with_most_frames_counts),
        cmocka_unit_test(work_is_frames_only_if_they_are_the_play),
        cmocka_unit_test(a_time_limit_becomes_the_frames_that_it_held),
        cmocka_unit_test(a_game_that_sleeps_over_a_quarter_of_its_time_is_paced),
        cmocka_unit_test(cost_is_processor_time_for_a_unit_of_work),
        cmocka_unit_test(wall_time_says_nothing_where_a_clock_sets_it),
        cmocka_unit_test(the_first_frames_can_be_loading),
        cmocka_unit_test(a_frame_that_holds_any_marked_loading_is_no_play),
        cmocka_unit_test(a_busy_machine_does_not_hide_sleep),
        cmocka_unit_test(one_long_wait_or_a_sleepy_start_is_no_pace),
        cmocka_unit_test(a_game_without_frames_can_be_paced),
        cmocka_unit_test(a_worker_is_restless_if_it_never_sleeps_in_a_frame),
        cmocka_unit_test(only_polling_in_play_is_a_frame_limit),
        cmocka_unit_test(threads_that_take_twice_as_long_on_one_core_spin),
        cmocka_unit_test(work_may_differ_by_three_percent),
        cmocka_unit_test(the_baselines_own_variation_is_allowed_for),
        cmocka_unit_test(a_game_that_a_clock_ends_must_last_until_then),
        cmocka_unit_test(only_another_build_may_allocate_differently),
        cmocka_unit_test(long_frames_of_one_exact_length_are_a_limit),
        cmocka_unit_test(where_runs_vary_a_gain_must_outweigh_any_lack_of_work),
        cmocka_unit_test(a_time_limit_does_not_end_later_runs_in_a_longer_splash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
