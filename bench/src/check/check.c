#include "check/check.h"

#include "analysis/coverage.h"
#include "analysis/order.h"
#include "check/baseline.h"
#include "check/budgets.h"
#include "check/doubts.h"
#include "check/loading_totals.h"
#include "check/memory.h"
#include "check/misses.h"
#include "check/runs.h"
#include "sizing/tuning_file.h"
#include "system/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool have_like_heaps(const pb_check_request *request, const sc_coverage *now,
                            const sc_coverage *before) {
    if (now->has_collected_heap && !before->has_collected_heap) {
        return pb_error("%s lacks the managed objects that %s has; record the baseline again",
                        request->baseline_path, request->path);
    }
    if (now->has_collected_heap && before->has_collected_heap &&
        now->is_sizing_run != before->is_sizing_run) {
        return pb_error("only %s is a sizing run, so they cannot be compared; record both with "
                        "--lifetimes, or neither",
                        now->is_sizing_run ? request->path : request->baseline_path);
    }
    return true;
}

static bool are_alike(const pb_check_request *request, const pb_checked_run *now,
                      const pb_checked_run *before) {
    const bool sliced = now->workload.outline->sliced;
    if (sliced != before->workload.outline->sliced) {
        return pb_error("%s has frames and %s has none, so their counts cannot be compared",
                        sliced ? request->baseline_path : request->path,
                        sliced ? request->path : request->baseline_path);
    }
    const bool recorded = now->model.game != NULL;
    if (recorded != (before->model.game != NULL)) {
        return pb_error("%s has call sites and %s has types, so they cannot be compared",
                        recorded ? request->path : request->baseline_path,
                        recorded ? request->baseline_path : request->path);
    }
    return !recorded ||
           have_like_heaps(request, &now->model.facts->coverage, &before->model.facts->coverage);
}

static bool has_frame_budget(const pb_check_request *request) {
    return !isnan(request->most_per_frame) || !isnan(request->most_in_a_frame);
}

static void judge_frames(const pb_check_request *request, const pb_model *model, rp_check *check) {
    check->rules[RP_CHECK_BUDGET] = pb_check_mean_frame(model, request->most_per_frame);
    check->rules[RP_CHECK_BURST] = pb_check_busiest_frame(model, request->most_in_a_frame);
    check->busiest_frame =
        sc_stream_outline(model->stream)->first_frame + model->busiest_frame.number;
}

/* In a .NET game a frame's budget is for what the collector must deal with. */
static bool judge_budgets(const pb_check_request *request, const pb_checked_run *run,
                          const pb_model *model, rp_check *check) {
    check->rules[RP_CHECK_GROWTH] = pb_check_growth(model, request->most_growth_bytes);
    if (!pb_has_collected_heap(model) || !has_frame_budget(request)) {
        judge_frames(request, model, check);
        return true;
    }
    pb_model managed;
    const bool built = pb_model_managed_objects(request, run, model->phases, &managed);
    if (built) {
        judge_frames(request, &managed, check);
    }
    pb_model_free(&managed);
    return built;
}

/* A budget that holds only because of a doubtful guess at loading is not passed. */
static bool doubt_guessed_loading(const pb_check_request *request, const pb_checked_run *now,
                                  rp_check *check) {
    const bool has_budget = check->rules[RP_CHECK_BUDGET].asked ||
                            check->rules[RP_CHECK_BURST].asked ||
                            check->rules[RP_CHECK_GROWTH].asked;
    if (!has_budget || !pb_loading_may_be_play(&now->model)) {
        return true;
    }
    pb_phases phases = now->phases;
    pb_take_guess_as_play(&phases, now->workload.outline);
    pb_model model;
    rp_check with_loading = {0};
    const rp_check_rule *rules = with_loading.rules;
    bool built = pb_model_run(request, now, phases, &model);
    if (built) {
        built = judge_budgets(request, now, &model, &with_loading);
    }
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        if (rules[kind].failed && !check->rules[kind].failed) {
            check->rules[kind].doubt = RP_UNSURE_LOADING;
            check->rules[kind].value_with_loading = rules[kind].value;
        }
        free(rules[kind].findings);
    }
    pb_model_free(&model);
    return built;
}

