/* A race's verdict, on made-up games. Every sample comes from a fixed seed. */
#include "race/conclusion.h"
#include "race/tally.h"
#include "unit.h"

enum {
    BUDGET_US = 16667,
    MOST_ENTRANTS = 4,
    RACES = 2000
};

/* One in forty, and three standard errors of so many races. */
static const double seldom = 0.025 + 0.01;

/* How one entrant's copies turn out. A zeroed one is the baseline's equal. */
typedef struct made_entrant {
    rp_entrant_role role;
    double gain;     /* in speed, as a share */
    double pause_us; /* on top of a frame of 1 ms, once in a run; 0 for none */
    double pause_chance;
    bool is_setting;
    size_t plain;
    double memory_price;
    bool other_work;
} made_entrant;

typedef struct made_race {
    made_entrant made[MOST_ENTRANTS]; /* the control is added */
    size_t count;
    double noise;       /* of a copy's cost, as a share */
    double worst_noise; /* of its worst frame, as a logarithm; 0 for a game without frames */
    rp_spin spin;
    uint64_t seed;
    pb_race_entrant entrants[MOST_ENTRANTS];
    rp_entrant records[MOST_ENTRANTS];
    rp_race result;
} made_race;

static double uniform(made_race *race) {
    race->seed = race->seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(race->seed >> 11) + 0.5) / 0x1p53;
}

static double normal(made_race *race) {
    const double radius = sqrt(-2 * log(uniform(race)));
    return radius * cos(2 * M_PI * uniform(race));
}

/* The machine's speed changes from round to round, for all alike. */
static void add_round(made_race *race, size_t round) {
    const double machine = 1 + uniform(race);
    pb_sample baseline = {0};
    for (size_t i = 0; i <= race->count; i++) {
        const made_entrant *made = &race->made[i < race->count ? i : 0];
        pb_copy_result result = {.cost =
                                     machine * exp(race->noise * normal(race)) / (1 + made->gain)};
        const double pause_us = uniform(race) < made->pause_chance ? made->pause_us : 0;
        result.frames.worst_us = (1000 + pause_us) * exp(race->worst_noise * normal(race));
        result.frames.over_budget = result.frames.worst_us > BUDGET_US;
        if (i == 0) {
            baseline =
                (pb_sample){result.cost, NAN, result.frames.worst_us, result.frames.over_budget};
        }
        SC_APPEND(race->entrants[i].copies, race->entrants[i].copy_count) =
            (pb_paired_copy){result, baseline, round};
    }
}

static void enter_all(made_race *race) {
    race->made[race->count].role = RP_ENTRANT_CONTROL;
    for (size_t i = 0; i <= race->count; i++) {
        const made_entrant *made = &race->made[i];
        race->entrants[i] = (pb_race_entrant){.running = true,
                                              .record = {.role = made->role,
                                                         .is_setting = made->is_setting,
                                                         .plain = made->plain,
                                                         .memory_price = made->memory_price,
                                                         .other_work = made->other_work}};
    }
}

static void judge(made_race *race, size_t rounds) {
    pb_field field = {.game.work = race->worst_noise > 0 ? RP_WORK_FRAME : RP_WORK_RUN,
                      .entrants = race->entrants,
                      .count = race->count + 1};
    pb_field_sum_up(&field, PB_CONFIDENCE_OF_A_LOOK);
    for (size_t i = 0; i < field.count; i++) {
        race->records[i] = race->entrants[i].record;
    }
    race->result = (rp_race){.entrants = race->records,
                             .entrant_count = field.count,
                             .rounds = (uint32_t)rounds,
                             .least_gain = PB_LEAST_GAIN,
                             .budget_us = BUDGET_US,
                             .spin = race->spin};
    pb_judge_final(&race->result);
}

