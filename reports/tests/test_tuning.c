#include "check.h"

#include "tuning/identifiers.h"
#include "tuning/sections.h"

static rp_tuned_type type_named(const char *name, rp_verdict verdict, double saved_us) {
    return (rp_tuned_type){
        .name = (char *)name,
        .size = 48,
        .usage = {.peak_live = 100, .spawns_per_frame = 10},
        .plan = {.initial = 120, .max = 200, .growth_step = 13, .bytes = 6800},
        .timing = {.saved_over_best_us = {NAN, NAN, NAN}, .dense_saved_us = NAN},
        .decision = {verdict, RP_REASON_MADE_ONCE, "stack", {saved_us, NAN, NAN}, NAN}};
}

static const char *written_as(bool (*write)(FILE *, const rp_tuning *),
                              rp_tuned_scenario scenario) {
    scenario.name = "game";
    scenario.frame_seconds = 1.0 / 60;
    scenario.budget_seconds = 1.0 / 60;
    scenario.best_malloc = "mimalloc";
    FILE *out = capture_begin();
    assert_true(write(out, &(rp_tuning){.scenarios = &scenario, .scenario_count = 1}));
    return capture_end(out);
}

static const char *written(bool (*write)(FILE *, const rp_tuning *), rp_tuned_type *types,
                           size_t count) {
    return written_as(write, (rp_tuned_scenario){.types = types, .type_count = count});
}

static bool write_markdown(FILE *out, const rp_tuning *tuning) {
    return rp_write_tuning_page(out, tuning, RP_FORMAT_MARKDOWN);
}

static void what_was_not_measured_is_empty(void **state) {
    (void)state;
    rp_tuned_type type = type_named("=boss", RP_VERDICT_DONT_POOL, NAN);
    const char *csv = written(rp_write_tuning_csv, &type, 1);
    assert_contains(csv, "scenario,type,size,peak_live,initial,max,misses,bytes,strategy,"
                         "saved_us_per_frame,verdict,");
    assert_contains(csv, "game,'=boss,48,100,120,200,0,6800,stack,,dont_pool,13,,,,,,,,,,");
}

static void only_a_declared_cap_limits_the_live_count(void **state) {
    (void)state;
    rp_tuned_type types[] = {type_named("bullet", RP_VERDICT_POOL, 1),
                             type_named("decal", RP_VERDICT_DONT_POOL, NAN)};
    types[1].plan.max_live = 128;
    const char *header = written(rp_write_tuning_header, types, 2);
    assert_contains(header, "#define POOL_DECAL_MAX_LIVE 128\n");
    assert_lacks(header, "POOL_BULLET_MAX_LIVE");
    assert_contains(header, "{POOL_BULLET_NAME, POOL_BULLET_INITIAL}");
    assert_contains(header, "#define POOL_WARM_HINT_COUNT 1\n");
    const char *hints = written(rp_write_warm_hints, types, 2);
    assert_contains(hints, "\"max_live\": null");
    assert_contains(hints, "\"max_live\": 128");
}

static void a_large_recordings_header_lists_only_what_may_be_pooled(void **state) {
    (void)state;
    static rp_tuned_type types[257];
    static char names[257][8];
    for (int t = 0; t < 257; t++) {
        snprintf(names[t], sizeof names[t], "s%d", t);
        types[t] =
            type_named(names[t], t == 0 ? RP_VERDICT_INCONCLUSIVE : RP_VERDICT_DONT_POOL, NAN);
        types[t].was_advised = t == 1;
        types[t].call_site = true;
    }
    assert_contains(written(rp_write_tuning_header, types, 256), "POOL_S2_INITIAL");
    const char *header = written(rp_write_tuning_header, types, 257);
    assert_contains(header, "#define POOL_S0_INITIAL");
    assert_contains(header, "#define POOL_S1_INITIAL");
    assert_lacks(header, "POOL_S2");
}

static void the_opening_says_what_was_judged(void **state) {
    (void)state;
    rp_tuned_type types[] = {type_named("a", RP_VERDICT_POOL, 2),
                             type_named("b", RP_VERDICT_POOL, 1),
                             type_named("c", RP_VERDICT_INCONCLUSIVE, 40)};
    types[0].timing.saved_over_best_us.value = 0.5;
    rp_tuned_scenario scenario = {.types = types,
                                  .type_count = 3,
                                  .saved_us = 3,
                                  .saved_over_best_us = 1.5,
                                  .is_negligible = true};
    const char *text = written_as(write_markdown, scenario);
    assert_contains(text, "Gets and returns are a tie. Pooling 2 of 3 types would save 3.00 µs");
    assert_contains(text, "mimalloc, the saving is 1.50 µs");
    assert_contains(text, "negligible");
    scenario.is_negligible = false;
    assert_lacks(written_as(write_markdown, scenario), "negligible");
    scenario.saved_over_best_us = -2;
    assert_contains(written_as(write_markdown, scenario), "mimalloc, saves 2.00 µs a frame more");
}

