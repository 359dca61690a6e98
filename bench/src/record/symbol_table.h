/* The functions in a module's symbol table. */
#ifndef BENCH_RECORD_SYMBOL_TABLE_H
#define BENCH_RECORD_SYMBOL_TABLE_H

#include "record/address_ranges.h"

#include <elfutils/libdwfl.h>

/* A zeroed table is empty. */
typedef struct pb_symbol_table {
    Dwfl *session;
    Dwfl_Module *module;
    /* An owner is the index in the table, with that of a static function's file above it. */
    pb_address_ranges functions;
} pb_symbol_table;

/* Reads all that it will need of the file. Free the table before the file. */
void pb_symbol_table_read(pb_symbol_table *table, Elf *elf);
void pb_symbol_table_free(pb_symbol_table *table);

/* Mangled, or empty for an unknown address. Lives as long as the table. */
const char *pb_symbol_at(pb_symbol_table *table, uint64_t address);

/* The source file of a static function, or empty. Lives as long as the table. */
const char *pb_symbol_file_at(pb_symbol_table *table, uint64_t address);

/* Whether functions from different lines of the source share the code at this address. */
bool pb_symbol_is_folded(pb_symbol_table *table, uint64_t address);

#endif
