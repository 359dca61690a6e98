/* .NET 10 boxes some structs, and combines delegates, by a short cut that tells no profiler. This
 * closes the short cut in the running process, so that those objects are reported as others are. */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_BOXES_H
#define BENCH_PRELOAD_RECORDER_DOTNET_BOXES_H

#include "runtime.h"

/* The runtime's callbacks. */
pb_result pb_on_module_loaded(pb_interface *self, pb_runtime_id module);
pb_result pb_on_precompiled_method(pb_interface *self, pb_runtime_id function, int *is_used);

#endif
