#include "check/loading_totals.h"

#include <math.h>

enum {
    SPARE_ALLOCATIONS = 100,
    SPARE_BYTES = 1 << 20
};

typedef struct extent {
    double frames, seconds;
} extent;

typedef struct comparison {
    const pb_groups *groups;
    extent now, before;
    bool counts_closing;
} comparison;

static extent extent_of_loading(const pb_model *model) {
    const pb_phases *phases = &model->phases;
    extent loading = {.frames = phases->shown_end - phases->first - phases->play_frames};
    if (model->facts != NULL) {
        const double shown_seconds =
            (double)model->facts->frame_ends[phases->shown_end - 1].clock_us / 1e6;
        loading.seconds = shown_seconds - pb_seconds_of(model->parts);
    }
    return loading;
}

static bool ended_by_itself(const pb_model *model) {
    return model->facts != NULL && model->facts->coverage.ending.kind == SC_ENDING_EXIT;
}

static double made_by(const comparison *runs, const pb_group_run *run) {
    return (double)(run->loading.allocations +
                    (runs->counts_closing ? run->closing_allocations : 0));
}

static double made_in_first_frames(const pb_pace *pace, double frames) {
    double made = 0;
    for (size_t part = 0; part < pace->parts->count && frames > 0; part++) {
        made += pace->allocations[part];
        frames -= pace->parts->frames[part];
    }
    return made + fmax(frames, 0) * pb_mean_rate(pace);
}

/* What a group makes only because loading is longer: it draws the screen, goes on as it does in
 * play, or did the same work in frames that were taken as the baseline's play. */
static double excused_by_length(const comparison *runs, const pb_site_group *group) {
    const pb_group_run *before = &group->before;
    const double more_frames = runs->now.frames - runs->before.frames;
    const double more_seconds = runs->now.seconds - runs->before.seconds;
    double excused = made_in_first_frames(&before->pace, more_frames);
    if (more_seconds > 0 && pb_is_spread(&before->pace) && pb_seconds_of(before->pace.parts) > 0) {
        const double a_second = pb_total_of(&before->pace) / pb_seconds_of(before->pace.parts);
        excused = fmax(excused, a_second * more_seconds);
    }
    const pb_loading_use *screen = &before->loading;
    const bool draws_screen = screen->screen_frames > 0.9 * (runs->before.frames - 1) &&
                              2 * screen->kept_on_screen < (int64_t)screen->on_screen;
    if (more_frames > 0 && draws_screen) {
        excused = fmax(excused, (double)screen->on_screen / screen->screen_frames * more_frames);
    }
    return excused;
}

static double added_allocations(const comparison *runs, const pb_site_group *group) {
    if (group->site->is_system || !sc_role_counts_blocks(group->site->role)) {
        return 0;
    }
    const double added = made_by(runs, &group->now) - made_by(runs, &group->before);
    if (added > 0) {
        return fmax(added - excused_by_length(runs, group), 0);
    }
    /* Nor is it a saving that such a group makes less because loading is shorter. */
    const bool goes_on_in_play =
        pb_is_spread(&group->now.pace) && pb_is_spread(&group->before.pace);
    const bool is_shorter = runs->now.seconds < runs->before.seconds;
    return is_shorter && goes_on_in_play ? 0 : added;
}

static void add_finding(rp_check_rule *rule, const pb_site_group *group, rp_measure measure,
                        double now, double before) {
    rp_finding finding = pb_finding_for(group, group->now.loading_sites);
    finding.value = now;
    finding.before = before;
    finding.measure = measure;
    finding.change = RP_BUSIER;
    finding.weight = now - before;
    SC_APPEND(rule->findings, rule->finding_count) = finding;
}

static bool exceeds(const comparison *runs, double added, double before, double spare) {
    const double tolerance = runs->groups->tolerance;
    return added > tolerance * fmax(before, 0) + (tolerance > 0 ? spare : 0);
}

static void judge_allocations(const comparison *runs, rp_check_rule *rule) {
    const pb_site_group *end = runs->groups->items + runs->groups->count;
    double added = 0;
    for (const pb_site_group *group = runs->groups->items; group < end; group++) {
        if (!group->site->is_system && sc_role_counts_blocks(group->site->role)) {
            rule->value += made_by(runs, &group->now);
            rule->limit += made_by(runs, &group->before);
            added += added_allocations(runs, group);
        }
    }
    rule->failed = exceeds(runs, added, rule->limit, SPARE_ALLOCATIONS);
    for (const pb_site_group *group = runs->groups->items; rule->failed && group < end; group++) {
        if (added_allocations(runs, group) > 0) {
            add_finding(rule, group, RP_IN_ALL, made_by(runs, &group->now),
                        made_by(runs, &group->before));
        }
    }
}

/* What the baseline made a little later, in play, it holds by the end as well. */
static void judge_bytes(const comparison *runs, rp_check_rule *rule) {
    const pb_site_group *end = runs->groups->items + runs->groups->count;
    double added_at_end = 0;
    for (const pb_site_group *group = runs->groups->items; group < end; group++) {
        if (pb_counts_own_bytes(group)) {
            rule->kept_bytes += (double)group->now.loading.kept_bytes;
            rule->kept_bytes_before += (double)group->before.loading.kept_bytes;
            added_at_end += (double)(group->now.bytes_at_end - group->before.bytes_at_end);
        }
    }
    const double added = fmin(rule->kept_bytes - rule->kept_bytes_before, added_at_end);
    if (rule->failed || !exceeds(runs, added, rule->kept_bytes_before, SPARE_BYTES)) {
        return;
    }
    rule->failed = true;
    for (const pb_site_group *group = runs->groups->items; group < end; group++) {
        const double now = (double)group->now.loading.kept_bytes;
        const double before = (double)group->before.loading.kept_bytes;
        if (pb_counts_own_bytes(group) && now > fmax(before, 0)) {
            add_finding(rule, group, RP_BYTES_KEPT, now, before);
        }
    }
}

rp_check_rule pb_check_loading(const pb_groups *groups) {
    if (groups->now->parts->play_frames == 0) {
        return (rp_check_rule){0};
    }
    const comparison runs = {.groups = groups,
                             .now = extent_of_loading(groups->now),
                             .before = extent_of_loading(groups->before),
                             .counts_closing =
                                 ended_by_itself(groups->now) && ended_by_itself(groups->before)};
    rp_check_rule rule = {0};
    judge_allocations(&runs, &rule);
    judge_bytes(&runs, &rule);
    rule.asked = rule.value + rule.limit > 0;
    return rule;
}
