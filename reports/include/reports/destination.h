/* Where a command's files go. A writer that takes one gives false if a file could not be started or
 * written, or memory ran out. */
#ifndef REPORTS_DESTINATION_H
#define REPORTS_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

typedef struct rp_destination {
    /* Gives the stream for a relative path, or NULL. The streams stay the caller's, who checks
     * them for write errors and closes them. */
    FILE *(*open)(void *context, const char *path);
    void *context;
} rp_destination;

/* Starts a file, and gives what write(stream, ...) gives. `out` is a variable for the stream. */
#define RP_WRITE_FILE(out, to, path, write, ...)                                                   \
    (((out) = (to).open((to).context, path)) != NULL && (write)(out, __VA_ARGS__))

#endif
