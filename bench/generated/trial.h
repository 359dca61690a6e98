/* Records generated runs in memory, and gives them to `check`. */
#ifndef BENCH_GENERATED_TRIAL_H
#define BENCH_GENERATED_TRIAL_H

#include "check/check.h"
#include "game.h"

typedef struct recorded {
    FILE *file;
    char path[32];
    truth known;
} recorded;

recorded record(const game *made, const run *how);
void discard(recorded *one);

/* A request with no rule yet. */
pb_check_request request_for(const recorded *one);

/* Prints check's text under `label` unless its status is the expected one. */
pb_exit try_check(const pb_check_request *request, pb_exit expected, const char *label);

#endif
