/* The rules of `poolbench check`, on recordings whose counts are known. */
#include "check/baseline.h"
#include "check/budgets.h"
#include "check/memory.h"
#include "check/misses.h"
#include "made_game.h"
#include "unit.h"

#include <stdlib.h>

enum {
    FRAMES = 80
};

/* A list of these ends with a zeroed one. */
typedef struct planted {
    const char *function;
    uint32_t line, bytes, count; /* a frame */
    uint32_t only_frame;         /* 0 for every frame */
    bool keeps;
} planted;

#define SITES(...) ((const planted[]){__VA_ARGS__, {0}})
#define SITE(name, at, size, each)                                                                 \
    { .function = (name), .line = (at), .bytes = (size), .count = (each) }

static const pb_model *record(made_game *game, const planted *sites) {
    made_begin(game);
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        for (const planted *site = sites; site->function != NULL; site++) {
            const bool is_active = site->only_frame == 0 || site->only_frame == frame;
            for (uint32_t i = 0; is_active && i < site->count; i++) {
                const uint64_t block = made_allocate(game, site->function, site->line, site->bytes);
                if (!site->keeps) {
                    made_free(game, block);
                }
            }
        }
        made_end_frame(game);
    }
    return made_model(game);
}

/* The findings' labels and values, in their order; then frees them. */
static void assert_findings(rp_check_rule rule, const char *expected) {
    sc_string found = {0};
    for (size_t i = 0; rule.failed && i < rule.finding_count; i++) {
        const rp_finding *finding = &rule.findings[i];
        sc_append_item(&found, "; ", "%s %g%s", finding->label, finding->value,
                       finding->leaks ? " leaks" : "");
    }
    char *text = sc_string_finish(&found);
    assert_string_equal(text, expected);
    assert_int_equal(rule.failed, expected[0] != '\0');
    free(text);
    free(rule.findings);
}

typedef rp_check_rule judge(const pb_groups *groups);

static rp_check_rule judge_counts(const pb_groups *groups) {
    return pb_check_baseline(groups, false);
}

/* Gives the rule's doubt. */
static rp_check_doubt compare_by(judge *rule_of, const planted *now, const planted *before,
                                 const char *expected) {
    made_game games[2];
    const pb_model *new_model = record(&games[0], now);
    const pb_model *old_model = record(&games[1], before);
    pb_groups groups = pb_group_sites(new_model, old_model, 0.1);
    const rp_check_rule rule = rule_of(&groups);
    assert_findings(rule, expected);
    pb_groups_free(&groups);
    made_close(&games[0]);
    made_close(&games[1]);
    return rule.doubt;
}

static void compare(const planted *now, const planted *before, const char *expected) {
    assert_int_equal(compare_by(judge_counts, now, before, expected), RP_SURE);
}

static void compare_memory(const planted *now, const planted *before, const char *expected) {
    assert_int_equal(compare_by(pb_check_memory, now, before, expected), RP_SURE);
}

static void a_busier_site_and_a_new_one_are_named(void **state) {
    (void)state;
    compare(SITES(SITE("fire", 1, 48, 30), SITE("score", 2, 24, 1), SITE("spark", 3, 64, 20)),
            SITES(SITE("fire", 1, 48, 20), SITE("spark", 3, 64, 20)),
            "fire at game.c:1 30; score at game.c:2 1");
}

static void a_site_may_move_its_line(void **state) {
    (void)state;
    compare(SITES(SITE("fire", 500, 48, 20)), SITES(SITE("fire", 1, 48, 20)), "");
}

static void a_size_may_change_if_its_functions_total_does_not(void **state) {
    (void)state;
    compare(SITES(SITE("fire", 1, 56, 20)), SITES(SITE("fire", 1, 48, 20)), "");
    compare(SITES(SITE("fire", 1, 56, 40)), SITES(SITE("fire", 1, 48, 20)), "fire at game.c:1 40");
}

static void a_function_that_has_gone_stands_for_one_renamed_site(void **state) {
    (void)state;
    compare(SITES(SITE("shoot", 1, 48, 20)), SITES(SITE("fire", 1, 48, 20)), "");
    compare(SITES(SITE("shoot", 1, 64, 20)), SITES(SITE("fire", 1, 48, 20)),
            "shoot at game.c:1 20");
    compare(SITES(SITE("shoot", 1, 48, 20), SITE("throw", 2, 48, 20)),
            SITES(SITE("fire", 1, 48, 20)), "throw at game.c:2 20");
}

