/* What the library does as it is loaded. The heap itself needs none of it, so it also serves the
 * constructors that run earlier. */
#include "export.h"
#include "locks.h"
#include "next_malloc.h"
#include "warm.h"

#include <stdio.h>
#include <stdlib.h>

const char *gp_malloc_version(void);

GPM_EXPORT const char *gp_malloc_version(void) {
    return GPM_VERSION;
}

__attribute__((constructor)) static void start(void) {
    gpm_guard_forks();
    gpm_next_prepare();
    const char *list = secure_getenv("GAMEPOOL_MALLOC_WARM");
    if (list != NULL && *list != '\0' && !gpm_warm(list)) {
        fputs("gamepool_malloc: GAMEPOOL_MALLOC_WARM is ignored: it must be a list such as "
              "64:1000,256:50, of at most half the machine's memory\n",
              stderr);
    }
}
