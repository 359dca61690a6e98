/* What `poolbench check` found, and its writer. The strings are borrowed. */
#ifndef REPORTS_CHECK_H
#define REPORTS_CHECK_H

#include <reports/text.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum rp_rule_kind {
    RP_CHECK_BASELINE, /* allocations a frame, or in all without frames; the limit is the old one */
    RP_CHECK_BUDGET,   /* allocations in the mean frame of play */
    RP_CHECK_BURST,    /* and in the busiest */
    RP_CHECK_GROWTH,   /* bytes */
    RP_CHECK_MISSES,
    RP_CHECK_KIND_COUNT
} rp_rule_kind;

/* A site, or a log's type, with its part in a rule's figure. */
typedef struct rp_finding {
    const char *label;
    double value;
    double before; /* the baseline's figure, or for misses the tuned size */
    double peak;   /* for misses: what it needs */
    int64_t frame; /* for misses: the first */
    bool leaks;    /* its growth does not slow down */
} rp_finding;

typedef struct rp_check_rule {
    bool asked, failed;
    double value, limit;
    rp_finding *findings; /* the worst first; only in a rule that failed */
    size_t finding_count;
} rp_check_rule;

typedef struct rp_check {
    const char *name;
    bool failed; /* any of its rules */
    bool has_frames;
    bool has_sites; /* otherwise it has types */
    uint32_t play_frames;
    int64_t busiest_frame;
    double tolerance; /* a share */
    rp_check_rule rules[RP_CHECK_KIND_COUNT];
} rp_check;

/* Gives false after a failed write. */
bool rp_write_check(FILE *out, const rp_check *check, rp_format format);

#endif
