#include "tune/keep.h"

#include "analysis/advised.h"
#include "sizing/plan.h"
#include "tune/choice.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The place of the type with that name, which is made if there is none. */
static rp_tuned_type *find_or_add(rp_tuned_scenario *scenario, const rp_tuning_row *row) {
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (strcmp(scenario->types[t].name, row->type) == 0) {
            return &scenario->types[t];
        }
    }
    scenario->types = sc_resize(scenario->types, scenario->type_count + 1, sizeof *scenario->types);
    scenario->types[scenario->type_count] =
        (rp_tuned_type){.name = sc_copy_text(row->type),
                        .site = row->site[0] != '\0' ? sc_copy_text(row->site) : NULL,
                        .size = row->object_size > 0 ? row->object_size : 1,
                        .call_site = row->site[0] != '\0',
                        .usage = {.p99_live = NAN,
                                  .lifetime_p50_frames = NAN,
                                  .lifetime_p99_frames = NAN,
                                  .same_frame_share = NAN,
                                  .game_us = NAN},
                        .timing = pb_no_timing()};
    return &scenario->types[scenario->type_count++];
}

static void keep_pool(const rp_tuning_row *row, rp_tuned_type *type) {
    type->kept = true;
    type->plan =
        (rp_pool_plan){.max = row->max, .growth_step = row->growth_step, .max_live = row->max_live};
    pb_set_initial(&type->plan, type->size, row->initial);
    type->decision = (rp_decision){.verdict = RP_VERDICT_POOL,
                                   .reason = RP_REASON_KEPT,
                                   .strategy = "stack",
                                   .saved_us = {NAN, NAN, NAN},
                                   .thread_local_us = NAN};
}

void pb_keep_pools(const rp_tuning_file *file, rp_tuned_scenario *scenario) {
    for (size_t i = 0; i < file->row_count; i++) {
        const rp_tuning_row *row = &file->rows[i];
        if (!pb_is_advised(row)) {
            continue;
        }
        rp_tuned_type *type = find_or_add(scenario, row);
        if (type->usage.play_spawns == 0) {
            keep_pool(row, type);
        }
    }
}
