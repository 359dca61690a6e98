/* The mounts that make a view of the whole file system.
 *
 * A folder is covered with an overlay, which takes what is written. An ordinary user may not cover
 * a folder that has a mount inside it, so such a folder is rebuilt: its links and small files are
 * copied, and each folder in it is planned in turn. */
#ifndef BENCH_GAME_VIEW_PLAN_H
#define BENCH_GAME_VIEW_PLAN_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

typedef enum pb_mount_kind {
    PB_MOUNT_COVERED,   /* an overlay of its base on the real folder */
    PB_MOUNT_REBUILT,   /* an overlay of its base alone */
    PB_MOUNT_READ_ONLY, /* the real file or folder */
    PB_MOUNT_PASSED     /* the real one as it is: the kernel's folders, and the desktop's sockets */
} pb_mount_kind;

typedef struct pb_mount {
    pb_mount_kind kind;
    char *path;
    struct stat like; /* the mode, owner and times that the game is to see */
} pb_mount;

/* Each mount follows the one that it lies in. */
typedef struct pb_view_plan {
    pb_mount *mounts;
    size_t count;
} pb_view_plan;

/* Makes the base of mount N as the folder N in `bases`. With `keeps_owners` the view has all of the
 * machine's users; otherwise only ours. `command` ends in NULL. */
pb_view_plan pb_view_plan_make(const char *bases, bool keeps_owners, const char *const *command);
void pb_view_plan_free(pb_view_plan *plan);

/* Gives a file or folder of ours those attributes. */
void pb_make_like(const char *path, const struct stat *like);

#endif
