/* What `poolbench tune` found, and its writers. A double that is unknown or was not measured is
 * NAN. The records own their arrays and their `char *` strings, which come from malloc.
 *
 * A type's usage, plan, timing and decision are made in that order, each from those before it. The
 * writers only word them. */
#ifndef REPORTS_TUNING_H
#define REPORTS_TUNING_H

#include <reports/destination.h>
#include <reports/game_advice.h>
#include <reports/statistics.h>
#include <reports/tuning_file.h>

#include <stdint.h>

enum {
    RP_TUNING_VERSION = 2,           /* of tuning.csv, warm_hints.json and pool_tuning.h */
    RP_LEAST_SPAWNS_PER_SECOND = 20, /* anything rarer is not worth a change */
    RP_MOST_TIMED_BYTES = 256 << 20, /* a dozen processes hold this much at once */
    RP_LEAST_SITE_CALLS = 30,        /* the time of fewer is mostly chance */
    RP_LEAST_MIXED_SIZES = 4,        /* of one site, for size classes */
    RP_CURVE_POINTS = 7,
    RP_TYPE_TIMINGS = 8,
    RP_BUSY_FRAMES = 5
};

#define RP_WARM_HINTS_FORMAT "poolbench-warm-hints"

typedef enum rp_verdict {
    RP_VERDICT_POOL,
    RP_VERDICT_INCONCLUSIVE,
    RP_VERDICT_DONT_POOL,
    RP_VERDICT_COUNT
} rp_verdict;

/* The rule that decided. tuning/reason.c has the sentence for each. */
typedef enum rp_reason {
    RP_REASON_GAIN,
    RP_REASON_STATED_COST,
    RP_REASON_KEPT,
    RP_REASON_COSTLY_SITE,
    RP_REASON_GARBAGE,
    RP_REASON_BUSY_SITE,
    RP_REASON_COUNT_NEVER_RISES,
    RP_REASON_COUNTS_TOO_LOW,
    RP_REASON_ENGINE_OBJECT,
    RP_REASON_IN_GAME_HEAP,
    RP_REASON_IN_FRAME_HEAP,
    RP_REASON_IN_GAME_POOL,
    RP_REASON_TOO_FEW_TO_TIME,
    RP_REASON_TOO_LARGE_TO_TIME,
    RP_REASON_NOT_TIMED,
    RP_REASON_TOO_QUICK_TO_TIME,
    RP_REASON_ENTITY_WITHOUT_GAIN,
    RP_REASON_WITHIN_NOISE,
    RP_REASON_NEVER_MADE,
    RP_REASON_ONLY_LOADING,
    RP_REASON_STATED_COST_TOO_LOW,
    RP_REASON_STATED_COST_TOO_RARE,
    RP_REASON_MADE_ONCE,
    RP_REASON_RARE,
    RP_REASON_RARE_BUT_FOR_BURSTS,
    RP_REASON_GROWING_BUFFER,
    RP_REASON_ONLY_GROWS,
    RP_REASON_LEAK,
    RP_REASON_MINOR_SITE,
    RP_REASON_NO_REUSE,
    RP_REASON_UNEVEN_GROWTH,
    RP_REASON_NOT_OURS,
    RP_REASON_LOSS
} rp_reason;

/* What the game does with a type. All but `spawns` and `peak_live` cover play only. */
typedef struct rp_usage {
    uint64_t spawns;
    uint64_t play_spawns;
    uint32_t peak_live;
    uint32_t largest_burst; /* spawns in one frame */
    double spawns_per_second;
    double spawns_per_frame;
    double steady_per_second; /* without each run's reloads, or its busiest second */
    int64_t busiest_frame;    /* where the busiest second starts, in the input's numbering */
    double p99_live;
    double mean_live; /* at the end of a frame, so what an update sweeps */
    double lifetime_p50_frames;
    double lifetime_p99_frames;
    double same_frame_share; /* of the spawns, despawned within their frame */
    double reuse_share;      /* of the spawns, able to take a despawned object's place */
    bool only_grows;         /* the live count keeps rising and next to nothing is reused */
    bool lopsided;           /* most spawns lie outside the steady rate */
    bool swings;             /* long stretches need under a quarter of the peak */
    bool several_threads;    /* within one run */
    bool changes_thread;     /* some object is despawned by another thread than spawned it */
    bool leaks;              /* it is a call site, and has a part in one of the scenario's leaks */
    bool oldest_first;       /* every despawn is of the oldest */
    bool in_bulk;            /* every despawn is part of a bulk return */
    bool in_waves;           /* announced ones, or large bursts that come again */
    /* From a timed recording; otherwise NAN and 0. */
    double game_us;      /* in the allocator, a frame */
    double worker_us;    /* the part of that which the frame does not wait for */
    double fault_us;     /* beside those: in page faults on memory that malloc gave back */
    double worker_share; /* of the spawns, made on threads that it does not wait for */
} rp_usage;

