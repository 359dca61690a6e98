/* How to read a workload file, and what it turned out to be. See sc_stream_open. */
#ifndef SCENARIOS_LOAD_H
#define SCENARIOS_LOAD_H

#include <scenarios/genre.h>
#include <scenarios/trace.h>

#include <stdio.h>

enum {
    SC_DEFAULT_FPS = 60,
    SC_DEFAULT_SIZE = 64
};

/* What a recording's sites are found by. Two recordings have like sites only if this is the same.
 * Zero leaves nothing out. */
typedef struct sc_site_detail {
    uint32_t depth;         /* of stacks */
    bool lacks_rust_hashes; /* which tell a generic function's instances apart, from 1.2 on */
} sc_site_detail;

/* Zero means the default in every field. */
typedef struct sc_load_options {
    sc_simulation simulation; /* for scenario files */
    double fps;               /* overrides the file's own frame rate, and cuts times into frames */
    uint32_t default_size;    /* for types whose size the file does not give */
    /* For recordings: shell patterns of further functions that allocate on their callers' behalf.
     */
    const char *const *wrappers;
    size_t wrapper_count;
    /* And patterns of modules that are the game's own, though they lie among the system's. */
    const char *const *own_modules;
    size_t own_module_count;
    sc_site_detail detail;
    /* For tables: each NAME=HEADING reads the column with that heading as if NAME headed it. */
    const char *const *columns;
    size_t column_count;
    /* For live counts: the only columns to read, whatever their names suggest. */
    const char *const *types;
    size_t type_count;
} sc_load_options;

typedef struct sc_load_result {
    const char *format; /* a static text such as "event log" */
    bool simulated;     /* `simulation` was used */
} sc_load_result;

#endif
