/* What the whole programs share. Each runs one case, so that each has a fresh heap. */
#ifndef GAMEPOOL_MALLOC_TESTS_CASES_H
#define GAMEPOOL_MALLOC_TESTS_CASES_H

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define REQUIRE(condition) require((condition) ? 1 : 0, #condition, __LINE__)

static inline void require(int holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, condition);
        _exit(1);
    }
}

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* `cases` ends with one that has no name. */
static inline int run_case(const test_case *cases, int count, char **words) {
    Dl_info library;
    REQUIRE(dladdr(dlsym(RTLD_DEFAULT, "malloc"), &library) != 0);
    REQUIRE(strstr(library.dli_fname, "libgamepool_malloc.so") != NULL);
    for (; count == 2 && cases->name != NULL; cases++) {
        if (strcmp(cases->name, words[1]) == 0) {
            cases->run();
            return 0;
        }
    }
    return 2;
}

static inline int is_aligned(const void *block, size_t alignment) {
    return block != NULL && (uintptr_t)block % alignment == 0;
}

/* `field` is a line's start in /proc/self/status, such as "RssAnon:". */
static inline size_t status_bytes(const char *field) {
    FILE *file = fopen("/proc/self/status", "r");
    REQUIRE(file != NULL);
    char line[256] = "";
    while (strncmp(line, field, strlen(field)) != 0) {
        REQUIRE(fgets(line, sizeof line, file) != NULL);
    }
    fclose(file);
    return strtoul(line + strlen(field), NULL, 10) * KIB;
}

#endif
