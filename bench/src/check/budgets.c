#include "check/budgets.h"

#include <math.h>

static rp_check_rule hold_to(double value, double limit) {
    return (rp_check_rule){
        .asked = !isnan(limit), .failed = value > limit, .value = value, .limit = limit};
}

static void add_share(rp_check_rule *rule, const pb_site *site, double share) {
    if (rule->failed && share > 0) {
        SC_APPEND(rule->findings, rule->finding_count) =
            (rp_finding){.label = site->label, .value = share, .leaks = site->leaks};
    }
}

rp_check_rule pb_check_mean_frame(const pb_model *model, double most_allocations) {
    const double frames = model->phases.play_frames;
    rp_check_rule rule = hold_to((double)model->play.allocations / frames, most_allocations);
    for (size_t i = 0; i < model->site_count; i++) {
        add_share(&rule, &model->sites[i], (double)model->sites[i].play.allocations / frames);
    }
    return rule;
}

rp_check_rule pb_check_busiest_frame(const pb_model *model, double most_allocations) {
    const pb_frame *busiest = &model->busiest_frame;
    rp_check_rule rule = hold_to((double)busiest->use.allocations, most_allocations);
    for (size_t i = 0; i < busiest->site_count; i++) {
        const pb_frame_site *row = &busiest->sites[i];
        add_share(&rule, &model->sites[row->site], (double)row->use.allocations);
    }
    return rule;
}

/* Where the blocks behind the game's heaps grow by more than the objects in them, they count. */
static double play_growth_bytes(const pb_model *model) {
    int64_t by_role[SC_ROLE_COUNT] = {0};
    for (size_t i = 0; i < model->site_count; i++) {
        by_role[model->sites[i].role] += pb_site_growth(&model->sites[i]).bytes;
    }
    const int64_t objects = by_role[SC_ROLE_OBJECTS];
    const int64_t backing = by_role[SC_ROLE_BACKING];
    return (double)(by_role[SC_ROLE_MALLOC] +
                    (backing > 0 && backing > objects ? backing : objects));
}

rp_check_rule pb_check_growth(const pb_model *model, double most_bytes) {
    rp_check_rule rule = hold_to(play_growth_bytes(model), most_bytes);
    for (size_t i = 0; i < model->site_count; i++) {
        add_share(&rule, &model->sites[i], (double)pb_site_growth(&model->sites[i]).bytes);
    }
    return rule;
}
