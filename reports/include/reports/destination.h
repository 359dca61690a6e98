/* Where a command's files go. A writer that takes one gives false if a file could not be started or
 * written. */
#ifndef REPORTS_DESTINATION_H
#define REPORTS_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

typedef struct rp_destination {
    /* Gives the stream for a relative path, or NULL. The streams stay the caller's, who checks
     * them for write errors and closes them. */
    FILE *(*open)(void *context, const char *path);
    void *context;
    bool failed;
} rp_destination;

/* Starts a file and calls write(stream, ...), unless an earlier file has failed. */
#define RP_WRITE_FILE(to, path, write, ...)                                                        \
    do {                                                                                           \
        FILE *stream = (to).failed ? NULL : (to).open((to).context, path);                         \
        (to).failed = stream == NULL || !(write)(stream, __VA_ARGS__);                             \
    } while (0)

#endif
