#include "check/doubts.h"

#include "analysis/coverage.h"

#include <math.h>
#include <stdlib.h>

enum {
    SURE_LOADING_FRAMES = 30, /* so short a start is loading, whatever else it does */
    LEAST_SITES = 10,         /* to show by their number how far a run got */
    LEAST_UNREACHED = 100     /* allocations */
};

static const double short_play = 0.25;    /* of the baseline's frames and seconds */
static const double idle_share = 0.1;     /* of a core */
static const double notable_share = 0.01; /* of the baseline's play */
static const double same_length = 0.05;

static rp_checked_run describe(const pb_model *model) {
    const sc_outline *outline = sc_stream_outline(model->stream);
    rp_checked_run run = {.coverage = pb_coverage_of(model),
                          .play_frames = model->phases.play_frames,
                          .guessed_frames = outline->guessed_loading_frames,
                          .seconds = pb_seconds_of(model->parts),
                          .allocations = model->all.allocations};
    if (outline->sliced) {
        run.seconds = (model->phases.end - model->phases.first) * outline->frame_seconds;
    }
    for (size_t i = 0; i < model->site_count; i++) {
        run.site_count += !model->sites[i].is_system && model->sites[i].all.allocations > 0;
    }
    return run;
}

/* Some games end with another status than 0 when all is well. Two that played and then ended alike
 * are taken to be of that kind. */
static void accept_status(const pb_check_request *request, const rp_check *check,
                          rp_coverage *coverage) {
    const sc_ending now = check->now.coverage.ending;
    const sc_ending before = check->before.coverage.ending;
    const bool ended_alike =
        check->has_frames && now.kind == before.kind && now.code == before.code;
    if (ended_alike || coverage->ending.code == request->exit_status) {
        coverage->spots[RP_BLIND_STATUS] = false;
    }
}

/* An optimisation takes away allocations, but neither the frames nor most of the sites. */
static bool did_little(const rp_check *check) {
    const rp_checked_run *now = &check->now;
    const rp_checked_run *before = &check->before;
    const bool made_fewer = 2 * now->allocations < before->allocations;
    if (made_fewer && check->has_sites && before->site_count >= LEAST_SITES &&
        2 * now->site_count < before->site_count) {
        return true;
    }
    if (!check->has_frames) {
        return made_fewer && 2 * now->seconds <= before->seconds;
    }
    return now->play_frames < short_play * before->play_frames &&
           now->seconds <= short_play * before->seconds;
}

/* A run that poolbench or its user stopped is as long as was asked for. */
static bool has_ended_sooner(const rp_check *check) {
    const rp_checked_run *now = &check->now;
    const rp_checked_run *before = &check->before;
    return check->rules[RP_CHECK_BASELINE].doubt == RP_SURE &&
           now->coverage.ending.kind == SC_ENDING_EXIT && check->unreached_site != NULL &&
           now->seconds < (1 - same_length) * before->seconds;
}

static bool was_stopped(const rp_checked_run *run) {
    const sc_ending_kind kind = run->coverage.ending.kind;
    return kind == SC_ENDING_STOPPED || kind == SC_ENDING_SIGNAL;
}

static bool is_idle(const pb_model *model, const rp_checked_run *run) {
    return (double)model->run_cpu_ns / 1e9 < idle_share * run->seconds;
}

/* How far a run without frames gets before it is stopped follows the machine, unless it mostly
 * waits for the clock. */
static bool did_unknown_work(const pb_model *now, const pb_model *before, const rp_check *check) {
    if (check->has_frames || (!was_stopped(&check->now) && !was_stopped(&check->before))) {
        return false;
    }
    const bool is_as_long = fabs(check->now.seconds / check->before.seconds - 1) < same_length;
    return !is_as_long || !is_idle(now, &check->now) || !is_idle(before, &check->before);
}

static rp_check_doubt doubt_of_comparison(const pb_model *now, const pb_model *before,
                                          const rp_check *check) {
    if (!rp_saw_the_run(&check->now.coverage)) {
        return RP_UNSURE_RUN;
    }
    if (!rp_saw_the_run(&check->before.coverage)) {
        return RP_UNSURE_BASELINE;
    }
    if (did_little(check)) {
        return RP_UNSURE_LITTLE_WORK;
    }
    return did_unknown_work(now, before, check) ? RP_UNSURE_UNKNOWN_WORK : RP_SURE;
}

