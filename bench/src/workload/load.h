/* Turns a workload, a built-in name or a file, into a trace. */
#ifndef BENCH_WORKLOAD_LOAD_H
#define BENCH_WORKLOAD_LOAD_H

#include "system/words.h"

#include <scenarios/base.h>
#include <scenarios/stream.h>

#include <stdio.h>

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
    pb_words types;                          /* the only ones to keep */
    pb_words columns, wrappers, own_modules; /* as in sc_load_options */
    sc_site_detail detail;
    bool shows_notes;       /* the command prints the trace's notes itself */
    bool shows_blind_spots; /* it says itself what a recording did not see */
} pb_workload_request;

/* The workloads that a command names, or with none every genre. */
static inline size_t pb_workload_count(pb_words named) {
    return named.count > 0 ? named.count : sc_genre_count();
}
static inline const char *pb_workload_name(pb_words named, size_t index) {
    return named.count > 0 ? named.items[index] : sc_genre_at(index)->name;
}

typedef struct pb_workload {
    sc_stream *stream;
    sc_outline *outline;
    const char *format; /* a static text */
    bool simulated;     /* a genre or a scenario file, which has further seeds */
    bool is_recording;  /* or a heaptrack file, even once a part of it has been selected */
    FILE *file;
    /* Once a part of a recording has been selected: all of it, which alone has its stacks and
     * times, and the frames of that part. Otherwise NULL. */
    sc_stream *whole;
    uint32_t part_first, part_end;
} pb_workload;

/* Opens the workload, makes the request's selection and prints its warnings. A recording that is
 * taken whole stays on disk. Every call here that gives false has reported why. */
bool pb_workload_open(const char *name, const pb_workload_request *request, pb_workload *workload);

/* A zeroed one may be closed. */
void pb_workload_close(pb_workload *workload);

/* As sc_stream_play. */
bool pb_workload_play(const pb_workload *workload, sc_event_visitor *visit, void *context);

/* Replaces the workload with a part of it, and adds the note. */
bool pb_workload_keep(pb_workload *workload, sc_selection part, const char *note);

/* Whether its objects can be replayed: a .NET game's need a sizing run. */
bool pb_workload_has_lifetimes(const pb_workload *workload);

/* Turns it into a trace and closes it; and the same straight from its name. */
bool pb_workload_finish(pb_workload *workload, sc_trace *trace);
bool pb_workload_load(const char *name, const pb_workload_request *request, sc_trace *trace);

#endif
