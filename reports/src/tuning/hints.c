/* warm_hints.json: the sizes, for engines that do not use gamepool. */
#include "tuning/sections.h"
#include <reports/text.h>

#include <jansson.h>
#include <stdlib.h>

static json_t *text_json(const char *text) {
    char *valid = rp_text_as_utf8(text);
    json_t *json = json_string(valid);
    free(valid);
    return json;
}

static json_t *pool_json(const rp_tuned_type *type) {
    const rp_pool_plan *plan = &type->plan;
    return json_pack("{s:o, s:I, s:I, s:I, s:I, s:o, s:s, s:s, s:b, s:s*}", "name",
                     text_json(type->name), "size", (json_int_t)type->size, "count",
                     (json_int_t)plan->initial, "max", (json_int_t)plan->max, "growth_step",
                     (json_int_t)plan->growth_step, "max_live",
                     plan->max_live > 0 ? json_integer(plan->max_live) : json_null(), "strategy",
                     type->decision.strategy, "verdict", rp_verdict_name(type->decision.verdict),
                     "lower_bound", type->lower_bound, "at_cap", rp_at_cap_name(type->at_cap));
}

/* Takes both over, and gives the array, or NULL on failure. */
static json_t *append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

static json_t *scenario_json(const rp_tuned_scenario *scenario) {
    json_t *pools = json_array();
    for (size_t t = 0; t < scenario->type_count; t++) {
        pools = append(pools, pool_json(&scenario->types[t]));
    }
    return json_pack("{s:o, s:o}", "name", text_json(scenario->name), "pools", pools);
}

bool rp_write_warm_hints(FILE *out, const rp_tuning *tuning) {
    json_t *scenarios = json_array();
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        scenarios = append(scenarios, scenario_json(&tuning->scenarios[s]));
    }
    json_t *root = json_pack("{s:s, s:i, s:o}", "format", RP_WARM_HINTS_FORMAT, "version",
                             RP_TUNING_VERSION, "scenarios", scenarios);
    const bool written = json_dumpf(root, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF;
    json_decref(root);
    return written;
}
