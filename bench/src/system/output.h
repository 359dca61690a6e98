/* Writes files whole. They are written under temporary names and renamed together, so a failure
 * or Ctrl-C keeps the previous ones. Every call that fails has reported why. */
#ifndef BENCH_SYSTEM_OUTPUT_H
#define BENCH_SYSTEM_OUTPUT_H

#include <reports/destination.h>

/* Where commands write without --out. */
#define PB_DEFAULT_OUT "poolbench-out"

/* Creates the folder and its parents, and proves that a file can be written there. Call it before
 * measuring. */
bool pb_output_prepare(const char *folder);

/* Marks an open file as one that the command reads. A commit then fails rather than replace it, by
 * any of its names, with anything but the same bytes. */
void pb_output_spare(FILE *input);

/* Starts a file that will replace folder/name, or just `name` when folder is NULL. The stream
 * stays this module's: do not close it. Gives NULL on failure. */
FILE *pb_output_open(const char *folder, const char *name);

/* Puts every started file in place, or none if one of them could not be written. */
bool pb_output_commit(void);

/* For a writer of several files, and the end of its work: commits if it gave true. */
#define PB_DESTINATION(folder)                                                                     \
    ((rp_destination){.open = pb_output_open_in, .context = (void *)(folder)})
FILE *pb_output_open_in(void *folder, const char *name);
bool pb_output_finish(bool written);

#endif
