#include "fatal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

void gpm_fatal(const char *reason) {
    static const char name[] = "gamepool_malloc: ";
    const struct iovec line[] = {
        {(void *)name, sizeof name - 1}, {(void *)reason, strlen(reason)}, {"\n", 1}};
    const ssize_t written = writev(STDERR_FILENO, line, 3);
    (void)written;
    abort();
}

void gpm_fatal_free(void) {
    gpm_fatal("double free or invalid pointer");
}
