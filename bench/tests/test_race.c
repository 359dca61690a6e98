/* The arithmetic of `race`, a rule at a time. Those of a single copy are in test_game.c, and the
 * verdict is in test_race_verdict.c. */
#include "race/advice.h"
#include "race/choice.h"
#include "race/conclusion.h"
#include "race/room.h"
#include "unit.h"

#include <string.h>
#include <sys/wait.h>

static void each_setting_must_earn_half_a_percent(void **state) {
    (void)state;
    assert_close(pb_merit("mimalloc", 1.2, 0), 1.2);
    assert_close(pb_merit("mimalloc:A=1", 1.2, 0), 1.2 * 0.995);
    assert_close(pb_merit("system:GLIBC_TUNABLES=a=1:b=2", 1, 0), 0.995 * 0.995 * 0.995);
}

static void a_setting_pays_for_its_memory(void **state) {
    (void)state;
    const double mib = 1 << 20;
    assert_close(pb_memory_price(134 * mib, 100 * mib), 0.03);
    assert_close(pb_memory_price(6 * mib, 2 * mib), 0);
    assert_close(pb_memory_price(60 * mib, 2 * mib), 0.1);
    assert_close(pb_memory_price(NAN, 100 * mib), 0);
    assert_close(pb_merit("mimalloc", 1.03, 0.03), 1);
}

static void the_steadiest_stays_if_the_leader_hitches(void **state) {
    (void)state;
    pb_candidate candidates[] = {{.worst_us = 20000}, {.worst_us = 3000}, {.worst_us = 2000}};
    pb_keep_steadiest(candidates, 3, &candidates[1], 16667);
    assert_false(candidates[2].kept);
    pb_keep_steadiest(candidates, 3, &candidates[0], 16667);
    assert_true(candidates[2].kept && !candidates[1].kept);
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

static void a_copy_that_does_a_quarter_of_its_work_has_left_early(void **state) {
    (void)state;
    assert_false(pb_left_early(&(pb_copy_result){.cpu_seconds = 0.5}, 2));
    assert_true(pb_left_early(&(pb_copy_result){.cpu_seconds = 0.48}, 2));
    assert_false(pb_left_early(&(pb_copy_result){.cpu_seconds = 0.001}, 0.02));
}

static void crashes_belong_to_an_entrant_that_has_several_and_most(void **state) {
    (void)state;
    assert_false(pb_fails_by_itself(2, 2));
    assert_true(pb_fails_by_itself(3, 5));
    assert_false(pb_fails_by_itself(3, 6));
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

static void pools_save_against_the_malloc_beneath_them(void **state) {
    (void)state;
    rp_entrant pools = {.times.cpu_seconds = 2.5};
    pb_weigh_pools(&pools, &(rp_entrant){.times.cpu_seconds = 2});
    assert_close(pools.saved_seconds, -0.5);
    assert_close(pools.saved_share, -0.25);
}

static rp_tuning_row row(char *verdict, uint32_t size, uint32_t initial) {
    return (rp_tuning_row){.verdict = verdict, .object_size = size, .initial = initial};
}

static void a_pool_holds_every_type_of_an_advised_size(void **state) {
    (void)state;
    rp_tuning_row rows[] = {row("pool", 48, 10), row("dont_pool", 33, 5), row("dont_pool", 512, 7),
                            row("", 16, 3), row("pool", 65537, 1)};
    char *pools = pb_advised_pools(&(rp_tuning_file){"tuning.csv", rows, SC_COUNT(rows)});
    assert_string_equal(pools, "gamepool:GAMEPOOL_MALLOC_WARM=16:3,48:15");
    free(pools);
    assert_null(pb_advised_pools(&(rp_tuning_file){"tuning.csv", rows + 1, 2}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_setting_must_earn_half_a_percent),
        cmocka_unit_test(a_setting_pays_for_its_memory),
        cmocka_unit_test(the_steadiest_stays_if_the_leader_hitches),
        cmocka_unit_test(only_those_within_three_percent_of_the_leader_stay),
        cmocka_unit_test(only_the_best_few_stay_and_the_earlier_of_equals),
        cmocka_unit_test(a_lone_candidate_leads_without_a_round),
        cmocka_unit_test(copies_fit_three_fifths_of_the_free_memory),
        cmocka_unit_test(paced_copies_must_fit_the_cores_too),
        cmocka_unit_test(a_copy_that_does_a_quarter_of_its_work_has_left_early),
        cmocka_unit_test(crashes_belong_to_an_entrant_that_has_several_and_most),
        cmocka_unit_test(company_is_blamed_only_if_a_copy_alone_fares_better),
        cmocka_unit_test(pools_save_against_the_malloc_beneath_them),
        cmocka_unit_test(a_pool_holds_every_type_of_an_advised_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
