#include "check/groups.h"

#include "analysis/order.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct member {
    const pb_site_key *key;
    const pb_site *site;
    bool is_new;
} member;

pb_site_group pb_empty_group(const pb_groups *groups) {
    return (pb_site_group){.now.pace.parts = groups->now->parts,
                           .before.pace.parts = groups->before->parts};
}

static void join_runs(pb_group_run *into, const pb_group_run *more) {
    pb_pace_add(&into->pace, &more->pace, 1);
    into->loading.allocations += more->loading.allocations;
    into->loading.kept_bytes += more->loading.kept_bytes;
    into->loading.on_screen += more->loading.on_screen;
    into->loading.kept_on_screen += more->loading.kept_on_screen;
    into->loading.screen_frames = MAX(into->loading.screen_frames, more->loading.screen_frames);
    into->closing_allocations += more->closing_allocations;
    pb_use_add(&into->all, &more->all);
    pb_use_add(&into->play, &more->play);
    into->play_log_bytes += more->play_log_bytes;
    for (size_t part = 0; part < PB_LEAK_PARTS; part++) {
        into->floors.blocks[part] += more->floors.blocks[part];
        into->floors.bytes[part] += more->floors.bytes[part];
    }
    into->leaks |= more->leaks;
    into->bytes_at_end += more->bytes_at_end;
    into->playing_sites += more->playing_sites;
    into->loading_sites += more->loading_sites;
}

static bool is_busier_site(const pb_site *site, const pb_site *other) {
    return pb_then(pb_rising(site->play.allocations, other->play.allocations),
                   pb_rising(site->all.allocations, other->all.allocations)) > 0;
}

void pb_join_groups(pb_site_group *into, const pb_site_group *more) {
    join_runs(&into->now, &more->now);
    join_runs(&into->before, &more->before);
    const bool names_it =
        more->has_new_site && (!into->has_new_site || is_busier_site(more->site, into->site));
    if (into->site == NULL || names_it) {
        into->key = more->key;
        into->site = more->site;
        into->has_new_site = more->has_new_site;
    }
}

static double play_log_bytes(const pb_model *model, const pb_site *site) {
    double sum = 0;
    for (size_t i = 0; i < site->size_count; i++) {
        const pb_size_use *size = &model->sizes[site->first_size + i];
        sum += (double)size->play_allocations * log(fmax((double)size->bytes, 1));
    }
    return sum;
}

static pb_site_group group_of(const pb_groups *groups, const member *one) {
    const pb_site *site = one->site;
    pb_site_group group = pb_empty_group(groups);
    group.key = one->key;
    group.site = site;
    group.has_new_site = one->is_new;
    *(one->is_new ? &group.now : &group.before) = (pb_group_run){
        .pace = site->pace,
        .loading = site->loading,
        .closing_allocations =
            site->all.allocations - site->play.allocations - site->loading.allocations,
        .all = site->all,
        .play = site->play,
        .play_log_bytes = play_log_bytes(one->is_new ? groups->now : groups->before, site),
        .floors = site->floors,
        .leaks = site->leaks,
        .bytes_at_end = site->at_end.bytes,
        .playing_sites = pb_total_of(&site->pace) > 0,
        .loading_sites = site->loading.allocations > 0};
    return group;
}

static size_t list_members(const pb_model *model, const pb_site_key *keys, bool is_new,
                           member *members) {
    size_t count = 0;
    for (size_t i = 0; i < model->site_count; i++) {
        if (model->sites[i].all.allocations > 0) {
            members[count++] = (member){&keys[i], &model->sites[i], is_new};
        }
    }
    return count;
}

static int by_function_and_size(const void *left, const void *right) {
    return pb_compare_sites(((const member *)left)->key, ((const member *)right)->key,
                            PB_SAME_FUNCTION | PB_SAME_SIZE);
}

pb_groups pb_group_sites(const pb_model *now, const pb_model *before, double tolerance) {
    pb_groups groups = {.now = now, .before = before, .tolerance = tolerance};
    groups.keys = pb_find_successors(now, before, tolerance);
    member *members = sc_alloc(now->site_count + before->site_count, sizeof *members);
    size_t count = list_members(now, groups.keys.now, true, members);
    count += list_members(before, groups.keys.before, false, members + count);
    qsort(members, count, sizeof *members, by_function_and_size);
    groups.items = sc_alloc(count, sizeof *groups.items);
    for (size_t i = 0; i < count; i++) {
        const pb_site_group single = group_of(&groups, &members[i]);
        if (i > 0 && by_function_and_size(&members[i - 1], &members[i]) == 0) {
            pb_join_groups(&groups.items[groups.count - 1], &single);
        } else {
            groups.items[groups.count++] = single;
        }
    }
    free(members);
    return groups;
}

bool pb_are_one_managed_type(const pb_site_group *a, const pb_site_group *b) {
    return a->site->form != SC_FORM_NONE && pb_compare_sites(a->key, b->key, 0) == 0;
}

pb_groups pb_join_managed_types(const pb_groups *groups) {
    pb_groups joined = *groups;
    joined.items = sc_alloc(groups->count, sizeof *joined.items);
    joined.count = 0;
    for (size_t i = 0; i < groups->count; i++) {
        if (i > 0 && pb_are_one_managed_type(&groups->items[i - 1], &groups->items[i])) {
            pb_join_groups(&joined.items[joined.count - 1], &groups->items[i]);
        } else {
            joined.items[joined.count++] = groups->items[i];
        }
    }
    return joined;
}

void pb_groups_free(pb_groups *groups) {
    free(groups->items);
    free(groups->keys.now);
    free(groups->keys.before);
}

bool pb_counts_own_bytes(const pb_site_group *group) {
    return !group->site->is_system && sc_role_counts_bytes(group->site->role);
}

rp_finding pb_finding_for(const pb_site_group *group, size_t site_count) {
    const bool is_stripped = !group->site->key.path[0] && group->site->key.place[0] != '\0';
    return (rp_finding){.label = group->site->label,
                        .other_sites = is_stripped ? MAX(site_count, 1) - 1 : 0};
}

void pb_keep_findings_from(rp_check_rule *rule, rp_rise least) {
    size_t kept = 0;
    for (size_t i = 0; i < rule->finding_count; i++) {
        if (rule->findings[i].change >= least) {
            rule->findings[kept++] = rule->findings[i];
        }
    }
    rule->finding_count = kept;
}
