/* Why a C# game's objects are missing from its recording. */
#ifndef BENCH_RECORD_DOTNET_H
#define BENCH_RECORD_DOTNET_H

#include <scenarios/recording.h>

/* A sentence for the caller to free, or NULL if the process has no C# objects that were missed. */
char *pb_explain_missed_dotnet(const sc_recorded_process *process, const char *program);

#endif
