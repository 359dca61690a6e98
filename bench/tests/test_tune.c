/* The parts of tuning that take no clock, and the judging of made-up timings. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "made_game.h"
#include "sizing/demand.h"
#include "sizing/plan.h"
#include "tune/answer.h"
#include "tune/budget.h"
#include "tune/choice.h"
#include "tune/declarations.h"
#include "tune/distribution.h"
#include "tune/keep.h"
#include "tune/own_heaps.h"
#include "tune/prepare.h"
#include "tune/validation.h"
#include "tune/verdict.h"

#include <gamepool/stack.h>
#include <scenarios/base.h>
#include <scenarios/builder.h>
#include <scenarios/genre.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) < 1e-6)

static const pb_tune_settings defaults = {.initial_factor = 1.2, .max_factor = 2};

/* One type that spawns `count` objects every `period` frames, each for `life` frames (0: for
 * good), and `burst` more for a frame at `burst_frame`. */
typedef struct pattern {
    sc_type type;
    uint32_t frames, loading, count, period, life, burst, burst_frame;
    bool lower_bound;
} pattern;

static uint32_t spawns_at(const pattern *p, uint32_t frame) {
    return p->period > 0 && frame % p->period == 0 ? p->count : 0;
}

static sc_trace trace_of(pattern p) {
    sc_builder *builder = sc_builder_create("game", 1.0 / 60);
    p.type.name = p.type.name != NULL ? p.type.name : "thing";
    p.type.size = p.type.size != 0 ? p.type.size : 48;
    sc_builder_add_type(builder, &p.type);
    sc_builder_outline(builder)->lower_bound = p.lower_bound;
    if (p.loading > 0) {
        sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = p.loading});
    }
    uint32_t *queue = sc_alloc((size_t)p.frames * p.count + 1, sizeof *queue);
    uint32_t *burst = sc_alloc(p.burst + 1, sizeof *burst);
    size_t head = 0;
    size_t tail = 0;
    for (uint32_t frame = 0; frame < p.frames; frame++) {
        sc_builder_advance(builder, frame > 0);
        for (uint32_t i = 0; p.life > 0 && frame >= p.life && i < spawns_at(&p, frame - p.life);
             i++) {
            sc_builder_despawn(builder, 0, queue[head++], 0);
        }
        for (uint32_t i = 0; i < spawns_at(&p, frame); i++) {
            queue[tail++] = sc_builder_spawn(builder, 0, 0);
        }
        for (uint32_t i = 0; frame == p.burst_frame && i < 2 * p.burst; i++) {
            if (i < p.burst) {
                burst[i] = sc_builder_spawn(builder, 0, 0);
            } else {
                sc_builder_despawn(builder, 0, burst[i - p.burst], 0);
            }
        }
    }
    free(queue);
    free(burst);
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return trace;
}

/* Takes the trace over. */
static pb_workload held(sc_trace *trace) {
    sc_stream *stream = sc_stream_of_trace(trace);
    return (pb_workload){.stream = stream, .outline = sc_stream_outline(stream)};
}

static const pb_playthrough *add_run(pb_study *study, const char *label, sc_trace *trace) {
    pb_workload workload = held(trace);
    return pb_study_add_run(study, label, &workload);
}

static void validate(rp_tuned_scenario *scenario, const char *label, sc_trace *trace) {
    pb_workload workload = held(trace);
    assert_true(pb_validate(scenario, label, &workload));
    pb_workload_close(&workload);
}

/* Each call's result lasts until the next. */
static rp_tuning tuning;

static int free_tuning(void **state) {
    (void)state;
    rp_tuning_free(&tuning);
    return 0;
}

static rp_tuned_scenario *analysed(pb_study *study) {
    rp_tuning_free(&tuning);
    tuning = (rp_tuning){.scenarios = sc_alloc(1, sizeof(rp_tuned_scenario)), .scenario_count = 1};
    pb_study_match_types(study);
    pb_trials trials = {0};
    assert_true(pb_prepare_scenario(study, &defaults, tuning.scenarios, &trials));
    pb_trials_destroy(&trials);
    pb_study_destroy(study);
    return tuning.scenarios;
}

