#include "compare/pairing.h"

#include <string.h>

const rp_summary *rp_find_scenario(const rp_summary *summaries, size_t count,
                                   const rp_summary *like) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(summaries[i].scenario->name, like->scenario->name) == 0) {
            return &summaries[i];
        }
    }
    return NULL;
}

const rp_figures *rp_find_entrant(const rp_summary *summary, const rp_figures *like) {
    for (size_t i = 0; summary && i < summary->scenario->entrant_count; i++) {
        if (rp_entrant_order(summary->entrants[i].entrant, like->entrant) == 0) {
            return &summary->entrants[i];
        }
    }
    return NULL;
}

bool rp_same_work(const rp_scenario *before, const rp_scenario *after) {
    return before->workload_hash == after->workload_hash && before->play_gets == after->play_gets &&
           before->play_returns == after->play_returns;
}

bool rp_same_layout(const rp_run_entrant *before, const rp_run_entrant *after) {
    return before->split == after->split && before->with_stack == after->with_stack;
}
