#include "allocators/settings.h"

#include "system/preload.h"
#include "system/process.h"

#include <scenarios/base.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Setting either threshold stops glibc from adjusting the other, so both are raised. */
#define KEEP_PAGES "glibc.malloc.trim_threshold=268435456:glibc.malloc.mmap_threshold=33554432"
#define LARGE_CACHE "glibc.malloc.tcache_count=4096"

const char *pb_known_setting(size_t index) {
    static const char *const settings[] = {
        ("system:GLIBC_TUNABLES=" KEEP_PAGES),
        ("system:GLIBC_TUNABLES=" LARGE_CACHE),
        ("system:GLIBC_TUNABLES=" KEEP_PAGES ":" LARGE_CACHE),
        ("system:GLIBC_TUNABLES=" KEEP_PAGES
         ":glibc.malloc.top_pad=16777216:glibc.malloc.hugetlb=1"),
        "jemalloc:MALLOC_CONF=dirty_decay_ms:-1",
        "jemalloc:MALLOC_CONF=thp:always",
        "mimalloc:MIMALLOC_ALLOW_DECOMMIT=0", /* up to 2.1.1 */
        "mimalloc:MIMALLOC_PURGE_DELAY=-1",
        "mimalloc:MIMALLOC_LARGE_OS_PAGES=1", /* up to 2.1.1 */
        "mimalloc:MIMALLOC_ALLOW_LARGE_OS_PAGES=1",
        "mimalloc:MIMALLOC_ALLOW_THP=0", /* for the versions that take huge pages by default */
        "tcmalloc:TCMALLOC_RELEASE_RATE=0"};
    return index < SC_COUNT(settings) ? settings[index] : NULL;
}

bool pb_asks_for_huge_pages(const pb_allocator *allocator) {
    return strstr(allocator->name, "hugetlb=1") || strstr(allocator->name, "hugetlb=2") ||
           strstr(allocator->name, "thp:always") || strstr(allocator->name, "LARGE_OS_PAGES=1");
}

void pb_answer_settings(void) {
    /* The flag itself: gperftools 2.10 has no C call that gives it. */
    const double *release_rate =
        dlsym(RTLD_DEFAULT, "_ZN62FLAG__namespace_do_not_use_directly_use_DECLARE_double_"
                            "instead27FLAGS_tcmalloc_release_rateE");
    if (release_rate != NULL) {
        dprintf(STDERR_FILENO, "TCMALLOC_RELEASE_RATE: %.17g\n", *release_rate);
    }
    Dl_info loader;
    if (dladdr((void *)getauxval(AT_BASE), &loader) && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) {
        execl(loader.dli_fname, loader.dli_fname, "--list-tunables", (char *)NULL);
    }
}

/* `setting` starts with NAME=VALUE, and the report has NAME, `between` and the value in effect. */
static bool is_reported(const char *report, const char *before, const char *setting,
                        const char *between) {
    const size_t length = strcspn(setting, "=:");
    char *key = sc_format("%s%.*s%s", before, (int)length, setting, between);
    const char *found = strcasestr(report, key);
    char *end = NULL;
    const double wanted = setting[length] == '=' ? strtod(setting + length + 1, &end) : 0;
    const bool is_number = end != NULL && end > setting + length + 1 && (*end == ':' || !*end);
    const bool same = found != NULL && (!is_number || strtod(found + strlen(key), NULL) == wanted);
    free(key);
    return same;
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool is_taken(const char *report, const char *setting) {
    for (const char *tunable = after(setting, "GLIBC_TUNABLES="); tunable != NULL && *tunable;
         tunable += strcspn(tunable, ":"), tunable += *tunable == ':') {
        if (!is_reported(report, "", tunable, ": ")) {
            return false;
        }
    }
    const char *option = after(setting, "MIMALLOC_");
    return option != NULL ? is_reported(report, "option '", option, "': ")
                          : !after(setting, "TCMALLOC_RELEASE_RATE=") ||
                                is_reported(report, "", setting, ": ");
}

const char *pb_ignored_setting(const pb_allocator *allocator) {
    if (allocator->environment[1] == NULL) {
        return NULL;
    }
    const char *environment[SC_COUNT(allocator->environment) + 1] = {"MIMALLOC_VERBOSE=1"};
    memcpy(environment + 1, allocator->environment, sizeof allocator->environment);
    const char *argv[] = {pb_self_path(), "probe", "--settings", NULL};
    int status = 0;
    char *report = pb_process_capture(&(pb_process_desc){.argv = argv, .environment = environment},
                                      STDERR_FILENO, &status);
    char *const *setting = allocator->environment + 1;
    while (*setting != NULL && is_taken(report != NULL ? report : "", *setting)) {
        setting++;
    }
    free(report);
    return *setting;
}
