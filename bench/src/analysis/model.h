/* The one model of a game, which `profile`, `tune` and `check` query. One pass fills a table of
 * stacks by thread for each frame, and folds it into the totals here when the frame ends. So memory
 * follows the stacks, the sizes and the threads, and never the events or the frames.
 *
 * A free counts at the site that allocated the block. In a workload that is no recording, each type
 * is a site, a stack and a request, and nothing is timed. */
#ifndef BENCH_ANALYSIS_MODEL_H
#define BENCH_ANALYSIS_MODEL_H

#include "analysis/leak.h"
#include "analysis/memory_curve.h"
#include "analysis/pace.h"
#include "analysis/phases.h"
#include "analysis/same_site.h"

#include <reports/garbage.h>
#include <scenarios/recorded_game.h>

/* Of all threads; the two worker_ figures are parts of it. See frame_thread.h. */
typedef struct pb_heap_use {
    uint64_t allocations, frees;
    uint64_t allocated_bytes, freed_bytes;
    uint64_t allocator_ns;
    uint64_t worker_allocations, worker_ns;
} pb_heap_use;

static inline void pb_use_add(pb_heap_use *sum, const pb_heap_use *more) {
    sum->allocations += more->allocations;
    sum->frees += more->frees;
    sum->allocated_bytes += more->allocated_bytes;
    sum->freed_bytes += more->freed_bytes;
    sum->allocator_ns += more->allocator_ns;
    sum->worker_allocations += more->worker_allocations;
    sum->worker_ns += more->worker_ns;
}

/* The part of its time in the allocator that is the frames'. */
static inline uint64_t pb_frame_ns(const pb_heap_use *use) {
    return use->allocator_ns - use->worker_ns;
}

/* What was allocated and not freed. */
static inline pb_live pb_growth(const pb_heap_use *use) {
    return (pb_live){(int64_t)(use->allocations - use->frees),
                     (int64_t)(use->allocated_bytes - use->freed_bytes)};
}

/* A site's part in the frames that are loading, in a run that has frames. The screen is all of
 * them but the first, and on it only the frame's own thread counts. */
typedef struct pb_loading_use {
    uint64_t allocations, on_screen;
    int64_t kept_bytes, kept_on_screen; /* the second is in blocks */
    uint32_t screen_frames;             /* in which it allocates */
} pb_loading_use;

/* Wherever there is an `all`, it is of the covered frames, loading included. */
typedef struct pb_site {
    const char *label; /* unique; lasts as long as the stream, unless a log's type is renamed */
    pb_site_key key;   /* with its most frequent size */
    uint32_t place;    /* in a recording: the game's */
    bool is_system;
    bool grows_buffers;
    sc_role role; /* which says how much of it is in the totals */
    sc_object_form form;
    bool is_left_out; /* of a model that is built without some sites */
    pb_heap_use all, play;
    pb_pace pace;
    pb_loading_use loading;
    pb_live at_start, at_end; /* of play */
    /* A managed site in a sizing run holds garbage at other moments than these: the first and the
     * last full collection from the start of play to its end. */
    pb_live at_first_collection, at_last_collection;
    pb_floors floors;
    pb_summit summit;
    bool leaks;
    size_t first_size, size_count; /* in the model's sizes */
} pb_site;

/* From the start of play to its end, and so over any loading in between. */
static inline pb_live pb_site_growth(const pb_site *site) {
    const bool is_managed = site->form != SC_FORM_NONE;
    const pb_live start = is_managed ? site->at_first_collection : site->at_start;
    const pb_live end = is_managed ? site->at_last_collection : site->at_end;
    return (pb_live){end.blocks - start.blocks, end.bytes - start.bytes};
}

/* A distinct stack, numbered as the game's origins are. */
typedef struct pb_stack_use {
    uint32_t site;
    pb_heap_use all, play; /* what it adds to the totals */
} pb_stack_use;

/* One size from one stack, numbered as the game's requests are. */
typedef struct pb_request_use {
    uint32_t stack;
    uint64_t bytes;
    uint64_t allocations, play_allocations, play_frees;
} pb_request_use;

typedef struct pb_size_use {
    uint32_t site;
    uint64_t bytes;
    uint64_t allocations, play_allocations;
} pb_size_use;

typedef struct pb_thread_use {
    pb_heap_use play;
    int64_t game_cpu_ns; /* in play, without the recorder's */
    bool has_frames;     /* it ends at least one */
} pb_thread_use;

typedef struct pb_frame_site {
    uint32_t site;
    pb_heap_use use;
} pb_frame_site;

typedef struct pb_pause {
    uint64_t ns;
    uint32_t generation;
    bool is_induced;
} pb_pause;