/* A final of 5 rounds, which may grow. */
static rp_race_advice run(made_race *race) {
    const size_t planned = 5;
    enter_all(race);
    size_t done = 0;
    do {
        for (const size_t end = done > 0 ? 2 * done : planned; done < end; done++) {
            add_round(race, done);
        }
        judge(race, done);
    } while (pb_final_should_go_on(&race->result, PB_MOST_ROUNDS_FACTOR * planned));
    for (size_t i = 0; i <= race->count; i++) {
        free(race->entrants[i].copies);
    }
    pb_conclude_race(&race->result);
    return race->result.advice;
}

static made_race duel(rp_entrant_role role, double gain, double noise) {
    return (made_race){.made[1] = {.role = role, .gain = gain}, .count = 2, .noise = noise};
}

static double share_that_ends_in(made_race race, rp_race_advice advice) {
    double count = 0;
    for (size_t i = 0; i < RACES; i++) {
        count += run(&race) == advice;
    }
    return count / RACES;
}

static void a_winner_gains_at_least_one_percent(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.009, 1e-5);
    assert_int_equal(run(&race), RP_ADVISE_NO_CHANGE);
    assert_int_equal(race.records[1].stage, RP_STAGE_FINAL);
    race.made[1].gain = 0.011;
    assert_int_equal(run(&race), RP_ADVISE_FASTEST);
    assert_int_equal(race.records[1].stage, RP_STAGE_WINNER);
    assert_int_equal(race.result.rounds, 5);
}

static void a_winner_gains_more_than_the_control_strayed(void **state) {
    (void)state;
    const rp_lead control = {.speedup = {0.95, 0.94, 0.96}};
    const pb_bar bar = {.least_gain = PB_LEAST_GAIN, .control = &control};
    rp_lead lead = {.rounds = 10, .speedup = {1.04, 1.035, 1.045}};
    pb_lead_judge(&lead, bar);
    assert_int_equal(lead.mean, RP_FOUND_UNSURE);
    lead.speedup = (rp_interval){1.06, 1.055, 1.065};
    pb_lead_judge(&lead, bar);
    assert_int_equal(lead.mean, RP_FOUND_BETTER);
}

static void a_control_that_reaches_beyond_a_tenth_is_disturbed(void **state) {
    (void)state;
    const rp_interval controls[] = {{1, 0.91, 1.09}, {1, 0.91, 1.101}, {1, 0.899, 1.09}};
    for (size_t i = 0; i < SC_COUNT(controls); i++) {
        rp_entrant entrants[] = {{0}, {.role = RP_ENTRANT_CONTROL, .speedup = controls[i]}};
        rp_race race = {.entrants = entrants, .entrant_count = 2};
        pb_judge_final(&race);
        assert_int_equal(race.disturbed, i > 0);
    }
}

/* One look at a 95% interval lets an equal win 2.5% of races. */
static void added_rounds_do_not_let_an_equal_win_more_often(void **state) {
    (void)state;
    const double noises[] = {0.005, 0.02, 0.05, 0.3};
    for (size_t i = 0; i < SC_COUNT(noises); i++) {
        const made_race race = duel(RP_ENTRANT_ALLOCATOR, 0, noises[i]);
        assert_true(share_that_ends_in(race, RP_ADVISE_FASTEST) <= seldom);
    }
}

/* The mean and the worst frame are two chances. */
static void chance_pauses_seldom_let_an_equal_win(void **state) {
    (void)state;
    const double chances[] = {0.1, 0.5, 0.9};
    for (size_t i = 0; i < SC_COUNT(chances); i++) {
        made_race race = duel(RP_ENTRANT_ALLOCATOR, 0, 0.02);
        race.worst_noise = 0.3;
        race.made[0].pause_us = race.made[1].pause_us = 30000;
        race.made[0].pause_chance = race.made[1].pause_chance = chances[i];
        assert_true(share_that_ends_in(race, RP_ADVISE_FASTEST) <= 2 * seldom);
    }
}

static void added_rounds_find_three_percent(void **state) {
    (void)state;
    const made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.03, 0.02);
    assert_true(share_that_ends_in(race, RP_ADVISE_FASTEST) >= 0.95);
}

