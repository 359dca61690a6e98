/* What `poolbench tune` found, and its writers. A double that is unknown or was not measured is
 * NAN. The records own their arrays and their `char *` strings, which come from malloc. */
#ifndef REPORTS_TUNING_H
#define REPORTS_TUNING_H

#include <reports/statistics.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    RP_TUNING_VERSION = 1,           /* of tuning.csv, warm_hints.json and pool_tuning.h */
    RP_LEAST_SPAWNS_PER_SECOND = 20, /* anything rarer is not worth a change */
    RP_CURVE_POINTS = 7,
    RP_TYPE_TIMINGS = 8,
    RP_BUSY_FRAMES = 5
};

#define RP_WARM_HINTS_FORMAT "poolbench-warm-hints"

typedef enum rp_verdict {
    RP_VERDICT_POOL,
    RP_VERDICT_INCONCLUSIVE,
    RP_VERDICT_DONT_POOL
} rp_verdict;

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
    bool swings;             /* long stretches need under a quarter of the peak */
    bool several_threads;    /* within one run */
    bool changes_thread;     /* some object is despawned by another thread than spawned it */
} rp_usage;

typedef struct rp_pool_plan {
    uint32_t
        demand; /* the peak; more for a pool that real threads share, whose misses are bounds */
    uint32_t initial;
    uint32_t max; /* capacity worth keeping; it refuses nothing */
    uint32_t growth_step;
    uint32_t max_live; /* the declared cap, or 0 */
    uint64_t bytes;    /* that a stack pool reserves at `initial` */
    uint64_t misses;   /* in the run with the highest peak */
} rp_pool_plan;

typedef struct rp_curve_point {
    uint32_t capacity;
    uint64_t misses;
    uint64_t start_bytes;
    uint64_t peak_bytes;
    double worst_frame_us; /* gets, first writes and returns in the slowest play frame */
} rp_curve_point;

/* One strategy against the system malloc, in microseconds saved a frame. */
typedef struct rp_timing {
    const char *strategy; /* static */
    rp_interval allocation_us;
    rp_interval layout_us; /* in poolbench's own update of every live object */
} rp_timing;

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
    bool growing_buffer;
    bool lower_bound; /* counted from live counts */
    rp_usage usage;
    rp_pool_plan plan;
    rp_curve_point curve[RP_CURVE_POINTS]; /* by rising capacity */
    size_t curve_count;
    rp_validation validation;

    const char *strategy;  /* static */
    bool adaptive_allowed; /* neither an entity nor shared between threads */
    rp_timing timings[RP_TYPE_TIMINGS];
    size_t timing_count;
    rp_interval saved_us; /* a frame: allocation alone, or the stated cost */
    double stated_cost_ns;
    rp_interval saved_over_best_us; /* saved_us, had the game used the best malloc */
    const char *dense_strategy;     /* static: a dense layout that measured faster, or NULL */
    double dense_saved_us;          /* its layout saving over `strategy` */
    rp_verdict verdict;
    bool untimed; /* inconclusive only because busier types were timed instead */
    char *reason;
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

/* One game: a genre on one or more seeds, or the logs that were tuned together. */
typedef struct rp_tuned_scenario {
    char *name;
    rp_lines runs;
    rp_lines validation_runs;
    rp_lines validation_gaps; /* sentences on the types that only those runs have */
    rp_lines notes;           /* on the input */
    rp_lines warnings;        /* that belong beside the answer */
    double frame_seconds;
    uint64_t play_frames; /* of all runs */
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

/* pool, inconclusive or dont_pool. */
const char *rp_verdict_name(rp_verdict verdict);

/* Gives NULL if the type was not timed on that strategy. */
const rp_timing *rp_timing_of(const rp_tuned_type *type, const char *strategy);

/* Whether to name that pool beside the type's strategy. */
bool rp_wants_thread_local(const rp_tuned_type *type);
bool rp_wants_adaptive(const rp_tuned_type *type);

/* Releases everything and zeroes the record. A zeroed or partly filled one may be freed. */
void rp_tuning_free(rp_tuning *tuning);

/* These give false without memory or after a failed write. */
bool rp_write_tuning_csv(FILE *out, const rp_tuning *tuning);
bool rp_write_tuning_header(FILE *out, const rp_tuning *tuning);
bool rp_write_warm_hints(FILE *out, const rp_tuning *tuning);
bool rp_write_tuning_markdown(FILE *out, const rp_tuning *tuning);
bool rp_write_tuning_terminal(FILE *out, const rp_tuning *tuning);

/* tuning.md shows the curves of scenario N, counted from 1, from this file beside it. */
#define RP_CURVES_FILE "tuning-curves-%zu.svg"

/* Whether the scenario has such a file, and its content. */
bool rp_has_tuning_curves(const rp_tuned_scenario *scenario);
void rp_write_tuning_curves(FILE *out, const rp_tuned_scenario *scenario);

#endif
