/* The arithmetic of `race`, a rule at a time. Those of a single copy are in test_game.c. */
#include "game/verdict.h"
#include "race/advice.h"
#include "race/choice.h"
#include "race/conclusion.h"
#include "race/field.h"
#include "race/room.h"
#include "unit.h"

#include <sys/wait.h>

static void each_setting_must_earn_half_a_percent(void **state) {
    (void)state;
    assert_close(pb_merit("mimalloc", 1.2), 1.2);
    assert_close(pb_merit("mimalloc:A=1", 1.2), 1.2 * 0.995);
    assert_close(pb_merit("system:GLIBC_TUNABLES=a=1:b=2", 1), 0.995 * 0.995 * 0.995);
}

/* `expected` has L for the leader, k for another that is kept, and - for one that is dropped. */
static void check_kept(const double *merits, size_t most, const char *expected) {
    pb_candidate candidates[8];
    char kept[9] = "";
    const size_t count = strlen(expected);
    for (size_t i = 0; i < count; i++) {
        candidates[i] = (pb_candidate){.merit = merits[i]};
    }
    const pb_candidate *leader = pb_keep_best(candidates, count, most);
    for (size_t i = 0; i < count; i++) {
        kept[i] = candidates[i].kept ? 'k' : '-';
    }
    assert_true(leader->kept);
    kept[leader - candidates] = 'L';
    assert_string_equal(kept, expected);
}

static void only_those_within_three_percent_of_the_leader_stay(void **state) {
    (void)state;
    check_kept((double[]){1.93, 2, 1.95}, 3, "-Lk");
}

static void only_the_best_few_stay_and_the_earlier_of_equals(void **state) {
    (void)state;
    check_kept((double[]){1.99, 1.98, 2, 1.99}, 3, "k-Lk");
    check_kept((double[]){1.99, 1.98, 2, 1.99}, 2, "k-L-");
    check_kept((double[]){1, 1, 1}, 1, "L--");
}

static void a_lone_candidate_leads_without_a_round(void **state) {
    (void)state;
    check_kept((double[]){NAN}, 1, "L");
    assert_null(pb_keep_best(NULL, 0, 1));
}

static void copies_fit_three_fifths_of_the_free_memory(void **state) {
    (void)state;
    const pb_room room = {.available_bytes = 1000, .cores = 1};
    const pb_game game = {.core_share = 1};
    assert_int_equal(pb_copies_that_fit(room, &game, 110, 20), 5);
    assert_int_equal(pb_copies_that_fit(room, &game, 110, 3), 3);
    assert_int_equal(pb_copies_that_fit(room, &game, 5000, 20), 1);
    assert_int_equal(pb_copies_that_fit(room, &game, 0, 20), 20);
}

static void paced_copies_must_fit_the_cores_too(void **state) {
    (void)state;
    const pb_room room = {.available_bytes = 1e12, .cores = 4};
    const pb_game game = {.paced = true, .core_share = 0.5};
    assert_int_equal(pb_copies_that_fit(room, &game, 100, 20), 4);
}

static void a_copy_that_fails_or_leaves_early_may_be_crowded_out(void **state) {
    (void)state;
    const rp_entrant_role role = RP_ENTRANT_ALLOCATOR;
    assert_false(pb_may_be_crowded_out(&(pb_copy_result){.cpu_seconds = 0.5}, role, 2));
    assert_true(pb_may_be_crowded_out(&(pb_copy_result){.cpu_seconds = 0.48}, role, 2));
    assert_false(pb_may_be_crowded_out(&(pb_copy_result){.cpu_seconds = 0.001}, role, 0.02));
    const pb_copy_result refused = {"exited", {.status = W_EXITCODE(1, 0)}, .cpu_seconds = 2};
    assert_true(pb_may_be_crowded_out(&refused, role, 2));
}

static void a_crash_belongs_to_the_entrant_that_changed_something(void **state) {
    (void)state;
    const pb_copy_result crashed = {"crashed", {.status = W_EXITCODE(0, SIGSEGV)}};
    assert_false(pb_may_be_crowded_out(&crashed, RP_ENTRANT_ALLOCATOR, 2));
    assert_true(pb_may_be_crowded_out(&crashed, RP_ENTRANT_BASELINE, 2));
    assert_true(pb_may_be_crowded_out(&crashed, RP_ENTRANT_CONTROL, 2));
}

