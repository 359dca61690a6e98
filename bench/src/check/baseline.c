/* A rebuild moves lines and addresses, so sites are compared in groups that it leaves alone: those
 * of one function with one usual size. */
#include "check/baseline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_STEADY_PARTS = 3,
    NOW = 0,
    BEFORE = 1
};

/* Both runs' allocations in each part. */
typedef struct group {
    const pb_site_counts *site; /* the busiest of the new run, or else any */
    double parts[2][PB_CHECK_PARTS];
    bool is_new_runs;
    bool spent; /* it has gone, and has stood for a renamed one */
} group;

typedef struct comparison {
    const pb_counts *runs[2];
    double tolerance;
} comparison;

/* Allocations a frame. `steady` leaves out the busiest part, where a level may have loaded. */
static double rate(const comparison *c, const group *own, size_t run, bool steady) {
    const pb_counts *counts = c->runs[run];
    double allocations = 0;
    double frames = 0;
    size_t busiest = 0;
    for (size_t part = 0; part < counts->part_count; part++) {
        allocations += own->parts[run][part];
        frames += counts->part_frames[part];
        busiest = own->parts[run][part] > own->parts[run][busiest] ? part : busiest;
    }
    return steady && counts->part_count > 1
               ? (allocations - own->parts[run][busiest]) / (frames - counts->part_frames[busiest])
               : allocations / frames;
}

static double frames_of(const pb_counts *counts) {
    double frames = 0;
    for (size_t part = 0; part < counts->part_count; part++) {
        frames += counts->part_frames[part];
    }
    return frames;
}

/* Whether a rate is above another by more than the tolerance, and than chance gives small counts.
 */
static bool exceeds(const comparison *c, double now, double before) {
    const double frames = fmin(frames_of(c->runs[NOW]), frames_of(c->runs[BEFORE]));
    const double expected = before * frames;
    const double chance = c->tolerance > 0 ? 3 * sqrt(expected) + 3 : 1e-6;
    return now * frames > expected * (1 + c->tolerance) + chance;
}

static bool has_risen(const comparison *c, const group *own) {
    return exceeds(c, rate(c, own, NOW, true), rate(c, own, BEFORE, true)) &&
           exceeds(c, rate(c, own, NOW, false), rate(c, own, BEFORE, false));
}

static bool is_steady(const comparison *c, const group *own) {
    size_t active = 0;
    for (size_t part = 0; part < PB_CHECK_PARTS; part++) {
        active += own->parts[NOW][part] > 0;
    }
    return active >= LEAST_STEADY_PARTS || active == c->runs[NOW]->part_count;
}

static void join(group *into, const group *more) {
    for (size_t i = 0; i < 2 * PB_CHECK_PARTS; i++) {
        into->parts[i % 2][i / 2] += more->parts[i % 2][i / 2];
    }
    if (into->site == NULL ||
        (more->is_new_runs &&
         (!into->is_new_runs || more->site->allocations > into->site->allocations))) {
        into->site = more->site;
        into->is_new_runs = more->is_new_runs;
    }
}

static int by_owner_and_size(const void *left, const void *right) {
    const pb_site_counts *a = ((const group *)left)->site;
    const pb_site_counts *b = ((const group *)right)->site;
    const int order = strcmp(a->owner, b->owner);
    return order != 0 ? order
                      : (a->usual_bytes > b->usual_bytes) - (a->usual_bytes < b->usual_bytes);
}

static group *make_groups(const comparison *c, size_t *count) {
    group *groups =
        sc_alloc(c->runs[NOW]->site_count + c->runs[BEFORE]->site_count, sizeof *groups);
    size_t sites = 0;
    for (size_t run = NOW; run <= BEFORE; run++) {
        for (size_t i = 0; i < c->runs[run]->site_count; i++) {
            const pb_site_counts *site = &c->runs[run]->sites[i];
            groups[sites] = (group){.site = site, .is_new_runs = run == NOW};
            for (size_t part = 0; part < PB_CHECK_PARTS; part++) {
                groups[sites].parts[run][part] = (double)site->parts[part];
            }
            sites += site->allocations > 0;
        }
    }
    qsort(groups, sites, sizeof *groups, by_owner_and_size);
    *count = 0;
    for (size_t i = 0; i < sites; i++) {
        if (*count > 0 && by_owner_and_size(&groups[*count - 1], &groups[i]) == 0) {
            join(&groups[*count - 1], &groups[i]);
        } else {
            groups[(*count)++] = groups[i];
        }
    }
    return groups;
}

static double rise(const comparison *c, const group *own) {
    return rate(c, own, NOW, true) - rate(c, own, BEFORE, true);
}

/* A site whose size has changed leaves its function's total about as it was. */
static bool is_offset(const comparison *c, const group *own, const group *owner) {
    return rise(c, owner) < rise(c, own) / 2 && !has_risen(c, owner);
}

/* A function that is renamed or inlined takes its size and its rate with it. */
static bool has_only_moved(const comparison *c, const group *own, group *groups, size_t count) {
    for (group *gone = groups; own->site->usual_bytes != 0 && gone < groups + count; gone++) {
        if (!gone->is_new_runs && !gone->spent &&
            gone->site->usual_bytes == own->site->usual_bytes) {
            group both = *own;
            join(&both, gone);
            gone->spent = !has_risen(c, &both);
            if (gone->spent) {
                return true;
            }
        }
    }
    return false;
}

static void add_finding(const comparison *c, const group *own, rp_check_rule *rule) {
    SC_APPEND(rule->findings, rule->finding_count) = (rp_finding){
        own->site->label, rate(c, own, NOW, false), .before = rate(c, own, BEFORE, false)};
}

void pb_check_baseline(const pb_counts *now, const pb_counts *before, double tolerance,
                       rp_check_rule *rule) {
    const comparison c = {{now, before}, tolerance};
    size_t count;
    group *groups = make_groups(&c, &count);
    group all = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        group owner = {0};
        for (; end < count && strcmp(groups[first].site->owner, groups[end].site->owner) == 0;
             end++) {
            join(&owner, &groups[end]);
        }
        for (size_t i = first; i < end; i++) {
            if (is_steady(&c, &groups[i]) && has_risen(&c, &groups[i]) &&
                !is_offset(&c, &groups[i], &owner) &&
                !has_only_moved(&c, &groups[i], groups, count)) {
                add_finding(&c, &groups[i], rule);
            }
        }
        join(&all, &owner);
    }
    /* Many sites may each rise by too little to tell. */
    const bool spread = rule->finding_count == 0 && has_risen(&c, &all);
    for (size_t i = 0; spread && i < count; i++) {
        if (rate(&c, &groups[i], NOW, false) > rate(&c, &groups[i], BEFORE, false)) {
            add_finding(&c, &groups[i], rule);
        }
    }
    rule->failed = rule->finding_count > 0;
    rule->value = rate(&c, &all, NOW, false);
    rule->limit = rate(&c, &all, BEFORE, false);
    free(groups);
}
