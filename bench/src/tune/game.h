/* The runs that tune together, and their types matched by name. */
#ifndef BENCH_TUNE_GAME_H
#define BENCH_TUNE_GAME_H

#include "tune/playthrough.h"

#define PB_ABSENT UINT32_MAX

typedef struct pb_game_type {
    /* Every run's declarations and counts together: the largest size and peak, all traits, and a
     * cap only if every run has one. The strings are borrowed from a run. */
    sc_type merged;
    uint32_t *in_run; /* for each run: the type's index there, or PB_ABSENT */
    uint32_t demand;  /* the highest of any run */
    bool sizes_differ;
    bool lower_bound;
    double initial_factor; /* 0 unless the user gave this type its own */
    double max_factor;
} pb_game_type;

/* Start from a zeroed one. */
typedef struct pb_game {
    pb_playthrough *runs;
    size_t run_count;
    pb_game_type *types; /* in order of name */
    size_t type_count;
} pb_game;

/* Takes the trace over. Gives the earlier run that holds the same events, in which case the trace
 * is dropped, or NULL. */
const pb_playthrough *pb_game_add_run(pb_game *game, const char *label, sc_trace *trace);

/* Fills `types`. Call it once, after the last run. */
void pb_game_match_types(pb_game *game);

void pb_game_destroy(pb_game *game);

#endif