static rp_tuned_type *tuned(pattern p) {
    pb_study study = {0};
    sc_trace trace = trace_of(p);
    assert_null(add_run(&study, "run", &trace));
    return analysed(&study)->types;
}

static void assert_verdict(const rp_tuned_type *type, rp_verdict verdict, rp_reason reason) {
    assert_int_equal(type->decision.verdict, verdict);
    assert_int_equal(type->decision.reason, reason);
}

static void usage_covers_play_and_the_peak_covers_loading(void **state) {
    (void)state;
    const rp_tuned_type *type = tuned(
        (pattern){.frames = 610, .loading = 10, .count = 3, .period = 1, .life = 5, .burst = 1000});
    assert_int_equal(type->usage.peak_live, 1003);
    assert_int_equal(type->usage.play_spawns, 1800);
    assert_int_equal(type->usage.largest_burst, 3);
    assert_near(type->usage.spawns_per_second, 180);
    assert_near(type->usage.steady_per_second, 180);
    assert_near(type->usage.p99_live, 15);
    assert_near(type->usage.mean_live, 15);
    assert_near(type->usage.lifetime_p50_frames, 5);
    assert_near(type->usage.same_frame_share, 0);
    assert_true(type->usage.swings);
    assert_int_equal(type->plan.initial, 1204);
    assert_int_equal(type->plan.max, 2006);
}

static void percentiles_are_exact_for_large_values(void **state) {
    (void)state;
    pb_distribution values = {0};
    assert_true(isnan(pb_distribution_percentile(&values, 50)));
    for (uint32_t value = 2000; value > 0; value--) {
        pb_distribution_add(&values, value, 3);
    }
    assert_near(pb_distribution_percentile(&values, 50), 1000);
    assert_near(pb_distribution_percentile(&values, 99), 1980);
    pb_distribution_destroy(&values);
}

static void sizes_round_exactly_and_respect_a_cap(void **state) {
    (void)state;
    for (uint32_t peak = 0; peak < 5000; peak += 5) {
        rp_tuned_type type = {.size = 8, .usage.peak_live = peak};
        type.plan = pb_plan_pool(type.size, peak, 0, 1.2, 2);
        assert_int_equal(type.plan.initial, peak / 5 * 6);
    }
    rp_tuned_type capped = {.size = 8, .usage.peak_live = 120};
    capped.plan = pb_plan_pool(capped.size, 120, 128, 1.2, 2);
    assert_int_equal(capped.plan.initial, 128);
    assert_int_equal(capped.plan.max, 128);
    assert_int_equal(capped.plan.max_live, 128);
}

static void rare_and_loading_types_are_not_pooled(void **state) {
    (void)state;
    assert_verdict(tuned((pattern){.frames = 600}), RP_VERDICT_DONT_POOL, RP_REASON_NEVER_MADE);
    assert_verdict(tuned((pattern){.frames = 600, .loading = 1, .burst = 9000}),
                   RP_VERDICT_DONT_POOL, RP_REASON_ONLY_LOADING);
    assert_verdict(tuned((pattern){.frames = 2, .burst = 1}), RP_VERDICT_DONT_POOL,
                   RP_REASON_MADE_ONCE);
    assert_verdict(tuned((pattern){.frames = 600, .count = 1, .period = 4, .life = 9}),
                   RP_VERDICT_DONT_POOL, RP_REASON_RARE);
    assert_verdict(
        tuned((pattern){
            .frames = 600, .count = 1, .period = 30, .life = 9, .burst = 9000, .burst_frame = 329}),
        RP_VERDICT_DONT_POOL, RP_REASON_RARE_BUT_FOR_BURSTS);
    assert_verdict(tuned((pattern){.frames = 600, .count = 2, .period = 1}), RP_VERDICT_DONT_POOL,
                   RP_REASON_ONLY_GROWS);
    assert_verdict(tuned((pattern){.type.traits = SC_TRAIT_GROWING_BUFFER,
                                   .frames = 600,
                                   .count = 2,
                                   .period = 1,
                                   .life = 1}),
                   RP_VERDICT_DONT_POOL, RP_REASON_GROWING_BUFFER);
}

