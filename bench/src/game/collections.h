/* The settings of .NET's collector that are known to matter, and the proof that one took effect.
 * The runtime ignores a wrong name or value in silence, so the proof is in how the game collects.
 */
#ifndef BENCH_GAME_COLLECTIONS_H
#define BENCH_GAME_COLLECTIONS_H

#include "system/allocator.h"

#include <stdint.h>

/* Of one run with the probe. */
typedef struct pb_collections {
    bool has_dotnet;
    bool are_counted; /* .NET took the probe as its profiler */
    uint64_t count;   /* that the game did not ask for, and after its first frame if it has any */
    uint64_t background_pauses;
} pb_collections;

/* Each is an item for pb_allocators_add; NULL past the last. */
const char *pb_known_collector_setting(size_t index);

bool pb_sets_collector(const pb_allocator *allocator);

/* Why a race can show nothing of a setting, as a static sentence; or NULL if it took effect. */
const char *pb_doubt_of_collector_setting(pb_collections with, pb_collections without);

#endif
