/* A trace: object types, and for each frame the ordered spawns and despawns. Every genre, scenario
 * file, log and recording becomes one, and everything downstream reads only this. */
#ifndef SCENARIOS_TRACE_H
#define SCENARIOS_TRACE_H

#include <scenarios/base.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum sc_origin {
    SC_ORIGIN_NATIVE,    /* a plain C or C++ object */
    SC_ORIGIN_CALL_SITE, /* allocations of one call site in a recording */
    SC_ORIGIN_ENGINE     /* an engine's or a managed language's object, whose cost we cannot time */
} sc_origin;

/* Bits of sc_type.traits. */
enum {
    SC_TRAIT_STABLE = 1 << 0,          /* needs a stable address */
    SC_TRAIT_ENTITY = 1 << 1,          /* is an ECS entity */
    SC_TRAIT_CROSSES_THREADS = 1 << 2, /* declared so, or its events are on several threads */
    SC_TRAIT_GROWING_BUFFER = 1 << 3,  /* a site that wants reserving, not pooling */
    SC_TRAIT_SIZE_ASSUMED = 1 << 4,    /* the input gave no size, so the default was taken */
    /* What a spawn does at the cap. A log that declares only the cap has neither. */
    SC_TRAIT_SKIPS_AT_CAP = 1 << 5,
    SC_TRAIT_REPLACES_OLDEST = 1 << 6,
    SC_TRAITS_KNOWN = (1 << 7) - 1
};

typedef struct sc_type {
    char *name;       /* unique in its trace; valid UTF-8; the user's text */
    char *site;       /* function, file and line of a call site; otherwise NULL */
    uint32_t size;    /* bytes, at least 1 */
    uint32_t prewarm; /* declared starting capacity; 0 for none */
    uint32_t cap;     /* declared live limit, which the events respect; 0 for none */
    uint32_t traits;
    sc_origin origin;
    bool is_system; /* a call site in a driver or a system library; no file stores this */
    /* It is in a collected heap; and its recording is no sizing run. No file stores these. */
    bool is_managed, lacks_lifetimes;
    double cost_ns; /* declared cost of one create and destroy; 0 when not stated */
    /* For a genre's type that comes only with a new part of the world: what a frame that spawns it
     * is called, such as "floor change". Static, or NULL; no file stores this. */
    const char *load_name;

    /* Counted from the events. */
    uint64_t spawns;
    uint64_t despawns;
    uint32_t peak_live;
} sc_type;

/* Whether the game keeps pointers to the objects, as it does to all that a call site allocates. */
static inline bool sc_type_is_stable(const sc_type *type) {
    return (type->traits & SC_TRAIT_STABLE) != 0 || type->origin == SC_ORIGIN_CALL_SITE;
}

typedef struct sc_event {
    uint32_t slot; /* below its type's peak_live; names the object while it lives */
    uint16_t type;
    uint16_t despawn : 1;
    uint16_t thread : 15; /* below thread_count */
} sc_event;

typedef enum sc_marker_kind {
    /* `frames` frames from `frame` on are loading, not play. */
    SC_MARKER_LOADING,
    /* A scene starts at `frame` and will need `count` live objects of `type`. One marker a type. */
    SC_MARKER_SCENE,
    /* A wave is announced at `frame` and arrives `frames` later with `count` objects of `type`. */
    SC_MARKER_WAVE,
    /* The `count` events from `event` on are despawns, on one thread, of every live object of
     * `type` that this thread spawned. */
    SC_MARKER_BULK_RETURN
} sc_marker_kind;

typedef struct sc_marker {
    sc_marker_kind kind;
    uint32_t frame;
    uint32_t frames;
    uint32_t type;
    uint32_t count;
    uint32_t event;
} sc_marker;

/* All that is known of a workload but its events. */
typedef struct sc_outline {
    char *name;
    double frame_seconds;
    int64_t first_frame; /* the input's own number for frame 0 */
    uint32_t thread_count;
    /* Replay on real threads. Only a genre sets this: it then has two threads, and an object that
     * changes thread is despawned in a later frame than it was spawned. */
    bool parallel;
    bool rate_measured;    /* frame_seconds is the input's usual frame, and no budget */
    bool sliced;           /* a recording without frames: these are slices of its clock */
    bool lower_bound;      /* made from live counts, so spawns and despawns are lower bounds */
    bool loading_known;    /* the markers say all about loading, so none is detected */
    bool loading_declared; /* by a recorded game itself, which no option overrides */
    uint32_t guessed_loading_frames; /* the first ones, by a guess; no file stores this */

    sc_type *types;
    uint32_t type_count;
    bool *loading; /* for each frame: whether a marker makes it loading, not play */
    uint32_t frame_count;
    sc_marker *markers; /* in order of frame */
    uint32_t marker_count;

    /* Sentences that a reader of any figure should see: skipped rows, assumed sizes, detected
     * loading, where a recording's frames came from. */
    char **notes;
    uint32_t note_count;
} sc_outline;

typedef struct sc_trace {
    sc_outline outline;
    sc_event *events;
    uint32_t event_count;
    /* Frame f holds the events from frame_start[f] up to frame_start[f + 1]. */
    uint32_t *frame_start;
} sc_trace;

/* Releases everything and zeroes the trace. A zeroed trace may be freed. */
void sc_trace_free(sc_trace *trace);

/* Hashes the types' sizes, the events and the frames: equal for equal workloads on any machine. */
uint64_t sc_trace_hash(const sc_trace *trace);

/* The most bytes live at one moment. Reads every event. */
uint64_t sc_trace_peak_live_bytes(const sc_trace *trace);

/* Appends a copy of the sentence to the notes. Fails at SC_MAX_NOTES. */
bool sc_outline_add_note(sc_outline *outline, const char *note, sc_error *error);

#endif
