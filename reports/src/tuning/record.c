#include <reports/tuning.h>

#include <stdlib.h>
#include <string.h>

const char *rp_verdict_name(rp_verdict verdict) {
    static const char *const names[] = {[RP_VERDICT_POOL] = "pool",
                                        [RP_VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [RP_VERDICT_DONT_POOL] = "dont_pool"};
    return names[verdict];
}

static void free_lines(rp_lines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->items[i]);
    }
    free(lines->items);
}

static void free_scenario(rp_tuned_scenario *scenario) {
    for (size_t i = 0; i < scenario->type_count; i++) {
        rp_tuned_type *type = &scenario->types[i];
        free(type->name);
        free(type->site);
        free(type->validation.run);
        free(type->reason);
    }
    for (size_t i = 0; i < scenario->busy_frame_count; i++) {
        free(scenario->busy_frames[i].cause);
    }
    free(scenario->types);
    free(scenario->name);
    free(scenario->best_malloc);
    free_lines(&scenario->runs);
    free_lines(&scenario->validation_runs);
    free_lines(&scenario->validation_gaps);
    free_lines(&scenario->notes);
    free_lines(&scenario->warnings);
}

void rp_tuning_free(rp_tuning *tuning) {
    for (size_t i = 0; i < tuning->scenario_count; i++) {
        free_scenario(&tuning->scenarios[i]);
    }
    free(tuning->scenarios);
    *tuning = (rp_tuning){0};
}

bool rp_wants_adaptive(const rp_tuned_type *type) {
    return type->usage.swings && type->verdict != RP_VERDICT_DONT_POOL && type->adaptive_allowed;
}

const rp_timing *rp_timing_of(const rp_tuned_type *type, const char *strategy) {
    for (size_t i = 0; i < type->timing_count; i++) {
        if (strcmp(type->timings[i].strategy, strategy) == 0) {
            return &type->timings[i];
        }
    }
    return NULL;
}

bool rp_wants_thread_local(const rp_tuned_type *type) {
    const rp_timing *timing = rp_timing_of(type, "thread_local");
    return timing != NULL && timing->allocation_us.low > 0 &&
           timing->allocation_us.low > type->saved_us.value;
}
