/* A race's entrants, and the rounds that they run. */
#ifndef BENCH_RACE_FIELD_H
#define BENCH_RACE_FIELD_H

#include "allocators/observe.h"
#include "system/progress.h"

typedef struct pb_racer {
    pb_runner runner;
    rp_entrant result; /* owns its launch */
    char *name;
    bool running;         /* in the next rounds */
    double alone_seconds; /* of processor time, when it was observed */
    struct pb_pairing {
        pb_lap lap;
        double baseline_cost; /* in the same heat */
    } * rounds;
    size_t round_count;
} pb_racer;

typedef struct pb_field {
    pb_match match;
    pb_racer *racers; /* the baseline first */
    size_t count;
    size_t at_once; /* the most copies */
    pb_observation baseline;
    pb_progress progress; /* counts runs of the game */
} pb_field;

/* Adds a racer, which takes the name over, and observes it unless it is the control. One that fails
 * is not running. Gives false after reporting, also for a baseline that fails. */
bool pb_field_enter(pb_field *field, pb_runner runner, char *name, rp_entrant_role role);

/* Runs those that are running, and brings their results up to date. */
bool pb_field_run(pb_field *field, size_t rounds);

/* The next rounds start afresh. */
void pb_racer_forget(pb_racer *racer);

/* How much less processor time a run of `own` takes than one of `other`. */
double pb_racer_saving(const pb_racer *own, const pb_racer *other);

void pb_field_free(pb_field *field);

#endif
