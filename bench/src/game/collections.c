#include "game/collections.h"

#include <scenarios/base.h>

#include <string.h>
#include <sys/param.h>

enum {
    CHANCE_DIVISOR = 5 /* two runs' collections may differ by one, or by this part of them */
};

/* The sizes are hexadecimal: 1, 4 and 64 MiB of new objects between collections. */
const char *pb_known_collector_setting(size_t index) {
    static const char *const settings[] = {
        "system:DOTNET_GCgen0size=100000", "system:DOTNET_GCgen0size=400000",
        "system:DOTNET_GCgen0size=4000000", "system:DOTNET_gcConcurrent=0"};
    return index < SC_COUNT(settings) ? settings[index] : NULL;
}

bool pb_sets_collector(const pb_allocator *allocator) {
    return strcasestr(allocator->name, ":DOTNET_GC") != NULL;
}

static bool differ(uint64_t a, uint64_t b) {
    return MAX(a, b) - MIN(a, b) > MAX(1, MAX(a, b) / CHANCE_DIVISOR);
}

const char *pb_doubt_of_collector_setting(pb_collections with, pb_collections without) {
    if (!with.are_counted || !without.are_counted) {
        return "The game's collections could not be counted, so this setting is not proven.";
    }
    /* It would seem to have no pause, where it has only put that off. */
    if (with.count == 0) {
        return "The run is too short to hold a collection under this setting.";
    }
    const bool changes_kind = (with.background_pauses == 0) != (without.background_pauses == 0);
    if (!changes_kind && without.count > 0 && !differ(with.count, without.count)) {
        return "The game collected as it does without this setting.";
    }
    return NULL;
}