#define LAMBDA(number) "jobs()::{lambda()#" #number "}::operator()() const"

static void numbered_functions_may_change_numbers_and_places(void **state) {
    (void)state;
    const planted *before = SITES(SITE(LAMBDA(1), 1, 48, 500), SITE(LAMBDA(2), 2, 48, 4));
    compare(SITES(SITE(LAMBDA(2), 2, 48, 500), SITE(LAMBDA(3), 3, 48, 4)), before, "");
    compare(SITES(SITE(LAMBDA(1), 1, 48, 4), SITE(LAMBDA(2), 2, 48, 500)), before, "");
    compare(SITES(SITE(LAMBDA(2), 2, 48, 470), SITE(LAMBDA(3), 3, 48, 40)), before,
            "jobs::{lambda#3} at game.c:3 40");
}

static void a_busy_function_that_has_gone_hides_no_rise(void **state) {
    (void)state;
    const planted *before = SITES(SITE("fire(int)", 1, 48, 500), SITE("fire(char)", 2, 48, 4));
    compare(SITES(SITE("fire(char)", 2, 48, 40)), before, "fire at game.c:2 40");
    compare(SITES(SITE("fire(char)", 2, 48, 504)), before, "");
}

static void a_baseline_with_cut_names_is_compared_site_by_site(void **state) {
    (void)state;
    const planted *before = SITES(SITE("operator()", 1, 48, 500), SITE("operator()", 2, 48, 4));
    compare(SITES(SITE(LAMBDA(1), 5, 48, 500), SITE(LAMBDA(2), 6, 48, 4)), before, "");
    compare(SITES(SITE(LAMBDA(1), 5, 48, 500), SITE(LAMBDA(2), 6, 48, 40)), before,
            "jobs::{lambda#2} at game.c:6 40");
}

static void instances_that_the_baseline_merged_are_judged_together(void **state) {
    (void)state;
    const planted *now = SITES(SITE("P<A>::grow()", 5, 48, 500), SITE("P<B>::grow()", 5, 48, 4));
    compare(now, SITES(SITE("grow", 1, 48, 504)), "");
    compare(now, SITES(SITE("grow", 1, 48, 252)), "P<A>::grow at game.c:5 504");
    compare(now, SITES(SITE("P<A>::grow()", 1, 48, 500)), "P<B>::grow at game.c:5 4");
}

static rp_check_rule judge_beside_budget(const pb_groups *groups) {
    return pb_check_baseline(groups, true);
}

static void a_single_burst_is_in_doubt_unless_it_is_small_or_has_a_budget(void **state) {
    (void)state;
    const planted *before = SITES(SITE("fire", 1, 48, 20));
    const planted *now =
        SITES(SITE("fire", 1, 48, 20), {"explode", 2, 200, 5000, .only_frame = 40});
    assert_int_equal(compare_by(judge_counts, now, before, ""), RP_UNSURE_SITES);
    assert_int_equal(compare_by(judge_beside_budget, now, before, ""), RP_SURE);
    compare(SITES(SITE("fire", 1, 48, 20), {"explode", 2, 200, 500, .only_frame = 40}), before, "");
}

#define BURST(frame, count)                                                                        \
    { "explode", 2, 200, (count), .only_frame = (frame) }

static void larger_bursts_are_in_doubt_while_they_are_few(void **state) {
    (void)state;
    const planted *before = SITES(BURST(5, 100), BURST(20, 100), BURST(63, 100));
    assert_int_equal(compare_by(judge_counts, SITES(BURST(30, 130)), before, ""), RP_UNSURE_SITES);
    compare(SITES(BURST(30, 100)), before, "");
}

#define KEPT(name, size, each)                                                                     \
    { (name), 1, (size), (each), .keeps = true }

