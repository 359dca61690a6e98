/* A race's entrants, and what their untimed runs show. */
#ifndef BENCH_RACE_FIELD_H
#define BENCH_RACE_FIELD_H

#include "game/observe.h"
#include "game/work.h"
#include "race/lead.h"
#include "system/progress.h"

/* An entrant's copy, and the baseline's in the same group. */
typedef struct pb_paired_copy {
    pb_copy_result result;
    pb_sample baseline;
    size_t round; /* of all that the field has run */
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
    size_t rounds_run;
    bool guesses_loading; /* unless the game marks it */
    bool lacks_guess, marks_loading;
    double cost_alone;          /* the baseline's */
    pb_collections collections; /* and so are these */
    pb_usual_work usual_work;
    pb_progress progress; /* counts runs of the game */
} pb_field;

/* Adds an entrant, which takes the name over, and observes it. One that fails is not running, nor
 * is a malloc under which the game does other work. Gives false after reporting, also for a
 * baseline that fails. */
bool pb_field_enter(pb_field *field, pb_launch launch, char *name, rp_entrant_role role);

/* An entrant that fails leaves the race, which cannot go on without the baseline or the control.
 * Gives false after reporting one of those. */
bool pb_race_entrant_fail(pb_race_entrant *entrant, const char *failure);

/* Bars the entrant if that copy did other work. A difference may be the game's own chance, so the
 * first one has the baseline run a few more times. Gives false after reporting. */
bool pb_field_check_work(pb_field *field, pb_race_entrant *entrant, const pb_copy_result *result,
                         bool timed);

/* For an entrant that is about to win. Where the game's runs vary, it counts the work of several,
 * and bars the entrant if that explains its gain. Gives false after reporting. */
bool pb_field_confirm_work(pb_field *field, size_t index);

/* Adds the baseline again. */
void pb_field_enter_control(pb_field *field);

void pb_field_free(pb_field *field);

#endif
