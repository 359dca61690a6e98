/* One run of a game under the recorder, from its start to the finished file. */
#ifndef BENCH_RECORD_SESSION_H
#define BENCH_RECORD_SESSION_H

#include "system/words.h"

#include <scenarios/base.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pb_record_desc {
    char *const *argv;
    const char *path;
    uint32_t depth;
    pb_words wrappers;
    const char *only_process; /* a shell pattern; NULL for all */
    uint64_t frames;          /* 0 for no limit */
    double seconds;           /* 0 for no limit */
    bool is_sizing_run;       /* force collections, to learn when managed objects die */
    bool keep_running;        /* at a limit, stop recording but leave the game */
} pb_record_desc;

/* Gives the game's exit status, and does not return if a signal killed the game. Gives 1 if the
 * game could not be started or the recorder never loaded, and 0 if a limit ended it. */
int pb_record(const pb_record_desc *desc);

#endif
