/* What `poolbench profile` found in a recording. A double that the recording cannot give is NAN.
 * The record owns its arrays and strings, which come from malloc. Names are the user's text.
 *
 * Loading is start-up and shutdown; the rest is play. A free counts at the site that allocated the
 * block. The frame's threads are the one that ended it and those that it waited for; every other is
 * a worker. */
#ifndef REPORTS_PROFILE_H
#define REPORTS_PROFILE_H

#include <reports/garbage.h>
#include <scenarios/recorded_game.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RP_NO_INDEX UINT32_MAX

enum {
    RP_FRAME_SITES = 5,
    RP_BLAMED_SITES = 3,
    RP_SITE_SIZES = 5,
    RP_SITE_CALLERS = 5,
    RP_MEMORY_POINTS = 1000,
    RP_FRAME_CALLS = 100000
};

typedef struct rp_heap_use {
    uint64_t allocations;
    uint64_t frees;
    uint64_t allocated_bytes;
    double allocator_us;
} rp_heap_use;

typedef struct rp_site_size {
    uint64_t bytes;
    uint64_t allocations;
} rp_site_size;

typedef struct rp_site_caller {
    uint32_t place;
    uint64_t allocations;
} rp_site_caller;

typedef struct rp_site {
    uint32_t place;
    rp_heap_use all; /* in every frame that the profile covers */
    rp_heap_use play;
    double frame_thread_us; /* the part of play.allocator_us on the frame's threads */
    uint64_t live_bytes;    /* at the end of play */
    int64_t growth_bytes;   /* from the start of play to its end */
    int64_t growth_blocks;
    sc_role role;
    bool is_freed_at_end; /* of the run: all that it allocated */
    bool leaks;           /* its growth does not slow down */
    bool growing_buffer;  /* it enlarges blocks, so it wants reserving */

    /* These count all its allocations. The list holds the most frequent, in that order. */
    uint64_t smallest_bytes, largest_bytes;
    uint32_t distinct_sizes;
    rp_site_size sizes[RP_SITE_SIZES];
    uint32_t size_count;

    /* The most frequent in play, or in all frames if the site does not allocate in play. */
    rp_site_caller callers[RP_SITE_CALLERS];
    uint32_t caller_count;
} rp_site;

/* One site in one frame, on all threads. */
typedef struct rp_frame_site {
    uint32_t site;
    uint32_t allocations, frees;
    uint64_t allocated_bytes;
    double allocator_us; /* on the frame's threads */
    double worker_allocator_us;
} rp_frame_site;

typedef enum rp_cause {
    RP_CAUSE_NONE, /* it is hardly slower than the frames around it */
    /* These come from getting or freeing memory. */
    RP_CAUSE_SITES,
    RP_CAUSE_PAGE_FAULTS, /* outside the allocator, as when fresh memory is first written */
    RP_CAUSE_COLLECTION,
    /* These may. */
    RP_CAUSE_MAYBE_SITES,  /* it made enough extra calls that were not timed */
    RP_CAUSE_WORKER_SITES, /* it waited for something while a worker allocated */
    RP_CAUSE_WORKER_FAULTS,
    /* These do not, unless there is an rp_doubt. */
    RP_CAUSE_RUNNING,
    RP_CAUSE_WAITING,
    RP_CAUSE_PRESENTING,
    RP_CAUSE_BUSY_MACHINE, /* it waited for a core */
    RP_CAUSE_UNKNOWN,      /* the file has no times */
    RP_CAUSE_COUNT
} rp_cause;

static inline bool rp_cause_is_memory(rp_cause cause) {
    return cause >= RP_CAUSE_SITES && cause <= RP_CAUSE_WORKER_FAULTS;
}

/* Why allocation is not ruled out, though the measured time lies elsewhere. */
typedef enum rp_doubt {
    RP_DOUBT_NONE,
    RP_DOUBT_HEAP_UNSEEN,
    RP_DOUBT_HEAPS_UNTIMED,
    RP_DOUBT_OBJECTS_UNTIMED, /* a collected heap's */
    RP_DOUBT_WORKERS          /* they did enough, and not every wait for them is seen */
} rp_doubt;

