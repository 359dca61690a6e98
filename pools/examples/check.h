/* The recipes check their own results. Unlike assert, this also runs in a release build. */
#ifndef GAMEPOOL_EXAMPLES_CHECK_H
#define GAMEPOOL_EXAMPLES_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))

#ifdef __cplusplus
#define CHECK_NORETURN [[noreturn]]
#else
#define CHECK_NORETURN _Noreturn
#endif

CHECK_NORETURN static inline void check_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

#endif
