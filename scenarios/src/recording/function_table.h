/* The names of a recording's functions. Each is shown by the shortest form that tells it from the
 * others there. */
#ifndef SCENARIOS_RECORDING_FUNCTION_TABLE_H
#define SCENARIOS_RECORDING_FUNCTION_TABLE_H

#include "recording/heap.h"

typedef struct sc_function {
    char *whole; /* its identity */
    char *brief; /* the shortest form, which namesakes share */
    char *shown;
    bool is_managed; /* the recorder has named it, and it has no other form */
} sc_function;

typedef struct sc_function_table {
    sc_function *items; /* for each of the heap's texts; zeroed unless it is a source's function */
    size_t count;
    bool has_rust_hashes; /* in the file, whether or not they are ignored */
} sc_function_table;

sc_function_table sc_function_table_of(const sc_heap *heap, bool ignores_rust_hashes);
void sc_function_table_free(sc_function_table *table);

#endif
