/* The short form: a few lines for each of several scenarios, or a page for one. */
#include "tuning/sections.h"

enum {
    ROWS = 12,
    PROFILE_ROWS = 6,
    LIST_ROWS = 3
};

bool rp_write_tuning_terminal(FILE *out, const rp_tuning *tuning) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        const bool profiled = scenario->recorded || scenario->type_count > ROWS;
        rp_heading(&document, 2, "%s", scenario->name);
        rp_tuning_answer(&document, scenario);
        const size_t rows = profiled ? rp_at_most(rp_open_types(scenario), ROWS) : ROWS;
        rp_tuning_ranking(&document, scenario, rows);
        if (tuning->scenario_count == 1 && !profiled) {
            rp_tuning_reasons(&document, scenario, ROWS, false);
            rp_tuning_alternatives(&document, scenario, ROWS);
        }
        rp_tuning_validation(&document, scenario, PROFILE_ROWS);
        if (profiled) {
            rp_tuning_sites(&document, scenario, rp_at_most(rows, PROFILE_ROWS));
            rp_tuning_buffers(&document, scenario, LIST_ROWS);
            rp_tuning_busiest(&document, scenario, PROFILE_ROWS);
            rp_tuning_leaks(&document, scenario, LIST_ROWS);
            rp_tuning_busy_frames(&document, scenario, LIST_ROWS);
        }
    }
    return rp_document_finish(&document);
}
