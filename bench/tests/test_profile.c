/* The arithmetic of `poolbench profile`, on made-up frames and on a recording with known counts. */
#include "made_game.h"
#include "profile/describe.h"
#include "profile/hitches.h"
#include "profile/play.h"
#include "profile/sites.h"
#include "profile/top_list.h"
#include "unit.h"

#include <reports/profile_files.h>

#include <stdlib.h>

static void a_frame_is_its_threads_without_the_recorder(void **state) {
    (void)state;
    const pb_frame frame = {
        .use = {.allocator_ns = 300000, .worker_ns = 100000},
        .length_ns = 1000000,
        .recorder_ns = 50000,
        .process_faults = 20,
        .thread_usage = {[SC_THREAD_MINOR_FAULTS] = 7, [SC_THREAD_MAJOR_FAULTS] = 1}};
    const rp_profile_frame row = pb_frame_row(&frame, true);
    assert_close(row.frame_us, 950);
    assert_close(row.allocator_us, 200);
    assert_close(row.worker_allocator_us, 100);
    assert_close(row.page_faults, 8);
    assert_close(row.worker_page_faults, 12);
}

static void what_was_not_timed_is_unknown(void **state) {
    (void)state;
    const rp_profile_frame row = pb_frame_row(&(pb_frame){.length_ns = 1000000}, false);
    assert_close(row.frame_us, 1000);
    assert_true(isnan(row.allocator_us) && isnan(row.page_faults) && isnan(row.recorder_us));
    assert_true(isnan(pb_clues_of_frame(&(pb_frame){0}, false).wait_us));
}

static void a_wait_is_for_a_core_if_the_kernel_says_so_or_the_thread_never_slept(void **state) {
    (void)state;
    pb_frame frame = {.length_ns = 1000000,
                      .thread_usage = {[SC_THREAD_CPU_NS] = 300000,
                                       [SC_THREAD_STALLED_NS] = 100000,
                                       [SC_THREAD_PREEMPTIONS] = 1}};
    assert_close(pb_clues_of_frame(&frame, true).wait_us, 600);
    assert_close(pb_clues_of_frame(&frame, true).core_wait_us, 600);
    frame.thread_usage[SC_THREAD_WAITS] = 1;
    frame.core_wait_ns = 250000;
    assert_close(pb_clues_of_frame(&frame, true).core_wait_us, 250);
}

static void play_has_its_share_its_median_and_its_lows(void **state) {
    (void)state;
    rp_profile_frame *frames = sc_alloc(200, sizeof *frames);
    for (uint32_t i = 0; i < 200; i++) {
        frames[i] = (rp_profile_frame){
            .number = 5 + i, .frame_us = 1000, .allocator_us = 120, .allocations = 3};
    }
    frames[17].frame_us = 31000;
    frames[90].frame_us = 11000;
    const rp_play play = pb_describe_frames(frames, 200);
    assert_int_equal(play.last_frame, 204);
    assert_close(play.allocations_per_frame, 3);
    assert_close(play.mean_frame_us, 1200);
    assert_close(play.median_frame_us, 1000);
    assert_close(play.slowest_frame_us, 31000);
    assert_close(play.low_1_percent_fps, 1e6 / 21000);
    assert_close(play.share_of_measured_frame, 0.1);
    assert_true(isnan(pb_describe_frames(NULL, 0).share_of_measured_frame));
    free(frames);
}

static bool workers_matter(double own_us, double workers_us) {
    const rp_profile_frame frame = {
        .frame_us = 1000, .allocator_us = own_us, .worker_allocator_us = workers_us};
    return pb_describe_frames(&frame, 1).workers_matter;
}

static void workers_matter_where_they_would_change_the_answer(void **state) {
    (void)state;
    assert_true(workers_matter(0, 11));
    assert_false(workers_matter(0, 9));
    assert_false(workers_matter(200, 100));
}

static double least_hitch_us(double frame_us, double spread_us) {
    const rp_profile_frame frames[] = {{.frame_us = frame_us - spread_us},
                                       {.frame_us = 100 * frame_us},
                                       {.frame_us = frame_us},
                                       {.frame_us = frame_us + spread_us},
                                       {.frame_us = frame_us - spread_us}};
    const pb_frame_clues clues[SC_COUNT(frames)] = {0};
    const pb_usual_frame usual = pb_find_usual_frame(frames, clues, SC_COUNT(frames));
    assert_close(usual.frame_us, frame_us);
    return usual.least_hitch_us;
}

