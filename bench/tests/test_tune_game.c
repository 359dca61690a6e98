/* tune's advice for recordings whose every call and time is made up. */
#include "made_game.h"
#include "tune/answer.h"
#include "tune/prepare.h"
#include "tune/verdict.h"
#include "unit.h"
#include "workload/select.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES = 40,
    MOST_BLOCKS = 20000
};

static const double call_us = MADE_CALL_NS / 1e3;

static made_game game;
static struct {
    uint64_t cpu_ns, faults;
    uint64_t silent_ns; /* of threads that never allocate */
} used;
static uint64_t blocks[MOST_BLOCKS];
static rp_tuning tuning;

static void send(sc_slot_kind kind, uint64_t first, uint64_t second, uint64_t third) {
    sc_recording_add_slot(game.process, (game.thread + 1) << SC_SLOT_KIND_BITS | kind,
                          (uint64_t[]){first, second, third});
}

static void send_usage(void) {
    send(SC_SLOT_MORE, used.cpu_ns, 0, 0);
    for (int words = 2 * SC_SLOT_WORDS; words < SC_THREAD_USAGE_COUNT; words += SC_SLOT_WORDS) {
        send(SC_SLOT_MORE, 0, 0, 0);
    }
    send(SC_SLOT_THREAD_USAGE, 0, 0, 0);
    send(SC_SLOT_PROCESS_USAGE, used.cpu_ns + used.silent_ns, used.faults, 0);
}

/* The frame's thread has worked that long, and has had that many page faults. */
static void end_frame(uint64_t cpu_us, uint64_t faults) {
    used.cpu_ns += cpu_us * 1000;
    used.faults += faults;
    send_usage();
    made_end_frame(&game);
}

static int begin(void **state) {
    (void)state;
    made_begin(&game);
    memset(&used, 0, sizeof used);
    send_usage();
    memset(blocks, 0, sizeof blocks);
    return 0;
}

static int end(void **state) {
    (void)state;
    rp_tuning_free(&tuning);
    return 0;
}

static const rp_tuned_scenario *tuned_with(const pb_workload_request *request) {
    made_model(&game);
    pb_workload workload = {
        .stream = game.stream, .outline = sc_stream_outline(game.stream), .is_recording = true};
    game.stream = NULL;
    assert_true(pb_workload_select("game", request, &workload));
    pb_study study = {0};
    assert_null(pb_study_add_run(&study, "run", &workload));
    pb_study_match_types(&study);
    tuning = (rp_tuning){.scenarios = sc_alloc(1, sizeof(rp_tuned_scenario)), .scenario_count = 1};
    const pb_tune_settings settings = {.initial_factor = 1.2, .max_factor = 2, .most_timed = 40};
    pb_trials trials = {0};
    assert_true(pb_prepare_scenario(&study, &settings, tuning.scenarios, &trials));
    assert_int_equal(trials.count, 0);
    pb_study_destroy(&study);
    made_close(&game);
    pb_rank_types(tuning.scenarios);
    pb_decide_answer(tuning.scenarios);
    return tuning.scenarios;
}

static const rp_game_advice *advised(void) {
    return &tuned_with(&(pb_workload_request){0})->advice;
}

static const rp_tuned_type *type_named(const char *name) {
    size_t t = 0;
    while (strcmp(tuning.scenarios->types[t].name, name) != 0) {
        t++;
        assert_true(t < tuning.scenarios->type_count);
    }
    return &tuning.scenarios->types[t];
}

static void assert_about(double actual, double expected) {
    if (!(fabs(actual - expected) <= 0.01 * expected)) {
        fail_msg("%g is not about %g", actual, expected);
    }
}

static void replace(size_t slot, const char *function, uint32_t bytes) {
    if (blocks[slot] != 0) {
        made_free(&game, blocks[slot]);
    }
    blocks[slot] = made_allocate(&game, function, 1, bytes);
}

/* That many live at once, and none after. */
static void make_batch(const char *function, uint32_t bytes, uint32_t count) {
    uint64_t *batch = sc_alloc(count, sizeof *batch);
    for (uint32_t i = 0; i < count; i++) {
        batch[i] = made_allocate(&game, function, 1, bytes);
    }
    for (uint32_t i = 0; i < count; i++) {
        made_free(&game, batch[i]);
    }
    free(batch);
}

/* The slot's buffer doubles from 16 bytes to `limit`. */
static void regrow(size_t slot, uint32_t limit) {
    replace(slot, "grow", 16);
    for (uint32_t bytes = 32; bytes <= limit; bytes *= 2) {
        const uint64_t larger = made_allocate(&game, "grow", 1, bytes);
        made_free(&game, blocks[slot]);
        blocks[slot] = larger;
    }
}

