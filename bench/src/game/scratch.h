/* Temporary files that lie in memory or have no name on disk, so that no way of ending leaves one
 * behind. */
#ifndef BENCH_GAME_SCRATCH_H
#define BENCH_GAME_SCRATCH_H

#include "game/family.h"

#include <stdio.h>

typedef struct pb_scratch {
    FILE *file;
    char path[48];     /* by which our children can open it */
    char our_path[80]; /* and by which we can */
    bool named;
} pb_scratch;

/* Gives false after reporting. Closing a zeroed or failed one is harmless. */
bool pb_scratch_open(pb_scratch *scratch);
void pb_scratch_close(pb_scratch *scratch);

/* The same, in memory, for children that run in the view. That may be NULL. */
bool pb_scratch_open_for(pb_scratch *scratch, const pb_view *view);

/* Starts a command with no input, its output discarded and its error output in `errors`. `cores`
 * may be NULL. Gives false after reporting. */
bool pb_scratch_start(pb_family *family, const char *const *argv, const char *const *environment,
                      const cpu_set_t *cores, pb_view_use view, const pb_scratch *errors);

/* The last lines of such error output, as a clause for a message. Free it. */
char *pb_scratch_end(const pb_scratch *errors);

#endif
