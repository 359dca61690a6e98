#include "run/json/consistency.h"

#include <string.h>

/* The searches for twins here, and for pairs in a comparison, are quadratic. */
enum {
    MAX_SCENARIOS = 4096,
    MAX_ENTRANTS = 4096
};

static bool check_entrant(const rp_scenario *scenario, size_t index, const rp_run_entrant *baseline,
                          sc_error *error) {
    const rp_run_entrant *entrant = &scenario->entrants[index];
    if (entrant->role != RP_ROLE_FLOOR && entrant->checksum != baseline->checksum) {
        return sc_fail(error, "cells[%zu].checksum differs from the baseline's", index);
    }
    for (size_t i = 0; i < index; i++) {
        if (rp_entrant_order(entrant, &scenario->entrants[i]) == 0) {
            return sc_fail(error, "cells has '%.200s' on '%.200s' twice",
                           rp_entrant_strategy(entrant), entrant->allocator);
        }
    }
    for (size_t i = 0; i < entrant->memory.sample_count; i++) {
        if (entrant->memory.samples[i].frame > scenario->frame_count) {
            return sc_fail(error, "cells[%zu].memory.samples[%zu].frame is beyond frame_count",
                           index, i);
        }
    }
    return true;
}

bool rp_check_scenario(const rp_scenario *scenario, sc_error *error) {
    if (scenario->round_count == 0) {
        return sc_fail(error, "round_count is 0");
    }
    if (scenario->entrant_count > MAX_ENTRANTS) {
        return sc_fail(error, "cells has more than %d entries", MAX_ENTRANTS);
    }
    const rp_run_entrant *baseline = NULL;
    size_t baselines = 0;
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        if (scenario->entrants[i].role == RP_ROLE_BASELINE) {
            baseline = &scenario->entrants[i];
            baselines++;
        }
    }
    if (baselines != 1) {
        return sc_fail(error, "cells has %zu baselines, not one", baselines);
    }
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        if (!check_entrant(scenario, i, baseline, error)) {
            return false;
        }
    }
    return true;
}

bool rp_check_scenario_names(const rp_results *results, sc_error *error) {
    if (results->scenario_count == 0 || results->scenario_count > MAX_SCENARIOS) {
        return sc_fail(error, "scenarios has %zu entries, not 1 to %d", results->scenario_count,
                       MAX_SCENARIOS);
    }
    for (size_t i = 0; i < results->scenario_count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(results->scenarios[i].name, results->scenarios[j].name) == 0) {
                return sc_fail(error, "two scenarios are called '%.200s'",
                               results->scenarios[i].name);
            }
        }
    }
    return true;
}
