#include "tuning/sections.h"

#include <stdlib.h>
#include <string.h>

const char *rp_verdict_name(rp_verdict verdict) {
    static const char *const names[] = {[RP_VERDICT_POOL] = "pool",
                                        [RP_VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [RP_VERDICT_DONT_POOL] = "dont_pool"};
    return names[verdict];
}

const char *rp_remedy_name(rp_remedy remedy) {
    static const char *const names[] = {[RP_REMEDY_NONE] = NULL,
                                        [RP_REMEDY_RESERVE] = "reserve",
                                        [RP_REMEDY_HOIST] = "hoist",
                                        [RP_REMEDY_ARENA] = "arena",
                                        [RP_REMEDY_SIZE_CLASSES] = "size_classes",
                                        [RP_REMEDY_VOICE] = "voice"};
    return names[remedy];
}

const char *rp_at_cap_name(rp_at_cap at_cap) {
    static const char *const names[] = {[RP_AT_CAP_UNDECLARED] = NULL,
                                        [RP_AT_CAP_SKIP] = "skip",
                                        [RP_AT_CAP_REPLACE_OLDEST] = "replace_oldest"};
    return names[at_cap];
}

bool rp_must_replace_by_hand(const rp_tuned_type *type) {
    return type->at_cap == RP_AT_CAP_REPLACE_OLDEST && type->decision.remedy != RP_REMEDY_VOICE &&
           strcmp(type->decision.strategy, "ring") != 0;
}

void rp_game_advice_free(rp_game_advice *advice) {
    for (size_t i = 0; i < advice->change_count; i++) {
        free(advice->changes[i].site);
    }
    for (size_t i = 0; i < advice->blind_spot_count; i++) {
        free(advice->blind_spots[i]);
    }
    free((void *)advice->blind_spots);
    free(advice->changes);
    rp_garbage_free(&advice->garbage);
    *advice = (rp_game_advice){0};
}

static void free_lines(rp_lines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->items[i]);
    }
    free(lines->items);
}

void rp_tuned_type_free(rp_tuned_type *type) {
    free(type->name);
    free(type->site);
    free(type->validation.run);
}

static void free_scenario(rp_tuned_scenario *scenario) {
    for (size_t i = 0; i < scenario->type_count; i++) {
        rp_tuned_type_free(&scenario->types[i]);
    }
    for (size_t i = 0; i < scenario->busy_frame_count; i++) {
        free(scenario->busy_frames[i].cause);
    }
    for (size_t i = 0; i < scenario->scene_hint_count; i++) {
        free(scenario->scene_hints[i].type);
    }
    for (size_t i = 0; i < scenario->leak_count; i++) {
        free(scenario->leaks[i].label);
    }
    free(scenario->leaks);
    free(scenario->scene_hints);
    rp_game_advice_free(&scenario->advice);
    free(scenario->types);
    free(scenario->name);
    free(scenario->best_malloc);
    free_lines(&scenario->runs);
    free_lines(&scenario->notes);
    for (size_t i = 0; i < scenario->validation_count; i++) {
        free(scenario->validations[i].label);
        free(scenario->validations[i].busiest_stranger);
    }
    free(scenario->validations);
}

void rp_tuning_free(rp_tuning *tuning) {
    for (size_t i = 0; i < tuning->scenario_count; i++) {
        free_scenario(&tuning->scenarios[i]);
    }
    free(tuning->scenarios);
    *tuning = (rp_tuning){0};
}

bool rp_write_tuning(const rp_tuning *tuning, rp_destination to) {
    RP_WRITE_FILE(to, "tuning.md", rp_write_tuning_page, tuning, RP_FORMAT_MARKDOWN);
    RP_WRITE_FILE(to, "tuning.html", rp_write_tuning_page, tuning, RP_FORMAT_HTML);
    RP_WRITE_FILE(to, "tuning.csv", rp_write_tuning_csv, tuning);
    RP_WRITE_FILE(to, "pool_tuning.h", rp_write_tuning_header, tuning);
    RP_WRITE_FILE(to, "warm_hints.json", rp_write_warm_hints, tuning);
    if (rp_has_csharp_pools(tuning)) {
        RP_WRITE_FILE(to, "PoolTuning.cs", rp_write_tuning_csharp, tuning);
    }
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        char name[sizeof RP_CURVES_FILE + 20];
        snprintf(name, sizeof name, RP_CURVES_FILE, s + 1);
        if (rp_open_types(&tuning->scenarios[s]) > 0) {
            RP_WRITE_FILE(to, name, rp_write_tuning_curves, &tuning->scenarios[s]);
        }
    }
    return !to.failed;
}
