/* The functions in a module's symbol table, and their names as programmers write them. */
#ifndef BENCH_RECORD_SYMBOL_TABLE_H
#define BENCH_RECORD_SYMBOL_TABLE_H

#include "record/address_ranges.h"

#include <elfutils/libdwfl.h>

/* A zeroed table is empty. */
typedef struct pb_symbol_table {
    Dwfl *session;
    Dwfl_Module *module;
    pb_address_ranges functions; /* owned by their indexes in the table */
} pb_symbol_table;

/* Reads all that it will need of the file. Free the table before the file. */
void pb_symbol_table_read(pb_symbol_table *table, Elf *elf);
void pb_symbol_table_free(pb_symbol_table *table);

/* Mangled, or empty for an unknown address. Lives as long as the table. */
const char *pb_symbol_at(pb_symbol_table *table, uint64_t address);

/* Whether functions from different lines of the source share the code at this address. */
bool pb_symbol_is_folded(pb_symbol_table *table, uint64_t address);

/* A C++ or Rust name made readable, or any other as it is. The caller frees it. */
char *pb_demangle(const char *symbol);

#endif
