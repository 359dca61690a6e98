/* What `poolbench run` measured: the samples that results.json stores and every report is built
 * from. A double that was not measured is NAN. The records own their strings and arrays, which
 * come from malloc. */
#ifndef REPORTS_RESULTS_H
#define REPORTS_RESULTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of either sign. Beyond it, a double would round a frame's number. */
#define RP_MAX_FIRST_FRAME INT64_C(1000000000000000)

enum {
    RP_LEADING_SCENARIOS = 3,      /* in a report's opening table, which they make a screen long */
    RP_LEAST_ROUNDS_FOR_MEDIAN = 3 /* with fewer, a frame's median keeps a pre-emption */
};

/* The strategies that the opening table has, beside malloc. NULL follows the last. */
extern const char *const rp_main_pools[];

typedef enum rp_role {
    RP_ROLE_CANDIDATE, /* a pool, or malloc on another allocator */
    RP_ROLE_BASELINE,  /* malloc on the system allocator; one in each scenario */
    RP_ROLE_CONTROL,   /* the baseline again, in a process of its own */
    RP_ROLE_FLOOR      /* noop: the harness's own cost, which never wins */
} rp_role;

/* One process's totals. Round i of every entrant in a scenario ran in turns with the others, so
 * they pair. All but setup_ns and loading_ns cover the play frames only. */
typedef struct rp_round {
    double play_ns;      /* whole frames of the first pass, growth included: the headline */
    double disturbed_ns; /* pre-emptions that were found and taken out of play_ns */
    double iterate_ns;   /* the part of play_ns spent updating live objects */
    double setup_ns;     /* creating and prewarming the pools */
    double loading_ns;   /* the frames marked as loading */
    double warm_ns;      /* whole frames again, on the pools or heap that the first pass left */
    double events_ns;    /* the events-only pass */
    double get_ns;       /* the grouped pass's gets, less the clock's cost */
    double return_ns;    /* the grouped pass's returns, less the clock's cost */
    double worst_ns;     /* the play frame whose median across the rounds is the longest */
} rp_round;

typedef struct rp_memory_sample {
    uint32_t frame;
    double live_bytes;
    double reserved_bytes;
} rp_memory_sample;

typedef struct rp_memory {
    double peak_live_bytes;
    double peak_reserved_bytes;
    double peak_rss_bytes;
    double mean_idle_bytes;     /* reserved less live, averaged over the frames */
    double held_reserved_bytes; /* after every object was returned */
    double held_rss_bytes;
    rp_memory_sample *samples; /* the highest values in each of some hundred spans of frames */
    size_t sample_count;
} rp_memory;

typedef struct rp_run_entrant {
    char *strategy;
    char *allocator;
    char *provider; /* the library that the worker proved to supply malloc */
    char *warming;  /* none, startup, scene, staggered, wave or tuned */
    rp_role role;
    bool pooled;     /* false for malloc and noop */
    bool stable;     /* objects keep their addresses */
    bool with_stack; /* objects move, but the types that need stable addresses lie in stack pools */
    bool split;      /* the bytes that each frame updates lie apart from the rest of an object */
    uint64_t checksum;
    double misses;
    rp_round *rounds; /* the scenario's round_count */
    double *frame_ns; /* the scenario's frame_count: each frame's median across the rounds */
    rp_memory memory;
} rp_run_entrant;

typedef struct rp_type {
    char *name;
    uint64_t size;
    uint64_t spawns;
    uint64_t despawns;
    uint64_t peak_live;
    uint64_t prewarm;
    bool stable; /* needs stable addresses */
} rp_type;

/* A strategy that cannot run a scenario. */
typedef struct rp_omission {
    char *strategy;
    char *reason;
} rp_omission;

typedef struct rp_scenario {
    char *name;
    uint64_t workload_hash;
    double frame_seconds;
    uint32_t threads;       /* that the replay ran on */
    bool lower_bound;       /* made from live counts */
    bool tuned;             /* pools started at a tuning file's sizes */
    bool aged_heap;         /* resident bytes are then those of the whole heap */
    uint64_t evicted_bytes; /* of other memory, read between frames */
    /* The workload's own number for frame 0. Reports add it, so that they agree with its log. */
    int64_t first_frame;
    size_t frame_count;
    bool *loading; /* for each frame: true if it is loading, not play */
    /* The frames that bring a new part of the world once play has begun, and what one is called,
     * such as "floor change". They may be play or loading. The name is empty if there is none. */
    bool *world_loads;
    char *world_load_name;
    /* The work in the play frames, which turns a round's totals into ns each. */
    uint64_t play_gets;
    uint64_t play_returns;
    uint64_t play_updates;
    size_t round_count;

    rp_type *types;
    size_t type_count;
    rp_run_entrant
        *entrants; /* no two share strategy and allocator, but for the baseline and its control */
    size_t entrant_count;
    rp_run_entrant *warmings; /* one pool under each way of warming; may be empty */
    size_t warming_count;
    rp_omission *omissions;
    size_t omission_count;
    char **notes;
    size_t note_count;
} rp_scenario;

typedef struct rp_fact {
    char *name;
    char *value;
} rp_fact;

typedef struct rp_facts {
    rp_fact *items;
    size_t count;
} rp_facts;

typedef struct rp_results {
    char *created;     /* UTC, ISO 8601 */
    rp_facts machine;  /* cpu, cores, kernel, ... */
    rp_facts compiler; /* name, flags */
    rp_facts versions; /* poolbench, libc, each allocator */
    rp_facts settings; /* scale, seconds, seed, rounds, ... */
    rp_scenario *scenarios;
    size_t scenario_count;
} rp_results;

/* NULL past the last role. */
const char *rp_role_name(rp_role role);

/* The strategy as reports name it, which for the control is "control". */
const char *rp_entrant_strategy(const rp_run_entrant *entrant);

/* Orders entrants by that name, then by allocator. 0 means the same entrant. */
int rp_entrant_order(const rp_run_entrant *a, const rp_run_entrant *b);

/* Copies both strings. */
void rp_facts_add(rp_facts *facts, const char *name, const char *value);
/* The value of the first fact with this name, borrowed; NULL when there is none. */
const char *rp_facts_find(const rp_facts *facts, const char *name);

/* These release everything and zero the record. A zeroed or partly filled one may be freed. */
void rp_entrant_free(rp_run_entrant *entrant);
void rp_scenario_free(rp_scenario *scenario);
void rp_results_free(rp_results *results);

#endif
