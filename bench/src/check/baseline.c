/* A rebuild moves lines and addresses, so sites are compared in groups that it leaves alone: those
 * of one function with one usual size. */
#include "check/baseline.h"

#include "check/successors.h"
#include "system/message.h"

#include <stdlib.h>

enum {
    MOST_EXCESS = 2 /* of an inlined function's rate over the rise of the one that took it in */
};

typedef struct group {
    const pb_site_key *key;
    const pb_site *site; /* which names it: the busiest of the new run, or else any */
    double site_rate;    /* that site's in the new run */
    pb_pace now, before;
    bool is_claimed; /* it has gone, and has stood for a renamed one */
} group;

typedef struct comparison {
    const pb_model *now, *before;
    pb_common_keys keys;
    double tolerance;
    group *groups; /* in order of function and size */
    size_t count;
} comparison;

static group empty_group(const comparison *runs) {
    return (group){.now.parts = &runs->now->parts, .before.parts = &runs->before->parts};
}

static void join(group *into, const group *more) {
    pb_pace_add(&into->now, more->now.allocations);
    pb_pace_add(&into->before, more->before.allocations);
    if (into->site == NULL || more->site_rate > into->site_rate) {
        into->site = more->site;
        into->site_rate = more->site_rate;
    }
}

static void add_sites(comparison *runs, const pb_model *model, bool is_new_run) {
    for (size_t i = 0; i < model->site_count; i++) {
        group single = empty_group(runs);
        pb_pace *pace = is_new_run ? &single.now : &single.before;
        pb_pace_add(pace, model->sites[i].allocations_in_part);
        single.site = &model->sites[i];
        single.key = is_new_run ? &runs->keys.now[i] : &runs->keys.before[i];
        single.site_rate = pb_mean_rate(&single.now);
        if (pb_mean_rate(pace) > 0) {
            runs->groups[runs->count++] = single;
        }
    }
}

static int by_function_and_size(const void *left, const void *right) {
    return pb_compare_sites(((const group *)left)->key, ((const group *)right)->key,
                            PB_SAME_FUNCTION | PB_SAME_SIZE);
}

static void make_groups(comparison *runs) {
    runs->groups = sc_alloc(runs->now->site_count + runs->before->site_count, sizeof(group));
    add_sites(runs, runs->now, true);
    add_sites(runs, runs->before, false);
    qsort(runs->groups, runs->count, sizeof(group), by_function_and_size);
    group *groups = runs->groups;
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (kept > 0 && by_function_and_size(&groups[kept - 1], &groups[i]) == 0) {
            join(&groups[kept - 1], &groups[i]);
        } else {
            groups[kept++] = groups[i];
        }
    }
    runs->count = kept;
}

static bool has_risen(const comparison *runs, const group *sites) {
    return pb_is_busier(&sites->now, &sites->before, runs->tolerance);
}

static double rise(const group *sites) {
    return pb_steady_rate(&sites->now) - pb_steady_rate(&sites->before);
}

/* A site whose size has changed leaves its function's total about as it was. */
static bool is_offset(const comparison *runs, const group *risen, const group *function) {
    return rise(function) < rise(risen) / 2 && !has_risen(runs, function);
}

/* A function that is renamed or inlined takes its size and its rate with it. It may have been made
 * leaner too, but a busy one that has gone does not excuse the rise of one that was there. */
static bool accounts_for(const comparison *runs, const group *gone, const group *risen) {
    if (gone->site_rate > 0 || gone->is_claimed || !pb_may_be_renamed(risen->key, gone->key)) {
        return false;
    }
    group both = *risen;
    join(&both, gone);
    const bool is_new = pb_mean_rate(&risen->before) == 0;
    return !has_risen(runs, &both) &&
           (is_new || pb_steady_rate(&gone->before) <= MOST_EXCESS * rise(risen));
}

/* Gives the least busy group that has gone and accounts for the rise, or NULL. */
static group *find_former_self(const comparison *runs, const group *risen) {
    group *former = NULL;
    for (group *gone = runs->groups; gone < runs->groups + runs->count; gone++) {
        if (accounts_for(runs, gone, risen) &&
            (former == NULL || pb_mean_rate(&gone->before) < pb_mean_rate(&former->before))) {
            former = gone;
        }
    }
    return former;
}

static void add_finding(rp_check_rule *rule, const group *sites) {
    SC_APPEND(rule->findings, rule->finding_count) =
        (rp_finding){.label = sites->site->label,
                     .value = pb_mean_rate(&sites->now),
                     .before = pb_mean_rate(&sites->before)};
}

static void judge_group(const comparison *runs, const group *sites, const group *function,
                        rp_check_rule *rule) {
    if (!pb_is_steady(&sites->now) || !has_risen(runs, sites) || is_offset(runs, sites, function)) {
        return;
    }
    group *former = find_former_self(runs, sites);
    if (former != NULL) {
        former->is_claimed = true;
    } else {
        add_finding(rule, sites);
    }
}

static size_t end_of_function(const comparison *runs, size_t first) {
    const pb_site_key *key = runs->groups[first].key;
    size_t end = first + 1;
    while (end < runs->count &&
           pb_compare_sites(key, runs->groups[end].key, PB_SAME_FUNCTION) == 0) {
        end++;
    }
    return end;
}

static group sum_of(const comparison *runs, size_t first, size_t end) {
    group sum = empty_group(runs);
    for (size_t i = first; i < end; i++) {
        join(&sum, &runs->groups[i]);
    }
    return sum;
}

static void judge_groups(const comparison *runs, rp_check_rule *rule) {
    for (size_t first = 0; first < runs->count;) {
        const size_t end = end_of_function(runs, first);
        const group function = sum_of(runs, first, end);
        for (size_t i = first; i < end; i++) {
            judge_group(runs, &runs->groups[i], &function, rule);
        }
        first = end;
    }
}

static void add_every_rise(const comparison *runs, rp_check_rule *rule) {
    for (const group *sites = runs->groups; sites < runs->groups + runs->count; sites++) {
        if (pb_mean_rate(&sites->now) > pb_mean_rate(&sites->before)) {
            add_finding(rule, sites);
        }
    }
}

rp_check_rule pb_check_baseline(const pb_model *now, const pb_model *before, double tolerance) {
    comparison runs = {.now = now, .before = before, .tolerance = tolerance};
    runs.keys = pb_find_successors(now, before, tolerance);
    if (runs.keys.merged_site != NULL) {
        pb_warning("the baseline does not tell %s from its namesakes, so they are judged together; "
                   "record the baseline again",
                   runs.keys.merged_site);
    }
    make_groups(&runs);
    const group all = sum_of(&runs, 0, runs.count);
    rp_check_rule rule = {
        .asked = true, .value = pb_mean_rate(&all.now), .limit = pb_mean_rate(&all.before)};
    judge_groups(&runs, &rule);
    /* Many sites may each rise by too little to tell. */
    if (rule.finding_count == 0 && has_risen(&runs, &all)) {
        add_every_rise(&runs, &rule);
    }
    rule.failed = rule.finding_count > 0;
    free(runs.groups);
    free(runs.keys.now);
    free(runs.keys.before);
    return rule;
}
