#include "game/settings.h"

#include "system/preload.h"
#include "system/process.h"

#include <scenarios/base.h>

#include <ctype.h>
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <math.h>
#include <stdint.h>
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

/* The text that follows the prefix, or NULL if it does not start with it. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The number that follows `key` in the report, or NAN. Frees the key. */
static double reported(const char *report, char *key, bool any_case) {
    const char *found = any_case ? strcasestr(report, key) : strstr(report, key);
    /* The end of a longer name is no match. */
    const bool whole = found != NULL && (found == report || found[-1] == '\n' || found[-1] == ' ');
    const double value = whole ? strtod(found + strlen(key), NULL) : NAN;
    free(key);
    return value;
}

static bool glibc_is_before(const char *version) {
    return strverscmp(gnu_get_libc_version(), version) < 0;
}

/* The loader lists a value that it has parsed, even if malloc then drops it. */
static bool glibc_takes(const char *tunable, double value) {
    if (after(tunable, "glibc.malloc.tcache_count=") != NULL) {
        return value <= UINT16_MAX;
    }
    if (after(tunable, "glibc.malloc.tcache_max=") != NULL) {
        return value <= (glibc_is_before("2.42") ? 1032 : 4 << 20);
    }
    if (after(tunable, "glibc.malloc.mxfast=") != NULL) {
        return value <= 20 * sizeof(size_t) && glibc_is_before("2.43");
    }
    if (after(tunable, "glibc.malloc.mmap_threshold=") != NULL) {
        return value <= 32 << 20 || !glibc_is_before("2.35");
    }
    return true;
}

/* `tunable` is NAME=VALUE, up to any colon. */
static bool has_tunable(const char *report, const char *tunable, bool on_glibc) {
    const size_t length = strcspn(tunable, "=:");
    const double value = reported(report, sc_format("%.*s: ", (int)length, tunable), false);
    if (isnan(value) || tunable[length] != '=') {
        return false;
    }
    if (after(tunable, "glibc.malloc.") == NULL) {
        return true;
    }
    char *end = NULL;
    const double wanted = (double)strtoull(tunable + length + 1, &end, 0);
    const bool is_number = end > tunable + length + 1 && (*end == ':' || *end == '\0');
    return on_glibc && is_number && value == wanted && glibc_takes(tunable, value);
}

static bool has_tunables(const char *report, const char *tunables, bool on_glibc) {
    while (*tunables != '\0') {
        if (!has_tunable(report, tunables, on_glibc)) {
            return false;
        }
        tunables += strcspn(tunables, ":");
        tunables += strspn(tunables, ":");
    }
    return true;
}

/* As mimalloc reads it. An option that is a size is given in bytes, and kept in KiB. */
static bool is_mimalloc_value(const char *text, double value, bool is_size) {
    static const char *const truths[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < SC_COUNT(truths); i++) {
        if (strcasecmp(text, truths[i]) == 0) {
            return value == (double)(i % 2);
        }
    }
    static const char units[] = "KMGT";
    char *end = NULL;
    const double number = strtod(text, &end);
    if (*end == '\0') {
        return value == (*text == '\0' ? 1 : is_size ? ceil(number / 1024) : number);
    }
    const char *unit = strchr(units, toupper((unsigned char)*end));
    return is_size && unit != NULL && value == ldexp(number, 10 * (int)(unit - units));
}

static bool has_option(const char *report, const char *option) {
    const char *equals = strchr(option, '=');
    char *key = sc_format("option '%.*s': ", (int)(equals - option), option);
    const bool is_size = strcasestr(key, "reserve_os_memory'") != NULL ||
                         strcasestr(key, "arena_reserve'") != NULL ||
                         strcasestr(key, "_size'") != NULL;
    return is_mimalloc_value(equals + 1, reported(report, key, true), is_size);
}

/* A malloc that does not say its version may be any. */
static bool may_be(const char *version, const char *name) {
    return *version == '\0' || after(version, name) != NULL;
}

bool pb_setting_is_taken(const char *report, const char *version, const char *setting) {
    const char *tunables = after(setting, "GLIBC_TUNABLES=");
    if (tunables != NULL) {
        return has_tunables(report, tunables, may_be(version, "glibc"));
    }
    const char *option = after(setting, "MIMALLOC_");
    if (option != NULL) {
        return has_option(report, option);
    }
    const char *rate = after(setting, "TCMALLOC_RELEASE_RATE=");
    if (rate != NULL) {
        return reported(report, sc_copy_text("TCMALLOC_RELEASE_RATE: "), false) ==
               strtod(rate, NULL);
    }
    if (after(setting, "TCMALLOC_") != NULL) {
        return may_be(version, "gperftools");
    }
    if (after(setting, "MALLOC_") != NULL) {
        return may_be(version, after(setting, "MALLOC_CONF=") != NULL ? "jemalloc" : "glibc");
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
    while (*setting != NULL && pb_setting_is_taken(report != NULL ? report : "",
                                                   allocator->provider.version, *setting)) {
        setting++;
    }
    free(report);
    return *setting;
}