static void a_hitch_must_be_both_unusual_and_noticeable(void **state) {
    (void)state;
    assert_close(least_hitch_us(16000, 1000), 4500);
    assert_close(least_hitch_us(16000, 10), 1000);
    assert_close(least_hitch_us(2000, 10), 200);
    assert_close(least_hitch_us(100, 1), 50);
}

static void a_slow_scene_is_usual_from_its_first_frame_to_its_last(void **state) {
    (void)state;
    static rp_profile_frame frames[1000];
    static const pb_frame_clues clues[1000];
    for (size_t i = 0; i < 1000; i++) {
        frames[i].frame_us = i >= 415 && i < 609 ? 16000 : 2000;
    }
    for (size_t i = 415; i < 609; i++) {
        const size_t first = i - i % PB_FRAMES_ALIKE;
        assert_close(pb_find_usual_frame_near(frames, clues, 1000, first).frame_us, 16000);
    }
    assert_close(pb_find_usual_frame_near(frames, clues, 1000, 992).frame_us, 2000);
}

static const pb_usual_frame usual = {
    .frame_us = 1000, .least_hitch_us = 500, .least_work_hitch_us = 500};

/* Of a frame with 3,000 us extra, where a fault takes 1 us. */
static rp_slow_frame doubted(rp_profile_frame frame, pb_frame_clues clues, rp_doubt doubt) {
    frame.frame_us = 4000;
    return pb_judge_frame(&frame, &clues, &usual,
                          (pb_hitch_setting){.fault_us = 1, .doubt = doubt});
}

static rp_slow_frame judged(rp_profile_frame frame, pb_frame_clues clues) {
    return doubted(frame, clues, RP_DOUBT_NONE);
}

static rp_cause cause_of(rp_profile_frame frame) {
    return judged(frame, (pb_frame_clues){0}).cause;
}

static rp_cause cause_by_clues(pb_frame_clues clues) {
    return judged((rp_profile_frame){0}, clues).cause;
}

static void loading_and_ordinary_frames_have_no_cause(void **state) {
    (void)state;
    const rp_profile_frame ordinary = {.frame_us = 1499, .allocator_us = 900};
    assert_int_equal(
        pb_judge_frame(&ordinary, &(pb_frame_clues){0}, &usual, (pb_hitch_setting){0}).cause,
        RP_CAUSE_NONE);
    assert_int_equal(cause_of((rp_profile_frame){.loading = true, .allocator_us = 3000}),
                     RP_CAUSE_NONE);
}

static void a_cause_accounts_for_a_third_of_the_extra_time(void **state) {
    (void)state;
    assert_int_equal(cause_of((rp_profile_frame){.allocator_us = 1001, .page_faults = 2000}),
                     RP_CAUSE_SITES);
    assert_int_equal(cause_of((rp_profile_frame){.allocator_us = 999, .page_faults = 1001}),
                     RP_CAUSE_PAGE_FAULTS);
    assert_int_equal(cause_of((rp_profile_frame){.gc_pause_us = 1001}), RP_CAUSE_COLLECTION);
    assert_int_equal(cause_of((rp_profile_frame){.allocator_us = 999, .page_faults = 999}),
                     RP_CAUSE_RUNNING);
}

static void every_other_hitch_has_its_cause_too(void **state) {
    (void)state;
    assert_int_equal(cause_by_clues((pb_frame_clues){.wait_us = 1400}), RP_CAUSE_RUNNING);
    assert_int_equal(cause_by_clues((pb_frame_clues){.wait_us = 1600}), RP_CAUSE_WAITING);
    assert_int_equal(cause_by_clues((pb_frame_clues){.wait_us = 1600, .presenting_us = 1600}),
                     RP_CAUSE_PRESENTING);
    assert_int_equal(cause_by_clues((pb_frame_clues){.wait_us = 1600, .core_wait_us = 1600}),
                     RP_CAUSE_BUSY_MACHINE);
}