static void play_four_sites(uint64_t cpu_us) {
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 100; i++) {
            replace(frame % 2 * 100 + i, "fire", 48);
        }
        make_batch("path", 64, 50);
        made_churn(&game, "format", 1, 200, 30);
        made_churn(&game, "trifle", 1, 24, 1);
        end_frame(cpu_us, 0);
    }
}

static void sites_rank_by_their_time_and_each_gets_the_change_that_suits_it(void **state) {
    (void)state;
    play_four_sites(1000);
    const rp_game_advice *advice = advised();
    assert_int_equal(advice->answer, RP_GAME_WORTH_CHANGING);
    assert_true(advice->try_malloc && !advice->try_setting);
    assert_about(advice->allocator.share, 181 * call_us / 1000);
    assert_int_equal(advice->change_count, 3);
    const rp_change *changes = advice->changes;
    assert_int_equal(changes[0].remedy, RP_REMEDY_NONE);
    assert_about(changes[0].saving.us, 100 * call_us);
    assert_int_equal(changes[0].block_count, 240);
    assert_int_equal(changes[0].memory_bytes, type_named("fire")->plan.bytes);
    assert_int_equal(changes[1].remedy, RP_REMEDY_ARENA);
    assert_int_equal(changes[1].memory_bytes, 50 * 64);
    assert_int_equal(changes[2].remedy, RP_REMEDY_HOIST);
    assert_int_equal(changes[2].memory_bytes, 200);
    assert_int_equal(type_named("fire")->decision.verdict, RP_VERDICT_POOL);
    assert_true(isnan(type_named("fire")->decision.saved_us.value));
    assert_int_equal(type_named("trifle")->decision.reason, RP_REASON_MINOR_SITE);
}

/* Its frames last 16 ms by the clock, as those above do. */
static void no_change_needed_leaves_no_pool_in_the_table(void **state) {
    (void)state;
    play_four_sites(20000);
    const rp_game_advice *advice = advised();
    assert_int_equal(advice->answer, RP_GAME_NEEDS_NO_CHANGE);
    assert_int_equal(advice->change_count, 0);
    assert_int_equal(tuning.scenarios->types[0].decision.verdict, RP_VERDICT_DONT_POOL);
}

static void without_times_the_busiest_sites_are_inconclusive(void **state) {
    (void)state;
    play_four_sites(0);
    const rp_game_advice *advice = advised();
    assert_int_equal(advice->answer, RP_GAME_NOT_TIMED);
    assert_false(advice->try_malloc);
    assert_int_equal(advice->change_count, 3);
    assert_true(isnan(advice->changes[0].saving.us));
    assert_int_equal(type_named("fire")->decision.verdict, RP_VERDICT_INCONCLUSIVE);
}

static void a_selection_keeps_the_games_times(void **state) {
    (void)state;
    play_four_sites(1000);
    const char *path = "path";
    const pb_workload_request request = {
        .has_frames = true, .first_frame = 11, .last_frame = 30, .types = {&path, 1}};
    const rp_game_advice *advice = &tuned_with(&request)->advice;
    assert_int_equal(advice->change_count, 1);
    assert_about(advice->changes->saving.us, 50 * call_us);
}

static void an_arena_that_would_swell_gives_way_to_a_pool(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 50; i++) {
            make_batch("decode", 60000, 2);
        }
        end_frame(1000, 0);
    }
    assert_int_equal(advised()->changes->remedy, RP_REMEDY_NONE);
}

static void a_pool_leaves_a_sites_odd_size_to_malloc(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 100; i++) {
            replace(i, "message", 48);
        }
        replace(100, "message", 1 << 20);
        end_frame(1000, 0);
    }
    const rp_change *change = advised()->changes;
    assert_int_equal(change->block_bytes, 48);
    assert_true(change->memory_bytes < 10000);
}

static void the_size_to_reserve_is_the_usual_one(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 100; i++) {
            regrow(i, i == 7 ? 16384 : 128);
        }
        end_frame(1000, 0);
    }
    const rp_change *change = advised()->changes;
    assert_int_equal(change->remedy, RP_REMEDY_RESERVE);
    assert_int_equal(change->block_bytes, 128);
    assert_about(change->calls_per_frame, 300);
    assert_about(change->saving.us, 300 * call_us);
    assert_true(change->memory_bytes < 1024);
}

