/* The sentences of a race's answer, and the figures that they share with its tables. */
#ifndef REPORTS_ALLOCATORS_RACE_WORDS_H
#define REPORTS_ALLOCATORS_RACE_WORDS_H

#include <reports/allocators.h>

typedef struct rp_label {
    char text[512];
} rp_label;

/* Its settings without their variables, prefixes and long values. */
rp_label rp_short_name(const char *name);

/* With their intervals: 16.2 (15.1–17.3). The first is in milliseconds. */
rp_number rp_worst_frame(const rp_lead *lead);
rp_number rp_frames_over_budget(const rp_lead *lead);

/* On both of those; empty if there is none. */
const char *rp_worst_verdict(const rp_entrant *entrant);

/* Which part of a run was judged. */
void rp_put_coverage(rp_document *document, const rp_race *race);

/* Of a game that spins, and of one that was ended early in its play. */
void rp_put_limit_warnings(rp_document *document, const rp_race *race);

/* Pools, other builds, and the mallocs that are faster and yet do not win. */
void rp_put_finalists(rp_document *document, const rp_race *race);

void rp_put_winners_gain(rp_document *document, const rp_race *race);

/* The range that is left, and the remedy. */
void rp_put_cannot_tell(rp_document *document, const rp_race *race);

/* The answer, with the notes and warnings that bear on it. */
void rp_put_race_brief(rp_document *document, const rp_race *race);

#endif