static void a_longer_wait_does_not_hide_a_burst(void **state) {
    (void)state;
    const rp_profile_frame frame = {.allocator_us = 600};
    const rp_slow_frame slept = judged(frame, (pb_frame_clues){.wait_us = 2400});
    assert_int_equal(slept.cause, RP_CAUSE_WAITING);
    assert_int_equal(slept.second_cause, RP_CAUSE_SITES);
    const rp_slow_frame busy =
        judged(frame, (pb_frame_clues){.wait_us = 2400, .core_wait_us = 2400});
    assert_int_equal(busy.cause, RP_CAUSE_SITES);
    assert_int_equal(busy.second_cause, RP_CAUSE_BUSY_MACHINE);
    const rp_profile_frame small_burst = {.frame_us = 11000, .allocator_us = 600};
    const pb_frame_clues also_ran = {.wait_us = 6000, .core_wait_us = 6000};
    const rp_slow_frame mixed =
        pb_judge_frame(&small_burst, &also_ran, &usual, (pb_hitch_setting){0});
    assert_int_equal(mixed.cause, RP_CAUSE_BUSY_MACHINE);
    assert_int_equal(mixed.second_cause, RP_CAUSE_SITES);
}

static void a_burst_is_a_hitch_however_much_the_waits_vary(void **state) {
    (void)state;
    rp_profile_frame frames[9];
    pb_frame_clues clues[9];
    for (size_t i = 0; i < 9; i++) {
        clues[i] = (pb_frame_clues){.wait_us = 2000.0 * (double)i};
        frames[i] = (rp_profile_frame){.frame_us = 1000 + clues[i].wait_us};
    }
    const pb_usual_frame noisy = pb_find_usual_frame(frames, clues, 9);
    const pb_hitch_setting setting = {0};
    rp_profile_frame frame = {.frame_us = noisy.frame_us + 3000};
    assert_int_equal(pb_judge_frame(&frame, &clues[4], &noisy, setting).cause, RP_CAUSE_NONE);
    frame.allocator_us = 3000;
    assert_int_equal(pb_judge_frame(&frame, &clues[4], &noisy, setting).cause, RP_CAUSE_SITES);
}

static void a_worker_is_suspected_only_if_the_frame_waited(void **state) {
    (void)state;
    const rp_profile_frame frame = {.worker_allocator_us = 2000};
    const pb_frame_clues waited = {.wait_us = 2500};
    assert_int_equal(judged(frame, waited).cause, RP_CAUSE_WORKER_SITES);
    assert_int_equal(judged((rp_profile_frame){.worker_page_faults = 2000}, waited).cause,
                     RP_CAUSE_WORKER_FAULTS);
    assert_int_equal(cause_of(frame), RP_CAUSE_RUNNING);
    assert_int_equal(judged(frame, (pb_frame_clues){0}).doubt, RP_DOUBT_WORKERS);
    assert_int_equal(judged(frame, (pb_frame_clues){.wait_us = 2500, .core_wait_us = 2500}).cause,
                     RP_CAUSE_BUSY_MACHINE);
}

static void a_worker_at_its_usual_pace_is_not_blamed_for_a_sleep(void **state) {
    (void)state;
    pb_usual_frame with_audio = usual;
    with_audio.worker_us = 500;
    const rp_profile_frame frame = {.frame_us = 4000, .worker_allocator_us = 2000};
    const pb_frame_clues slept = {.wait_us = 3000};
    assert_int_equal(pb_judge_frame(&frame, &slept, &with_audio, (pb_hitch_setting){0}).cause,
                     RP_CAUSE_WAITING);
}

static void allocation_is_ruled_out_only_where_it_was_seen_and_timed(void **state) {
    (void)state;
    const rp_profile_frame frame = {0};
    const pb_frame_clues ran = {0};
    const pb_frame_clues waited = {.wait_us = 2500};
    assert_int_equal(doubted(frame, waited, RP_DOUBT_HEAP_UNSEEN).doubt, RP_DOUBT_HEAP_UNSEEN);
    assert_int_equal(doubted(frame, ran, RP_DOUBT_HEAPS_UNTIMED).doubt, RP_DOUBT_HEAPS_UNTIMED);
    assert_int_equal(doubted(frame, waited, RP_DOUBT_HEAPS_UNTIMED).doubt, RP_DOUBT_NONE);
}