/* For a site that enlarges its blocks: the size to start each buffer at. The counts are of play in
 * one run, and all is zero where the input does not say how buffers grew. */
typedef struct rp_reserve {
    uint32_t bytes;
    uint64_t extra_bytes;                      /* at most, beyond what the site holds without it */
    uint64_t calls, enlargements, ended_calls; /* of the site */
    uint64_t type_calls, type_ended_calls;     /* and of the one type */
} rp_reserve;

/* What serves a call site. The game's own heaps cost no malloc, and are not timed. */
typedef enum rp_heap_kind {
    RP_HEAP_MALLOC,
    RP_HEAP_GENERAL,
    RP_HEAP_ARENA, /* all its objects end within their frame */
    RP_HEAP_POOL   /* gamepool's, or one whose objects have one size */
} rp_heap_kind;

typedef struct rp_curve_point {
    uint32_t capacity;
    uint64_t misses;
    uint64_t start_bytes;
    uint64_t peak_bytes;
} rp_curve_point;

typedef struct rp_pool_plan {
    uint32_t
        demand; /* the peak; more for a pool that real threads share, whose misses are bounds */
    uint32_t initial;
    uint32_t max; /* capacity worth keeping; it refuses nothing */
    uint32_t growth_step;
    uint32_t max_live;                     /* the declared cap, or 0 */
    uint64_t bytes;                        /* that a stack pool reserves at `initial` */
    uint64_t misses;                       /* in the run with the highest peak */
    rp_curve_point curve[RP_CURVE_POINTS]; /* by rising capacity; none for dont_pool */
    size_t curve_count;
} rp_pool_plan;

/* One strategy against the system malloc, in microseconds saved a frame. */
typedef struct rp_timing {
    const char *strategy; /* static */
    rp_interval allocation_us;
    rp_interval layout_us; /* in poolbench's own update of every live object */
} rp_timing;

typedef struct rp_type_timing {
    rp_timing strategies[RP_TYPE_TIMINGS];
    size_t count;                   /* 0 if the type was not timed */
    size_t chosen;                  /* the fastest of those that may be advised */
    rp_outcome outcome;             /* of that one's gets and returns against the system malloc */
    rp_interval saved_over_best_us; /* its saving, had the game used the best malloc */
    double plain_ecs_us;            /* for an entity: what creating and destroying it saves */
    const char *dense_strategy;     /* static: a dense layout that measured faster, or NULL */
    double dense_saved_us;          /* its layout saving over the chosen one */
    /* At each point of the plan's curve: the slowest play frame's gets, first writes and returns.
     */
    double worst_frame_us[RP_CURVE_POINTS];
} rp_type_timing;

typedef struct rp_decision {
    rp_verdict verdict;
    rp_reason reason;
    const char *strategy;   /* static */
    rp_interval saved_us;   /* a frame: allocation alone, or the stated cost */
    double thread_local_us; /* what that pool would save, if it is clearly more; otherwise NAN */
    bool adaptive;          /* that pool is worth naming too */
    rp_remedy remedy;
    size_t change;     /* the number from 1 of the advice's change that serves it, or 0 */
    double at_most_us; /* its part of that change's saving */
    bool tied;         /* its saving cannot be told from that of the type ranked before it */
} rp_decision;

/* How a type fared, with its planned sizes, in the runs that were held back. */
typedef struct rp_validation {
    char *run; /* the one with the highest peak; NULL if none has the type */
    uint32_t peak_live;
    uint32_t demand;
    uint64_t misses;
    int64_t first_miss_frame; /* in the input's numbering, if there are misses */
    bool over_cap;
} rp_validation;

