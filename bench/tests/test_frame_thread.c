/* Whose time is the frame's? Thread 0 ends each frame, which lasts 16 ms. */
#include "analysis/fold.h"
#include "analysis/shares.h"
#include "made_game.h"
#include "unit.h"

#define MS UINT64_C(1000000)

enum {
    THREADS = 5
};

typedef struct plan {
    uint64_t cpu_ns[THREADS], allocator_ns[THREADS];
    pb_table_wait waits[THREADS]; /* one for thread 0 by itself is none */
} plan;

static void weigh(pb_frame_threads *threads, const plan *frame, uint32_t times) {
    pb_frame_table table = pb_frame_table_create(1);
    for (uint32_t t = 0; t < THREADS; t++) {
        pb_frame_table_add_usage(&table, (pb_table_usage){t, SC_THREAD_CPU_NS, frame->cpu_ns[t]});
        pb_frame_table_at(&table, 0, t)->allocator_ns = frame->allocator_ns[t];
        if (frame->waits[t].waiter != frame->waits[t].waker) {
            pb_frame_table_add_wait(&table, frame->waits[t]);
        }
    }
    for (uint32_t i = 0; i < times; i++) {
        pb_weigh_threads(threads, &table, 0, 16 * MS);
    }
    pb_frame_table_free(&table);
}

static double weight_in_steady_play(plan frame, uint32_t thread) {
    pb_frame_threads threads = {0};
    weigh(&threads, &frame, 20);
    const double weight = pb_thread_weight(&threads, thread);
    pb_frame_threads_free(&threads);
    return weight;
}

static void a_frame_is_ended_by_the_thread_that_the_recording_names(void **state) {
    (void)state;
    const sc_frame_end ends[] = {{.thread = 0}, {.thread = 3}};
    sc_game_facts facts = {.frame_ends = ends, .frame_end_count = 2, .timed = true};
    assert_int_equal(pb_ending_thread(&facts, 1), 3);
    assert_int_equal(pb_ending_thread(&facts, 2), PB_NO_THREAD);
    facts.timed = false;
    assert_int_equal(pb_ending_thread(&facts, 1), PB_NO_THREAD);
    assert_close(pb_thread_weight(&(pb_frame_threads){.ending = PB_NO_THREAD}, 7), 1);
}

static void a_thread_in_step_counts_in_full_even_if_it_is_early(void **state) {
    (void)state;
    const plan early = {.cpu_ns = {6 * MS, 10 * MS}, .waits = {{0, 1, 0}, {1, 0, 6 * MS}}};
    assert_close(weight_in_steady_play(early, 0), 1);
    assert_close(weight_in_steady_play(early, 1), 1);
}

static void a_thread_that_only_waits_for_the_frame_is_a_worker(void **state) {
    (void)state;
    const plan frame = {.cpu_ns = {MS, MS, MS}, .waits = {{1, 0, 15 * MS}}};
    assert_close(weight_in_steady_play(frame, 1), 0);
    assert_close(weight_in_steady_play(frame, 2), 0);
}

static void a_single_wait_counts_for_as_long_as_it_lasted(void **state) {
    (void)state;
    pb_frame_threads threads = {0};
    weigh(&threads, &(plan){.cpu_ns = {MS, 12 * MS}}, 20);
    weigh(&threads, &(plan){.cpu_ns = {MS, 12 * MS}, .waits = {{0, 1, 3 * MS}}}, 1);
    assert_close(pb_thread_weight(&threads, 1), 0.25);
    weigh(&threads, &(plan){.cpu_ns = {MS, 12 * MS}}, 1);
    assert_close(pb_thread_weight(&threads, 1), 0);
    pb_frame_threads_free(&threads);
}

static void jobs_count_once_side_by_side_and_each_in_a_row(void **state) {
    (void)state;
    const plan beside = {.cpu_ns = {MS, 3 * MS, 4 * MS, 3 * MS},
                         .waits = {{0, 1, 3 * MS}, {0, 2, MS}, {0, 3, 0}}};
    assert_close(weight_in_steady_play(beside, 1), 0);
    assert_close(weight_in_steady_play(beside, 2), 1);
    assert_close(weight_in_steady_play(beside, 3), 0);
    const plan in_a_row = {.cpu_ns = {MS, 3 * MS, 4 * MS},
                           .waits = {{0, 1, 3 * MS}, {0, 2, 4 * MS}}};
    assert_close(weight_in_steady_play(in_a_row, 1), 1);
    assert_close(weight_in_steady_play(in_a_row, 2), 1);
}

