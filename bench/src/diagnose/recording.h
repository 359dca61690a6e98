/* The recording of a diagnosis, made as a race's copies run: after a first run, and in a throw-away
 * view of the files. */
#ifndef BENCH_DIAGNOSE_RECORDING_H
#define BENCH_DIAGNOSE_RECORDING_H

#include "race/race.h"

/* Writes RP_RECORDING_NAME in the request's folder. Gives false after reporting. */
bool pb_record_protected(const pb_race_request *request);

#endif
