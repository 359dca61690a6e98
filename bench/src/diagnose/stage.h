/* One stage of a diagnosis. It runs in a process of its own, so that the others outlive its crash
 * or its lack of memory. */
#ifndef BENCH_DIAGNOSE_STAGE_H
#define BENCH_DIAGNOSE_STAGE_H

#include "system/answer.h"

#include <reports/diagnosis.h>

/* Gives false after reporting. It hands its record, if it has one, to `answer`. */
typedef bool pb_stage_work(const void *request, pb_answer_taker answer);

/* `wording` may be NULL for a stage without a record. */
rp_stage_outcome pb_run_stage(pb_stage_work *work, const void *request, rp_stage_wording *wording);

void pb_stage_outcome_free(rp_stage_outcome *outcome);

#endif
