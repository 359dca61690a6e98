/* How much of a game its recording saw: how the run ended, which heaps it had, and what ran out of
 * the recorder's sight. The values of the enums are stored in recordings. */
#ifndef SCENARIOS_COVERAGE_H
#define SCENARIOS_COVERAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A heap other than malloc's. Its calls are not timed. */
typedef enum sc_heap_kind {
    SC_HEAP_ENGINE,    /* reported through poolbench_heap.h */
    SC_HEAP_POOLS,     /* gamepool's pools, whose objects end with the block that holds them */
    SC_HEAP_ROWS,      /* those of its pools that number their objects, and so give no addresses */
    SC_HEAP_COLLECTED, /* a garbage collector's */
    SC_HEAP_KIND_COUNT
} sc_heap_kind;

#define SC_MANAGED_HEAP "managed" /* the name of .NET's */

/* What an object of a collected heap is, which decides how a game can do without it. */
typedef enum sc_object_form {
    SC_FORM_NONE, /* it is in no such heap */
    SC_FORM_GAME_CLASS,
    SC_FORM_LIBRARY_CLASS,
    SC_FORM_STRING,
    SC_FORM_ARRAY,
    SC_FORM_BOX,
    SC_FORM_CLOSURE,
    SC_FORM_DELEGATE,
    SC_FORM_STATE_MACHINE, /* of an iterator or an async method */
    SC_FORM_COUNT
} sc_object_form;

/* Added to a pause's generation where the game asked for the collection. No file stores it so. */
#define SC_PAUSE_INDUCED 0x100U

/* Whether a module holds managed code, whose methods the recorder has named. */
static inline bool sc_is_assembly(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strcmp(dot, ".dll") == 0;
}

/* These keep their objects outside malloc. */
typedef enum sc_runtime {
    SC_RUNTIME_CORECLR,
    SC_RUNTIME_MONO,
    SC_RUNTIME_LUAJIT,
    SC_RUNTIME_JVM,
    SC_RUNTIME_WINE,
    SC_RUNTIME_NATIVE_AOT,
    SC_RUNTIME_COUNT
} sc_runtime;

static inline const char *sc_runtime_name(sc_runtime runtime) {
    static const char *const names[SC_RUNTIME_COUNT] = {"CoreCLR", "Mono", "LuaJIT",
                                                        "the JVM", "Wine", "NativeAOT"};
    return names[runtime];
}

/* Why .NET does not load the recorder as its profiler. No file stores this. */
typedef enum sc_obstacle {
    SC_OBSTACLE_UNKNOWN,
    SC_OBSTACLE_DIAGNOSTICS_OFF,
    SC_OBSTACLE_OTHER_PROFILER,
    SC_OBSTACLE_PROFILING_OFF,
    SC_OBSTACLE_TOO_OLD,
    SC_OBSTACLE_COUNT
} sc_obstacle;

/* Why some of a process's calls are not recorded. */
typedef enum sc_gap {
    SC_GAP_OWN_MALLOC, /* the program defines it */
    SC_GAP_NAMESPACE,  /* a library from dlmopen has a libc of its own */
    SC_GAP_UNHOOKED,   /* a module could not be hooked */
    SC_GAP_COUNT
} sc_gap;

/* A recording holds a gap as a note, and is searched for these words, so they must not change. */
static inline const char *sc_gap_cause(sc_gap gap) {
    static const char *const causes[SC_GAP_COUNT] = {
        "has a malloc of its own linked in, whose calls are not recorded",
        "was opened with dlmopen, so its allocations are not recorded",
        "could not be hooked, so some allocations or frames are missing"};
    return causes[gap];
}

typedef enum sc_ending_kind {
    SC_ENDING_UNKNOWN,
    SC_ENDING_EXIT,    /* by itself; the code is its status */
    SC_ENDING_SIGNAL,  /* the code is the signal's number */
    SC_ENDING_STOPPED, /* it was still running when poolbench ended the recording */
    SC_ENDING_KIND_COUNT
} sc_ending_kind;

typedef struct sc_ending {
    sc_ending_kind kind;
    uint32_t code;
} sc_ending;

typedef struct sc_game_heap {
    const char *name;
    sc_heap_kind kind;
    uint64_t allocations;
    uint64_t unmatched_frees;
} sc_game_heap;

/* All the frames that one thread showed in one window by one call. */
typedef struct sc_presenter {
    uint32_t source; /* an sc_frame_source */
    uint32_t window; /* counted from 1; 0 where the call names none, or the file does not */
    uint32_t thread;
    uint64_t presents;
} sc_presenter;

/* The processes of one name that the command started, and that the recorder did not reach. */
typedef struct sc_escaped_program {
    const char *name;
    uint64_t cpu_ms; /* at least */
} sc_escaped_program;

typedef struct sc_coverage {
    const char *program;  /* the process that is taken for the game */
    uint64_t allocations; /* all that it made */
    const char *gap;      /* the note on calls that the recorder could not reach, or NULL */
    sc_ending ending;
    bool cut_off; /* the file lacks its end */
    /* Collections were forced to learn when objects die, so its times are not the game's. */
    bool is_sizing_run;
    bool has_collected_heap; /* and so has its pauses */
    bool runtimes[SC_RUNTIME_COUNT];
    uint64_t peak_resident_bytes; /* 0 if it was not measured */
    sc_game_heap *heaps;
    sc_presenter *presenters; /* the busiest first */
    sc_escaped_program *escaped;
    size_t heap_count, presenter_count, escaped_count;
} sc_coverage;

static inline bool sc_has_unrecorded_runtime(const sc_coverage *coverage, sc_runtime runtime) {
    const bool is_recorded = runtime == SC_RUNTIME_CORECLR && coverage->has_collected_heap;
    return coverage->runtimes[runtime] && !is_recorded;
}

#endif