static void a_dropped_free_fails_but_a_leak_that_the_baseline_has_does_not(void **state) {
    (void)state;
    compare_memory(SITES(KEPT("fire", 48, 2)), SITES(SITE("fire", 1, 48, 2)),
                   "fire at game.c:1 7680");
    compare_memory(SITES(KEPT("fire", 48, 3)), SITES(KEPT("fire", 48, 2)), "");
    compare_memory(SITES(KEPT("shoot", 48, 2)), SITES(KEPT("fire", 48, 2)), "");
    compare_memory(SITES(KEPT("fire", 48, 20)), SITES(KEPT("fire", 48, 2)),
                   "fire at game.c:1 76800");
}

static void play_may_not_keep_much_more(void **state) {
    (void)state;
    const planted *before = SITES({"load", 1, 100000, 1, .only_frame = 30, .keeps = true});
    compare_memory(SITES({"load", 1, 100000, 2, .only_frame = 40, .keeps = true}), before, "");
    compare_memory(SITES({"load", 1, 100000, 20, .only_frame = 40, .keeps = true}), before,
                   "load at game.c:1 2e+06");
}

static void keeping_a_few_times_as_much_is_in_doubt(void **state) {
    (void)state;
    const planted *before = SITES({"load", 1, 1000000, 2, .only_frame = 30, .keeps = true});
    const planted *now = SITES({"load", 1, 1000000, 6, .only_frame = 30, .keeps = true});
    assert_int_equal(compare_by(pb_check_memory, now, before, ""), RP_UNSURE_SITES);
}

static void blocks_may_not_become_much_larger(void **state) {
    (void)state;
    const planted *before = SITES(SITE("copy", 1, 10000, 1));
    compare_memory(SITES(SITE("copy", 1, 30000, 1)), before, "");
    compare_memory(SITES(SITE("copy", 1, 10000, 10)), before, "");
    compare_memory(SITES(SITE("copy", 1, 100000, 1)), before, "copy at game.c:1 8e+06");
}

static void a_burst_that_dwarfs_the_baseline_fails(void **state) {
    (void)state;
    compare(SITES(SITE("fire", 1, 48, 1), {"explode", 2, 200, 4000, .only_frame = 40}),
            SITES(SITE("fire", 1, 48, 1)), "explode at game.c:2 50");
}

static void a_count_that_never_varies_gets_no_room_for_chance(void **state) {
    (void)state;
    compare(SITES(SITE("a", 1, 8, 6)), SITES(SITE("a", 1, 8, 5)), "a at game.c:1 6");
}

static void one_more_a_frame_is_chance_only_in_a_large_game_that_varies(void **state) {
    (void)state;
    const planted *before = SITES(SITE("draw", 1, 8, 200), SITE("menu", 2, 16, 2));
    compare(SITES(SITE("draw", 1, 8, 199), SITE("menu", 2, 16, 3)), before, "");
    compare(SITES(SITE("draw", 1, 8, 200), SITE("menu", 2, 16, 3)), before, "menu at game.c:2 3");
    compare(SITES(SITE("draw", 1, 8, 199), SITE("menu", 2, 16, 4)), before, "menu at game.c:2 4");
}

/* Each has three uneven bursts, which chance explains in one site and not in six. */
static void small_rises_add_up(void **state) {
    (void)state;
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    planted sites[2 + 3 * SC_COUNT(names)] = {SITE("fire", 1, 48, 1)};
    for (uint32_t i = 0; i < 3 * SC_COUNT(names); i++) {
        sites[1 + i] = (planted){names[i / 3], 2, 8, 8, .only_frame = 3 + 4 * i + 2 * (i % 3 / 2)};
    }
    compare(SITES(sites[0], sites[1], sites[2], sites[3]), SITES(sites[0]), "");
    compare(sites, SITES(sites[0]),
            "a at game.c:2 0.3; b at game.c:2 0.3; c at game.c:2 0.3; d at game.c:2 0.3; "
            "e at game.c:2 0.3; f at game.c:2 0.3");
}

static const planted budgeted[] = {SITE("fire", 1, 48, 10),
                                   {"drip", 2, 16, 1, .keeps = true},
                                   {"load", 3, 100, 160, .only_frame = 30, .keeps = true},
                                   {0}};

