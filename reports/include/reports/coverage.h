/* How much of a game was seen, and the one wording of what was not. The strings are borrowed. */
#ifndef REPORTS_COVERAGE_H
#define REPORTS_COVERAGE_H

#include <reports/document.h>
#include <scenarios/coverage.h>

/* From the gravest. */
typedef enum rp_blind_spot {
    /* The recording is not of the game's whole run. */
    RP_BLIND_ESCAPE,   /* a program that escaped recording is likelier the game */
    RP_BLIND_LAUNCHER, /* what was recorded is a shell, or did next to nothing */
    RP_BLIND_CUT_OFF,
    RP_BLIND_CRASH,
    RP_BLIND_STATUS, /* it ended with one other than 0 */
    /* Its objects are, or may be, in a heap that was not recorded. */
    RP_BLIND_GAP,     /* the recorder could not reach some calls of malloc */
    RP_BLIND_RUNTIME, /* a runtime with a heap of its own */
    RP_BLIND_GROWTH,  /* resident memory grows in play, and the recorded heaps do not */
    RP_BLIND_OUTSIDE, /* play hardly allocates, and most memory is outside the recorded heaps */
    RP_BLIND_ZONE,    /* play hardly allocates, and most memory is in a few large blocks */
    RP_BLIND_SPOT_COUNT
} rp_blind_spot;

/* A zeroed one has no blind spot, as for a log. Bytes that were not measured are 0. */
typedef struct rp_coverage {
    bool spots[RP_BLIND_SPOT_COUNT];
    sc_ending ending;
    const char *program;     /* that was recorded */
    uint64_t allocations;    /* of its whole run */
    const char *escaped;     /* the busiest program that was not recorded */
    const char *gap;         /* the recorder's own sentence */
    const char *runtime;     /* its name */
    uint64_t resident_bytes; /* at the end of play */
    uint64_t known_bytes;    /* the most that the recorded heaps had held by then */
    int64_t resident_growth_bytes;
    uint64_t unseen_growth_bytes; /* the part of that which the recorded heaps do not explain */
    const char *zone_site;        /* which holds the most in large blocks */
    uint64_t zone_bytes;          /* in all such blocks */
} rp_coverage;

static inline bool rp_has_blind_spot(const rp_coverage *coverage, rp_blind_spot first,
                                     rp_blind_spot last) {
    bool found = false;
    for (rp_blind_spot spot = first; spot <= last; spot++) {
        found |= coverage->spots[spot];
    }
    return found;
}

/* Whether it is the game that was recorded, and from its start to a proper end. */
static inline bool rp_saw_the_run(const rp_coverage *coverage) {
    return !rp_has_blind_spot(coverage, RP_BLIND_ESCAPE, RP_BLIND_STATUS);
}

/* Only then may a report say "not allocation", "no allocations" or "nothing to gain". */
static inline bool rp_saw_the_heap(const rp_coverage *coverage) {
    return !rp_has_blind_spot(coverage, RP_BLIND_ESCAPE, RP_BLIND_LAUNCHER) &&
           !rp_has_blind_spot(coverage, RP_BLIND_GAP, RP_BLIND_ZONE);
}

/* Full sentences: what was not seen, with its figure, and how to see it. The caller frees them. */
char *rp_describe_blind_spot(const rp_coverage *coverage, rp_blind_spot spot);

/* An item under `label` for each blind spot, and nothing if there is none. */
void rp_put_blind_spots(rp_document *document, const char *label, const rp_coverage *coverage);

#endif
