/* The file of a recording. It is written in place, so that it is there however poolbench ends, and
 * locked against a second recording. One that has content keeps it until the game has started. */
#ifndef BENCH_RECORD_DESTINATION_H
#define BENCH_RECORD_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

typedef struct pb_destination {
    FILE *stream; /* to write to */
    const char *path;
    int descriptor;
    bool created;
    bool keeps_earlier; /* the stream leads to memory so far */
    int error;          /* of a failed commit */
} pb_destination;

/* Borrows the path. Gives false after reporting. */
bool pb_destination_open(pb_destination *destination, const char *path);

/* Gives up the earlier content for what the stream has taken, and leads the stream to the file.
 * If the disk has no room for that, it sets `error` and keeps the earlier content. */
void pb_destination_commit(pb_destination *destination);

/* Unless it is `wanted`, removes a file that was not there before. Gives false with errno set if
 * something could not be written. */
bool pb_destination_close(pb_destination *destination, bool wanted);

#endif