static void company_is_blamed_only_if_a_copy_alone_fares_better(void **state) {
    (void)state;
    const pb_copy_result failed = {.failure = "exited", .cpu_seconds = 1};
    const pb_copy_result brief = {.cpu_seconds = 0.1};
    assert_true(pb_fares_better_alone(&failed, &brief));
    assert_false(pb_fares_better_alone(&brief, &failed));
    assert_true(pb_fares_better_alone(&brief, &(pb_copy_result){.cpu_seconds = 0.31}));
    assert_false(pb_fares_better_alone(&brief, &(pb_copy_result){.cpu_seconds = 0.29}));
}

static void a_speedup_pairs_each_copy_with_the_baseline_of_its_group(void **state) {
    (void)state;
    /* The machine was four times as slow in the second round, for both. */
    pb_paired_copy copies[] = {{{.cost = 1, .cpu_seconds = 2, .frames.p99_us = 10}, 1.5},
                               {{.cost = 4, .cpu_seconds = 8, .frames.p99_us = 40}, 6}};
    pb_race_entrant entrant = {.copies = copies, .copy_count = 2, .record.times.frame_p99_us = NAN};
    pb_race_entrant_sum_up(&entrant, RP_WORK_RUN);
    assert_int_equal(entrant.record.rounds, 2);
    assert_close(entrant.record.speedup.low, 1.5);
    assert_close(entrant.record.speedup.high, 1.5);
    assert_close(entrant.record.times.cpu_seconds, 4);
    assert_true(isnan(entrant.record.times.frame_p99_us));
    pb_race_entrant_sum_up(&entrant, RP_WORK_FRAME);
    assert_close(entrant.record.times.frame_p99_us, 20);
}

/* The baseline, one entrant and the control, each known to half a percent; and room for one more.
 */
typedef struct final {
    rp_entrant entrants[4];
    rp_race race;
} final;

static rp_entrant finalist(rp_entrant_role role, double speedup) {
    return (rp_entrant){
        .role = role, .speedup = {speedup, speedup - 0.005, speedup + 0.005}, .rounds = 10};
}

static rp_race *open_final(final *held, rp_entrant_role role, double speedup, double control) {
    *held = (final){{finalist(RP_ENTRANT_BASELINE, 1), finalist(role, speedup),
                     finalist(RP_ENTRANT_CONTROL, control)},
                    {.entrants = held->entrants, .entrant_count = 3, .least_gain = PB_LEAST_GAIN}};
    held->race.alone = held->entrants[1].speedup;
    return &held->race;
}

static rp_race_advice advice_of(rp_race *race) {
    pb_judge_entrants(race);
    pb_conclude_race(race);
    return race->advice;
}

static void a_winner_gains_at_least_one_percent(void **state) {
    (void)state;
    final held;
    assert_int_equal(advice_of(open_final(&held, RP_ENTRANT_ALLOCATOR, 1.009, 1)),
                     RP_ADVISE_NO_CHANGE);
    assert_int_equal(held.entrants[1].stage, RP_STAGE_FINAL);
    assert_int_equal(advice_of(open_final(&held, RP_ENTRANT_ALLOCATOR, 1.011, 1)),
                     RP_ADVISE_FASTEST);
    assert_int_equal(held.entrants[1].stage, RP_STAGE_WINNER);
    assert_false(held.race.disagree);
}

static void a_winner_gains_more_than_the_control_strayed(void **state) {
    (void)state;
    final held;
    assert_int_equal(advice_of(open_final(&held, RP_ENTRANT_ALLOCATOR, 1.04, 0.95)),
                     RP_ADVISE_NO_CHANGE);
    assert_close(held.race.control_stray, 0.05);
    assert_int_equal(advice_of(open_final(&held, RP_ENTRANT_ALLOCATOR, 1.06, 0.95)),
                     RP_ADVISE_FASTEST);
}