static void untimed_calls_are_only_perhaps_the_cause(void **state) {
    (void)state;
    assert_int_equal(cause_by_clues((pb_frame_clues){.wait_us = NAN, .untimed_calls = 20001}),
                     RP_CAUSE_MAYBE_SITES);
    assert_int_equal(cause_by_clues((pb_frame_clues){.wait_us = NAN, .untimed_calls = 19999}),
                     RP_CAUSE_UNKNOWN);
}

/* Site 0 is the costliest in the frame, but no more so than in the other hundred. */
static void blame_goes_to_the_sites_above_their_own_mean(void **state) {
    (void)state;
    rp_site sites[] = {
        {.frame_thread_us = 101 * 900}, {.frame_thread_us = 800}, {.frame_thread_us = 81}};
    rp_frame_site shares[] = {{.site = 0, .allocator_us = 900},
                              {.site = 1, .allocator_us = 800},
                              {.site = 2, .allocator_us = 81}};
    const rp_profile profile = {.frames = &(rp_profile_frame){.site_count = 3},
                                .frame_sites = shares,
                                .sites = sites,
                                .play.frame_count = 101};
    rp_slow_frame slow = {.cause = RP_CAUSE_SITES};
    pb_blame_sites(&profile, &slow);
    assert_int_equal(slow.site_count, 2);
    assert_int_equal(slow.sites[0].site, 1);
    assert_int_equal(slow.sites[1].site, 2);
}

static void a_wrapper_makes_most_calls_in_many_sizes(void **state) {
    (void)state;
    const rp_play play = {.use.allocations = 100};
    rp_site site = {.play.allocations = 51, .distinct_sizes = 4, .caller_count = 1};
    assert_true(pb_looks_like_wrapper(&site, &play));
    site.growing_buffer = true;
    assert_false(pb_looks_like_wrapper(&site, &play));
    site.caller_count = 2;
    assert_true(pb_looks_like_wrapper(&site, &play));
    site.distinct_sizes = 3;
    assert_false(pb_looks_like_wrapper(&site, &play));
}

static int most_tens_first(const void *left, const void *right) {
    return *(const int *)right / 10 - *(const int *)left / 10;
}

static void a_top_list_keeps_the_best_and_the_first_of_equals(void **state) {
    (void)state;
    const int offers[] = {10, 51, 30, 52, 20, 90, 53};
    int top[3];
    size_t count = 0;
    for (size_t i = 0; i < SC_COUNT(offers); i++) {
        count = pb_offer(PB_TOP_LIST(top, most_tens_first), count, &offers[i]);
    }
    assert_int_equal(count, 3);
    assert_memory_equal(top, ((int[]){90, 51, 52}), sizeof top);
}

static void a_recordings_sites_are_ranked_and_its_hitch_is_named(void **state) {
    (void)state;
    made_game game;
    made_begin(&game);
    for (uint32_t frame = 1; frame <= 50; frame++) {
        made_allocate(&game, "drip", 1, 16);
        made_churn(&game, "fire", 2, 48, 10);
        if (frame == 20) {
            made_churn(&game, "explode", 3, 200, 4000);
            game.now_us += 5000;
        }
        made_end_frame(&game);
    }
    const pb_phases phases = made_model(&game)->phases;
    rp_profile profile;
    sc_error error;
    assert_true(pb_describe_recording(game.stream, phases, 21, &profile, &error));
    made_close(&game);
    assert_string_equal(profile.places[profile.sites[0].place].name, "explode");
    assert_string_equal(profile.places[profile.sites[profile.by_growth[0]].place].name, "drip");
    assert_int_equal(profile.play.hitch_count, 1);
    assert_int_equal(profile.slowest[0].frame, 20);
    assert_int_equal(profile.slowest[0].site_count, 1);
    assert_int_equal(profile.slowest[0].sites[0].site, 0);
    assert_int_equal(profile.play.end_live_bytes, 800);
    assert_int_equal(profile.detail->call_count, 21);
    assert_int_equal(profile.detail->calls[0].site, profile.by_growth[0]);
    assert_int_equal(profile.call_count, 3);
    assert_int_equal(profile.calls[1].self_allocations, 500);
    rp_profile_free(&profile);
}