static void a_gain_is_seldom_called_no_difference_at_any_noise(void **state) {
    (void)state;
    const double noises[] = {0.01, 0.05, 0.3};
    for (size_t i = 0; i < SC_COUNT(noises); i++) {
        const made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.03, noises[i]);
        assert_true(share_that_ends_in(race, RP_ADVISE_NO_CHANGE) <= seldom);
    }
}

static void rounds_are_added_only_while_they_may_help(void **state) {
    (void)state;
    const pb_bar bar = {.least_gain = PB_LEAST_GAIN};
    rp_lead lead = {.rounds = 10, .speedup = {1.01, 0.98, 1.04}};
    assert_true(pb_rounds_would_help(&lead, bar, 40));
    assert_false(pb_rounds_would_help(&lead, bar, 10));
    lead.speedup = (rp_interval){1.01, 0.7, 1.4};
    assert_false(pb_rounds_would_help(&lead, bar, 40));
    lead.speedup = (rp_interval){1, 0.985, 1.015};
    assert_false(pb_rounds_would_help(&lead, bar, 40));
}

static void a_noisy_race_cannot_tell(void **state) {
    (void)state;
    assert_true(share_that_ends_in(duel(RP_ENTRANT_ALLOCATOR, 0, 0.3), RP_ADVISE_CANNOT_TELL) >
                0.9);
    assert_true(share_that_ends_in(duel(RP_ENTRANT_COMMAND, 0, 0.3), RP_ADVISE_CANNOT_TELL) > 0.9);
    assert_true(share_that_ends_in(duel(RP_ENTRANT_ALLOCATOR, 0, 0.01), RP_ADVISE_NO_CHANGE) > 0.9);
}

static void a_game_that_spins_is_never_told_that_nothing_helps(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 0, 1e-5);
    race.spin = RP_SPIN_CLOCK;
    assert_int_equal(run(&race), RP_ADVISE_CANNOT_TELL);
    race.spin = RP_SPIN_THREADS;
    assert_int_equal(run(&race), RP_ADVISE_CANNOT_TELL);
    assert_int_equal(race.result.rounds, 5);
    race.made[1].gain = 0.2;
    assert_int_equal(run(&race), RP_ADVISE_FASTEST);
}

static void other_work_never_wins(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 1.5, 0.01);
    race.made[1].other_work = true;
    assert_int_equal(run(&race), RP_ADVISE_CANNOT_TELL);
    race.made[1].role = RP_ENTRANT_COMMAND;
    assert_int_equal(run(&race), RP_ADVISE_CANNOT_TELL);
}

static made_race with_pause(double gain, size_t pausing, double pause_us) {
    made_race race = duel(RP_ENTRANT_ALLOCATOR, gain, 0.002);
    race.worst_noise = 0.2;
    race.made[pausing].pause_us = pause_us;
    race.made[pausing].pause_chance = 1;
    return race;
}

static void one_pause_in_a_run_decides_the_race(void **state) {
    (void)state;
    made_race race = with_pause(0, 0, 8000);
    assert_int_equal(run(&race), RP_ADVISE_FASTEST);
    assert_int_equal(race.records[1].lead.worst, RP_FOUND_BETTER);
    assert_int_equal(race.records[1].lead.mean, RP_FOUND_SAME);
    race = with_pause(0, 0, 1000); /* it doubles the frame, but is little of the budget */
    assert_int_equal(run(&race), RP_ADVISE_NO_CHANGE);
}

static void a_pause_in_most_runs_is_found_with_more_rounds(void **state) {
    (void)state;
    made_race race = with_pause(0, 0, 30000);
    race.made[0].pause_chance = 0.7;
    assert_true(share_that_ends_in(race, RP_ADVISE_FASTEST) >= 0.9);
}