typedef struct rp_tuned_type {
    char *name;
    char *site; /* function, file and line of a recorded call site; otherwise NULL */
    uint32_t size;
    bool call_site;
    rp_heap_kind heap;
    rp_at_cap at_cap;
    bool is_system;   /* a call site in a driver or a system library */
    bool was_advised; /* by an earlier tuning file, so the game may use its macros */
    bool kept;        /* it is only in an earlier tuning file */
    bool is_managed;
    bool has_managed_pool; /* the advice on garbage gives it one */
    bool growing_buffer;
    bool lower_bound;  /* counted from live counts */
    bool uncollected;  /* those counts hold destroyed objects too, until they are collected */
    bool sizes_differ; /* between the runs */
    double stated_cost_ns;
    rp_usage usage;
    rp_reserve reserve;
    rp_pool_plan plan;
    rp_type_timing timing;
    rp_decision decision;
    rp_validation validation;
} rp_tuned_type;

/* A play frame with many spawns, and the type that made the most of them. */
typedef struct rp_busy_frame {
    size_t run;
    int64_t frame; /* in the input's numbering */
    uint64_t spawns;
    uint64_t bytes;
    char *cause;
    uint64_t cause_spawns;
} rp_busy_frame;

typedef struct rp_lines {
    char **items;
    size_t count;
} rp_lines;

/* A run that was held back, and the types in it that no tuned run has. */
typedef struct rp_validation_run {
    char *label;
    size_t stranger_count;
    char *busiest_stranger;
    uint32_t its_peak;
} rp_validation_run;

/* A site, or a log's type, whose growth does not slow down. */
typedef struct rp_leak {
    char *label;
    double bytes_per_frame;
    uint64_t live_objects, live_bytes; /* as play ends */
    bool is_freed_at_end;              /* of the run */
} rp_leak;

typedef struct rp_scene_hint {
    uint32_t scene; /* counted from 1, in order of play */
    char *type;
    uint32_t count;
} rp_scene_hint;

/* One game: a genre on one or more seeds, or the logs that were tuned together. */
typedef struct rp_tuned_scenario {
    char *name;
    rp_lines runs;
    rp_validation_run *validations;
    size_t validation_count;
    rp_lines notes;      /* of the input */
    bool serial_threads; /* a type that threads share is sized by a replay on one */
    bool simulated;      /* a genre or a scenario file */
    bool recorded;       /* a run is a recording, so it has advice */
    rp_game_advice advice;
    /* A frame's processor time in the recorded game, and that of all its threads. */
    double frame_cpu_us, all_cpu_us;
    double fault_us; /* what the advice's needless faults cost */
    /* A frame: what the pools of the types that are no call sites save. The second is over the best
     * malloc where one was compared, and is the one that is judged. */
    double saved_us, saved_over_best_us;
    bool is_negligible;
    rp_leak *leaks; /* the fastest first */
    size_t leak_count;
    rp_scene_hint *scene_hints; /* in order of scene */
    size_t scene_hint_count;
    size_t first_pools; /* if few of many pools bring most of the saving: how few */
    bool sliced;        /* a run has no frames: its "frames" are slices of a clock */
    double frame_seconds;
    double budget_seconds; /* what a share of a frame is a share of */
    uint64_t play_frames;  /* of all runs */
    uint64_t loading_frames;
    uint64_t budget_bytes; /* 0 for none */
    char *best_malloc;     /* the fastest over all timed types; NULL with nothing to compare */
    rp_tuned_type *types;  /* ranked: by verdict, then by time saved, then by spawns */
    size_t type_count;
    rp_busy_frame busy_frames[RP_BUSY_FRAMES];
    size_t busy_frame_count;
} rp_tuned_scenario;

typedef struct rp_tuning {
    double initial_factor;
    double max_factor;
    uint32_t rounds;
    rp_tuned_scenario *scenarios;
    size_t scenario_count;
} rp_tuning;

/* Its call site, or else its name. */
static inline const char *rp_place_of_type(const rp_tuned_type *type) {
    return type->site != NULL ? type->site : type->name;
}

/* pool, inconclusive or dont_pool. */
const char *rp_verdict_name(rp_verdict verdict);

/* Releases what it owns. */
void rp_tuned_type_free(rp_tuned_type *type);

/* Whether any pool is for a C# class. The files then include PoolTuning.cs. */
bool rp_has_csharp_pools(const rp_tuning *tuning);

/* Releases everything and zeroes the record. A zeroed or partly filled one may be freed. */
void rp_tuning_free(rp_tuning *tuning);

/* tuning.html, tuning.md with its charts, tuning.csv, pool_tuning.h and warm_hints.json. */
bool rp_write_tuning(const rp_tuning *tuning, rp_destination to);

/* Gives false after a failed write. */
bool rp_write_tuning_terminal(FILE *out, const rp_tuning *tuning);

#endif