/* The caller frees it. */
static char *printed(const rp_profile *profile) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    assert_true(rp_print_profile(out, profile));
    assert_int_equal(fclose(out), 0);
    return text;
}

static void slower_hitches_do_not_crowd_out_one_from_allocation(void **state) {
    (void)state;
    made_game game;
    made_begin(&game);
    for (uint32_t frame = 1; frame <= 200; frame++) {
        made_churn(&game, "fire", 2, 48, frame == 105 ? 4000 : 10);
        game.now_us += frame == 105 ? 5000 : 0;
        if (frame % 10 == 0) {
            game.now_us += 50000;
            made_wait(&game, 0, 50000000);
        }
        made_end_frame(&game);
    }
    const pb_phases phases = made_model(&game)->phases;
    rp_profile profile;
    sc_error error;
    assert_true(pb_describe_recording(game.stream, phases, RP_NO_INDEX, &profile, &error));
    made_close(&game);
    assert_int_equal(profile.slowest_count, 21);
    char *text = printed(&profile);
    assert_non_null(strstr(text, "1 from allocation, 20 from a busy machine."));
    assert_non_null(strstr(text, "Warning: The frames waited for a core for 24%"));
    assert_non_null(strstr(text, "Frame 105, 21.0 ms: allocation at fire"));
    assert_null(strstr(text, "Frame 40,"));
    free(text);
    rp_profile_free(&profile);
}

/* As where a worker's time is known, and the process's is not. */
static void no_sentence_lacks_its_figure(void **state) {
    (void)state;
    const rp_profile_frame frame = {.frame_us = 0, .worker_allocator_us = 5};
    rp_profile profile = {.frame_source = "poolbench_frame", .timed = true, .saw_the_heap = true};
    for (size_t frames = 0; frames <= 1; frames++) {
        profile.play = pb_describe_frames(&frame, frames);
        profile.play.use.allocations = 3;
        profile.play.share_of_cpu_time = NAN;
        profile.play.allocations_per_second = NAN;
        profile.play.page_faults_per_second = NAN;
        char *text = printed(&profile);
        assert_null(strstr(text, "CPU time"));
        assert_null(strstr(text, "fps"));
        assert_null(strstr(text, "a second"));
        assert_non_null(strstr(text, "Play makes"));
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_its_threads_without_the_recorder),
        cmocka_unit_test(what_was_not_timed_is_unknown),
        cmocka_unit_test(a_wait_is_for_a_core_if_the_kernel_says_so_or_the_thread_never_slept),
        cmocka_unit_test(play_has_its_share_its_median_and_its_lows),
        cmocka_unit_test(workers_matter_where_they_would_change_the_answer),
        cmocka_unit_test(a_hitch_must_be_both_unusual_and_noticeable),
        cmocka_unit_test(a_slow_scene_is_usual_from_its_first_frame_to_its_last),
        cmocka_unit_test(loading_and_ordinary_frames_have_no_cause),
        cmocka_unit_test(a_cause_accounts_for_a_third_of_the_extra_time),
        cmocka_unit_test(every_other_hitch_has_its_cause_too),
        cmocka_unit_test(a_longer_wait_does_not_hide_a_burst),
        cmocka_unit_test(a_burst_is_a_hitch_however_much_the_waits_vary),
        cmocka_unit_test(a_worker_is_suspected_only_if_the_frame_waited),
        cmocka_unit_test(a_worker_at_its_usual_pace_is_not_blamed_for_a_sleep),
        cmocka_unit_test(allocation_is_ruled_out_only_where_it_was_seen_and_timed),
        cmocka_unit_test(untimed_calls_are_only_perhaps_the_cause),
        cmocka_unit_test(blame_goes_to_the_sites_above_their_own_mean),
        cmocka_unit_test(a_wrapper_makes_most_calls_in_many_sizes),
        cmocka_unit_test(a_top_list_keeps_the_best_and_the_first_of_equals),
        cmocka_unit_test(a_recordings_sites_are_ranked_and_its_hitch_is_named),
        cmocka_unit_test(slower_hitches_do_not_crowd_out_one_from_allocation),
        cmocka_unit_test(no_sentence_lacks_its_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
