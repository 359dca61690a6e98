/* What keeps a game's copies from the user's files and from each other. */
#ifndef BENCH_GAME_ISOLATION_H
#define BENCH_GAME_ISOLATION_H

#include "game/view.h"

/* Set to 1, it stands for --real-files. */
#define PB_REAL_FILES_VARIABLE "POOLBENCH_REAL_FILES"

typedef enum pb_start_stage {
    PB_START_NEW,
    PB_START_WRITING,  /* its first run is the copy that runs now */
    PB_START_ON_TRIAL, /* no copy has yet run well from it */
    PB_START_PROVEN
} pb_start_stage;

/* What the first run of a command left, from which its copies start. */
typedef struct pb_start {
    const char *const *command; /* told from others by its address */
    pb_start_stage stage;
    unsigned state;
    bool cut_short; /* a limit ended the first run, which may have left a lock or half a file */
    double wall_seconds; /* of the first run */
    int status;          /* the exit status that it showed to be usual, or 0 */
} pb_start;

/* Start from zero, and set the user's choices. */
typedef struct pb_isolation {
    bool real_files; /* no view at all */
    bool shares_network;
    pb_view *view; /* NULL until a copy needs it */
    pb_start *starts;
    size_t start_count;
    unsigned states_used;
} pb_isolation;

/* Opens the view, unless it is open or unwanted. Gives false after reporting that the system allows
 * none. */
bool pb_isolation_open(pb_isolation *isolation, const char *const *command);

/* It moves when another command is added. */
pb_start *pb_isolation_start(pb_isolation *isolation, const char *const *command);

/* Its copies start from the user's files again. */
void pb_isolation_forget(pb_isolation *isolation, pb_start *start);

/* For the next copy of the command. */
pb_view_use pb_isolation_use(pb_isolation *isolation, const char *const *command);

void pb_isolation_free(pb_isolation *isolation);

#endif