static void waits_are_followed_from_thread_to_thread(void **state) {
    (void)state;
    const plan frame = {.cpu_ns = {MS, 3 * MS, 4 * MS},
                        .waits = {{0, 1, 7 * MS}, {1, 2, 4 * MS}, {2, 1, 9 * MS}}};
    assert_close(weight_in_steady_play(frame, 2), 1);
}

static void no_more_is_counted_than_fits_in_the_frame(void **state) {
    (void)state;
    const plan frame = {
        .cpu_ns = {14 * MS, 14 * MS}, .allocator_ns = {10 * MS, 12 * MS}, .waits = {{0, 1, MS}}};
    assert_close(weight_in_steady_play(frame, 1), 0.5);
    assert_close(weight_in_steady_play((plan){.cpu_ns = {0, 64 * MS}, .waits = {{0, 1, MS}}}, 1),
                 0.25);
}

static void a_recordings_waits_reach_its_sites(void **state) {
    (void)state;
    made_game game;
    made_begin(&game);
    for (uint32_t frame = 1; frame <= 20; frame++) {
        game.thread = 1;
        made_churn(&game, "simulate", 1, 48, 1000);
        game.thread = 2;
        made_churn(&game, "mix", 2, 512, 500);
        game.thread = 0;
        made_wait(&game, 1, MS);
        made_wait(&game, 1, MS);
        made_end_frame(&game);
    }
    const pb_model *model = made_model(&game);
    assert_int_equal(made_site(model, "simulate")->play.worker_ns, 0);
    assert_int_equal(pb_frame_ns(&made_site(model, "mix")->play), 0);
    assert_int_equal(model->awaited_ns, 20 * 1000 * MADE_CALL_NS);
    assert_close(pb_share_of_frame(model, (double)pb_frame_ns(&model->play)), 1.024 / 16);
    made_close(&game);
}

static void the_share_of_cpu_time_leaves_out_the_recorder(void **state) {
    (void)state;
    pb_model model = {
        .process_usage[SC_PROCESS_CPU_NS] = 120, .recorder_ns = 20, .play.allocator_ns = 20};
    assert_close(pb_share_of_cpu(&model, 20), 0.2);
    model.recorder_ns = 110;
    assert_true(isnan(pb_share_of_cpu(&model, 20)));
}

static void the_recorders_estimate_leaves_room_for_what_was_measured(void **state) {
    (void)state;
    const sc_game_facts facts = {.frame_source = "poolbench_frame",
                                 .frame_ends = &(sc_frame_end){.clock_us = 1000},
                                 .frame_end_count = 1,
                                 .timed = true};
    pb_model model = {
        .facts = &facts, .sites = &(pb_site){0}, .stacks = &(pb_stack_use){0}, .site_count = 1};
    pb_frame_table table = pb_frame_table_create(1);
    pb_frame_table_at(&table, 0, 0)->allocator_ns = 200000;
    pb_frame_table_add_usage(&table, (pb_table_usage){0, SC_THREAD_RECORDER_NS, 900000});
    pb_folder folder = pb_folder_create(&model);
    assert_int_equal(pb_fold_frame(&folder, &table, 0, 0).recorder_ns, 800000);
    pb_folder_free(&folder);
    pb_frame_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_ended_by_the_thread_that_the_recording_names),
        cmocka_unit_test(a_thread_in_step_counts_in_full_even_if_it_is_early),
        cmocka_unit_test(a_thread_that_only_waits_for_the_frame_is_a_worker),
        cmocka_unit_test(a_single_wait_counts_for_as_long_as_it_lasted),
        cmocka_unit_test(jobs_count_once_side_by_side_and_each_in_a_row),
        cmocka_unit_test(waits_are_followed_from_thread_to_thread),
        cmocka_unit_test(no_more_is_counted_than_fits_in_the_frame),
        cmocka_unit_test(a_recordings_waits_reach_its_sites),
        cmocka_unit_test(the_share_of_cpu_time_leaves_out_the_recorder),
        cmocka_unit_test(the_recorders_estimate_leaves_room_for_what_was_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
