#include "check/check.h"

#include "analysis/advised.h"
#include "check/baseline.h"
#include "sizing/demand.h"
#include "sizing/plan.h"
#include "sizing/tuning_file.h"
#include "system/message.h"
#include "workload/select.h"

#include <scenarios/recorded_game.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct counted {
    pb_workload workload;
    pb_counts counts;
} counted;

static bool open_and_count(const char *path, const pb_check_request *request, counted *run) {
    /* A recording keeps its sites only while it is whole, so frames are chosen as it is counted. */
    pb_workload_request whole = request->workload;
    whole.has_frames = false;
    whole.shows_notes = true;
    sc_selection frames;
    if (!pb_workload_open(path, &whole, &run->workload) ||
        !pb_select_frames(path, &request->workload, run->workload.outline, &frames) ||
        !pb_count_sites(&run->workload, frames, &run->counts)) {
        return false;
    }
    const sc_outline *outline = run->workload.outline;
    for (uint32_t i = 0; i < outline->note_count; i++) {
        pb_notice("%s: %s", path, outline->notes[i]);
    }
    if (outline->lower_bound) {
        return pb_error("%s has only live counts, which hide an object that replaces another, so "
                        "nothing can be judged; check an event log or a recording",
                        path);
    }
    if (sc_stream_events_before(run->workload.stream, outline->frame_count) == 0) {
        return pb_error("%s has no events, so nothing can be judged", path);
    }
    return run->counts.play_frames > 0 ||
           pb_error("%s has only loading, so nothing can be judged; --loading 0 takes it as play",
                    path);
}

static bool are_alike(const pb_check_request *request, const counted *now, const counted *before) {
    const bool sliced = now->workload.outline->sliced;
    const bool recorded = sc_stream_game(now->workload.stream) != NULL;
    if (sliced != before->workload.outline->sliced) {
        return pb_error("%s has frames and %s has none, so their counts cannot be compared",
                        sliced ? request->baseline_path : request->path,
                        sliced ? request->path : request->baseline_path);
    }
    return recorded == (sc_stream_game(before->workload.stream) != NULL) ||
           pb_error("%s has call sites and %s has types, so they cannot be compared",
                    recorded ? request->path : request->baseline_path,
                    recorded ? request->baseline_path : request->path);
}

static double share_of(const pb_counts *counts, const pb_site_counts *site, rp_rule_kind kind) {
    return kind == RP_CHECK_BUDGET  ? (double)site->allocations / counts->play_frames
           : kind == RP_CHECK_BURST ? (double)site->in_busiest_frame
                                    : (double)site->growth_bytes;
}

static void check_budget(const pb_counts *counts, rp_rule_kind kind, double limit,
                         rp_check *check) {
    rp_check_rule *rule = &check->rules[kind];
    const pb_site_counts *end = counts->sites + counts->site_count;
    *rule = (rp_check_rule){.asked = !isnan(limit), .limit = limit};
    for (const pb_site_counts *site = counts->sites; site < end; site++) {
        rule->value += share_of(counts, site, kind);
    }
    if (kind == RP_CHECK_BUDGET) { /* exactly, since a budget may be met to the last allocation */
        rule->value = (double)counts->allocations / counts->play_frames;
    }
    rule->failed = rule->value > limit;
    for (const pb_site_counts *site = counts->sites; rule->failed && site < end; site++) {
        if (share_of(counts, site, kind) > 0) {
            SC_APPEND(rule->findings, rule->finding_count) =
                (rp_finding){site->label, .value = share_of(counts, site, kind)};
        }
    }
}

/* A recording has thousands of sites that no pool was advised for; a log's types are all chosen. */
static bool is_pooled(const sc_type *type, const rp_tuning_row *row) {
    return row != NULL && (type->origin != SC_ORIGIN_CALL_SITE || pb_is_advised(row));
}

