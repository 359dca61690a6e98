/* Every figure that reports derive from a scenario's samples, and the verdict. What cannot be
 * derived is NAN. Times are over the play frames unless they say otherwise. */
#ifndef REPORTS_SUMMARY_H
#define REPORTS_SUMMARY_H

#include <reports/results.h>
#include <reports/statistics.h>

/* A difference in peak memory counts only beyond both of these. */
#define RP_NEGLIGIBLE_BYTES (1024.0 * 1024)
#define RP_NEGLIGIBLE_MEMORY_SHARE 0.1

enum {
    RP_FIRST_FRAMES = 60
};

/* One entrant against another, from paired rounds. */
typedef struct rp_gain {
    rp_interval speedup;  /* the other's time over this one's */
    rp_interval saved_ns; /* in each frame */
    rp_outcome outcome;
} rp_gain;

/* What a verdict weighs. */
typedef enum rp_measure {
    RP_MEASURE_CALLS, /* a frame's gets and returns */
    RP_MEASURE_FRAME, /* the mean frame, which adds the update */
    RP_MEASURE_WORST_FRAME,
    RP_MEASURE_MEMORY,
    RP_MEASURE_COUNT
} rp_measure;

/* What a pool does to one measure. A gain or a loss is both beyond the noise and not negligible. */
typedef enum rp_effect {
    RP_EFFECT_UNMEASURED,
    RP_EFFECT_NEGLIGIBLE,
    RP_EFFECT_GAIN,
    RP_EFFECT_LOSS,
    RP_EFFECT_MATCHED,  /* it gains over the best malloc, but another malloc does as well */
    RP_EFFECT_UNDONE,   /* its calls gain once it has grown, but its frames do not */
    RP_EFFECT_MAY_GAIN, /* the noise could hide a gain */
    RP_EFFECT_MAY_LOSE
} rp_effect;

typedef struct rp_weighing {
    rp_effect effect;
    /* The best malloc or, where the pool gains over that, the malloc that leads in this measure. */
    const struct rp_figures *rival;
} rp_weighing;

/* A pool against malloc, all measures taken together. */
typedef enum rp_finding {
    RP_FINDING_NONE, /* it is no pool that could win */
    RP_FINDING_POOL_WINS,
    RP_FINDING_TRADE_OFF,
    RP_FINDING_CANNOT_TELL,
    RP_FINDING_TIE,
    RP_FINDING_MALLOC_WINS
} rp_finding;

/* Why a scenario's figures are in doubt. */
typedef enum rp_doubt {
    RP_DOUBT_NONE,
    RP_DOUBT_CONTROL_DIFFERS,
    RP_DOUBT_CONTROL_SCATTERS,
    RP_DOUBT_PREEMPTIONS
} rp_doubt;

typedef struct rp_figures {
    const rp_run_entrant *entrant;
    char *label; /* "stack", "malloc (jemalloc)" */
    /* The mean frame. It is a geometric mean across rounds, so a speedup is the ratio of two. */
    double frame_ns;
    rp_gain over_baseline;
    rp_gain over_best_malloc;
    /* The saving over the baseline, split into updating live objects and all the rest. */
    double layout_saved_ns;
    double allocation_saved_ns;

    rp_interval op_ns; /* a single get or return: the mean of the next two, by their numbers */
    double get_ns;
    double return_ns;
    double iterate_ns; /* one object's update */

    double frame_p50_ns;
    double frame_p99_ns;
    double frame_max_ns;
    double worst_frame; /* the workload's own number for it */
    double world_load_p50_ns;
    double world_load_max_ns;

    double setup_ns;
    double loading_ns;      /* all loading frames together */
    double first_frames_ns; /* the mean of the first RP_FIRST_FRAMES play frames */
    double warm_frame_ns;
    rp_gain warm_over_baseline;

    rp_finding finding;
    rp_weighing weighings[RP_MEASURE_COUNT];
} rp_figures;

typedef struct rp_summary {
    const rp_scenario *scenario;
    size_t play_frames;
    size_t world_load_count;
    /* The scenario's entrants: `ranked_count` of them, fastest first, then the control and the
     * floor. */
    rp_figures *entrants;
    size_t ranked_count;
    rp_figures *warmings; /* in the scenario's order; only the tuned ones are weighed */

    /* Only a ranked entrant can be one of these. All but the first three may be NULL. */
    const rp_figures *baseline;
    const rp_figures *fastest;
    const rp_figures *best_malloc;      /* the fastest one */
    const rp_figures *best_pool;        /* has the best finding, and is the fastest of those */
    const rp_figures *best_stable_pool; /* the same among those whose objects never move */
    /* Where no pool gains as it starts: the tuned warming that gains most in the worst frame */
    const rp_figures *best_tuned_pool;
    const rp_figures *leanest; /* by peak resident bytes */

    const rp_figures *control;
    double control_stray;   /* a share; smaller differences are noise */
    double preempted_share; /* of all the time measured */
    rp_doubt doubt;
    double rss_noise_bytes; /* resident sizes closer than this are a tie */
} rp_summary;

/* Whether this warming starts at the sizes that `tune` would give. */
bool rp_is_tuned(const rp_figures *warming);

/* The summary borrows the scenario, which must have a baseline. */
rp_summary rp_summarize(const rp_scenario *scenario);
void rp_summary_free(rp_summary *summary);

/* One summary for each scenario. */
rp_summary *rp_summarize_all(const rp_results *results);
void rp_summaries_free(rp_summary *summaries, size_t count);

rp_gain rp_gain_over(const rp_summary *summary, const rp_figures *entrant, const rp_figures *other);

/* Nanoseconds of a frame, or bytes. */
double rp_amount_of(const rp_summary *summary, const rp_figures *entrant, rp_measure measure);

/* "pooling wins", "tie" and so on; empty for RP_FINDING_NONE. */
const char *rp_finding_name(rp_finding finding);

#endif
