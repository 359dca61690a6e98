/* What `poolbench check` found, and its writer. The strings are borrowed. */
#ifndef REPORTS_CHECK_H
#define REPORTS_CHECK_H

#include <reports/coverage.h>
#include <reports/text.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum rp_rule_kind {
    RP_CHECK_BASELINE, /* allocations a frame, or in all without frames; the limit is the old one */
    RP_CHECK_LOADING,  /* its allocations, against the baseline's */
    RP_CHECK_MEMORY,   /* the bytes that are held as play ends, against the baseline's */
    RP_CHECK_BUDGET,   /* allocations in the mean frame of play */
    RP_CHECK_BURST,    /* and in the busiest */
    RP_CHECK_GROWTH,   /* bytes */
    RP_CHECK_MISSES,
    RP_CHECK_KIND_COUNT
} rp_rule_kind;

typedef enum rp_measure {
    RP_A_FRAME,
    RP_A_SECOND,
    RP_A_BURST, /* in each frame in which it allocates */
    RP_IN_ALL,
    RP_BYTES_KEPT, /* this and the rest are in bytes */
    RP_BYTES_LEAKED,
    RP_BYTES_ASKED
} rp_measure;

/* How a site compares with the baseline's, from the mildest. */
typedef enum rp_rise {
    RP_NOT_BUSIER,
    RP_WITHIN_CHANCE,
    RP_ONE_BURST,       /* in one or two frames, or in a new site's few bursts */
    RP_BUSIER_LATER,    /* only after the point at which the baseline ends */
    RP_LONGER_SCENE,    /* it does the same in each frame, but for more of them */
    RP_FEW_BURSTS,      /* they are larger, and too few to show their usual size */
    RP_LARGE_BURST,     /* the same, where they add much to the whole game's count */
    RP_WIDER_SWING,     /* it holds more, but the baseline's memory moved by nearly as much */
    RP_BUSIER_OR_SPEED, /* by one measure, and the runs do not show which is the site's */
    RP_BUSIER
} rp_rise;

/* Why a rule that did not fail has not passed either. */
typedef enum rp_check_doubt {
    RP_SURE,
    RP_UNSURE_RUN,       /* see rp_saw_the_run */
    RP_UNSURE_HEAP,      /* see rp_saw_the_heap */
    RP_UNSURE_LIFETIMES, /* of managed objects, which only a sizing run has */
    RP_UNSURE_BASELINE,
    RP_UNSURE_LITTLE_WORK,
    RP_UNSURE_ENDED_SOONER, /* see unreached_site */
    RP_UNSURE_UNKNOWN_WORK, /* a run without frames was stopped */
    RP_UNSURE_SITES,        /* its findings may be busier */
    RP_UNSURE_LOADING       /* it fails if the guess at loading is wrong */
} rp_check_doubt;

/* A site, or a log's type, with its part in a rule's figure. */
typedef struct rp_finding {
    const char *label;
    size_t other_sites; /* without names, and counted with it */
    double value;
    double before; /* the baseline's figure, or for misses the tuned size */
    double peak;   /* for misses: what it needs */
    int64_t frame; /* for misses: the first */
    bool leaks;    /* its growth does not slow down */
    /* Against a baseline. */
    rp_measure measure;
    rp_rise change;
    double weight; /* by which they are ordered */
} rp_finding;

typedef struct rp_check_rule {
    bool asked, failed;
    rp_check_doubt doubt;
    double value, limit;
    double kept_bytes, kept_bytes_before; /* by loading */
    double value_with_loading;            /* for RP_UNSURE_LOADING */
    rp_finding *findings;                 /* the worst first */
    size_t finding_count;
} rp_check_rule;

typedef struct rp_checked_run {
    rp_coverage coverage;
    uint32_t play_frames;
    uint32_t guessed_frames; /* of loading */
    double seconds;          /* of play, or of all that has no frames; 0 in a log */
    uint64_t allocations;    /* with loading */
    size_t site_count;       /* of the game's own */
} rp_checked_run;

typedef struct rp_check {
    const char *name;
    const char *obstacle;     /* why no rule could be applied, or NULL */
    bool failed, is_in_doubt; /* any of its rules */
    bool has_frames;
    bool has_sites; /* otherwise it has types */
    bool has_baseline;
    bool leaves_out_drivers;
    bool lacks_lifetimes; /* of its managed objects */
    rp_checked_run now, before;
    const char *unreached_site; /* one of the baseline's, from after the new run's length */
    int64_t busiest_frame;
    double tolerance; /* a share */
    rp_check_rule rules[RP_CHECK_KIND_COUNT];
} rp_check;

/* Gives false after a failed write. */
bool rp_write_check(FILE *out, const rp_check *check, rp_format format);

#endif