static void a_control_that_reaches_beyond_a_tenth_is_disturbed(void **state) {
    (void)state;
    final held;
    pb_judge_entrants(open_final(&held, RP_ENTRANT_ALLOCATOR, 1, 1.09));
    assert_false(held.race.disturbed);
    pb_judge_entrants(open_final(&held, RP_ENTRANT_ALLOCATOR, 1, 1.099));
    assert_true(held.race.disturbed);
    pb_judge_entrants(open_final(&held, RP_ENTRANT_ALLOCATOR, 1, 0.901));
    assert_true(held.race.disturbed);
}

static void a_dropped_entrant_cannot_win(void **state) {
    (void)state;
    final held;
    rp_race *race = open_final(&held, RP_ENTRANT_ALLOCATOR, 1.5, 1);
    held.entrants[1].stage = RP_STAGE_DROPPED;
    assert_int_equal(advice_of(race), RP_ADVISE_NO_CHANGE);
    assert_int_equal(held.entrants[1].stage, RP_STAGE_DROPPED);
}

static void an_entrant_that_failed_or_never_ran_has_no_stage(void **state) {
    (void)state;
    final held;
    rp_race *race = open_final(&held, RP_ENTRANT_ALLOCATOR, NAN, 1);
    held.entrants[1].failed = true;
    held.entrants[2].rounds = 0;
    assert_int_equal(advice_of(race), RP_ADVISE_NO_CHANGE);
    assert_int_equal(held.entrants[1].stage, RP_STAGE_NONE);
    assert_int_equal(held.entrants[2].stage, RP_STAGE_NONE);
}

static void the_fastest_is_not_advised_if_it_is_slower_alone(void **state) {
    (void)state;
    final held;
    rp_race *race = open_final(&held, RP_ENTRANT_ALLOCATOR, 1.2, 1);
    race->alone = (rp_interval){0.9, 0.85, 0.95};
    assert_int_equal(advice_of(race), RP_ADVISE_NO_CHANGE);
    assert_int_equal(held.entrants[1].stage, RP_STAGE_FINAL);
    race->alone = (rp_interval){0.9, 0.7, 1.1};
    assert_int_equal(advice_of(race), RP_ADVISE_FASTEST);
}

static void the_two_measurements_disagree_if_their_intervals_do_not_meet(void **state) {
    (void)state;
    final held;
    rp_race *race = open_final(&held, RP_ENTRANT_ALLOCATOR, 1.2, 1);
    const rp_interval alone[] = {{1.1, 1.05, 1.19}, {1.1, 1.05, 1.196}, {1.3, 1.21, 1.4}};
    const bool disagree[] = {true, false, true};
    for (size_t i = 0; i < SC_COUNT(alone); i++) {
        race->alone = alone[i];
        assert_int_equal(advice_of(race), RP_ADVISE_FASTEST);
        assert_int_equal(race->disagree, disagree[i]);
    }
}

static void pools_or_a_build_that_gain_are_no_line_to_ship(void **state) {
    (void)state;
    final held;
    assert_int_equal(advice_of(open_final(&held, RP_ENTRANT_COMMAND, 1.5, 1)),
                     RP_ADVISE_NOTHING_MORE);
    rp_race *race = open_final(&held, RP_ENTRANT_POOLS, 1.5, 1);
    held.entrants[race->entrant_count++] = finalist(RP_ENTRANT_ALLOCATOR, 1);
    assert_int_equal(advice_of(race), RP_ADVISE_SAME_MALLOC);
    assert_null(race->fastest);
}

static void pools_save_against_the_malloc_beneath_them(void **state) {
    (void)state;
    rp_entrant pools = {.times.cpu_seconds = 2.5};
    pb_weigh_pools(&pools, &(rp_entrant){.times.cpu_seconds = 2});
    assert_close(pools.saved_seconds, -0.5);
    assert_close(pools.saved_share, -0.25);
}

static rp_tuning_row row(char *verdict, uint32_t size, uint32_t initial, double saved_us) {
    return (rp_tuning_row){.verdict = verdict,
                           .object_size = size,
                           .initial = initial,
                           .best_malloc = "mimalloc",
                           .spawns_per_frame = 100,
                           .saved_us = saved_us,
                           .saved_over_best_us = saved_us / 4};
}

