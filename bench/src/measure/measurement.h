/* The state of one trace's measurement, which its rounds fill and its summary reads. */
#ifndef BENCH_MEASURE_MEASUREMENT_H
#define BENCH_MEASURE_MEASUREMENT_H

#include "measure/board.h"
#include "measure/crew.h"
#include "measure/measure.h"
#include "measure/series.h"

typedef enum pb_timed {
    PB_TIMED_FIRST,
    PB_TIMED_WARM,
    PB_TIMED_EVENTS,
    PB_TIMED_GROUPED,
    PB_TIMED_COUNT
} pb_timed;

typedef struct pb_replay_entrant {
    const pb_entrant_request *request;
    uint32_t passes;
    char *label;
    pb_board *board;
    int board_descriptor;
    pb_series series[PB_TIMED_COUNT];
    double *setup_ns; /* by round */
    uint64_t checksum;
} pb_replay_entrant;

typedef struct pb_measurement {
    const sc_trace *trace;
    const pb_measure_settings *settings;
    pb_plan plan;
    int plan_descriptor;
    pb_replay_entrant *entrants;
    size_t entrant_count;
    uint32_t round_count; /* finished */
    int64_t spent_ns;     /* of the budget, before the current round */
    int64_t resumed_ns;   /* when that round began */
    int64_t last_round_ns;
    double progress_shown;
} pb_measurement;

static inline pb_script_kind pb_timed_script(pb_timed pass) {
    return pass == PB_TIMED_GROUPED  ? PB_SCRIPT_GROUPED
           : pass == PB_TIMED_EVENTS ? PB_SCRIPT_EVENTS
                                     : PB_SCRIPT_FRAMES;
}

/* round.c: these start fresh workers, and leave none behind. They report their failures. */
bool pb_run_memory_passes(pb_measurement *measurement);
bool pb_run_round(pb_measurement *measurement);

/* summary.c */
void pb_summarize(const pb_measurement *measurement, rp_scenario *scenario);

#endif
