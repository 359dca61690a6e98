#include "check/check.h"

#include "analysis/open.h"
#include "analysis/order.h"
#include "check/baseline.h"
#include "check/budgets.h"
#include "check/misses.h"
#include "sizing/tuning_file.h"
#include "system/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct checked_run {
    pb_workload workload;
    pb_phases phases;
    pb_model model;
} checked_run;

static bool can_be_judged(const char *path, const pb_workload *workload, const pb_phases *phases) {
    if (workload->outline->lower_bound) {
        return pb_error("%s has only live counts, which hide an object that replaces another, so "
                        "nothing can be judged; check an event log or a recording",
                        path);
    }
    if (sc_stream_events_before(workload->stream, workload->outline->frame_count) == 0) {
        return pb_error("%s has no events, so nothing can be judged", path);
    }
    if (phases->play_frames == 0) {
        return pb_error(
            "%s has only loading, so nothing can be judged; --loading 0 takes it as play", path);
    }
    return true;
}

/* Close the run on failure too. */
static bool open_run(const char *path, const pb_check_request *request, sc_site_detail detail,
                     checked_run *run) {
    pb_workload_request workload = request->workload;
    workload.detail = detail;
    return pb_open_for_model(path, &workload, &run->workload, &run->phases);
}

static bool model_run(const char *path, checked_run *run) {
    const sc_outline *outline = run->workload.outline;
    for (uint32_t i = 0; i < outline->note_count; i++) {
        pb_notice("%s: %s", path, outline->notes[i]);
    }
    if (!can_be_judged(path, &run->workload, &run->phases)) {
        return false;
    }
    sc_error error;
    if (!pb_model_build(run->workload.stream, run->phases, NULL, &run->model, &error)) {
        return pb_error("%s", error.message);
    }
    return true;
}

static sc_site_detail detail_of(const checked_run *run) {
    const sc_recorded_game *game = sc_stream_game(run->workload.stream);
    return game != NULL ? sc_game_facts_of(game)->detail : (sc_site_detail){0};
}

/* Sites are found in both runs by what both have, or else a deeper stack would make a new site. */
static bool open_both(const pb_check_request *request, checked_run *now, checked_run *before) {
    const char *baseline = request->baseline_path;
    if (!open_run(baseline, request, (sc_site_detail){0}, before)) {
        return false;
    }
    const sc_site_detail old = detail_of(before);
    if (!open_run(request->path, request, old, now)) {
        return false;
    }
    const sc_site_detail fresh = detail_of(now);
    if (old.depth > 0 && old.lacks_rust_hashes && fresh.depth > 0 && !fresh.lacks_rust_hashes) {
        pb_warning("%s does not tell the instances of a Rust function apart, so they are judged "
                   "together; record the baseline again",
                   baseline);
    }
    if (fresh.depth == 0 || fresh.depth >= old.depth || strcmp(baseline, "-") == 0) {
        return true;
    }
    pb_workload_close(&before->workload);
    return open_run(baseline, request, (sc_site_detail){.depth = fresh.depth}, before);
}

static void close_run(checked_run *run) {
    pb_model_free(&run->model);
    pb_workload_close(&run->workload);
}

static bool are_alike(const pb_check_request *request, const checked_run *now,
                      const checked_run *before) {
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
    return true;
}

static bool judge_budgets(const pb_check_request *request, const checked_run *now,
                          rp_check *check) {
    const bool needs_frames = !isnan(request->most_per_frame) || !isnan(request->most_in_a_frame);
    if (needs_frames && !check->has_frames) {
        return pb_error(
            "%s has no frames, so a budget for a frame cannot be judged; mark them with "
            "poolbench_frame(), or use --baseline",
            request->path);
    }
    check->rules[RP_CHECK_BUDGET] = pb_check_mean_frame(&now->model, request->most_per_frame);
    check->rules[RP_CHECK_BURST] = pb_check_busiest_frame(&now->model, request->most_in_a_frame);
    check->rules[RP_CHECK_GROWTH] = pb_check_growth(&now->model, request->most_growth_bytes);
    return true;
}

static bool judge_baseline(const pb_check_request *request, const checked_run *now,
                           checked_run *before, rp_check *check) {
    if (request->baseline_path == NULL) {
        return true;
    }
    if (!model_run(request->baseline_path, before)) {
        return false;
    }
    if (!are_alike(request, now, before)) {
        return false;
    }
    check->rules[RP_CHECK_BASELINE] =
        pb_check_baseline(&now->model, &before->model, request->tolerance);
    return true;
}

static bool judge_tuning(const pb_check_request *request, const checked_run *now, rp_check *check) {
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

static bool judge(const pb_check_request *request, checked_run *now, checked_run *before,
                  rp_check *check) {
    const bool opened = request->baseline_path != NULL
                            ? open_both(request, now, before)
                            : open_run(request->path, request, (sc_site_detail){0}, now);
    if (!opened || !model_run(request->path, now)) {
        return false;
    }
    const sc_outline *outline = now->workload.outline;
    *check = (rp_check){.name = outline->name,
                        .has_frames = !outline->sliced,
                        .has_sites = now->model.game != NULL,
                        .play_frames = now->model.phases.play_frames,
                        .busiest_frame = outline->first_frame + now->model.busiest_frame.number,
                        .tolerance = request->tolerance};
    if (!judge_budgets(request, now, check)) {
        return false;
    }
    if (!judge_baseline(request, now, before, check)) {
        return false;
    }
    return judge_tuning(request, now, check);
}

static int largest_first(const void *left, const void *right) {
    const rp_finding *a = left;
    const rp_finding *b = right;
    return pb_then(pb_most_first(a->value, b->value), strcmp(a->label, b->label));
}

static int largest_rise_first(const void *left, const void *right) {
    const rp_finding *a = left;
    const rp_finding *b = right;
    return pb_then(pb_most_first(a->value - a->before, b->value - b->before),
                   strcmp(a->label, b->label));
}

static pb_exit report(rp_check *check, rp_format format) {
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        rp_check_rule *rule = &check->rules[kind];
        check->failed |= rule->failed;
        if (rule->finding_count > 0) {
            qsort(rule->findings, rule->finding_count, sizeof *rule->findings,
                  kind == RP_CHECK_BASELINE ? largest_rise_first : largest_first);
        }
    }
    if (!rp_write_check(stdout, check, format) || fflush(stdout) != 0) {
        pb_error("cannot print the result");
        return PB_EXIT_FAILED;
    }
    return check->failed ? PB_EXIT_REGRESSION : PB_EXIT_OK;
}

pb_exit pb_check(const pb_check_request *request) {
    checked_run now = {0};
    checked_run before = {0};
    rp_check check = {0};
    pb_exit status = PB_EXIT_FAILED;
    if (judge(request, &now, &before, &check)) {
        status = report(&check, request->format);
    }
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        free(check.rules[kind].findings);
    }
    close_run(&now);
    close_run(&before);
    return status;
}