static void only_a_declaration_makes_a_ring(void **state) {
    (void)state;
    pattern capped = {.type.cap = 50, .frames = 600, .count = 5, .period = 1, .life = 10};
    assert_string_equal(tuned(capped)->decision.strategy, "stack");
    assert_int_equal(tuned(capped)->at_cap, RP_AT_CAP_UNDECLARED);
    capped.type.traits = SC_TRAIT_REPLACES_OLDEST;
    assert_string_equal(tuned(capped)->decision.strategy, "ring");
    capped.type.traits = SC_TRAIT_SKIPS_AT_CAP;
    capped.type.name = "voice";
    assert_string_equal(tuned(capped)->decision.strategy, "stack");
    assert_int_equal(tuned(capped)->decision.remedy, RP_REMEDY_NONE);
}

static void an_own_heap_is_judged_by_all_its_objects(void **state) {
    (void)state;
    const rp_usage brief = {.play_spawns = 9, .same_frame_share = 1};
    const rp_usage lasting = {.play_spawns = 9};
    rp_tuned_type types[] = {{.site = "[frame] a", .size = 8, .usage = brief},
                             {.site = "[zone] b", .size = 8, .usage = brief},
                             {.site = "[frame: T] c", .size = 16, .usage = brief},
                             {.site = "[zone] d", .size = 16, .usage = lasting},
                             {.site = "[slab] e", .size = 16, .usage = lasting},
                             {.site = "[gamepool] f", .size = 16, .usage = brief},
                             {.site = "g", .size = 16, .usage = brief}};
    const rp_heap_kind kinds[] = {RP_HEAP_ARENA, RP_HEAP_GENERAL, RP_HEAP_ARENA, RP_HEAP_GENERAL,
                                  RP_HEAP_POOL,  RP_HEAP_POOL,    RP_HEAP_MALLOC};
    pb_classify_heaps(&(rp_tuned_scenario){.types = types, .type_count = SC_COUNT(types)});
    for (size_t t = 0; t < SC_COUNT(types); t++) {
        assert_int_equal(types[t].heap, kinds[t]);
    }
}

static void kept_pools_stay_with_their_scenario_as_they_were(void **state) {
    (void)state;
    tuned((pattern){.frames = 600, .count = 5, .period = 1, .life = 10});
    tuning.scenarios->name = sc_copy_text("new");
    const rp_tuning_row advised = {
        .scenario = "old", .site = "", .verdict = "pool", .strategy = ""};
    rp_tuning_row rows[] = {advised, advised, advised};
    rows[0].type = "decal";
    rows[0].strategy = "ring";
    rows[0].max_live = 128;
    rows[0].at_cap = RP_AT_CAP_REPLACE_OLDEST;
    rows[1].type = "thing";
    rows[1].max_live = 55;
    rows[2].scenario = "other";
    rows[2].type = "stranger";
    pb_keep_pools(&(rp_tuning_file){.path = "tuning.csv", .rows = rows, .row_count = 3}, &tuning);
    const rp_tuned_type *types = tuning.scenarios->types;
    assert_int_equal(tuning.scenarios->type_count, 2);
    assert_false(types[0].kept);
    assert_int_equal(types[0].plan.max_live, 55);
    assert_int_equal(types[0].plan.initial, 55);
    assert_string_equal(types[1].decision.strategy, "ring");
    assert_int_equal(types[1].plan.max_live, 128);
    assert_int_equal(types[1].at_cap, RP_AT_CAP_REPLACE_OLDEST);
}

