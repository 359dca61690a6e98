/* The objects of a collected heap that may still be alive, in a sizing run. A collection names the
 * ranges that survive it and where each goes, and every other object is dead. Start from zero. */
#ifndef SCENARIOS_PBT_COLLECTED_OBJECTS_H
#define SCENARIOS_PBT_COLLECTED_OBJECTS_H

#include <stddef.h>
#include <stdint.h>

typedef struct sc_collected_object {
    uint64_t address;
    uint64_t allocation; /* which of the process's, counted from 0 */
    uint32_t thread;
    uint32_t type;
} sc_collected_object;

typedef struct sc_surviving_range {
    uint64_t from, to, bytes;
} sc_surviving_range;

typedef struct sc_collected_objects {
    sc_collected_object *items;
    size_t count, capacity;
    size_t ordered; /* the first so many, which the last collection left, are in order of address */
    sc_surviving_range *ranges; /* of the collection that is under way */
    size_t range_count, range_capacity;
} sc_collected_objects;

void sc_collected_free(sc_collected_objects *objects);
void sc_collected_add(sc_collected_objects *objects, sc_collected_object object);
void sc_collected_keep(sc_collected_objects *objects, sc_surviving_range range);

/* Ends a collection: moves the survivors, and hands over and drops the rest. */
typedef void sc_death_visitor(void *context, const sc_collected_object *dead);
void sc_collected_sweep(sc_collected_objects *objects, sc_death_visitor *visit, void *context);

#endif
