/* Finding our own files, and getting a library into another process. */
#ifndef BENCH_SYSTEM_PRELOAD_H
#define BENCH_SYSTEM_PRELOAD_H

#include <stdbool.h>

/* This program's real path. Static storage. */
const char *pb_self_path(void);

/* The path of a file that ships with poolbench: beside the program in a build tree, or in
 * ../lib/poolbench or the folder of libraries once installed. The caller frees it. Gives NULL after
 * reporting. */
char *pb_find_companion(const char *name);

/* LD_PRELOAD splits at spaces and colons, expands `$` and has no quoting. */
bool pb_preload_takes(const char *path);

/* A spelling of `path` for LD_PRELOAD, which holds while this process lives. The caller frees it.
 * Gives NULL after reporting. */
char *pb_preload_path(const char *path);

#endif
