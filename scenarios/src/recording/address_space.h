/* Where a process's modules were loaded, to turn its addresses into a module and an offset. A
 * zeroed space is empty. */
#ifndef SCENARIOS_RECORDING_ADDRESS_SPACE_H
#define SCENARIOS_RECORDING_ADDRESS_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sc_mapping {
    uint64_t start;
    uint64_t end;
    uint64_t bias;   /* address in memory less address in the file */
    uint32_t module; /* the caller's number for it */
} sc_mapping;

typedef struct sc_address_space {
    sc_mapping *mappings; /* in order of address */
    size_t count, capacity;
} sc_address_space;

void sc_address_space_free(sc_address_space *space);

/* Replaces any that it overlaps. Gives false beyond 65,536 mappings. */
bool sc_address_space_map(sc_address_space *space, sc_mapping mapping);

/* Valid until the next change. Gives NULL outside every module. */
const sc_mapping *sc_address_space_find(const sc_address_space *space, uint64_t address);

#endif
