/* What holds for every copy of a game in one comparison: the user's limits, and how it behaves. */
#ifndef BENCH_GAME_GAME_H
#define BENCH_GAME_GAME_H

#include "game/collections.h"
#include "game/family.h"
#include "game/frame_times.h"
#include "game/isolation.h"
#include "game/waiting.h"

#include <reports/allocators.h>

typedef struct pb_game {
    const char *only_program; /* the file name of the one program that counts, or NULL for all */
    /* Limits, or 0. Once the game is known to have frames, seconds become the frames that they
     * held, so that every entrant does the same work. */
    uint64_t frames;
    double seconds;
    double budget_us; /* of a frame */
    int status;       /* with which the user says that it exits when all is well */
    pb_isolation isolation;
    bool has_hyperfine;
    bool records_lifetimes; /* its recordings are sizing runs */
    bool told_of_long_run;
    /* The rest is learnt from the first copy. */
    bool known;
    rp_work work;
    uint32_t splash_calls; /* as in pb_frame_times */
    bool paced;            /* it often waits, as for a clock or a display */
    rp_spin spin;
    bool parallel;      /* its threads often run at once */
    bool backgrounded;  /* it outlives the command that starts it */
    bool child_crashes; /* a program that it starts does, and it goes on */
    double core_share;  /* its processor time over its wall time */
    double run_seconds;
    double copy_bytes; /* the most that a copy held, in its processes and its view */
    pb_helpers helpers;
} pb_game;

/* What one copy did. Times are the processor's, unless named otherwise. */
typedef struct pb_copy_result {
    char *failure; /* how it ended badly, with its error output; or NULL. Free it */
    pb_ending ending;
    bool at_limit;    /* of frames or seconds */
    bool endless;     /* it was given up on */
    int crash_status; /* of a program that it started, if the probe saw one; or 0 */
    double cpu_seconds;
    double allocations;     /* 0 unless the probe counted them */
    double polling_seconds; /* spent reading the clock; 0 without the probe */
    pb_collections collections;
    pb_frame_times frames;
    double cost; /* from pb_game_cost */
} pb_copy_result;

/* Learns from the first copy, which ran alone and with the probe. */
void pb_game_learn(pb_game *game, const pb_copy_result *first, pb_waiting waiting);

/* Learns from a later such copy too, since a faster entrant may be the one to meet a frame limit.
 */
void pb_game_learn_waiting(pb_game *game, const pb_copy_result *result, pb_waiting waiting);

/* Learns from a copy of the baseline that took turns on one core, and from what one had cost alone.
 */
void pb_game_learn_turns(pb_game *game, const pb_copy_result *in_turns, double cost_alone);

/* A copy's seconds for each unit of the game's work. Not finite if it showed no such work. */
double pb_game_cost(const pb_game *game, const pb_copy_result *result);

/* Whether the wall time of a run says how fast it was: not if a clock ends it, or sets its pace. */
bool pb_game_wall_time_tells(const pb_game *game);

void pb_game_free(pb_game *game);

#endif