static void a_pool_holds_every_type_of_an_advised_size(void **state) {
    (void)state;
    rp_tuning_row rows[] = {row("pool", 48, 10, 1), row("dont_pool", 33, 5, 1),
                            row("dont_pool", 512, 7, 1), row("", 16, 3, 1),
                            row("pool", 32769, 1, 1)};
    char *pools = pb_advised_pools(&(rp_tuning_file){"tuning.csv", rows, SC_COUNT(rows)});
    assert_string_equal(pools, "16:3,48:15");
    free(pools);
    assert_null(pb_advised_pools(&(rp_tuning_file){"tuning.csv", rows + 1, 2}));
}

static void only_the_smallest_sizes_are_pooled_when_there_are_too_many(void **state) {
    (void)state;
    rp_tuning_row rows[PB_MOST_POOLS + 1];
    for (uint32_t i = 0; i < SC_COUNT(rows); i++) {
        rows[i] = row("pool", (PB_MOST_POOLS + 1 - i) * PB_SIZE_STEP, 1, 1);
    }
    char *pools = pb_advised_pools(&(rp_tuning_file){"tuning.csv", rows, SC_COUNT(rows)});
    assert_memory_equal(pools, "16:1,", 5);
    assert_string_equal(strrchr(pools, ','), ",2032:1");
    free(pools);
}

static void the_prediction_is_the_saving_a_call_times_the_calls_of_the_race(void **state) {
    (void)state;
    /* The 48-byte class saves 4 us in 200 timed calls, and its untimed row does not dilute that. */
    rp_tuning_row rows[] = {row("pool", 48, 1, 3), row("dont_pool", 40, 1, 1),
                            row("pool", 44, 1, NAN), row("dont_pool", 64, 1, 9)};
    const rp_tuning_file file = {"tuning.csv", rows, SC_COUNT(rows)};
    static const double calls[PB_SIZE_CLASSES] = {[2] = 1e6, [3] = 1e6};
    assert_close(pb_predict_saving(&file, "system", calls), 0.02);
    assert_close(pb_predict_saving(&file, "mimalloc", calls), 0.005);
    assert_true(isnan(pb_predict_saving(&file, "jemalloc", calls)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_setting_must_earn_half_a_percent),
        cmocka_unit_test(only_those_within_three_percent_of_the_leader_stay),
        cmocka_unit_test(only_the_best_few_stay_and_the_earlier_of_equals),
        cmocka_unit_test(a_lone_candidate_leads_without_a_round),
        cmocka_unit_test(copies_fit_three_fifths_of_the_free_memory),
        cmocka_unit_test(paced_copies_must_fit_the_cores_too),
        cmocka_unit_test(a_copy_that_fails_or_leaves_early_may_be_crowded_out),
        cmocka_unit_test(a_crash_belongs_to_the_entrant_that_changed_something),
        cmocka_unit_test(company_is_blamed_only_if_a_copy_alone_fares_better),
        cmocka_unit_test(a_speedup_pairs_each_copy_with_the_baseline_of_its_group),
        cmocka_unit_test(a_winner_gains_at_least_one_percent),
        cmocka_unit_test(a_winner_gains_more_than_the_control_strayed),
        cmocka_unit_test(a_control_that_reaches_beyond_a_tenth_is_disturbed),
        cmocka_unit_test(a_dropped_entrant_cannot_win),
        cmocka_unit_test(an_entrant_that_failed_or_never_ran_has_no_stage),
        cmocka_unit_test(the_fastest_is_not_advised_if_it_is_slower_alone),
        cmocka_unit_test(the_two_measurements_disagree_if_their_intervals_do_not_meet),
        cmocka_unit_test(pools_or_a_build_that_gain_are_no_line_to_ship),
        cmocka_unit_test(pools_save_against_the_malloc_beneath_them),
        cmocka_unit_test(a_pool_holds_every_type_of_an_advised_size),
        cmocka_unit_test(only_the_smallest_sizes_are_pooled_when_there_are_too_many),
        cmocka_unit_test(the_prediction_is_the_saving_a_call_times_the_calls_of_the_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