static void judge_baseline(const pb_check_request *request, const pb_checked_run *now,
                           const pb_checked_run *before, rp_check *check) {
    pb_groups groups = pb_group_sites(&now->model, &before->model, request->tolerance);
    if (groups.keys.merged_site != NULL) {
        pb_warning("the baseline does not tell %s from its namesakes, so they are judged together; "
                   "record the baseline again",
                   groups.keys.merged_site);
    }
    check->rules[RP_CHECK_BASELINE] = pb_check_baseline(&groups, !isnan(request->most_in_a_frame));
    const pb_groups by_type = pb_join_managed_types(&groups);
    check->rules[RP_CHECK_LOADING] = pb_check_loading(&by_type);
    check->rules[RP_CHECK_MEMORY] = pb_check_memory(&by_type);
    check->unreached_site = pb_find_unreached_site(&by_type);
    free(by_type.items);
    pb_groups_free(&groups);
}

static bool judge_tuning(const pb_check_request *request, const pb_checked_run *now,
                         rp_check *check) {
    if (request->tuning_path == NULL) {
        return true;
    }
    rp_tuning_file file;
    bool judged = pb_tuning_file_read(request->tuning_path, &file);
    if (judged) {
        judged = pb_check_misses(&file, &now->workload, &check->rules[RP_CHECK_MISSES]);
    }
    rp_tuning_file_free(&file);
    return judged;
}

static bool can_apply_rules(const pb_check_request *request, const pb_checked_run *now,
                            const pb_checked_run *before) {
    if (has_frame_budget(request) && now->workload.outline->sliced) {
        return pb_error(
            "%s has no frames, so a budget for a frame cannot be judged; mark them with "
            "poolbench_frame(), or use --baseline",
            request->path);
    }
    return request->baseline_path == NULL || are_alike(request, now, before);
}

static bool judge(const pb_check_request *request, pb_checked_run *now, pb_checked_run *before,
                  rp_check *check) {
    if (!pb_open_runs(request, now, before)) {
        return false;
    }
    const sc_outline *outline = now->workload.outline;
    *check = (rp_check){.name = outline->name,
                        .has_frames = !outline->sliced,
                        .has_sites = now->model.game != NULL,
                        .has_baseline = request->baseline_path != NULL,
                        .leaves_out_drivers = request->leaves_out_drivers,
                        .lacks_lifetimes = pb_lacks_lifetimes(&now->model),
                        .tolerance = request->tolerance,
                        .now.coverage = pb_coverage_of(&now->model)};
    if (!can_apply_rules(request, now, before)) {
        return false;
    }
    if (!judge_budgets(request, now, &now->model, check)) {
        return false;
    }
    if (!doubt_guessed_loading(request, now, check)) {
        return false;
    }
    if (check->has_baseline) {
        judge_baseline(request, now, before, check);
    }
    if (!judge_tuning(request, now, check)) {
        return false;
    }
    pb_cast_doubts(request, &now->model, check->has_baseline ? &before->model : NULL, check);
    return true;
}

static int weightiest_first(const void *left, const void *right) {
    const rp_finding *a = left;
    const rp_finding *b = right;
    const int by_weight =
        pb_then(pb_most_first(a->weight, b->weight), pb_most_first(a->value, b->value));
    return pb_then(by_weight, strcmp(a->label, b->label));
}

static void conclude(rp_check *check) {
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        rp_check_rule *rule = &check->rules[kind];
        check->failed |= rule->failed;
        check->is_in_doubt |= rule->doubt != RP_SURE;
        if (rule->finding_count > 0) {
            qsort(rule->findings, rule->finding_count, sizeof *rule->findings, weightiest_first);
        }
    }
}

static pb_exit report(const rp_check *check, rp_format format, FILE *out) {
    if (!rp_write_check(out, check, format) || fflush(out) != 0) {
        pb_error("cannot print the result");
        return PB_EXIT_FAILED;
    }
    if (check->failed) {
        return PB_EXIT_REGRESSION;
    }
    return check->is_in_doubt ? PB_EXIT_FAILED : PB_EXIT_OK;
}

pb_exit pb_check(const pb_check_request *request, FILE *out) {
    pb_checked_run now = {0};
    pb_checked_run before = {0};
    rp_check check = {.name = request->path};
    if (judge(request, &now, &before, &check)) {
        conclude(&check);
    } else {
        check.obstacle = pb_first_error();
        check.is_in_doubt = true;
    }
    const pb_exit status = report(&check, request->format, out);
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        free(check.rules[kind].findings);
    }
    pb_close_run(&now);
    pb_close_run(&before);
    return status;
}
