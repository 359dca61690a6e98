/* A race's entrants, and the rounds that they run. */
#ifndef BENCH_RACE_FIELD_H
#define BENCH_RACE_FIELD_H

#include "game/observe.h"
#include "system/progress.h"

/* An entrant's copy, and what the baseline's cost in the same group. */
typedef struct pb_paired_copy {
    pb_copy_result result;
    double baseline_cost;
} pb_paired_copy;

typedef struct pb_race_entrant {
    pb_launch launch;
    rp_entrant record; /* owns its launch */
    char *name;
    bool running;             /* in the next rounds */
    double first_run_seconds; /* of processor time, when it was observed */
    pb_paired_copy *copies;
    size_t copy_count;
} pb_race_entrant;

typedef struct pb_field {
    pb_game game;
    pb_race_entrant *entrants; /* the baseline first */
    size_t count;
    size_t at_once; /* the most copies */
    pb_observation baseline;
    pb_progress progress; /* counts runs of the game */
} pb_field;

/* Adds an entrant, which takes the name over, and observes it. One that fails is not running. Gives
 * false after reporting, also for a baseline that fails. */
bool pb_field_enter(pb_field *field, pb_launch launch, char *name, rp_entrant_role role);

/* Adds the baseline again. */
void pb_field_enter_control(pb_field *field);

/* Runs those that are running, and brings their records up to date. Gives false after reporting. */
bool pb_field_run(pb_field *field, size_t rounds);

/* Fills in a record's speedup and times from the entrant's copies. */
void pb_race_entrant_sum_up(pb_race_entrant *entrant, rp_work work);

/* Its next rounds start afresh. */
void pb_race_entrant_forget(pb_race_entrant *entrant);

void pb_field_free(pb_field *field);

#endif
