/* The programs that one run of a command started, pieced together from the probe's log. */
#ifndef BENCH_GAME_CENSUS_H
#define BENCH_GAME_CENSUS_H

#include "game/probe_log.h"

#include <sys/types.h>

/* One program in one process; an exec begins another. */
typedef struct pb_program {
    pid_t id;
    char *path;
    char *provider; /* of its malloc; NULL while the probe has not answered from inside it */
    bool settings_arrived;
    pb_memory_sample highest; /* as the probe read it, at its start and its end */
} pb_program;

typedef struct pb_census {
    pb_program *programs;
    size_t count;
    off_t log_offset;
} pb_census;

/* Notes a program that should answer. */
void pb_census_expect(pb_census *census, pid_t id, const char *path);

/* Takes in the log's new records, and gives whether there were any. */
bool pb_census_update(pb_census *census, int log);

/* For a program that was seen from outside. It should answer, unless one of its name has. */
void pb_census_saw(pb_census *census, const char *path);

/* Whether its file has that name, or `only_program` is NULL. */
bool pb_program_counts(const char *path, const char *only_program);

void pb_census_free(pb_census *census);

#endif
