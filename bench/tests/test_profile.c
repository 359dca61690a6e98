/* The arithmetic of `poolbench profile`, on made-up frames and on a recording with known counts. */
#include "made_game.h"
#include "profile/describe.h"
#include "profile/hitches.h"
#include "profile/play.h"
#include "profile/sites.h"
#include "profile/top_list.h"
#include "unit.h"

#include <stdlib.h>

static void a_frame_is_its_own_threads_without_the_recorder(void **state) {
    (void)state;
    const pb_frame frame = {.use = {.allocator_ns = 300000, .worker_ns = 100000},
                            .thread_usage = {[SC_THREAD_RECORDER_NS] = 40000,
                                             [SC_THREAD_STALLED_NS] = 10000,
                                             [SC_THREAD_MINOR_FAULTS] = 7,
                                             [SC_THREAD_MAJOR_FAULTS] = 1}};
    const rp_profile_frame row = pb_frame_row(&frame, 1000, true);
    assert_close(row.frame_us, 950);
    assert_close(row.allocator_us, 200);
    assert_close(row.worker_allocator_us, 100);
    assert_close(row.page_faults, 8);
}

static void the_recorders_estimate_leaves_room_for_what_was_measured(void **state) {
    (void)state;
    const pb_frame frame = {.use.allocator_ns = 200000,
                            .thread_usage = {[SC_THREAD_RECORDER_NS] = 900000}};
    assert_close(pb_frame_row(&frame, 1000, true).frame_us, 200);
}

static void what_was_not_timed_is_unknown(void **state) {
    (void)state;
    const rp_profile_frame row = pb_frame_row(&(pb_frame){0}, 1000, false);
    assert_close(row.frame_us, 1000);
    assert_true(isnan(row.allocator_us) && isnan(row.page_faults) && isnan(row.recorder_us));
    assert_true(isnan(pb_waits_of_frame(&(pb_frame){0}, 1000, false).wait_us));
}

static void a_wait_is_a_preemption_only_if_the_thread_never_slept(void **state) {
    (void)state;
    pb_frame frame = {.thread_usage = {[SC_THREAD_CPU_NS] = 300000,
                                       [SC_THREAD_STALLED_NS] = 100000,
                                       [SC_THREAD_PREEMPTIONS] = 1}};
    assert_close(pb_waits_of_frame(&frame, 1000, true).wait_us, 600);
    assert_true(pb_waits_of_frame(&frame, 1000, true).preempted);
    frame.thread_usage[SC_THREAD_WAITS] = 1;
    assert_false(pb_waits_of_frame(&frame, 1000, true).preempted);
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

static void the_share_of_cpu_time_leaves_out_the_recorder(void **state) {
    (void)state;
    assert_close(pb_share_of_cpu_time(20, 120, 20), 0.2);
    assert_true(isnan(pb_share_of_cpu_time(20, 30, 20)));
}

static double least_hitch_us(double frame_us, double spread_us) {
    const rp_profile_frame frames[] = {{.frame_us = frame_us - spread_us},
                                       {.frame_us = 100 * frame_us},
                                       {.frame_us = frame_us},
                                       {.frame_us = frame_us + spread_us},
                                       {.frame_us = frame_us - spread_us}};
    const pb_frame_waits waits[SC_COUNT(frames)] = {0};
    const pb_usual_frame usual = pb_find_usual_frame(frames, waits, SC_COUNT(frames));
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

static const pb_usual_frame usual = {.frame_us = 1000, .least_hitch_us = 100};

/* Of a frame with 3,000 us extra, where a fault takes 1 us. */
static rp_slow_frame judged(rp_profile_frame frame, pb_frame_waits waits) {
    frame.frame_us = 4000;
    return pb_judge_frame(&frame, &waits, &usual, 1);
}

static rp_cause cause_of(rp_profile_frame frame) {
    return judged(frame, (pb_frame_waits){0}).cause;
}

static void loading_and_ordinary_frames_have_no_cause(void **state) {
    (void)state;
    const rp_profile_frame ordinary = {.frame_us = 1099, .allocator_us = 99};
    assert_int_equal(pb_judge_frame(&ordinary, &(pb_frame_waits){0}, &usual, 1).cause,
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
    assert_int_equal(cause_of((rp_profile_frame){.allocator_us = 999, .page_faults = 999}),
                     RP_CAUSE_NOT_ALLOCATION);
}

static void a_worker_is_the_cause_only_if_the_frame_waited_for_it(void **state) {
    (void)state;
    const rp_profile_frame frame = {.worker_allocator_us = 2000};
    const rp_slow_frame waited = judged(frame, (pb_frame_waits){.wait_us = 2500});
    assert_int_equal(waited.cause, RP_CAUSE_SITES);
    assert_true(waited.on_workers);
    assert_int_equal(cause_of(frame), RP_CAUSE_NOT_ALLOCATION);
    assert_int_equal(judged(frame, (pb_frame_waits){.wait_us = 2500, .preempted = true}).cause,
                     RP_CAUSE_NOT_ALLOCATION);
}

static void untimed_calls_are_only_perhaps_the_cause(void **state) {
    (void)state;
    assert_int_equal(cause_of((rp_profile_frame){.allocator_us = NAN, .allocations = 20001}),
                     RP_CAUSE_MAYBE_SITES);
    assert_int_equal(cause_of((rp_profile_frame){.allocator_us = NAN, .allocations = 19999}),
                     RP_CAUSE_NOT_ALLOCATION);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_its_own_threads_without_the_recorder),
        cmocka_unit_test(the_recorders_estimate_leaves_room_for_what_was_measured),
        cmocka_unit_test(what_was_not_timed_is_unknown),
        cmocka_unit_test(a_wait_is_a_preemption_only_if_the_thread_never_slept),
        cmocka_unit_test(play_has_its_share_its_median_and_its_lows),
        cmocka_unit_test(the_share_of_cpu_time_leaves_out_the_recorder),
        cmocka_unit_test(a_hitch_must_be_both_unusual_and_noticeable),
        cmocka_unit_test(loading_and_ordinary_frames_have_no_cause),
        cmocka_unit_test(a_cause_accounts_for_a_third_of_the_extra_time),
        cmocka_unit_test(a_worker_is_the_cause_only_if_the_frame_waited_for_it),
        cmocka_unit_test(untimed_calls_are_only_perhaps_the_cause),
        cmocka_unit_test(blame_goes_to_the_sites_above_their_own_mean),
        cmocka_unit_test(a_wrapper_makes_most_calls_in_many_sizes),
        cmocka_unit_test(a_top_list_keeps_the_best_and_the_first_of_equals),
        cmocka_unit_test(a_recordings_sites_are_ranked_and_its_hitch_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