static bool check_misses(const char *path, const pb_workload *workload, rp_check_rule *rule) {
    sc_outline *outline = workload->outline;
    rp_tuning_file file;
    const rp_tuning_row **rows =
        pb_tuning_file_read(path, &file) ? pb_tuning_file_rows(&file, outline) : NULL;
    uint32_t *limits = sc_alloc(outline->type_count, sizeof *limits);
    for (uint32_t t = 0; rows != NULL && t < outline->type_count; t++) {
        limits[t] = rows[t] != NULL ? rows[t]->initial : 0;
    }
    pb_demand *demands = rows != NULL ? pb_find_demands(workload, limits) : NULL;
    for (uint32_t t = 0; demands != NULL && t < outline->type_count; t++) {
        const sc_type *type = &outline->types[t];
        if (!is_pooled(type, rows[t])) {
            continue;
        }
        const uint32_t step = rows[t]->growth_step != 0 ? rows[t]->growth_step : UINT32_MAX;
        const double misses = (double)pb_misses(limits[t], step, demands[t].objects);
        rule->limit++;
        rule->value += misses;
        if (misses > 0) {
            SC_APPEND(rule->findings, rule->finding_count) = (rp_finding){
                type->site != NULL ? type->site : type->name, misses, limits[t], demands[t].objects,
                outline->first_frame + demands[t].first_frame_over};
        }
    }
    const bool judged = demands != NULL &&
                        (rule->limit > 0 || pb_error("%s advises no pool for %s, so there are no "
                                                     "misses to judge",
                                                     path, outline->name));
    rule->asked = true;
    rule->failed = rule->value > 0;
    free(demands);
    free(limits);
    free((void *)rows);
    rp_tuning_file_free(&file);
    return judged;
}

static int worst_first(const void *left, const void *right, void *kind) {
    const rp_finding *a = left;
    const rp_finding *b = right;
    const bool by_rise = *(const rp_rule_kind *)kind == RP_CHECK_BASELINE;
    const double difference = a->value - b->value - (by_rise ? a->before - b->before : 0);
    return difference > 0 ? -1 : difference < 0 ? 1 : strcmp(a->label, b->label);
}

static bool judge(const pb_check_request *request, counted *now, counted *before, rp_check *check) {
    if (!open_and_count(request->path, request, now)) {
        return false;
    }
    const sc_outline *outline = now->workload.outline;
    *check = (rp_check){outline->name,
                        !outline->sliced,
                        sc_stream_game(now->workload.stream) != NULL,
                        now->counts.play_frames,
                        outline->first_frame + now->counts.busiest_frame,
                        .tolerance = request->tolerance};
    if (outline->sliced && !(isnan(request->most_per_frame) && isnan(request->most_in_a_frame))) {
        return pb_error(
            "%s has no frames, so a budget for a frame cannot be judged; mark them with "
            "poolbench_frame(), or use --baseline",
            request->path);
    }
    check_budget(&now->counts, RP_CHECK_BUDGET, request->most_per_frame, check);
    check_budget(&now->counts, RP_CHECK_BURST, request->most_in_a_frame, check);
    check_budget(&now->counts, RP_CHECK_GROWTH, request->most_growth_bytes, check);
    if (request->baseline_path != NULL) {
        if (!open_and_count(request->baseline_path, request, before) ||
            !are_alike(request, now, before)) {
            return false;
        }
        check->rules[RP_CHECK_BASELINE].asked = true;
        pb_check_baseline(&now->counts, &before->counts, request->tolerance,
                          &check->rules[RP_CHECK_BASELINE]);
    }
    return request->tuning_path == NULL ||
           check_misses(request->tuning_path, &now->workload, &check->rules[RP_CHECK_MISSES]);
}

pb_exit pb_check(const pb_check_request *request) {
    counted runs[2] = {0};
    rp_check check = {0};
    bool judged = judge(request, &runs[0], &runs[1], &check);
    bool failed = false;
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        rp_check_rule *rule = &check.rules[kind];
        failed |= rule->failed;
        if (rule->finding_count > 0) {
            qsort_r(rule->findings, rule->finding_count, sizeof(rp_finding), worst_first, &kind);
        }
    }
    judged = judged && ((rp_write_check(stdout, &check, request->format) && fflush(stdout) == 0) ||
                        pb_error("cannot print the result"));
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        free(check.rules[kind].findings);
    }
    for (size_t i = 0; i < SC_COUNT(runs); i++) {
        free(runs[i].counts.sites);
        pb_workload_close(&runs[i].workload);
    }
    return judged && failed ? PB_EXIT_REGRESSION : pb_exit_of(judged);
}
