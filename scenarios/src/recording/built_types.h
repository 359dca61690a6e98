/* An ordinary recording of a .NET game does not show which objects last. There a level's building
 * is known by its types, which are made before play's sites start and then never again. */
#ifndef SCENARIOS_RECORDING_BUILT_TYPES_H
#define SCENARIOS_RECORDING_BUILT_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* When a type's or a site's objects are made, after frame 0. */
typedef struct sc_activity {
    uint32_t first_frame, last_frame;
    uint64_t objects;
    uint64_t late_objects; /* in the second half of the run */
} sc_activity;

typedef struct sc_built_types {
    uint32_t frame_count;
    sc_activity *types, *sites;
    size_t type_count, site_count;
} sc_built_types;

sc_built_types sc_built_types_create(uint32_t frame_count, size_t type_count, size_t site_count);
void sc_built_types_free(sc_built_types *built);

/* Takes the objects in the order of their frames. */
void sc_built_types_add(sc_built_types *built, uint32_t frame, uint32_t type, uint32_t site);

/* The number of opening frames that build a level, or 0. */
uint32_t sc_built_types_end(const sc_built_types *built);

#endif
