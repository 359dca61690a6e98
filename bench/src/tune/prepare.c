#include "tune/prepare.h"

#include "sizing/plan.h"
#include "tune/budget.h"
#include "tune/changes.h"
#include "tune/choice.h"
#include "tune/findings.h"
#include "tune/managed.h"
#include "tune/own_heaps.h"
#include "tune/usage.h"
#include "tune/verdict.h"

#include <stdlib.h>
#include <string.h>

static bool has_line(const rp_lines *lines, const char *line) {
    for (size_t i = 0; i < lines->count; i++) {
        if (strcmp(lines->items[i], line) == 0) {
            return true;
        }
    }
    return false;
}

static void describe_runs(const pb_study *study, rp_tuned_scenario *scenario) {
    double seconds = 0;
    for (size_t r = 0; r < study->run_count; r++) {
        const pb_playthrough *run = &study->runs[r];
        const sc_outline *outline = run->workload.outline;
        SC_APPEND(scenario->runs.items, scenario->runs.count) = sc_copy_text(run->label);
        scenario->play_frames += run->phases.play_frames;
        scenario->loading_frames += outline->frame_count - run->phases.play_frames;
        seconds += run->phases.play_frames * outline->frame_seconds;
        scenario->budget_seconds =
            outline->rate_measured ? 1.0 / SC_DEFAULT_FPS : outline->frame_seconds;
        scenario->sliced |= outline->sliced;
        scenario->recorded |= run->workload.is_recording;
        for (uint32_t i = 0; i < outline->note_count; i++) {
            if (!has_line(&scenario->notes, outline->notes[i])) {
                SC_APPEND(scenario->notes.items, scenario->notes.count) =
                    sc_copy_text(outline->notes[i]);
            }
        }
    }
    scenario->frame_seconds = seconds / (double)scenario->play_frames;
    if (scenario->sliced) {
        scenario->budget_seconds = scenario->frame_seconds;
    }
}

static rp_tuned_type blank_type(const pb_studied_type *source) {
    const sc_type *merged = &source->merged;
    return (rp_tuned_type){.name = sc_copy_text(merged->name),
                           .site = merged->site != NULL ? sc_copy_text(merged->site) : NULL,
                           .size = merged->size,
                           .call_site = merged->origin == SC_ORIGIN_CALL_SITE,
                           .at_cap = pb_at_cap(merged),
                           .is_system = merged->is_system,
                           .is_managed = merged->is_managed,
                           .growing_buffer = (merged->traits & SC_TRAIT_GROWING_BUFFER) != 0,
                           .lower_bound = source->lower_bound,
                           .uncollected = source->lower_bound && merged->origin == SC_ORIGIN_ENGINE,
                           .sizes_differ = source->sizes_differ,
                           .stated_cost_ns = merged->cost_ns,
                           .timing = pb_no_timing()};
}

static void decide_all(const pb_study *study, rp_tuned_scenario *scenario) {
    for (size_t t = 0; t < study->type_count; t++) {
        rp_tuned_type *type = &scenario->types[t];
        type->decision = pb_decide(scenario, type, &study->types[t].merged);
    }
}

static void count_calls(rp_tuned_scenario *scenario) {
    rp_game_advice *advice = &scenario->advice;
    double system_calls = 0;
    double reported_calls = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        const double calls =
            type->site != NULL && !type->is_managed ? type->usage.spawns_per_frame : 0;
        advice->calls_per_frame += calls;
        system_calls += type->is_system ? calls : 0;
        reported_calls += type->heap != RP_HEAP_MALLOC ? calls : 0;
    }
    if (advice->calls_per_frame > 0) {
        advice->system_share = system_calls / advice->calls_per_frame;
        advice->reported_share = reported_calls / advice->calls_per_frame;
    }
    advice->sliced = scenario->sliced;
    advice->frame_seconds = scenario->frame_seconds;
}

static int busiest_first(const void *left, const void *right, void *context) {
    const rp_tuned_type *types = context;
    return pb_busiest_first(&types[*(const size_t *)left], &types[*(const size_t *)right]);
}

static void list_trials(const pb_study *study, const pb_notable_runs *notable, size_t most,
                        rp_tuned_scenario *scenario, pb_trials *trials) {
    size_t *open = sc_alloc(study->type_count, sizeof *open);
    size_t count = 0;
    for (size_t t = 0; t < study->type_count; t++) {
        if (scenario->types[t].decision.reason == RP_REASON_NOT_TIMED) {
            open[count++] = t;
        }
    }
    qsort_r(open, count, sizeof *open, busiest_first, scenario->types);
    for (size_t i = 0; i < count && i < most; i++) {
        const sc_type *source = &study->types[open[i]].merged;
        SC_APPEND(trials->items, trials->count) =
            (pb_trial){.type = open[i],
                       .source = {.size = source->size,
                                  .cap = source->cap,
                                  .traits = source->traits,
                                  .origin = source->origin},
                       .runs = notable[open[i]],
                       .has_curve = scenario->types[open[i]].plan.curve_count > 0,
                       .candidates = pb_candidates_for(source, &scenario->types[open[i]].usage)};
    }
    free(open);
}