static void the_mean_frame_may_meet_its_budget_exactly(void **state) {
    (void)state;
    made_game game;
    const pb_model *model = record(&game, budgeted);
    assert_findings(pb_check_mean_frame(model, 13), "");
    assert_findings(pb_check_mean_frame(model, 12.99),
                    "fire at game.c:1 10; drip at game.c:2 1 leaks; load at game.c:3 2");
    assert_false(pb_check_mean_frame(model, NAN).asked);
    assert_false(pb_check_mean_frame(model, NAN).failed);
    made_close(&game);
}

static void a_burst_is_the_busiest_frame_with_its_sites(void **state) {
    (void)state;
    made_game game;
    const pb_model *model = record(&game, budgeted);
    assert_int_equal(model->busiest_frame.number, 30);
    assert_findings(pb_check_busiest_frame(model, 171), "");
    assert_findings(pb_check_busiest_frame(model, 170),
                    "fire at game.c:1 10; drip at game.c:2 1 leaks; load at game.c:3 160");
    made_close(&game);
}

static void growth_counts_what_is_kept_and_tells_a_leak(void **state) {
    (void)state;
    made_game game;
    const pb_model *model = record(&game, budgeted);
    assert_findings(pb_check_growth(model, 17280), "");
    assert_findings(pb_check_growth(model, 17279),
                    "drip at game.c:2 1280 leaks; load at game.c:3 16000");
    made_close(&game);
}

static rp_tuning_row row_for(char *type, char *verdict, uint32_t initial, uint32_t growth_step) {
    return (rp_tuning_row){.scenario = "",
                           .type = type,
                           .site = "",
                           .verdict = verdict,
                           .initial = initial,
                           .growth_step = growth_step};
}

static void misses_are_those_of_the_advised_pools(void **state) {
    (void)state;
    made_game game;
    record(&game, budgeted);
    const pb_workload workload = {.stream = game.stream, .outline = sc_stream_outline(game.stream)};
    rp_tuning_row rows[] = {row_for("drip", "dont_pool", 0, 1), row_for("fire", "pool", 1, 8),
                            row_for("load", "inconclusive", 100, 25)};
    const rp_tuning_file file = {.path = "tuning.csv", .rows = rows, .row_count = SC_COUNT(rows)};
    rp_check_rule rule;
    assert_true(pb_check_misses(&file, &workload, &rule));
    assert_close(rule.limit, 2);
    assert_int_equal(rule.findings[0].frame, 30);
    assert_findings(rule, "load at game.c:3 3");
    rows[1].verdict = "dont_pool";
    rows[2].verdict = "dont_pool";
    assert_false(pb_check_misses(&file, &workload, &rule));
    made_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busier_site_and_a_new_one_are_named),
        cmocka_unit_test(a_site_may_move_its_line),
        cmocka_unit_test(a_size_may_change_if_its_functions_total_does_not),
        cmocka_unit_test(a_function_that_has_gone_stands_for_one_renamed_site),
        cmocka_unit_test(numbered_functions_may_change_numbers_and_places),
        cmocka_unit_test(a_busy_function_that_has_gone_hides_no_rise),
        cmocka_unit_test(a_baseline_with_cut_names_is_compared_site_by_site),
        cmocka_unit_test(instances_that_the_baseline_merged_are_judged_together),
        cmocka_unit_test(a_single_burst_is_in_doubt_unless_it_is_small_or_has_a_budget),
        cmocka_unit_test(larger_bursts_are_in_doubt_while_they_are_few),
        cmocka_unit_test(a_dropped_free_fails_but_a_leak_that_the_baseline_has_does_not),
        cmocka_unit_test(play_may_not_keep_much_more),
        cmocka_unit_test(keeping_a_few_times_as_much_is_in_doubt),
        cmocka_unit_test(blocks_may_not_become_much_larger),
        cmocka_unit_test(a_burst_that_dwarfs_the_baseline_fails),
        cmocka_unit_test(a_count_that_never_varies_gets_no_room_for_chance),
        cmocka_unit_test(one_more_a_frame_is_chance_only_in_a_large_game_that_varies),
        cmocka_unit_test(small_rises_add_up),
        cmocka_unit_test(the_mean_frame_may_meet_its_budget_exactly),
        cmocka_unit_test(a_burst_is_the_busiest_frame_with_its_sites),
        cmocka_unit_test(growth_counts_what_is_kept_and_tells_a_leak),
        cmocka_unit_test(misses_are_those_of_the_advised_pools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
