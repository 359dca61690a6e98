/* Every figure that reports derive from a scenario's samples, and who won. What cannot be derived
 * is NAN. Times are over the play frames unless they say otherwise. */
#ifndef REPORTS_SUMMARY_H
#define REPORTS_SUMMARY_H

#include <reports/results.h>
#include <reports/statistics.h>
#include <scenarios/base.h>

/* A run counts as disturbed beyond either share. */
#define RP_MAX_CONTROL_STRAY 0.03
#define RP_MAX_PREEMPTED_SHARE 0.10

/* In a scenario with this note, only entrants with stable addresses can win. Stored runs hold it.
 */
#define RP_FIXED_ADDRESSES_NOTE                                                                    \
    "The game keeps pointers to what these call sites allocate, so a pool that moves objects "     \
    "cannot win."

enum {
    RP_FIRST_FRAMES = 60
};

/* One entrant against another, from paired rounds. */
typedef struct rp_gain {
    rp_interval speedup;  /* the other's time over this one's */
    rp_interval saved_ns; /* in each frame */
    rp_outcome outcome;
} rp_gain;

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

    rp_interval op_ns; /* a single get or return */
    double get_ns;
    double return_ns;
    double iterate_ns; /* one object's update */

    double frame_p50_ns;
    double frame_p99_ns;
    double frame_max_ns;
    double worst_frame; /* the workload's own number for it */

    double setup_ns;
    double loading_ns;      /* all loading frames together */
    double first_frames_ns; /* the mean of the first RP_FIRST_FRAMES play frames */
    double warm_frame_ns;
    rp_gain warm_over_baseline;
} rp_figures;

typedef struct rp_summary {
    const rp_scenario *scenario;
    size_t play_frames;
    /* The scenario's entrants: the contenders, fastest first, then the control and the floor. */
    rp_figures *entrants;
    size_t ranked_count;
    rp_figures *warmings; /* in the scenario's order, and compared with nothing */

    /* Only a contender can be one of these. All but the first three may be NULL. */
    const rp_figures *baseline;
    const rp_figures *fastest;
    const rp_figures *best_malloc;
    const rp_figures *best_pool;
    const rp_figures *best_stable_pool;
    const rp_figures *leanest; /* by peak resident bytes */

    const rp_figures *control;
    double control_stray;   /* a share; smaller differences are noise */
    double preempted_share; /* of all the time measured */
    bool disturbed;
    double rss_noise_bytes; /* resident sizes closer than this are a tie */
} rp_summary;

/* The summary borrows the scenario, which must have a baseline. */
bool rp_summarize(const rp_scenario *scenario, rp_summary *summary, sc_error *error);
void rp_summary_free(rp_summary *summary);

/* One summary for each scenario, or NULL after setting the error. */
rp_summary *rp_summarize_all(const rp_results *results, sc_error *error);
void rp_summaries_free(rp_summary *summaries, size_t count);

rp_gain rp_gain_over(const rp_summary *summary, const rp_figures *entrant, const rp_figures *other);

#endif
