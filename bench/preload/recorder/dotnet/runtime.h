/* The .NET that has loaded the recorder as its profiler. */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_RUNTIME_H
#define BENCH_PRELOAD_RECORDER_DOTNET_RUNTIME_H

#include "hooking/dotnet.h"

/* Its ICorProfilerInfo13, which is set before any callback. */
extern pb_interface *pb_dotnet;

#endif