static void only_frames_over_budget_outweigh_the_mean(void **state) {
    (void)state;
    const made_race wins[] = {with_pause(-0.05, 0, 30000), with_pause(0.05, 1, 5000)};
    const made_race loses[] = {with_pause(-0.05, 0, 5000), with_pause(0.05, 1, 30000)};
    for (size_t i = 0; i < SC_COUNT(wins); i++) {
        assert_true(share_that_ends_in(wins[i], RP_ADVISE_FASTEST) > 0.95);
        assert_true(share_that_ends_in(loses[i], RP_ADVISE_NO_CHANGE) > 0.95);
    }
}

static void fewer_frames_over_budget_count_though_the_worst_is_the_same(void **state) {
    (void)state;
    pb_pair pairs[5];
    for (size_t i = 0; i < SC_COUNT(pairs); i++) {
        pairs[i] = (pb_pair){{1, 1, 30000, 1}, {1, 1, 30000, 8 + (double)i}};
    }
    const pb_bar bar = {.budget_us = BUDGET_US};
    rp_lead lead = pb_lead_of(pairs, 5, 0.95);
    pb_lead_judge(&lead, bar);
    assert_int_equal(lead.worst, RP_FOUND_BETTER);
    /* One more in each of two rounds has no spread, and yet may be chance. */
    pairs[0].other.over_budget = pairs[1].other.over_budget = 2;
    lead = pb_lead_of(pairs, 2, 0.95);
    pb_lead_judge(&lead, bar);
    assert_int_equal(lead.worst, RP_FOUND_SAME);
}

static double share_won_by_setting(double gain, double memory_price) {
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.2, 0.005);
    race.made[race.count++] = (made_entrant){.role = RP_ENTRANT_ALLOCATOR,
                                             .gain = 1.2 * (1 + gain) - 1,
                                             .is_setting = true,
                                             .plain = 1,
                                             .memory_price = memory_price};
    double count = 0;
    for (size_t i = 0; i < RACES; i++) {
        assert_int_equal(run(&race), RP_ADVISE_FASTEST);
        const bool won = race.records[2].stage == RP_STAGE_WINNER;
        assert_int_equal(race.records[2].loses_to_plain, !won);
        count += won;
    }
    return count / RACES;
}

static void a_setting_must_beat_its_plain_malloc_and_pay_for_memory(void **state) {
    (void)state;
    assert_true(share_won_by_setting(0, 0) <= seldom);
    assert_true(share_won_by_setting(0.03, 0) >= 0.95);
    assert_true(share_won_by_setting(0.03, 0.03) <= seldom);
    assert_true(share_won_by_setting(0.06, 0.03) >= 0.95);
}

static void a_dropped_or_failed_entrant_cannot_win(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.5, 0.01);
    run(&race);
    race.records[1].stage = RP_STAGE_DROPPED;
    pb_judge_final(&race.result);
    pb_conclude_race(&race.result);
    assert_null(race.result.fastest);
    assert_int_equal(race.records[1].stage, RP_STAGE_DROPPED);
    race.records[1].stage = RP_STAGE_FINAL;
    race.records[1].failed = true;
    race.records[2].rounds = 0;
    pb_judge_final(&race.result);
    pb_conclude_race(&race.result);
    assert_int_equal(race.result.advice, RP_ADVISE_CANNOT_TELL);
    assert_int_equal(race.records[1].stage, RP_STAGE_NONE);
    assert_int_equal(race.records[2].stage, RP_STAGE_NONE);
}

static void a_leader_that_hitches_leaves_the_final_to_the_runner_up(void **state) {
    (void)state;
    made_race race = with_pause(0.2, 1, 30000);
    race.made[race.count++] = (made_entrant){.role = RP_ENTRANT_ALLOCATOR, .gain = 0.1};
    run(&race);
    assert_null(pb_runner_up(&race.result));
    race.records[2].stage = RP_STAGE_DROPPED;
    pb_judge_final(&race.result);
    assert_ptr_equal(pb_runner_up(&race.result), &race.records[2]);
    race.records[2].lead.speedup = (rp_interval){1.1, 0.9, 1.35};
    pb_judge_final(&race.result);
    assert_ptr_equal(pb_runner_up(&race.result), &race.records[2]);
    race.records[2].memory_price = 0.1;
    assert_null(pb_runner_up(&race.result));
}