typedef struct rp_garbage_maker {
    char *method;
    uint64_t bytes;
} rp_garbage_maker;

/* A frame's longest pause for a collection, and what was made since the last frame with a pause. */
typedef struct rp_collection {
    uint32_t generation;
    bool is_induced; /* the game asked for it */
    uint64_t garbage_bytes;
    rp_garbage_maker makers[RP_BLAMED_SITES]; /* the most bytes first */
    uint32_t maker_count;
} rp_collection;

typedef struct rp_profile_frame {
    uint32_t number;
    bool loading;
    rp_cause cause;  /* none in loading */
    double start_us; /* on the recording's clock, which has the recorder's cost in it */
    double frame_us; /* less recorder_us, where that is known */
    double recorder_us;
    double allocator_us; /* on the frame's threads */
    double worker_allocator_us;
    double page_faults; /* of the frame's threads */
    double worker_page_faults;
    uint64_t allocations; /* these three on all threads */
    uint64_t frees;
    uint64_t allocated_bytes;
    uint64_t live_bytes; /* at its end */
    double resident_bytes;
    double gc_pause_us;
    uint32_t collection; /* 1 + an index into the profile's collections, or 0 */
    /* In the profile's frame_sites, costliest first: by time, or by allocations without it. */
    uint32_t first_site;
    uint32_t site_count; /* at most RP_FRAME_SITES */
} rp_profile_frame;

/* Each "extra" is what the frame has above a usual frame around it. */
typedef struct rp_slow_frame {
    uint32_t frame; /* an index into frames */
    rp_cause cause;
    /* Where memory alone would have made a hitch, and something else took most of the time, this is
     * whichever of the two is not the cause. */
    rp_cause second_cause;
    rp_doubt doubt;
    double extra_us;
    double extra_allocator_us;
    double extra_worker_allocator_us;
    double extra_page_faults, extra_worker_faults;
    double page_fault_us, worker_fault_us; /* estimates of what those faults took */
    double extra_pause_us;
    double extra_untimed_calls;
    double extra_wait_us;      /* in which none of the frame's threads ran */
    double extra_core_wait_us; /* a part of that */
    double extra_present_us;   /* inside the call that shows the frame; it may overlap the wait */
    rp_frame_site sites[RP_BLAMED_SITES]; /* for the causes that name sites */
    uint32_t site_count;
} rp_slow_frame;

typedef struct rp_profile_thread {
    uint32_t number; /* from 0, in order of first call */
    char *name;      /* may be empty */
    bool ends_frames;
    bool is_awaited; /* the frames waited for most of its allocations */
    rp_heap_use play;
} rp_profile_thread;

/* A node of the call tree, which ends at the sites. Functions are merged, whatever the line. Nodes
 * are in depth-first order, the busiest child first. Totals include the node's descendants. */
typedef struct rp_call_node {
    uint32_t place;  /* show its name */
    uint32_t parent; /* RP_NO_INDEX for an outermost call */
    uint32_t depth;
    rp_heap_use all;
    rp_heap_use play;
    uint64_t self_allocations; /* of `all`, made by this node itself: the count in stacks.folded */
} rp_call_node;

typedef struct rp_memory_point {
    double seconds;
    uint32_t frame;      /* its number; RP_NO_INDEX without frames */
    uint64_t live_bytes; /* at this moment */
    uint64_t peak_bytes; /* since the point before */
} rp_memory_point;

typedef struct rp_frame_call {
    uint32_t site;
    uint32_t thread; /* its number */
    uint64_t bytes;
    bool is_free;
} rp_frame_call;

/* The frame that --frame names. */
typedef struct rp_frame_detail {
    rp_slow_frame verdict;
    rp_frame_site *sites; /* all of them, costliest first */
    size_t site_count;
    rp_frame_call *calls; /* the first RP_FRAME_CALLS, in order */
    size_t call_count;
} rp_frame_detail;

