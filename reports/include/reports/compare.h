/* What changed between two runs, and which changes are beyond a threshold and the noise. The
 * method is in docs/reports.md. */
#ifndef REPORTS_COMPARE_H
#define REPORTS_COMPARE_H

#include <reports/summary.h>
#include <reports/text.h>

typedef enum rp_judgement {
    RP_NOT_JUDGED, /* not measured, of a different workload, or the reference itself */
    RP_UNCHANGED,  /* within the threshold, or for memory within the noise */
    RP_UNCLEAR,    /* a time beyond the threshold, but not the noise */
    RP_IMPROVED,
    RP_REGRESSED
} rp_judgement;

typedef struct rp_shift {
    double change; /* new over old, less 1 */
    rp_judgement judgement;
} rp_shift;

typedef struct rp_entrant_change {
    const rp_scenario *scenario;
    const rp_figures *before; /* NULL for an entrant that appeared */
    const rp_figures *after;  /* NULL for one that vanished */
    rp_shift time;            /* as a share of each run's own baseline */
    double time_noise;        /* the largest change in its direction that noise explains */
    rp_shift reserved;
    rp_shift resident;
} rp_entrant_change;

/* Borrows both results. */
typedef struct rp_comparison {
    const rp_results *before;
    const rp_results *after;
    rp_summary *before_summaries;
    rp_summary *after_summaries;
    double threshold;
    rp_entrant_change *changes; /* every entrant but the controls */
    size_t change_count;
    size_t regression_count;
} rp_comparison;

/* `threshold` is a share, such as 0.05. */
rp_comparison rp_compare(const rp_results *before, const rp_results *after, double threshold);
void rp_comparison_free(rp_comparison *comparison);

/* Whether the entrant's time or memory has this judgement. */
bool rp_change_has(const rp_entrant_change *change, rp_judgement judgement);

/* Calls `warn` with a sentence for each way in which the two runs are not alike, and for a
 * run in doubt. */
void rp_comparison_warnings(const rp_comparison *comparison,
                            void (*warn)(void *context, const char *sentence), void *context);

/* The markdown includes the warnings and fits a pull-request comment; the terminal's form leaves
 * the warnings to the caller. Gives false if memory ran out or a write failed. */
bool rp_write_comparison(FILE *out, const rp_comparison *comparison, rp_format format);

#endif
