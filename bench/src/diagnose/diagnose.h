/* `poolbench diagnose`: record, profile, tune and race, and their answers on one screen. */
#ifndef BENCH_DIAGNOSE_DIAGNOSE_H
#define BENCH_DIAGNOSE_DIAGNOSE_H

#include "race/race.h"

/* The request says for all four what it says for a race. Gives false after reporting; also if only
 * one stage failed, whose failure is then part of the answer. */
bool pb_diagnose(const pb_race_request *request);

#endif
