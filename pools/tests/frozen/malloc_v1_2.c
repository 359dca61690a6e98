/* A game of release 1.2 that links gamepool::malloc, and is started with GAMEPOOL_MALLOC_WARM. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static const char *const replaced[] = {"malloc",
                                           "calloc",
                                           "realloc",
                                           "reallocarray",
                                           "free",
                                           "aligned_alloc",
                                           "posix_memalign",
                                           "memalign",
                                           "valloc",
                                           "pvalloc",
                                           "free_sized",
                                           "free_aligned_sized",
                                           "malloc_usable_size",
                                           "malloc_trim",
                                           "_Znwm",
                                           "_ZdlPv"};
    for (size_t i = 0; i < sizeof replaced / sizeof *replaced; i++) {
        Dl_info library;
        if (dladdr(dlsym(RTLD_DEFAULT, replaced[i]), &library) == 0 ||
            strstr(library.dli_fname, "libgamepool_malloc.so") == NULL) {
            return 1;
        }
    }
    void *block = malloc(64);
    const int usable = block != NULL && malloc_usable_size(block) >= 64;
    free(block);
    malloc_trim(0);
    return !usable;
}