typedef struct pb_frame {
    uint32_t number;
    bool is_play;
    pb_heap_use use;
    uint64_t length_ns;   /* by the clock; 0 unless it is a recording's true frame */
    uint64_t recorder_ns; /* the part of that which the recorder added */
    uint64_t thread_usage[SC_THREAD_USAGE_COUNT]; /* of the frame's threads */
    uint64_t core_wait_ns;   /* of the same, added up even where they waited at once */
    uint64_t process_faults; /* of all threads */
    uint64_t awaited_ns; /* the part of its pb_frame_ns that is not on the thread that ends it */
    uint64_t live_bytes; /* at its end */
    uint64_t resident_bytes; /* the last reading; 0 before the first */
    uint64_t pause_ns;       /* for collections */
    pb_pause longest_pause;
    pb_frame_site *sites; /* those that did anything, in no order */
    size_t site_count;
} pb_frame;

/* The part of its length in which its threads did not run. */
uint64_t pb_wait_ns(const pb_frame *frame);

/* The part of that in which they lacked only a core. */
uint64_t pb_core_wait_ns(const pb_frame *frame);

/* The process's memory at one moment, beside what the recorded heaps can account for. */
typedef struct pb_footprint {
    uint64_t resident_bytes; /* 0 if it was not measured */
    uint64_t known_bytes;    /* the most that they have held so far, with malloc's headers */
} pb_footprint;

typedef struct pb_model {
    sc_stream *stream;
    sc_recorded_game *game;     /* NULL unless it is a recording */
    const sc_game_facts *facts; /* the same */
    pb_phases phases;
    pb_parts *parts;

    pb_site *sites;
    pb_stack_use *stacks;
    pb_request_use *requests;
    pb_size_use *sizes; /* that were asked for, by site and then from the smallest */
    pb_thread_use *threads;
    size_t site_count, stack_count, request_count, size_count, thread_count;

    pb_heap_use all, play;
    pb_frame busiest_frame; /* the first of play with the most allocations */
    pb_memory_curve memory; /* of a recording; its last point is the end of the covered frames */
    uint64_t run_cpu_ns;    /* of the process, up to the end of the covered frames */
    /* These are of play. */
    pb_footprint footprint_at_start, footprint_at_end;
    uint64_t process_usage[SC_PROCESS_USAGE_COUNT];
    uint64_t play_frame_ns; /* the frames' lengths, less what the recorder added */
    uint64_t awaited_ns;    /* as in a frame */
    uint64_t core_wait_ns;  /* by pb_core_wait_ns */
    uint64_t recorder_ns;   /* on all threads */
    rp_pauses pauses;
    uint32_t sizing_collections; /* the full ones that a site's growth goes by */
    uint64_t peak_rise_bytes;    /* by how much it raised the most that was ever live */
} pb_model;

/* For a command that wants more of single frames than the model keeps. Either call may be NULL, and
 * what it is given lasts only until it returns. */
typedef struct pb_frame_watcher {
    void *context;
    void (*take_frame)(void *context, const pb_frame *frame); /* each shown one, in order */
    void (*take_call)(void *context, rp_frame_call call);     /* each in `frame_of_calls` */
    uint32_t frame_of_calls;
} pb_frame_watcher;

/* Plays the stream once, and prints nothing. The model borrows the stream, and `watcher` may be
 * NULL. Fails if the file cannot be read again; free the model either way. */
bool pb_model_build(sc_stream *stream, pb_phases phases, const pb_frame_watcher *watcher,
                    pb_model *model, sc_error *error);

/* The same as if the sites that `is_left_out` accepts had made no allocations. */
typedef bool pb_site_filter(const pb_model *model, const pb_site *site);
bool pb_model_build_without(pb_site_filter *is_left_out, sc_stream *stream, pb_phases phases,
                            pb_model *model, sc_error *error);

/* A zeroed one may be freed. */
void pb_model_free(pb_model *model);

static inline bool pb_has_collected_heap(const pb_model *model) {
    return model->facts != NULL && model->facts->coverage.has_collected_heap;
}

/* Whether it has managed objects, but does not show when they die. */
static inline bool pb_lacks_lifetimes(const pb_model *model) {
    return pb_has_collected_heap(model) && !model->facts->coverage.is_sizing_run;
}

static inline pb_site *pb_site_of_request(const pb_model *model, size_t request) {
    return &model->sites[model->stacks[model->requests[request].stack].site];
}

/* Whether the game has freed all of the site's blocks by the end of a run that is wholly covered.
 */
static inline bool pb_is_freed_at_end(const pb_model *model, const pb_site *site) {
    return model->phases.first == 0 && pb_growth(&site->all).blocks == 0;
}

/* The outline's type for a request that has allocations. It may be SC_NO_TYPE. */
uint32_t pb_type_of_request(const pb_model *model, size_t request);

#endif