/* From the first run: another seed or playthrough has other scenes. */
static void list_scenes(const pb_study *study, double factor, rp_tuned_scenario *scenario) {
    const sc_outline *outline = study->runs[0].workload.outline;
    uint32_t scene = 0;
    uint32_t frame = UINT32_MAX;
    for (uint32_t i = 0; i < outline->marker_count; i++) {
        const sc_marker *marker = &outline->markers[i];
        if (marker->kind == SC_MARKER_SCENE) {
            const sc_type *type = &outline->types[marker->type];
            scene += marker->frame != frame;
            frame = marker->frame;
            SC_APPEND(scenario->scene_hints, scenario->scene_hint_count) = (rp_scene_hint){
                scene, sc_copy_text(type->name),
                pb_plan_pool(type->size, marker->count, type->cap, factor, factor).initial};
        }
    }
}

static void list_types(const pb_study *study, rp_tuned_scenario *scenario) {
    scenario->types = sc_alloc(study->type_count, sizeof *scenario->types);
    scenario->type_count = study->type_count;
    for (size_t t = 0; t < study->type_count; t++) {
        scenario->types[t] = blank_type(&study->types[t]);
        scenario->recorded |= scenario->types[t].call_site;
    }
}

static void plan_pools(const pb_study *study, const pb_tune_settings *settings,
                       const pb_notable_runs *notable, rp_tuned_scenario *scenario) {
    for (size_t t = 0; t < study->type_count; t++) {
        const pb_studied_type *source = &study->types[t];
        rp_tuned_type *type = &scenario->types[t];
        const uint32_t peak = type->has_managed_pool ? type->usage.peak_live : notable[t].demand;
        const uint32_t demand = type->usage.leaks ? 0 : peak;
        const double initial_factor =
            source->initial_factor > 0 ? source->initial_factor : settings->initial_factor;
        const double max_factor =
            source->max_factor > 0 ? source->max_factor : settings->max_factor;
        type->plan =
            pb_plan_pool(type->size, demand, source->merged.cap, initial_factor, max_factor);
    }
}

static void plan_curves(const pb_study *study, rp_tuned_scenario *scenario) {
    for (size_t t = 0; t < study->type_count; t++) {
        rp_tuned_type *type = &scenario->types[t];
        if (type->decision.verdict == RP_VERDICT_DONT_POOL) {
            continue;
        }
        pb_plan_curve(&type->plan, type->size);
        const bool is_shared = (study->types[t].merged.traits & SC_TRAIT_CROSSES_THREADS) != 0;
        if (is_shared && type->plan.max_live == 0 && type->plan.demand == type->usage.peak_live) {
            scenario->serial_threads = true;
        }
    }
}

static bool prepare(const pb_study *study, const pb_tune_settings *settings,
                    pb_notable_runs *notable, rp_tuned_scenario *scenario, pb_trials *trials) {
    scenario->budget_bytes = settings->budget_bytes;
    describe_runs(study, scenario);
    list_types(study, scenario);
    if (!pb_find_usage(study, scenario, notable)) {
        return false;
    }
    if (!pb_query_models(study, scenario)) {
        return false;
    }
    pb_classify_heaps(scenario);
    count_calls(scenario);
    list_scenes(study, settings->initial_factor, scenario);
    plan_pools(study, settings, notable, scenario);
    decide_all(study, scenario);
    pb_choose_changes(scenario);
    if (settings->budget_bytes > 0) {
        pb_divide_budget(scenario->types, scenario->type_count, settings->budget_bytes);
    }
    pb_price_changes(scenario);
    pb_managed_take_sizes(scenario);
    plan_curves(study, scenario);
    list_trials(study, notable, settings->most_timed, scenario, trials);
    return pb_trials_cut(trials, study, settings->quick);
}

bool pb_prepare_scenario(const pb_study *study, const pb_tune_settings *settings,
                         rp_tuned_scenario *scenario, pb_trials *trials) {
    pb_notable_runs *notable = sc_alloc(study->type_count, sizeof *notable);
    const bool prepared = prepare(study, settings, notable, scenario, trials);
    free(notable);
    return prepared;
}
