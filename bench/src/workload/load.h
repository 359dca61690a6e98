/* Turns a workload, a built-in name or a file, into a trace. */
#ifndef BENCH_WORKLOAD_LOAD_H
#define BENCH_WORKLOAD_LOAD_H

#include "system/memory.h"

#include <scenarios/genre.h>

/* Zero means "not given" in every field but the seed. */
typedef struct pb_workload_request {
    sc_simulation simulation;
    bool has_seed;
    double fps;
    uint32_t default_size;
    bool has_frames;
    int64_t first_frame, last_frame; /* in the input's own numbers, both included */
    bool has_loading;
    uint32_t loading_frames;
    pb_words types;   /* the only ones to keep */
    bool shows_notes; /* the command prints the trace's notes itself */
} pb_workload_request;

/* The workloads that a command names, or with none every genre. */
static inline size_t pb_workload_count(pb_words named) {
    return named.count > 0 ? named.count : sc_genre_count();
}
static inline const char *pb_workload_name(pb_words named, size_t index) {
    return named.count > 0 ? named.items[index] : sc_genre_at(index)->name;
}

/* Loads the workload and prints its warnings. Gives false after reporting why it could not. */
bool pb_workload_load(const char *workload, const pb_workload_request *request, sc_trace *trace);

/* The same, and tells whether it is a genre or a scenario file, which has further seeds. */
bool pb_workload_load_kind(const char *workload, const pb_workload_request *request,
                           sc_trace *trace, bool *simulated);

#endif
