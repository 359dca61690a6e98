/* The short form: a screen for a recording or one scenario, or a few lines for each of several. */
#include "tuning/sections.h"

#include <stdlib.h>

enum {
    ROWS = 12,
    CHANGE_ROWS = 5,
    PROFILE_ROWS = 6,
    LIST_ROWS = 3
};

/* Those of a log that was tuned with a recording. */
static void put_logged_types(rp_document *document, const rp_tuned_scenario *scenario) {
    rp_tuned_scenario logged = *scenario;
    logged.recorded = false;
    logged.types = sc_alloc(scenario->type_count, sizeof *logged.types);
    logged.type_count = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (!scenario->types[t].call_site && !scenario->types[t].kept) {
            logged.types[logged.type_count++] = scenario->types[t];
        }
    }
    rp_tuning_ranking(document, &logged, 0, rp_at_most(logged.type_count, PROFILE_ROWS));
    free(logged.types);
}

/* Its answer has the table of its call sites. */
static void put_recording(rp_document *document, const rp_tuned_scenario *scenario) {
    put_logged_types(document, scenario);
    rp_tuning_validation(document, scenario, LIST_ROWS);
    rp_tuning_leaks(document, scenario, LIST_ROWS);
}

static void put_many_types(rp_document *document, const rp_tuned_scenario *scenario) {
    rp_tuning_ranking(document, scenario, 0, rp_at_most(rp_open_types(scenario), ROWS));
    rp_tuning_validation(document, scenario, PROFILE_ROWS);
    if (rp_open_types(scenario) == 0) {
        rp_tuning_busiest(document, scenario, PROFILE_ROWS);
    }
    rp_tuning_leaks(document, scenario, LIST_ROWS);
}

static void put_few_types(rp_document *document, const rp_tuned_scenario *scenario, bool alone) {
    rp_tuning_ranking(document, scenario, 0, ROWS);
    if (alone) {
        rp_tuning_reasons(document, scenario, ROWS, false);
        rp_tuning_alternatives(document, scenario, ROWS);
    }
    rp_tuning_validation(document, scenario, PROFILE_ROWS);
}

bool rp_write_tuning_terminal(FILE *out, const rp_tuning *tuning) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        rp_heading(&document, 2, "%s", scenario->name);
        rp_tuning_answer(&document, scenario, CHANGE_ROWS);
        if (scenario->recorded) {
            put_recording(&document, scenario);
        } else if (scenario->type_count > ROWS) {
            put_many_types(&document, scenario);
        } else {
            put_few_types(&document, scenario, tuning->scenario_count == 1);
        }
    }
    return rp_document_finish(&document);
}
