/* Numbers a recording's modules, code locations and stacks, and writes each when it is new. They
 * are shared by all its processes. A zeroed table is empty. */
#ifndef SCENARIOS_PBT_STACK_TABLE_H
#define SCENARIOS_PBT_STACK_TABLE_H

#include "pbt/encoder.h"
#include "recording/address_space.h"
#include "text/name_table.h"

#include <scenarios/recording.h>

typedef struct sc_stack_table {
    sc_code_file *modules;
    sc_code_location *locations;
    uint32_t module_count, location_count;
    sc_name_table module_numbers, location_numbers, stack_numbers;
} sc_stack_table;

enum {
    SC_RECENT_LOCATIONS = 4096
};

/* One process's latest return addresses, which new stacks mostly share with earlier ones. Zero it
 * whenever a module is mapped. */
typedef struct sc_recent_locations {
    uint64_t addresses[SC_RECENT_LOCATIONS];
    uint32_t numbers[SC_RECENT_LOCATIONS]; /* 1 + the location's, or 0 */
} sc_recent_locations;

void sc_stack_table_free(sc_stack_table *table);

uint32_t sc_stack_table_module(sc_stack_table *table, sc_pbt_encoder *out, sc_code_file file);

/* `address` is that of a call. */
uint32_t sc_stack_table_location(sc_stack_table *table, sc_pbt_encoder *out,
                                 const sc_address_space *space, uint64_t address);

/* `addresses` are at most SC_CHANNEL_MAX_DEPTH return addresses, innermost first. */
uint32_t sc_stack_table_stack(sc_stack_table *table, sc_pbt_encoder *out,
                              const sc_address_space *space, sc_recent_locations *recent,
                              const uint64_t *addresses, size_t depth);

/* A stack whose allocations are objects in one of the game's own heaps. */
typedef struct sc_typed_stack {
    uint32_t stack;
    uint32_t heap;
    uint32_t type; /* any number that tells the heap's types apart */
} sc_typed_stack;

bool sc_stack_table_find_typed(const sc_stack_table *table, sc_typed_stack typed, uint32_t *number);
uint32_t sc_stack_table_typed(sc_stack_table *table, sc_pbt_encoder *out, sc_typed_stack typed,
                              const char *type_name);

#endif
