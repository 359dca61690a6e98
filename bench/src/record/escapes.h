/* Finds the command's processes that the recorder did not reach: static or setuid programs, and
 * those that a launcher gave another environment. It looks now and then, so it may miss brief ones.
 */
#ifndef BENCH_RECORD_ESCAPES_H
#define BENCH_RECORD_ESCAPES_H

#include <scenarios/recording.h>

#include <sys/types.h>

/* Start from zero. */
typedef struct pb_escapes {
    struct pb_escape *items;
    size_t count;
    int64_t first_look_ns, next_look_ns;
} pb_escapes;

/* Cheap to call often. A process that the recorder has reached has `segment` attached. */
void pb_escapes_look(pb_escapes *escapes, const sc_channels *shared, int segment, int64_t now_ns);

/* For a process that has joined, and may have been seen while it was starting. `pid` may be 0. */
void pb_escapes_clear(pb_escapes *escapes, pid_t pid, const char *name);

/* Warns of them, adds them to the recording and releases everything. */
void pb_escapes_finish(pb_escapes *escapes, sc_recording *recording);

#endif
