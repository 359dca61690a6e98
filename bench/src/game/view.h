/* A throw-away view of all files, with a network of its own, for each copy of a game.
 *
 * What copies write lies in a file system in memory, which is mounted only in a namespace that our
 * descriptors hold. So nothing is left on disk or mounted, however we end. */
#ifndef BENCH_GAME_VIEW_H
#define BENCH_GAME_VIEW_H

#include <scenarios/base.h>

/* The one folder that copies share with us, as they see it. */
#define PB_VIEW_SHARED "/.poolbench"

typedef struct pb_view pb_view;

/* What one copy sees: the user's files, under what was written into a state. */
typedef struct pb_view_use {
    const pb_view *view; /* NULL for the real files */
    unsigned state;      /* any number; one that was never used holds nothing */
    bool writes_state;   /* otherwise its writes end with it */
} pb_view_use;

/* `command`, which ends in NULL, hints at where the game writes. Gives NULL where the system allows
 * no view, with the reason. */
pb_view *pb_view_open(const char *const *command, bool shares_network, sc_error *error);

/* Accepts NULL. */
void pb_view_close(pb_view *view);

/* Moves the calling process, which must have one thread, into a fresh view for good. */
bool pb_view_enter(pb_view_use use, sc_error *error);

/* For a process that has entered: the memory that holds what was written in its view. */
double pb_view_written_bytes(void);

/* Our path of PB_VIEW_SHARED. */
const char *pb_view_shared(const pb_view *view);

/* As pb_preload_path, for a copy, which may not open our descriptors. Free it. */
char *pb_view_preload_path(const pb_view *view, const char *path);

#endif
