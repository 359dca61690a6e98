/* The built-in workloads: seeded simulations of play that emit a trace. */
#ifndef SCENARIOS_GENRE_H
#define SCENARIOS_GENRE_H

#include <scenarios/trace.h>

/* For genres and scenario files. Zero scale or seconds means the default: 1, and 60 s. */
typedef struct sc_simulation {
    double scale;
    double seconds;
    uint64_t seed;
} sc_simulation;

typedef struct sc_genre {
    const char *name;
    const char *summary;
    bool (*simulate)(const sc_simulation *simulation, sc_trace *trace, sc_error *error);
} sc_genre;

size_t sc_genre_count(void);
const sc_genre *sc_genre_at(size_t index);

/* Gives NULL for an unknown name. */
const sc_genre *sc_genre_find(const char *name);

#endif
