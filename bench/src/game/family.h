/* A command with every process that it starts, followed to their real end.
 *
 * Each family has a keeper: a small process in a session of its own, which adopts orphans and adds
 * up what they used. It kills them all, stopped ones too, when we end, however we end. */
#ifndef BENCH_GAME_FAMILY_H
#define BENCH_GAME_FAMILY_H

#include "game/descendants.h"
#include "game/view.h"
#include "system/process.h"

typedef struct pb_ending {
    /* As waitpid gives it: the command's failure, or else a crash of a process that outlived its
     * parent, or else the status of the game, which is the process that worked most. */
    int status;
    double wall_seconds; /* until the last process ended, pauses included */
    double user_seconds;
    double system_seconds;
    double page_faults;
    double written_bytes;  /* that its view held at the end */
    bool outlived_command; /* as when a launcher starts its game in the background */
} pb_ending;

/* Programs, such as a message bus, that stay behind when the game has ended. Start from zero, and
 * free the items. */
typedef struct pb_helpers {
    pb_descendant *items; /* only their names count */
    size_t count;
} pb_helpers;

typedef struct pb_family {
    pid_t keeper;
    pid_t command;
    struct pb_family_news *news; /* shared with the keeper */
    pb_descendants processes;    /* as last found */
    int64_t found_ns;            /* on the family's own clock */
    int found_endings;
    int64_t started_ns; /* moves on by the length of each pause */
    int64_t paused_ns;  /* when; 0 while it runs */
} pb_family;

/* Gives false after reporting. Otherwise follow with pb_family_end. */
bool pb_family_start(pb_family *family, const pb_process_desc *desc, pb_view_use view);

/* The family's own clock, which stands while it is paused. */
int64_t pb_family_running_ns(const pb_family *family);

/* Finds them again only if one has ended or some time has passed, so it is cheap to call often. */
const pb_descendants *pb_family_processes(pb_family *family);

/* Has the next such call find them again. */
void pb_family_expect_change(pb_family *family);

bool pb_family_command_ended(const pb_family *family);

/* Whether all those from `first` on are. */
bool pb_are_helpers(const pb_descendants *processes, size_t first, const pb_helpers *helpers);

/* Whether the command has ended and only helpers are left. */
bool pb_family_over(pb_family *family, const pb_helpers *helpers);

/* Adds the present processes to the helpers. */
void pb_family_take_for_helpers(pb_family *family, pb_helpers *helpers);

void pb_family_pause(pb_family *family);

/* A launcher such as script(1) may then learn that its child had stopped, and stop itself. Call
 * this again soon if there are several processes. */
void pb_family_resume(pb_family *family);

/* Kills what is left. With `cut_short`, what those processes used counts too. */
pb_ending pb_family_end(pb_family *family, bool cut_short);

#endif