/* A heap that is only suspected, and is as it was in the baseline, leaves a comparison standing. */
static bool misses_heap(const rp_check *check, rp_rule_kind kind) {
    const rp_coverage *now = &check->now.coverage;
    if (kind == RP_CHECK_BUDGET || kind == RP_CHECK_BURST || kind == RP_CHECK_GROWTH) {
        return !rp_saw_the_heap(now);
    }
    const bool grows_more =
        now->spots[RP_BLIND_GROWTH] &&
        now->unseen_growth_bytes / 2 > check->before.coverage.unseen_growth_bytes;
    return kind == RP_CHECK_BASELINE &&
           (grows_more || rp_has_blind_spot(now, RP_BLIND_GAP, RP_BLIND_RUNTIME));
}

static void put_in_doubt(rp_check_rule *rule, rp_check_doubt doubt) {
    if (doubt != RP_SURE) {
        rule->doubt = doubt;
        rule->failed = false;
        rule->finding_count = 0;
    }
}

static void drop_rule(rp_check_rule *rule) {
    free(rule->findings);
    *rule = (rp_check_rule){0};
}

/* A limit that a part of the run has broken is broken. A mean of that part is not the run's. */
static void doubt_rule(const pb_check_request *request, rp_check *check, rp_rule_kind kind) {
    rp_check_rule *rule = &check->rules[kind];
    if (!rp_saw_the_run(&check->now.coverage) && (!rule->failed || kind == RP_CHECK_BUDGET)) {
        put_in_doubt(rule, RP_UNSURE_RUN);
    } else if (!rule->failed && rule->doubt == RP_SURE && !request->ignores_unseen_heaps &&
               misses_heap(check, kind)) {
        put_in_doubt(rule, RP_UNSURE_HEAP);
    }
}

void pb_cast_doubts(const pb_check_request *request, const pb_model *now, const pb_model *before,
                    rp_check *check) {
    check->now = describe(now);
    if (before != NULL) {
        check->before = describe(before);
        accept_status(request, check, &check->before.coverage);
    }
    accept_status(request, check, &check->now.coverage);
    if (before != NULL) {
        const rp_check_doubt doubt = doubt_of_comparison(now, before, check);
        put_in_doubt(&check->rules[RP_CHECK_BASELINE], doubt);
        if (doubt != RP_SURE) {
            drop_rule(&check->rules[RP_CHECK_LOADING]);
            drop_rule(&check->rules[RP_CHECK_MEMORY]);
        }
    }
    if (before != NULL && !check->rules[RP_CHECK_BASELINE].failed && has_ended_sooner(check)) {
        put_in_doubt(&check->rules[RP_CHECK_BASELINE], RP_UNSURE_ENDED_SOONER);
    }
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        if (check->rules[kind].asked) {
            doubt_rule(request, check, kind);
        }
    }
    rp_check_rule *growth = &check->rules[RP_CHECK_GROWTH];
    if (growth->asked && !growth->failed && growth->doubt == RP_SURE &&
        !request->ignores_unseen_heaps && pb_has_collected_heap(now) &&
        now->sizing_collections < 2) {
        put_in_doubt(growth, RP_UNSURE_LIFETIMES);
    }
}

const char *pb_find_unreached_site(const pb_groups *groups) {
    const pb_parts *parts = groups->before->parts;
    size_t shared_parts = 0;
    for (double frames = 0; shared_parts < parts->count; shared_parts++) {
        frames += parts->frames[shared_parts];
        if (frames > pb_frames_of(groups->now->parts)) {
            break;
        }
    }
    const char *label = NULL;
    double most = fmax(notable_share * (double)groups->before->play.allocations, LEAST_UNREACHED);
    for (const pb_site_group *at = groups->items; at < groups->items + groups->count; at++) {
        double made = pb_total_of(&at->before.pace);
        for (size_t part = 0; part < shared_parts; part++) {
            made = at->before.pace.allocations[part] > 0 ? 0 : made;
        }
        if (made > most && pb_total_of(&at->now.pace) == 0) {
            most = made;
            label = at->site->label;
        }
    }
    return label;
}

bool pb_loading_may_be_play(const pb_model *model) {
    const sc_outline *outline = sc_stream_outline(model->stream);
    const double frames = (double)outline->guessed_loading_frames - model->phases.first;
    /* Nothing shows that what those frames made was kept. */
    if (pb_lacks_lifetimes(model) && !outline->sliced) {
        return frames > 1;
    }
    if (frames <= SURE_LOADING_FRAMES) {
        return false;
    }
    if (outline->sliced) {
        return frames > model->phases.play_frames;
    }
    double in_play = 0;
    double in_both = 0;
    for (size_t i = 0; i < model->site_count; i++) {
        const pb_site *site = &model->sites[i];
        const double rate = (double)(site->play.allocations - site->play.worker_allocations) /
                            model->phases.play_frames;
        if (!site->is_system) {
            in_play += rate;
            in_both += fmin(rate, (double)site->loading.on_screen / frames);
        }
    }
    return 2 * in_both >= in_play;
}