static void the_run_alone_may_disagree_or_overrule(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.2, 1e-5);
    run(&race);
    const rp_interval alone[] = {
        {1.1, 1.05, 1.21}, {1.3, 1.21, 1.4}, {0.9, 0.7, 1.1}, {0.9, 0.85, 0.95}};
    for (size_t i = 0; i < SC_COUNT(alone); i++) {
        race.records[1].alone = pb_alone_of(alone[0], alone[i], false);
        pb_conclude_race(&race.result);
        assert_int_equal(race.records[1].alone.disagrees, i > 0);
        assert_int_equal(race.result.advice, i < 3 ? RP_ADVISE_FASTEST : RP_ADVISE_CANNOT_TELL);
    }
}

static void a_paced_game_is_judged_alone_by_wall_time_only_if_it_falls_behind(void **state) {
    (void)state;
    const rp_interval by_cpu = {1.5, 1.4, 1.6};
    assert_true(pb_alone_of(by_cpu, (rp_interval){0.99, 0.985, 0.995}, true).by_cpu);
    made_race race = duel(RP_ENTRANT_ALLOCATOR, 0.5, 1e-5);
    run(&race);
    race.records[1].alone = pb_alone_of(by_cpu, (rp_interval){0.5, 0.4, 0.6}, true);
    pb_conclude_race(&race.result);
    assert_false(race.records[1].alone.by_cpu);
    assert_int_equal(race.result.advice, RP_ADVISE_CANNOT_TELL);
}

static rp_finding build_with_time_alone(double gain, double speedup_alone) {
    made_race race = duel(RP_ENTRANT_COMMAND, gain, 1e-5);
    run(&race);
    const rp_interval alone = {speedup_alone, speedup_alone * 0.99, speedup_alone * 1.01};
    race.records[1].alone = pb_alone_of(alone, alone, false);
    pb_conclude_race(&race.result);
    const rp_finding mean = race.records[1].lead.mean;
    assert_int_equal(race.result.advice == RP_ADVISE_CANNOT_TELL, mean == RP_FOUND_UNSURE);
    return mean;
}

static void a_build_that_waits_or_uses_threads_is_not_judged_by_processor_time(void **state) {
    (void)state;
    assert_int_equal(build_with_time_alone(0.2, 0.5), RP_FOUND_UNSURE);
    assert_int_equal(build_with_time_alone(0, 0.5), RP_FOUND_UNSURE);
    assert_int_equal(build_with_time_alone(-0.1, 1.8), RP_FOUND_UNSURE);
    assert_int_equal(build_with_time_alone(0.2, 1.1), RP_FOUND_BETTER);
    assert_int_equal(build_with_time_alone(0, 0.97), RP_FOUND_SAME);
    assert_int_equal(build_with_time_alone(-0.1, 0.5), RP_FOUND_WORSE);
}

/* The entrant's two rounds agree by chance, and the control's show what the noise is. */
static void a_wide_control_leaves_a_narrow_entrant_open(void **state) {
    (void)state;
    const double costs[] = {1, 1.05, 0.95};
    for (size_t i = 0; i < SC_COUNT(costs); i++) {
        made_race race = duel(RP_ENTRANT_ALLOCATOR, 1 / costs[i] - 1, 1e-5);
        enter_all(&race);
        add_round(&race, 0);
        add_round(&race, 1);
        race.entrants[2].copies[0].result.cost *= 1.02;
        race.entrants[2].copies[1].result.cost *= 0.98;
        judge(&race, 2);
        pb_conclude_race(&race.result);
        assert_int_equal(race.result.advice, RP_ADVISE_CANNOT_TELL);
        assert_true(race.records[1].speedup.high > 1.2);
        for (size_t entrant = 0; entrant <= race.count; entrant++) {
            free(race.entrants[entrant].copies);
        }
    }
}

