#include "game/settings.h"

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

/* `setting` is NAME or NAME=VALUE, up to any colon. A value that is no number is not compared. */
static bool has_value(const char *setting, const char *reported) {
    const char *equals = setting + strcspn(setting, "=:");
    if (*equals != '=') {
        return true;
    }
    char *end = NULL;
    const double wanted = strtod(equals + 1, &end);
    const bool is_number = end > equals + 1 && (*end == ':' || *end == '\0');
    return !is_number || strtod(reported, NULL) == wanted;
}

/* Whether the report has `before`, the setting's name, `between` and then its value. */
static bool is_reported(const char *report, const char *before, const char *setting,
                        const char *between) {
    char *key = sc_format("%s%.*s%s", before, (int)strcspn(setting, "=:"), setting, between);
    const char *found = strcasestr(report, key);
    const bool same = found != NULL && has_value(setting, found + strlen(key));
    free(key);
    return same;
}

static bool has_tunables(const char *report, const char *tunables) {
    while (*tunables != '\0') {
        if (!is_reported(report, "", tunables, ": ")) {
            return false;
        }
        tunables += strcspn(tunables, ":");
        if (*tunables == ':') {
            tunables++;
        }
    }
    return true;
}

/* The text that follows the prefix, or NULL if it does not start with it. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool pb_setting_is_taken(const char *report, const char *setting) {
    const char *tunables = after(setting, "GLIBC_TUNABLES=");
    if (tunables != NULL) {
        return has_tunables(report, tunables);
    }
    const char *option = after(setting, "MIMALLOC_");
    if (option != NULL) {
        return is_reported(report, "option '", option, "': ");
    }
    if (after(setting, "TCMALLOC_RELEASE_RATE=") != NULL) {
        return is_reported(report, "", setting, ": ");
    }
    return true;
}

const char *pb_ignored_setting(const pb_allocator *allocator) {
    char *const *setting = pb_allocator_settings(allocator);
    if (*setting == NULL) {
        return NULL;
    }
    const char *environment[SC_COUNT(allocator->environment) + 1] = {"MIMALLOC_VERBOSE=1"};
    memcpy(environment + 1, allocator->environment, sizeof allocator->environment);
    const char *argv[] = {pb_self_path(), "probe", "--settings", NULL};
    int status = 0;
    char *report = pb_process_capture(&(pb_process_desc){.argv = argv, .environment = environment},
                                      STDERR_FILENO, &status);
    while (*setting != NULL && pb_setting_is_taken(report != NULL ? report : "", *setting)) {
        setting++;
    }
    free(report);
    return *setting;
}
