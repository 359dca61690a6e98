#include "system/preload.h"

#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *pb_self_path(void) {
    static char path[PATH_MAX];
    if (!*path && readlink("/proc/self/exe", path, sizeof path - 1) <= 0) {
        return "/proc/self/exe";
    }
    return path;
}

char *pb_find_companion(const char *name) {
    static const char *const places[] = {".", "../lib/poolbench", ("../" POOLBENCH_LIBDIR)};
    const char *self = pb_self_path();
    int folder_length = (int)(strrchr(self, '/') - self);
    for (size_t i = 0; i < SC_COUNT(places); i++) {
        char *candidate = sc_format("%.*s/%s/%s", folder_length, self, places[i], name);
        char *path = realpath(candidate, NULL);
        free(candidate);
        if (path) {
            return path;
        }
    }
    pb_error("cannot find %s beside %s or in ../lib/poolbench; build or install poolbench again",
             name, self);
    return NULL;
}

bool pb_preload_takes(const char *path) {
    return strpbrk(path, " \t\n:$") == NULL;
}

char *pb_preload_path(const char *path) {
    if (pb_preload_takes(path)) {
        return sc_copy_text(path);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC); /* stays open: it is the name */
    if (descriptor < 0) {
        pb_error("cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    return sc_format("/proc/%d/fd/%d", (int)getpid(), descriptor);
}
