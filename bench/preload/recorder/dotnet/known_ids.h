/* What stands for each class, method and assembly that the collector has been told of. Threads
 * share the table without a lock: an entry that is half written or overwritten is merely missing.
 */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_KNOWN_IDS_H
#define BENCH_PRELOAD_RECORDER_DOTNET_KNOWN_IDS_H

#include "runtime.h"

/* Gives 0 for an id that has no value yet. */
uint64_t pb_value_of_id(pb_runtime_id id);
void pb_remember_id(pb_runtime_id id, uint64_t value);

/* Call when an assembly has been unloaded, since its ids may then be given to others. */
void pb_forget_ids(void);

#endif
