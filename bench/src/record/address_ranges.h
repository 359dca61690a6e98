/* Finds which function or compilation unit holds an address. libdw's own searches are linear, and
 * need tables that clang does not write. A zeroed set is empty. */
#ifndef BENCH_RECORD_ADDRESS_RANGES_H
#define BENCH_RECORD_ADDRESS_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pb_address_range {
    uint64_t start;
    uint64_t end;
    uint64_t owner; /* the caller's number for it; the highest wins among equal starts */
} pb_address_range;

typedef struct pb_address_ranges {
    pb_address_range *items;
    size_t count;
    bool sorted;
} pb_address_ranges;

void pb_address_ranges_add(pb_address_ranges *ranges, pb_address_range range);

/* Valid until the next addition. Gives NULL if no range holds the address. */
const pb_address_range *pb_address_ranges_find(pb_address_ranges *ranges, uint64_t address);

#endif
