/* The answers of `record`, `profile`, `tune` and `race` on one page. Each is worded by its own
 * command's functions, in the process that has its record. */
#ifndef REPORTS_DIAGNOSIS_H
#define REPORTS_DIAGNOSIS_H

#include <reports/allocators.h>
#include <reports/profile.h>
#include <reports/tuning.h>

#define RP_RECORDING_NAME "recording.pbt"
#define RP_SIZING_RUN_NAME "lifetimes.pbt" /* of a .NET game */

enum {
    RP_DIAGNOSIS_FORMATS = RP_FORMAT_HTML + 1
};

/* Words a stage's record as its part of the page. */
typedef void rp_stage_wording(rp_document *document, const void *record);
rp_stage_wording rp_word_profile, rp_word_tuning, rp_word_race;

typedef struct rp_stage_outcome {
    char *failure;                     /* why it has no answer, or NULL */
    char *words[RP_DIAGNOSIS_FORMATS]; /* its answer, by rp_format */
} rp_stage_outcome;

typedef struct rp_diagnosis {
    char *command;   /* as for a shell, like the next two */
    char *keep_line; /* keeps the recording as a baseline */
    char *check_line;
    rp_stage_outcome record, profile, tune, race;
} rp_diagnosis;

/* diagnosis.html and diagnosis.md, which link to the pages beside them. */
bool rp_write_diagnosis(const rp_diagnosis *diagnosis, rp_destination to);
bool rp_write_diagnosis_terminal(FILE *out, const rp_diagnosis *diagnosis);

#endif