/* Its many small buffers are made while few grow large, and stay. */
static void a_reserve_does_not_multiply_the_sites_memory(void **state) {
    (void)state;
    for (size_t i = 100; i < MOST_BLOCKS; i++) {
        regrow(i, 16);
    }
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 100; i++) {
            regrow(i, 4096);
        }
        end_frame(1000, 0);
    }
    const pb_workload_request request = {.has_loading = true, .loading_frames = 2};
    assert_int_equal(tuned_with(&request)->advice.change_count, 0);
    assert_int_equal(type_named("grow")->decision.reason, RP_REASON_UNEVEN_GROWTH);
}

static void a_wave_is_worth_a_change_though_the_mean_frame_is_not(void **state) {
    (void)state;
    for (size_t frame = 0; frame < 200; frame++) {
        make_batch("wave", 48, frame % 50 == 9 ? 2000 : 0);
        end_frame(15000, 0);
    }
    const rp_game_advice *advice = advised();
    assert_int_equal(advice->answer, RP_GAME_WORTH_CHANGING);
    assert_false(advice->try_malloc);
    assert_about(advice->changes->burst_us, 2000 * call_us);
}

static void a_setting_is_advised_for_memory_that_malloc_takes_again(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        make_batch("stage", 64 << 10, 16);
        end_frame(1000, 250);
    }
    const rp_game_advice *advice = advised();
    assert_true(advice->try_setting);
    /* A change there ends those faults as well as the calls. */
    assert_true(advice->changes[0].saving.us > 16 * call_us + 0.9 * tuning.scenarios[0].fault_us);
}

static void no_setting_is_advised_for_faults_outside_malloc(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        made_churn(&game, "scratch", 1, 4096, 250);
        end_frame(1000, 250);
    }
    assert_false(advised()->try_setting);
}

static void a_filling_cache_gets_no_pool(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < 1000U >> frame / 4; i++) {
            made_allocate(&game, "glyph", 1, 256);
        }
        end_frame(1000, 0);
    }
    assert_int_equal(advised()->change_count, 0);
    assert_int_equal(type_named("glyph")->decision.reason, RP_REASON_NO_REUSE);
}

static void a_heap_that_was_not_seen_is_not_said_to_need_no_change(void **state) {
    (void)state;
    send(SC_SLOT_RUNTIME, SC_RUNTIME_LUAJIT, 0, 0);
    play_four_sites(20000);
    const rp_game_advice *advice = advised();
    assert_int_equal(advice->answer, RP_GAME_PARTLY_TIMED);
    assert_int_equal(advice->blind_spot_count, 1);
    assert_non_null(strstr(advice->blind_spots[0], "LuaJIT"));
}

static void threads_that_never_allocate_count_for_at_most_the_frame(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        made_churn(&game, "format", 1, 200, 100);
        used.silent_ns += UINT64_C(4000) * MADE_FRAME_US;
        end_frame(1000, 0);
    }
    assert_about(advised()->allocator.share, 100 * call_us / MADE_FRAME_US);
}

static void a_workers_time_is_a_share_of_all_threads(void **state) {
    (void)state;
    for (size_t frame = 0; frame < FRAMES; frame++) {
        game.thread = 1;
        made_churn(&game, "mix", 1, 320, 100);
        game.thread = 0;
        used.silent_ns += 1000000;
        end_frame(1000, 0);
    }
    const rp_game_time saving = advised()->changes->saving;
    assert_true(saving.is_of_all_threads);
    assert_about(saving.share, 100 * call_us / 2000);
    assert_about(type_named("mix")->usage.worker_share, 1);
}

#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(sites_rank_by_their_time_and_each_gets_the_change_that_suits_it),
        GAME_TEST(no_change_needed_leaves_no_pool_in_the_table),
        GAME_TEST(without_times_the_busiest_sites_are_inconclusive),
        GAME_TEST(a_heap_that_was_not_seen_is_not_said_to_need_no_change),
        GAME_TEST(threads_that_never_allocate_count_for_at_most_the_frame),
        GAME_TEST(a_workers_time_is_a_share_of_all_threads),
        GAME_TEST(a_selection_keeps_the_games_times),
        GAME_TEST(an_arena_that_would_swell_gives_way_to_a_pool),
        GAME_TEST(a_pool_leaves_a_sites_odd_size_to_malloc),
        GAME_TEST(the_size_to_reserve_is_the_usual_one),
        GAME_TEST(a_reserve_does_not_multiply_the_sites_memory),
        GAME_TEST(a_wave_is_worth_a_change_though_the_mean_frame_is_not),
        GAME_TEST(a_setting_is_advised_for_memory_that_malloc_takes_again),
        GAME_TEST(no_setting_is_advised_for_faults_outside_malloc),
        GAME_TEST(a_filling_cache_gets_no_pool)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