static void what_cannot_be_known_is_inconclusive(void **state) {
    (void)state;
    pattern rare = {.frames = 600, .count = 1, .period = 60, .life = 9, .lower_bound = true};
    const rp_tuned_type *counted = tuned(rare);
    assert_verdict(counted, RP_VERDICT_INCONCLUSIVE, RP_REASON_COUNTS_TOO_LOW);
    assert_true(isnan(counted->usage.lifetime_p50_frames));
    rare.lower_bound = false;
    rare.type.origin = SC_ORIGIN_ENGINE;
    assert_verdict(tuned(rare), RP_VERDICT_INCONCLUSIVE, RP_REASON_ENGINE_OBJECT);
    assert_true(isnan(tuned(rare)->decision.saved_us.value));
    assert_verdict(tuned((pattern){.frames = 10, .count = 2, .period = 1, .life = 1}),
                   RP_VERDICT_INCONCLUSIVE, RP_REASON_TOO_FEW_TO_TIME);
    assert_verdict(
        tuned((pattern){.type.size = 1 << 30, .frames = 600, .count = 1, .period = 1, .life = 1}),
        RP_VERDICT_INCONCLUSIVE, RP_REASON_TOO_LARGE_TO_TIME);
}

static void a_stated_cost_decides_even_for_rare_types(void **state) {
    (void)state;
    pattern rare = {.frames = 600, .count = 1, .period = 60, .life = 9};
    rare.type = (sc_type){.origin = SC_ORIGIN_ENGINE, .cost_ns = 300e3};
    assert_verdict(tuned(rare), RP_VERDICT_POOL, RP_REASON_STATED_COST);
    assert_near(tuned(rare)->decision.saved_us.value, 5);
    rare.type.cost_ns = 200;
    assert_verdict(tuned(rare), RP_VERDICT_DONT_POOL, RP_REASON_STATED_COST_TOO_RARE);
}

static void runs_tune_together_and_a_further_one_validates(void **state) {
    (void)state;
    const pattern small = {.frames = 300, .count = 2, .period = 1, .life = 10};
    pattern large = {
        .type = {.size = 64, .cap = 99}, .frames = 100, .count = 5, .period = 1, .life = 10};
    sc_trace traces[] = {trace_of(small), trace_of(large), trace_of(small)};
    pb_study study = {0};
    assert_null(add_run(&study, "small", &traces[0]));
    assert_null(add_run(&study, "large", &traces[1]));
    assert_non_null(add_run(&study, "small again", &traces[2]));
    rp_tuned_scenario *scenario = analysed(&study);
    const rp_tuned_type *type = scenario->types;
    assert_int_equal(type->size, 64);
    assert_int_equal(type->plan.initial, 60);
    assert_int_equal(type->plan.max_live, 0);
    assert_near(type->usage.spawns_per_frame, 1100.0 / 400);

    sc_trace further = trace_of((pattern){.frames = 50, .count = 7, .period = 1, .life = 10});
    validate(scenario, "further", &further);
    assert_int_equal(type->validation.peak_live, 70);
    assert_int_equal(type->validation.misses, 2);
    assert_int_equal(type->validation.first_miss_frame, 8);
    sc_trace_free(&further);
}

