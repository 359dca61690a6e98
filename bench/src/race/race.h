/* `poolbench race`: mallocs, settings, pools and builds, tried in the game itself. */
#ifndef BENCH_RACE_RACE_H
#define BENCH_RACE_RACE_H

#include "game/game.h"
#include "system/allocator.h"
#include "system/answer.h"

typedef struct pb_race_request {
    pb_allocators *allocators; /* the known settings are added to it */
    const char *named;         /* the list that the user gave, or NULL */
    const char *const *command;
    const char *const *rival; /* another command, or NULL */
    const char *tuning_path;  /* or NULL */
    pb_game game;             /* its limits and program */
    uint64_t rounds;          /* of the final; 0 for as many as help */
    bool has_loading;
    uint64_t loading_frames;
    bool no_settings;           /* but the user's own */
    bool no_collector_settings; /* `diagnose --quick` still tries those */
    bool quick;
    bool one_at_a_time;
    double most_seconds; /* for more rounds and a second final to end in; 0 for no limit */
    const char *folder;
    pb_answer_taker answer; /* of an rp_race */
} pb_race_request;

/* Measures, writes the files and prints the answer. Gives false after reporting. */
bool pb_race(const pb_race_request *request);

#endif