static void nothing_worth_pooling_is_not_said_of_the_unknown(void **state) {
    (void)state;
    rp_tuned_type type = type_named("a", RP_VERDICT_DONT_POOL, NAN);
    assert_contains(written(rp_write_tuning_terminal, &type, 1), "nothing worth pooling");
    type.decision.verdict = RP_VERDICT_INCONCLUSIVE;
    assert_lacks(written(rp_write_tuning_terminal, &type, 1), "nothing worth pooling");
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

static void a_recordings_answer_fits_a_screen_and_warns_once(void **state) {
    (void)state;
    enum {
        SITES = 5000,
        CHANGES = 20
    };
    rp_tuned_type *types = calloc(SITES, sizeof *types);
    assert_non_null(types);
    for (size_t i = 0; i < SITES; i++) {
        types[i] = type_named("site", i < CHANGES ? RP_VERDICT_POOL : RP_VERDICT_DONT_POOL, NAN);
        types[i].call_site = true;
        types[i].usage.lopsided = true;
    }
    rp_change changes[CHANGES];
    for (size_t i = 0; i < CHANGES; i++) {
        changes[i] = (rp_change){.site = "push at /src/list.c:7",
                                 .remedy = RP_REMEDY_RESERVE,
                                 .block_bytes = 256,
                                 .memory_bytes = 2048,
                                 .saving = {.us = 30, .share = 0.03}};
    }
    const rp_game_advice advice = {.allocator = {.us = 700, .share = 0.7},
                                   .try_setting = true,
                                   .try_malloc = true,
                                   .changes = changes,
                                   .change_count = CHANGES};
    const char *text =
        written_as(rp_write_tuning_terminal,
                   (rp_tuned_scenario){
                       .types = types, .type_count = SITES, .recorded = true, .advice = advice});
    assert_true(count_of(text, "\n") <= 24);
    assert_int_equal(count_of(text, "come in bursts"), 1);
    assert_contains(text, "saves at most");
    assert_contains(text, "push list.c:7  reserve 256 B");
    assert_contains(text, "+2.00 KiB");
    free(types);
}

static void a_declared_cap_reaches_every_file(void **state) {
    (void)state;
    rp_tuned_type type = type_named("mine", RP_VERDICT_POOL, 1);
    type.plan.max_live = 128;
    type.at_cap = RP_AT_CAP_SKIP;
    assert_contains(written(rp_write_tuning_header, &type, 1), " GP_SKIP_AT_CAP(desc))");
    assert_contains(written(rp_write_tuning_csv, &type, 1), ",skip");
    assert_contains(written(rp_write_warm_hints, &type, 1), "\"at_cap\": \"skip\"");
    type.at_cap = RP_AT_CAP_REPLACE_OLDEST;
    assert_contains(written(rp_write_tuning_header, &type, 1), "return the oldest object first");
    assert_contains(written(rp_write_tuning_terminal, &type, 1), "No ring suits mine");
    type.decision.strategy = "ring";
    assert_lacks(written(rp_write_tuning_terminal, &type, 1), "No ring");
}

static void alike_names_get_identifiers_that_do_not_depend_on_order(void **state) {
    (void)state;
    rp_identifier one[] = {{.name = "Enemy Bullet"},
                           {.name = "enemy_bullet"},
                           {.name = "__3d::x"},
                           {.name = "弾"},
                           {.name = "?"},
                           {.name = "?"}};
    rp_identifier other[] = {{.name = "enemy_bullet"}, {.name = "Enemy Bullet"}};
    rp_make_identifiers(one, 6);
    rp_make_identifiers(other, 2);
    assert_string_equal(one[0].text, other[1].text);
    assert_string_equal(one[1].text, other[0].text);
    assert_contains(one[0].text, "ENEMY_BULLET_");
    assert_string_equal(one[2].text, "3D_X");
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(strspn(one[i].text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"),
                         strlen(one[i].text));
        for (size_t j = 0; j < i; j++) {
            assert_string_not_equal(one[i].text, one[j].text);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_not_measured_is_empty),
        cmocka_unit_test(only_a_declared_cap_limits_the_live_count),
        cmocka_unit_test(a_large_recordings_header_lists_only_what_may_be_pooled),
        cmocka_unit_test(the_opening_says_what_was_judged),
        cmocka_unit_test(nothing_worth_pooling_is_not_said_of_the_unknown),
        cmocka_unit_test(a_recordings_answer_fits_a_screen_and_warns_once),
        cmocka_unit_test(a_declared_cap_reaches_every_file),
        cmocka_unit_test(alike_names_get_identifiers_that_do_not_depend_on_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
