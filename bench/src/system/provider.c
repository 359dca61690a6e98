#include "system/provider.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Finds a function only if the library loaded at `base` is the one that defines it. */
static void *function_in(const void *base, const char *name) {
    void *function = dlsym(RTLD_DEFAULT, name);
    Dl_info library;
    return function && dladdr(function, &library) && library.dli_fbase == base ? function : NULL;
}

static void read_version(const void *base, char *version, size_t size) {
    const char *(*glibc)(void);
    int (*jemalloc)(const char *, void *, size_t *, void *, size_t);
    int (*mimalloc)(void);
    const char *(*tcmalloc)(int *, int *, const char **);
    const char *(*gamepool)(void);
    *(void **)&gamepool = function_in(base, "gp_malloc_version");
    *(void **)&glibc = function_in(base, "gnu_get_libc_version");
    *(void **)&jemalloc = function_in(base, "mallctl");
    *(void **)&mimalloc = function_in(base, "mi_version");
    *(void **)&tcmalloc = function_in(base, "tc_version");

    const char *text = NULL;
    size_t text_size = sizeof text;
    if (glibc) {
        snprintf(version, size, "glibc %s", glibc());
    } else if (jemalloc && jemalloc("version", (void *)&text, &text_size, NULL, 0) == 0) {
        snprintf(version, size, "jemalloc %.*s", (int)strcspn(text, "-"), text);
    } else if (mimalloc) {
        snprintf(version, size, "mimalloc %d", mimalloc());
    } else if (tcmalloc) {
        snprintf(version, size, "%s", tcmalloc(NULL, NULL, NULL));
    } else if (gamepool) {
        snprintf(version, size, "gamepool_malloc %s", gamepool());
    }
}

void pb_provider_identify(pb_provider *provider) {
    memset(provider, 0, sizeof *provider);
    Dl_info library;
    if (!dladdr(dlsym(RTLD_DEFAULT, "malloc"), &library)) {
        return;
    }
    /* A sanitizer may link malloc into the program, which the loader names by argv[0]. */
    Dl_info self;
    static const char anchor = 0;
    int in_program = dladdr(&anchor, &self) && self.dli_fbase == library.dli_fbase;
    if (!realpath(in_program ? "/proc/self/exe" : library.dli_fname, provider->path)) {
        provider->path[0] = '\0';
    }
    read_version(library.dli_fbase, provider->version, sizeof provider->version);
}
