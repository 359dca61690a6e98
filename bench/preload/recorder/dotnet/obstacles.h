/* Why .NET will not load our profiler. A launcher may have changed the variables that decide it, so
 * they are read inside the game. */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_OBSTACLES_H
#define BENCH_PRELOAD_RECORDER_DOTNET_OBSTACLES_H

#include <scenarios/coverage.h>

sc_obstacle pb_dotnet_obstacle(void);

#endif
