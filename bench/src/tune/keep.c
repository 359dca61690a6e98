#include "tune/keep.h"

#include "adapters/strategy.h"
#include "analysis/advised.h"
#include "sizing/plan.h"
#include "system/message.h"
#include "tune/choice.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* One earlier scenario's rows. */
typedef struct section {
    const rp_tuning_row *rows;
    size_t count;
    rp_tuned_scenario *heir; /* NULL while it has none */
} section;

static int has_name(const void *name, const void *type) {
    return strcmp(name, ((const rp_tuned_type *)type)->name);
}

/* Among the first `count` types. CSV puts an apostrophe before a name that looks like a formula. */
static rp_tuned_type *find_type(const rp_tuned_scenario *scenario, size_t count, const char *name) {
    rp_tuned_type *type = bsearch(name, scenario->types, count, sizeof *type, has_name);
    if (type == NULL && name[0] == '\'') {
        type = bsearch(name + 1, scenario->types, count, sizeof *type, has_name);
    }
    return type;
}

static section *list_sections(const rp_tuning_file *file, size_t *count) {
    section *sections = NULL;
    *count = 0;
    for (const rp_tuning_row *row = file->rows; row < file->rows + file->row_count; row++) {
        if (*count == 0 || strcmp(sections[*count - 1].rows->scenario, row->scenario) != 0) {
            SC_APPEND(sections, *count) = (section){.rows = row};
        }
        sections[*count - 1].count++;
    }
    return sections;
}

/* Above 0 where the scenario may be the section's game. The same name settles it. */
static size_t likeness(const section *earlier, const rp_tuned_scenario *scenario) {
    if (strcmp(earlier->rows->scenario, scenario->name) == 0) {
        return SIZE_MAX;
    }
    size_t shared = 0;
    for (size_t i = 0; i < earlier->count; i++) {
        shared += find_type(scenario, scenario->type_count, earlier->rows[i].type) != NULL;
    }
    return shared;
}

/* Pairs the most alike of the sections and scenarios that are left. Gives false if none are. */
static bool pair_next(section *sections, size_t count, rp_tuning *tuning, bool *is_heir) {
    section *best = NULL;
    size_t heir = 0;
    size_t most = 0;
    for (section *earlier = sections; earlier < sections + count; earlier++) {
        for (size_t s = 0; earlier->heir == NULL && s < tuning->scenario_count; s++) {
            const size_t alike = is_heir[s] ? 0 : likeness(earlier, &tuning->scenarios[s]);
            if (alike > most) {
                best = earlier;
                heir = s;
                most = alike;
            }
        }
    }
    if (best == NULL) {
        return false;
    }
    best->heir = &tuning->scenarios[heir];
    is_heir[heir] = true;
    return true;
}

static void find_heirs(section *sections, size_t count, rp_tuning *tuning) {
    /* A game that has pooled everything shares no type with its past. */
    if (count == 1 && tuning->scenario_count == 1) {
        sections->heir = tuning->scenarios;
        return;
    }
    bool *is_heir = sc_alloc(tuning->scenario_count, sizeof *is_heir);
    bool paired = true;
    while (paired) {
        paired = pair_next(sections, count, tuning, is_heir);
    }
    free(is_heir);
}

static rp_tuned_type *add_type(rp_tuned_scenario *scenario, const rp_tuning_row *row) {
    scenario->types = sc_resize(scenario->types, scenario->type_count + 1, sizeof *scenario->types);
    scenario->types[scenario->type_count] =
        (rp_tuned_type){.name = sc_copy_text(row->type),
                        .site = row->site[0] != '\0' ? sc_copy_text(row->site) : NULL,
                        .size = row->object_size > 0 ? row->object_size : 1,
                        .call_site = row->site[0] != '\0',
                        .usage = {.peak_live = row->peak_live,
                                  .p99_live = NAN,
                                  .lifetime_p50_frames = NAN,
                                  .lifetime_p99_frames = NAN,
                                  .same_frame_share = NAN,
                                  .game_us = NAN},
                        .timing = pb_no_timing()};
    return &scenario->types[scenario->type_count++];
}

static void keep_pool(const rp_tuning_row *row, rp_tuned_type *type) {
    const pb_strategy *strategy = pb_strategy_find(row->strategy);
    const bool was_undecided = strcmp(row->verdict, rp_verdict_name(RP_VERDICT_INCONCLUSIVE)) == 0;
    type->kept = true;
    type->at_cap = row->at_cap;
    type->plan =
        (rp_pool_plan){.max = row->max, .growth_step = row->growth_step, .max_live = row->max_live};
    pb_set_initial(&type->plan, type->size, row->initial);
    type->decision =
        (rp_decision){.verdict = was_undecided ? RP_VERDICT_INCONCLUSIVE : RP_VERDICT_POOL,
                      .reason = RP_REASON_KEPT,
                      .strategy = strategy != NULL ? strategy->name : "stack",
                      .saved_us = {NAN, NAN, NAN},
                      .at_most_us = NAN,
                      .thread_local_us = NAN};
}

static void keep_cap(const rp_tuning_row *row, rp_tuned_type *type) {
    rp_pool_plan *plan = &type->plan;
    if (type->usage.peak_live > row->max_live) {
        pb_warning("%s loses its earlier cap of %u, since %u are now live at once", type->name,
                   (unsigned)row->max_live, (unsigned)type->usage.peak_live);
        return;
    }
    type->at_cap = row->at_cap;
    plan->max_live = row->max_live;
    plan->max = MIN(plan->max, row->max_live);
    pb_set_initial(plan, type->size, MIN(plan->initial, row->max_live));
    if (plan->curve_count > 0) {
        plan->curve_count = 0;
        pb_plan_curve(plan, type->size);
    }
}

static void inherit(const section *earlier) {
    rp_tuned_scenario *scenario = earlier->heir;
    const size_t seen = scenario->type_count;
    for (const rp_tuning_row *row = earlier->rows; row < earlier->rows + earlier->count; row++) {
        rp_tuned_type *type = find_type(scenario, seen, row->type);
        if (pb_is_advised(row) && type == NULL) {
            type = add_type(scenario, row);
        }
        if (type == NULL) {
            continue;
        }
        type->was_advised = pb_is_advised(row);
        if (type->was_advised && type->usage.play_spawns == 0) {
            keep_pool(row, type);
        } else if (row->max_live > 0 && type->plan.max_live == 0 && !scenario->simulated) {
            keep_cap(row, type);
        }
    }
}

void pb_keep_pools(const rp_tuning_file *file, rp_tuning *tuning) {
    size_t count = 0;
    section *sections = list_sections(file, &count);
    find_heirs(sections, count, tuning);
    for (size_t i = 0; i < count; i++) {
        if (sections[i].heir != NULL) {
            inherit(&sections[i]);
        } else {
            pb_warning("%s: none of these workloads is its scenario '%s', whose pools are not kept",
                       file->path, sections[i].rows->scenario);
        }
    }
    free(sections);
}
