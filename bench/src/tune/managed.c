/* A sizing run collects as a frame ends, whenever a class may be near its peak. So what a frame
 * starts with and what it makes is a close bound. Loading is left out: it may make any number of
 * objects that die at once, with no frame's end to show it. */
#include "tune/managed.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    LEAST_OBJECTS = 30,     /* in play, unless they have a notable share of the bytes */
    NOTABLE_DIVISOR = 100,  /* of the bytes */
    RECYCLED_DIVISOR = 20,  /* a class of which fewer die is kept */
    TEMPORARY_DIVISOR = 10, /* one of whose peak fewer outlive a frame is temporary */
};

/* Live objects, less those at the start of play. */
typedef struct pb_class_count {
    int64_t live, peak, most_kept;
    int64_t at_start;
} class_count;

/* Of the sizing runs. */
typedef struct pb_class_demand {
    uint64_t peak, most_kept;
    uint64_t made, died;
} class_demand;

static bool has_sizes(const pb_model *model) {
    return model->facts != NULL && model->facts->coverage.is_sizing_run &&
           model->facts->frame_source != NULL;
}

static void find_site_types(pb_managed_survey *survey, const pb_model *model) {
    const uint32_t type_count = sc_stream_outline(model->stream)->type_count;
    survey->counts = sc_alloc(type_count, sizeof *survey->counts);
    survey->site_types = sc_alloc(model->site_count, sizeof *survey->site_types);
    for (size_t site = 0; site < model->site_count; site++) {
        survey->site_types[site] = SC_NO_TYPE;
    }
    for (size_t i = 0; i < model->request_count; i++) {
        const pb_site *site = pb_site_of_request(model, i);
        if (site->form != SC_FORM_NONE && pb_type_of_request(model, i) != SC_NO_TYPE) {
            survey->site_types[site - model->sites] = pb_type_of_request(model, i);
        }
    }
}

static class_count *count_of(const pb_managed_survey *survey, const pb_model *model, size_t site) {
    const uint32_t type = survey->site_types[site];
    const bool is_class = type != SC_NO_TYPE && model->sites[site].form == SC_FORM_GAME_CLASS;
    return is_class ? &survey->counts[type] : NULL;
}

void pb_managed_take_frame(pb_managed_survey *survey, const pb_model *model,
                           const pb_frame *frame) {
    const pb_phases *phases = &model->phases;
    if (!has_sizes(model) || frame->number < phases->play_first ||
        frame->number >= phases->play_end) {
        return;
    }
    if (survey->counts == NULL) {
        find_site_types(survey, model);
    }
    const pb_frame_site *end = frame->sites + frame->site_count;
    for (const pb_frame_site *row = frame->sites; row < end; row++) {
        class_count *count = count_of(survey, model, row->site);
        if (count != NULL) {
            count->live += (int64_t)row->use.allocations;
            count->peak = frame->is_play ? MAX(count->peak, count->live) : count->peak;
        }
    }
    for (const pb_frame_site *row = frame->sites; row < end; row++) {
        class_count *count = count_of(survey, model, row->site);
        if (count != NULL) {
            count->live -= (int64_t)row->use.frees;
        }
    }
    for (const pb_frame_site *row = frame->sites; row < end; row++) {
        class_count *count = count_of(survey, model, row->site);
        if (count != NULL) {
            count->most_kept = MAX(count->most_kept, count->live);
        }
    }
}

static void add_demands(pb_managed_survey *survey, const pb_model *model, const size_t *tags) {
    for (size_t i = 0; i < model->site_count; i++) {
        class_count *count = count_of(survey, model, i);
        if (count == NULL || tags[i] == SIZE_MAX) {
            continue;
        }
        count->at_start += model->sites[i].at_start.blocks;
        class_demand *demand = &survey->demands[tags[i]];
        demand->most_kept = MAX(demand->most_kept, (uint64_t)(count->at_start + count->most_kept));
        demand->peak = MAX(demand->peak, (uint64_t)(count->at_start + count->peak));
        demand->peak = MAX(demand->peak, demand->most_kept);
        demand->made += model->sites[i].play.allocations;
        demand->died += model->sites[i].play.frees;
    }
}