static void a_runner_up_without_its_final_leaves_the_race_open(void **state) {
    (void)state;
    made_race race = with_pause(0.2, 1, 30000);
    race.made[race.count++] = (made_entrant){.role = RP_ENTRANT_ALLOCATOR, .gain = 0.1};
    run(&race);
    race.records[2].stage = RP_STAGE_DROPPED;
    pb_judge_final(&race.result);
    race.result.untried = pb_runner_up(&race.result);
    pb_conclude_race(&race.result);
    assert_int_equal(race.result.advice, RP_ADVISE_CANNOT_TELL);
}

static void pools_or_a_build_that_gain_are_no_line_to_ship(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_COMMAND, 0.5, 1e-5);
    assert_int_equal(run(&race), RP_ADVISE_NOTHING_MORE);
    race = duel(RP_ENTRANT_POOLS, 0.5, 1e-5);
    race.made[race.count++].role = RP_ENTRANT_ALLOCATOR;
    assert_int_equal(run(&race), RP_ADVISE_SAME_MALLOC);
    assert_null(race.result.fastest);
}

static void builds_are_not_compared_by_the_allocation(void **state) {
    (void)state;
    made_race race = duel(RP_ENTRANT_COMMAND, 1, 1e-5);
    run(&race);
    race.result.work = RP_WORK_ALLOCATION;
    pb_judge_final(&race.result);
    assert_false(pb_final_should_go_on(&race.result, 20));
    pb_conclude_race(&race.result);
    assert_int_equal(race.result.advice, RP_ADVISE_CANNOT_TELL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_winner_gains_at_least_one_percent),
        cmocka_unit_test(a_winner_gains_more_than_the_control_strayed),
        cmocka_unit_test(a_control_that_reaches_beyond_a_tenth_is_disturbed),
        cmocka_unit_test(added_rounds_do_not_let_an_equal_win_more_often),
        cmocka_unit_test(chance_pauses_seldom_let_an_equal_win),
        cmocka_unit_test(added_rounds_find_three_percent),
        cmocka_unit_test(a_gain_is_seldom_called_no_difference_at_any_noise),
        cmocka_unit_test(rounds_are_added_only_while_they_may_help),
        cmocka_unit_test(a_noisy_race_cannot_tell),
        cmocka_unit_test(a_game_that_spins_is_never_told_that_nothing_helps),
        cmocka_unit_test(other_work_never_wins),
        cmocka_unit_test(one_pause_in_a_run_decides_the_race),
        cmocka_unit_test(a_pause_in_most_runs_is_found_with_more_rounds),
        cmocka_unit_test(only_frames_over_budget_outweigh_the_mean),
        cmocka_unit_test(fewer_frames_over_budget_count_though_the_worst_is_the_same),
        cmocka_unit_test(a_setting_must_beat_its_plain_malloc_and_pay_for_memory),
        cmocka_unit_test(a_dropped_or_failed_entrant_cannot_win),
        cmocka_unit_test(the_run_alone_may_disagree_or_overrule),
        cmocka_unit_test(a_paced_game_is_judged_alone_by_wall_time_only_if_it_falls_behind),
        cmocka_unit_test(a_build_that_waits_or_uses_threads_is_not_judged_by_processor_time),
        cmocka_unit_test(a_wide_control_leaves_a_narrow_entrant_open),
        cmocka_unit_test(a_runner_up_without_its_final_leaves_the_race_open),
        cmocka_unit_test(pools_or_a_build_that_gain_are_no_line_to_ship),
        cmocka_unit_test(builds_are_not_compared_by_the_allocation),
        cmocka_unit_test(a_leader_that_hitches_leaves_the_final_to_the_runner_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