/* Play as a whole. Whatever speaks of frames is NAN, or 0 for a count, without them. */
typedef struct rp_play {
    rp_heap_use use; /* on all threads */
    double seconds;
    uint32_t frame_count;
    uint32_t first_frame,
        last_frame; /* numbers; growth is from the start of one to the other's end */
    double allocations_per_second;
    double allocations_per_frame; /* the mean */
    double mean_frame_us, median_frame_us, p99_frame_us, slowest_frame_us;
    double low_1_percent_fps; /* the rate of the slowest hundredth of the frames */
    uint32_t slowest_frame;   /* its number */
    uint32_t hitches_by_cause[RP_CAUSE_COUNT];
    uint32_t hitch_count;          /* frames whose cause is not RP_CAUSE_NONE */
    double allocator_us_per_frame; /* the mean, on the frame's threads */
    double awaited_us_per_frame;   /* the part of that on threads that do not end the frame */
    double worker_allocator_us_per_frame;
    bool workers_matter;    /* their time would change the answer, had the frame waited for it */
    double core_wait_share; /* of the frames' time; 0 unless it is enough to distort them */
    bool can_show_leaks;
    double gc_pause_us_per_frame;
    double worker_page_faults_per_frame;
    double share_of_measured_frame; /* allocator_us_per_frame over mean_frame_us, from 0 to 1 */
    double share_of_cpu_time;       /* all threads' allocator time over the process's CPU time */
    double page_faults_per_frame;   /* of the frame's threads */
    double page_fault_us_per_frame; /* those, at the cost measured on the recording machine */
    double page_faults_per_second;  /* of the process */
    double recorder_us_per_frame;   /* taken out of every frame time; NAN if it is still in them */
    uint64_t system_allocations;    /* the part of `use` made by drivers and system libraries */
    uint64_t reported_allocations;  /* and the part that the game's own heaps made, but for a
                                       collected one */
    double start_resident_bytes, end_resident_bytes;
    uint64_t start_live_bytes, end_live_bytes;
} rp_play;

typedef struct rp_profile {
    char *name;
    const char *format;       /* a static text such as "heaptrack file" */
    const char *frame_source; /* a static text such as "SDL_RenderPresent"; NULL without frames */
    bool timed;               /* the calls were, so the allocator_us fields are known */
    bool is_sizing_run;       /* so its frames' times are not the game's */
    bool has_only_loading;    /* which is then described as play */
    bool saw_the_heap;        /* as rp_saw_the_heap */
    char **unseen; /* whole sentences: what was not seen that matters, and how to see it */
    size_t unseen_count;

    rp_heap_use all;
    double seconds;
    uint64_t peak_live_bytes;
    rp_play play;
    rp_garbage garbage;
    rp_collection *collections;
    size_t collection_count;

    rp_profile_frame *frames; /* consecutive; none where the game showed or marked none */
    size_t frame_count;
    rp_frame_site *frame_sites;
    size_t frame_site_count;
    /* Every hitch and the slowest frame of play, slowest first. None where hitches cannot be told.
     */
    rp_slow_frame *slowest;
    size_t slowest_count;
    rp_frame_detail *detail; /* NULL without --frame */

    sc_place *places; /* one for each `site`, with copies of all its texts */
    size_t place_count;
    rp_site *sites; /* costliest in play first: by time, or by allocations without it */
    size_t site_count;
    uint32_t *by_growth; /* the sites that grew or leak, the most growth first */
    size_t growing_count;
    rp_profile_thread *threads; /* the one that ends frames first, then the busiest */
    size_t thread_count;
    rp_call_node *calls;
    size_t call_count;
    rp_memory_point *memory; /* in order of time, at most RP_MEMORY_POINTS */
    size_t memory_count;

    /* Whole sentences: what was left out or not measured, and which option would help. */
    char **notes;
    size_t note_count;
} rp_profile;

/* Releases everything and zeroes the profile. A zeroed one may be freed. */
void rp_profile_free(rp_profile *profile);

#endif