void pb_managed_take_run(pb_managed_survey *survey, const pb_model *model, const size_t *studied,
                         const rp_tuned_scenario *scenario) {
    if (!pb_has_collected_heap(model)) {
        return;
    }
    if (survey->demands == NULL) {
        survey->demands = sc_alloc(scenario->type_count, sizeof *survey->demands);
    }
    if (survey->counts == NULL) {
        find_site_types(survey, model);
    }
    size_t *tags = sc_alloc(model->site_count, sizeof *tags);
    for (size_t site = 0; site < model->site_count; site++) {
        const uint32_t type = survey->site_types[site];
        tags[site] = type != SC_NO_TYPE ? studied[type] : SIZE_MAX;
    }
    const double seconds =
        model->phases.play_frames * sc_stream_outline(model->stream)->frame_seconds;
    pb_tally_garbage(&survey->tally, model, tags, seconds);
    if (has_sizes(model)) {
        add_demands(survey, model, tags);
    }
    free(tags);
    free(survey->site_types);
    free(survey->counts);
    survey->site_types = NULL;
    survey->counts = NULL;
}

static rp_garbage_change change_for_class(const class_demand *demand) {
    if (demand->made == 0) {
        return RP_GARBAGE_UNSIZED;
    }
    if (demand->died * RECYCLED_DIVISOR < demand->made) {
        return RP_GARBAGE_KEPT;
    }
    return demand->most_kept * TEMPORARY_DIVISOR < demand->peak ? RP_GARBAGE_TEMPORARY
                                                                : RP_GARBAGE_POOL;
}

static rp_garbage_change change_for(const pb_managed_survey *survey,
                                    const rp_tuned_scenario *scenario, const rp_garbage_row *row) {
    const rp_garbage *garbage = &scenario->advice.garbage;
    const size_t runs = scenario->runs.count;
    const bool is_notable = row->objects > runs && row->bytes >= garbage->bytes / NOTABLE_DIVISOR;
    if (row->tag == SIZE_MAX || (row->objects < LEAST_OBJECTS * runs && !is_notable)) {
        return RP_GARBAGE_LEAVE;
    }
    if (row->form == SC_FORM_GAME_CLASS) {
        return change_for_class(&survey->demands[row->tag]);
    }
    return row->framework_bytes == row->bytes ? RP_GARBAGE_FRAMEWORK : RP_GARBAGE_REMOVE;
}

static bool is_pooled(const rp_garbage_row *row) {
    return row->change == RP_GARBAGE_POOL || row->change == RP_GARBAGE_TEMPORARY;
}

/* An object is seen to die only at a collection, so its lifetime is not known to the frame. */
static void give_pool(rp_tuned_type *type, uint32_t peak) {
    type->has_managed_pool = true;
    type->usage.leaks = false;
    type->usage.peak_live = peak;
    type->usage.p99_live = NAN;
    type->usage.lifetime_p50_frames = NAN;
    type->usage.lifetime_p99_frames = NAN;
    type->usage.same_frame_share = NAN;
}

void pb_managed_conclude(pb_managed_survey *survey, rp_tuned_scenario *scenario) {
    rp_garbage *garbage = &scenario->advice.garbage;
    *garbage = pb_finish_garbage(&survey->tally);
    for (size_t i = 0; i < garbage->type_count; i++) {
        rp_garbage_row *row = &garbage->types[i];
        row->change = change_for(survey, scenario, row);
        if (is_pooled(row)) {
            row->peak = (uint32_t)MIN(survey->demands[row->tag].peak, UINT32_MAX);
            row->is_rising = scenario->types[row->tag].usage.leaks;
            give_pool(&scenario->types[row->tag], row->peak);
        }
    }
    free(survey->demands);
    free(survey->site_types);
    free(survey->counts);
    *survey = (pb_managed_survey){0};
}

void pb_managed_take_sizes(rp_tuned_scenario *scenario) {
    rp_garbage *garbage = &scenario->advice.garbage;
    for (size_t i = 0; i < garbage->type_count; i++) {
        if (is_pooled(&garbage->types[i])) {
            garbage->types[i].pool_size = scenario->types[garbage->types[i].tag].plan.initial;
        }
    }
}

void pb_managed_drop_unpooled(rp_tuned_scenario *scenario) {
    size_t kept = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        rp_tuned_type *type = &scenario->types[t];
        if (!type->is_managed || type->decision.verdict == RP_VERDICT_POOL) {
            scenario->types[kept++] = *type;
        } else {
            rp_tuned_type_free(type);
        }
    }
    scenario->type_count = kept;
}
