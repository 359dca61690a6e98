/* Sends the pauses of .NET's collector. In a sizing run it also forces collections, and sends which
 * objects survive each. */
#ifndef BENCH_PRELOAD_RECORDER_DOTNET_COLLECTIONS_H
#define BENCH_PRELOAD_RECORDER_DOTNET_COLLECTIONS_H

#include "runtime.h"

/* Makes this a sizing run. Gives false if its thread cannot be started. */
bool pb_start_forcing_collections(void);

/* Call as a frame ends, outside the recorder. Does nothing unless this is a sizing run. */
void pb_collect_if_due(void);

/* The runtime's callbacks. */
pb_result pb_on_suspending(pb_interface *self, int reason);
pb_result pb_on_resuming(pb_interface *self);
pb_result pb_on_collection_started(pb_interface *self, int generations, const int *is_collected,
                                   int reason);
pb_result pb_on_collection_finished(pb_interface *self);
pb_result pb_on_moved(pb_interface *self, uint32_t count, const uintptr_t *from,
                      const uintptr_t *to, const size_t *bytes);
pb_result pb_on_surviving(pb_interface *self, uint32_t count, const uintptr_t *starts,
                          const size_t *bytes);

#endif
