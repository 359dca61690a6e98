/* The recording of a diagnosis, made as a race's copies run: after a first run, and in a throw-away
 * view of the files. */
#ifndef BENCH_DIAGNOSE_RECORDING_H
#define BENCH_DIAGNOSE_RECORDING_H

#include "race/race.h"

/* Writes RP_RECORDING_NAME in the request's folder, and for a .NET game with frames
 * RP_SIZING_RUN_NAME. Gives false after reporting. */
bool pb_record_protected(const pb_race_request *request);

/* The path of either, for the caller to free. */
char *pb_recording_path(const pb_race_request *request, const char *name);

#endif