/* One function with two sites, of which the busiest has the plain name. */
static sc_trace recording_of(const sc_type types[2], uint32_t first_peak, uint32_t second_peak) {
    sc_builder *builder = sc_builder_create("game", 1.0 / 60);
    sc_builder_add_type(builder, &types[0]);
    sc_builder_add_type(builder, &types[1]);
    for (uint32_t i = 0; i < first_peak + second_peak; i++) {
        sc_builder_spawn(builder, i >= first_peak, 0);
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return trace;
}

static void recordings_match_by_site_and_size_whichever_is_busiest(void **state) {
    (void)state;
    const sc_type calm[] = {{.name = "f", .site = "f at a.c:1", .size = 48},
                            {.name = "f/900", .site = "f at a.c:2", .size = 900}};
    const sc_type busy[] = {{.name = "f", .site = "f at a.c:2", .size = 910},
                            {.name = "f/48", .site = "f at a.c:1", .size = 48}};
    const sc_type other[] = {{.name = "f", .site = "f at a.c:3", .size = 16},
                             {.name = "f/48", .site = "f at a.c:1", .size = 48}};
    sc_trace traces[] = {recording_of(calm, 100, 10), recording_of(busy, 50, 20),
                         recording_of(other, 500, 130)};
    pb_study study = {0};
    assert_null(add_run(&study, "calm", &traces[0]));
    assert_null(add_run(&study, "busy", &traces[1]));
    rp_tuned_scenario *scenario = analysed(&study);
    assert_int_equal(scenario->type_count, 2);
    assert_int_equal(scenario->types[0].size, 48);
    assert_int_equal(scenario->types[0].usage.peak_live, 100);
    assert_int_equal(scenario->types[1].size, 910);
    assert_int_equal(scenario->types[1].usage.peak_live, 50);

    validate(scenario, "other", &traces[2]);
    assert_int_equal(scenario->types[0].validation.peak_live, 130);
    assert_int_equal(scenario->validations[0].stranger_count, 1);
    sc_trace_free(&traces[2]);
}

/* Thread 0 gets 700, then 70 in the frame in which thread 1 returns those; thread 1 gets 630. */
static uint32_t demand_of_two_threads(bool parallel) {
    sc_builder *builder = sc_builder_create("game", 1.0 / 60);
    sc_builder_add_type(builder,
                        &(sc_type){.name = "a", .size = 8, .traits = SC_TRAIT_CROSSES_THREADS});
    uint32_t slots[700];
    static const struct {
        uint32_t count, getter, returner;
    } frames[] = {{700, 0, 1}, {70, 0, 0}, {630, 1, 1}, {0, 0, 0}};
    for (size_t f = 0; f < SC_COUNT(frames); f++) {
        for (uint32_t i = 0; f > 0 && i < frames[f - 1].count; i++) {
            sc_builder_despawn(builder, 0, slots[i], frames[f - 1].returner);
        }
        for (uint32_t i = 0; i < frames[f].count; i++) {
            slots[i] = sc_builder_spawn(builder, 0, frames[f].getter);
        }
        sc_builder_advance(builder, 1);
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    trace.outline.parallel = parallel;
    pb_workload workload = held(&trace);
    pb_demand *demands = pb_find_demands(&workload, NULL);
    pb_workload_close(&workload);
    const uint32_t objects = demands[0].objects;
    free(demands);
    sc_trace_free(&trace);
    return objects;
}

static void real_threads_need_more_than_the_peak(void **state) {
    (void)state;
    assert_int_equal(demand_of_two_threads(false), 700);
    assert_int_equal(demand_of_two_threads(true), 770 + 630 + 467);
}

static void check_against_real_pool(const sc_trace *trace, uint32_t index) {
    const sc_type *source = &trace->outline.types[index];
    rp_tuned_type type = {.size = source->size, .usage.peak_live = source->peak_live};
    type.plan = pb_plan_pool(type.size, source->peak_live, source->cap, 1.2, 2);
    pb_plan_curve(&type.plan, type.size);
    void **objects = sc_alloc(source->peak_live + 1, sizeof *objects);
    for (size_t p = 0; p < type.plan.curve_count; p++) {
        const gp_pool_desc desc = {.object_size = source->size,
                                   .capacity = type.plan.curve[p].capacity,
                                   .growth_step = type.plan.growth_step,
                                   .max_live = type.plan.max_live};
        gp_stack pool;
        assert_int_equal(gp_stack_init(&pool, &desc), GP_OK);
        assert_int_equal(gp_stack_stats(&pool).reserved_bytes, type.plan.curve[p].start_bytes);
        for (const sc_event *e = trace->events; e < trace->events + trace->event_count; e++) {
            if (e->type == index && e->despawn) {
                gp_stack_return(&pool, objects[e->slot]);
            } else if (e->type == index) {
                objects[e->slot] = gp_stack_get(&pool);
            }
        }
        const gp_stats stats = gp_stack_stats(&pool);
        assert_int_equal(stats.misses, type.plan.curve[p].misses);
        assert_int_equal(stats.reserved_bytes, type.plan.curve[p].peak_bytes);
        assert_int_equal(stats.refusals, 0);
        gp_stack_destroy(&pool);
    }
    free(objects);
}

static void predicted_misses_and_bytes_are_the_real_pools(void **state) {
    (void)state;
    for (size_t g = 0; g < sc_genre_count(); g++) {
        sc_trace trace;
        sc_error error;
        assert_true(
            sc_genre_at(g)->simulate(&(sc_simulation){.seconds = 8, .seed = 3}, &trace, &error));
        for (uint32_t t = 0; t < trace.outline.type_count; t++) {
            check_against_real_pool(&trace, t);
        }
        sc_trace_free(&trace);
    }
}

static uint64_t fewest_misses_by_search(const rp_tuned_type *types, uint64_t budget) {
    uint64_t fewest = UINT64_MAX;
    for (uint32_t a = 0; a <= types[0].usage.peak_live; a++) {
        for (uint32_t b = 0; b <= types[1].usage.peak_live; b++) {
            for (uint32_t c = 0; c <= types[2].usage.peak_live; c++) {
                const uint32_t capacities[] = {a, b, c};
                uint64_t bytes = 0;
                uint64_t misses = 0;
                for (size_t t = 0; t < 3; t++) {
                    bytes += pb_pool_bytes(types[t].size, capacities[t]);
                    misses += pb_misses(capacities[t], types[t].plan.growth_step,
                                        types[t].usage.peak_live);
                }
                fewest = bytes <= budget && misses < fewest ? misses : fewest;
            }
        }
    }
    return fewest;
}

static void a_budget_gets_the_fewest_misses_and_serves_unpooled_types_last(void **state) {
    (void)state;
    for (uint64_t budget = 1; budget < 9000; budget += 677) {
        rp_tuned_type types[] = {{.name = "a", .size = 16, .usage.peak_live = 33},
                                 {.name = "b", .size = 100, .usage.peak_live = 18},
                                 {.name = "c", .size = 400, .usage.peak_live = 9},
                                 {.name = "d",
                                  .size = 8,
                                  .usage.peak_live = 64,
                                  .decision.verdict = RP_VERDICT_DONT_POOL}};
        for (size_t t = 0; t < 4; t++) {
            types[t].plan = pb_plan_pool(types[t].size, types[t].usage.peak_live, 0, 1.2, 2);
        }
        pb_divide_budget(types, 4, budget);
        assert_true(types[0].plan.bytes + types[1].plan.bytes + types[2].plan.bytes +
                        types[3].plan.bytes <=
                    budget);
        assert_int_equal(types[0].plan.misses + types[1].plan.misses + types[2].plan.misses,
                         fewest_misses_by_search(types, budget));
        assert_true(budget < 8500 || types[2].plan.initial == 11);
    }
}

static const char *first_candidate(sc_origin origin, uint32_t traits, bool *any_dense) {
    const pb_candidates list =
        pb_candidates_for(&(sc_type){.origin = origin, .traits = traits}, &(rp_usage){0});
    *any_dense = list.items[list.count - 1].standing == PB_DENSE;
    return list.items[0].strategy->name;
}

static void needs_limit_the_strategies(void **state) {
    (void)state;
    bool dense = false;
    assert_string_equal(first_candidate(SC_ORIGIN_NATIVE, 0, &dense), "stack");
    assert_true(dense);
    assert_string_equal(first_candidate(SC_ORIGIN_CALL_SITE, 0, &dense), "stack");
    assert_false(dense);
    assert_string_equal(first_candidate(SC_ORIGIN_NATIVE, SC_TRAIT_ENTITY, &dense), "ecs_tag");
    assert_string_equal(
        first_candidate(SC_ORIGIN_NATIVE, SC_TRAIT_ENTITY | SC_TRAIT_STABLE, &dense), "stack");
    assert_false(dense);
    assert_string_equal(first_candidate(SC_ORIGIN_NATIVE, SC_TRAIT_CROSSES_THREADS, &dense),
                        "concurrent");
}

/* malloc takes 20 ns a spawn and its control `control_ns`, the stack `stack_ns` give or take
 * `noise_ns`, and the array, which also halves the update, 2. */
static rp_tuned_type judged(double control_ns, double stack_ns, double noise_ns) {
    rp_round rounds[4][4];
    rp_run_entrant entrants[4];
    for (size_t c = 0; c < 4; c++) {
        for (size_t r = 0; r < 4; r++) {
            const double each[] = {20, control_ns, stack_ns + (r % 2 ? noise_ns : -noise_ns), 2};
            rounds[c][r] = (rp_round){.events_ns = 1000 * each[c], .iterate_ns = c < 3 ? 8e5 : 4e5};
            rounds[c][r].play_ns = rounds[c][r].events_ns + rounds[c][r].iterate_ns;
        }
        entrants[c] = (rp_run_entrant){.rounds = rounds[c]};
    }
    const rp_scenario measured = {
        .entrants = entrants, .round_count = 4, .play_gets = 1000, .play_updates = 400000};
    const pb_candidates list = {
        .items = {{&pb_stack_strategy, PB_ELIGIBLE}, {&pb_array_strategy, PB_DENSE}}, .count = 2};
    rp_tuned_type type = {.usage = {.play_spawns = 1000,
                                    .steady_per_second = 3000,
                                    .spawns_per_frame = 50,
                                    .mean_live = 3000}};
    type.timing = pb_time_strategies(&type.usage, &list, &measured, &measured, 1);
    type.decision = pb_decide(&(rp_tuned_scenario){0}, &type, &(sc_type){0});
    return type;
}

static void the_verdict_rests_on_allocation_and_heeds_the_noise(void **state) {
    (void)state;
    const rp_tuned_type clear = judged(20, 4, 1);
    assert_int_equal(clear.decision.verdict, RP_VERDICT_POOL);
    assert_string_equal(clear.decision.strategy, "stack");
    assert_near(clear.decision.saved_us.value, 0.8);
    assert_string_equal(clear.timing.dense_strategy, "array");
    assert_near(clear.timing.dense_saved_us, 3);
    assert_int_equal(judged(20, 18, 5).decision.verdict, RP_VERDICT_INCONCLUSIVE);
    assert_int_equal(judged(20, 18, 0.1).decision.verdict, RP_VERDICT_POOL);
    assert_int_equal(judged(23, 18, 0.1).decision.verdict, RP_VERDICT_INCONCLUSIVE);
    assert_int_equal(judged(20, 30, 1).decision.verdict, RP_VERDICT_DONT_POOL);
}

static void declarations_take_exact_names_before_patterns(void **state) {
    (void)state;
    pb_study study = {0};
    const char *const names[] = {"bullet", "f(a, b*)", "spark"};
    for (uint32_t i = 0; i < 3; i++) {
        sc_trace trace = trace_of((pattern){.type.name = (char *)names[i], .frames = 1});
        add_run(&study, names[i], &trace);
    }
    pb_study_match_types(&study);
    pb_declarations list = {0};
    pb_declare(&list, PB_DECLARE_STABLE, "stable", names[1], strlen(names[1]), 0);
    pb_declare(&list, PB_DECLARE_COST, "cost", "b*,sprak=5", 8, 5);
    pb_declarations_apply(&list, &study);
    assert_int_equal(study.types[1].merged.traits, SC_TRAIT_STABLE);
    assert_near(study.types[0].merged.cost_ns, 5);
    assert_near(study.types[2].merged.cost_ns, 0);
    const char *option = NULL;
    char *unmatched = pb_declarations_unmatched(&list, &option);
    assert_string_equal(unmatched, "sprak");
    free(unmatched);
    pb_declarations_destroy(&list);
    pb_study_destroy(&study);
}

static rp_tuned_type timed_type(const char *name, double saved_us, double over_best_us) {
    return (rp_tuned_type){
        .name = (char *)name,
        .timing.saved_over_best_us.value = over_best_us,
        .decision = {RP_VERDICT_POOL, .saved_us = {saved_us, saved_us * 0.9, saved_us * 1.1}}};
}

static void savings_rank_types_and_overlapping_ones_tie(void **state) {
    (void)state;
    rp_tuned_type types[] = {timed_type("c", 200, 0), timed_type("b", 290, 0),
                             timed_type("a", 300, 0)};
    pb_rank_types(&(rp_tuned_scenario){.types = types, .type_count = 3});
    assert_string_equal(types[0].name, "a");
    assert_true(types[1].decision.tied && !types[2].decision.tied);
}

static void a_saving_is_judged_over_the_quickest_malloc_and_only_of_pools(void **state) {
    (void)state;
    rp_tuned_type types[] = {timed_type("a", 900, 100), timed_type("b", 60, NAN),
                             timed_type("c", 4000, 4000)};
    types[2].decision.verdict = RP_VERDICT_INCONCLUSIVE;
    const rp_tuned_scenario open = {.types = types, .type_count = 3, .budget_seconds = 1.0 / 60};
    rp_tuned_scenario scenario = open;
    pb_decide_answer(&scenario);
    assert_near(scenario.saved_us, 960);
    assert_near(scenario.saved_over_best_us, 160);
    assert_true(scenario.is_negligible);
    types[0].timing.saved_over_best_us.value = 110;
    scenario = open;
    pb_decide_answer(&scenario);
    assert_false(scenario.is_negligible);
}

/* One site recycles its 48-byte blocks and keeps its 16-byte ones. */
static void only_the_size_that_leaks_loses_its_pool(void **state) {
    (void)state;
    made_game game;
    made_begin(&game);
    for (uint32_t frame = 0; frame < 100; frame++) {
        made_churn(&game, "fire", 1, 48, 20);
        made_allocate(&game, "fire", 1, 16);
        made_end_frame(&game);
    }
    made_model(&game);
    pb_workload workload = {.stream = game.stream, .outline = sc_stream_outline(game.stream)};
    game.stream = NULL;
    pb_study study = {0};
    assert_null(pb_study_add_run(&study, "run", &workload));
    const rp_tuned_scenario *scenario = analysed(&study);
    made_close(&game);
    assert_int_equal(scenario->leak_count, 1);
    assert_near(scenario->leaks[0].bytes_per_frame, 16);
    assert_verdict(&scenario->types[0], RP_VERDICT_INCONCLUSIVE, RP_REASON_BUSY_SITE);
    assert_near(scenario->types[0].usage.game_us, 20 * MADE_CALL_NS / 1e3);
    assert_verdict(&scenario->types[1], RP_VERDICT_DONT_POOL, RP_REASON_LEAK);
    assert_int_equal(scenario->types[1].plan.initial, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saving_is_judged_over_the_quickest_malloc_and_only_of_pools),
        cmocka_unit_test(only_the_size_that_leaks_loses_its_pool),
        cmocka_unit_test(savings_rank_types_and_overlapping_ones_tie),
        cmocka_unit_test(usage_covers_play_and_the_peak_covers_loading),
        cmocka_unit_test(percentiles_are_exact_for_large_values),
        cmocka_unit_test(sizes_round_exactly_and_respect_a_cap),
        cmocka_unit_test(rare_and_loading_types_are_not_pooled),
        cmocka_unit_test(only_a_declaration_makes_a_ring),
        cmocka_unit_test(an_own_heap_is_judged_by_all_its_objects),
        cmocka_unit_test(kept_pools_stay_with_their_scenario_as_they_were),
        cmocka_unit_test(what_cannot_be_known_is_inconclusive),
        cmocka_unit_test(a_stated_cost_decides_even_for_rare_types),
        cmocka_unit_test(runs_tune_together_and_a_further_one_validates),
        cmocka_unit_test(recordings_match_by_site_and_size_whichever_is_busiest),
        cmocka_unit_test(real_threads_need_more_than_the_peak),
        cmocka_unit_test(predicted_misses_and_bytes_are_the_real_pools),
        cmocka_unit_test(a_budget_gets_the_fewest_misses_and_serves_unpooled_types_last),
        cmocka_unit_test(needs_limit_the_strategies),
        cmocka_unit_test(the_verdict_rests_on_allocation_and_heeds_the_noise),
        cmocka_unit_test(declarations_take_exact_names_before_patterns)};
    return cmocka_run_group_tests(tests, NULL, free_tuning);
}
