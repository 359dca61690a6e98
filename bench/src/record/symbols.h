/* Names a recording's code locations from the files on this machine. A zeroed struct is ready. */
#ifndef BENCH_RECORD_SYMBOLS_H
#define BENCH_RECORD_SYMBOLS_H

#include <scenarios/recording.h>

typedef struct pb_symbols {
    struct pb_module_symbols *modules;
    size_t module_count;
    uint32_t named_locations;
} pb_symbols;

void pb_symbols_free(pb_symbols *symbols);

/* Gives the new locations their functions from the symbol tables. That is quick enough to do while
 * the game runs, so a recording that is cut off has names too. */
void pb_symbols_add_functions(pb_symbols *symbols, sc_recording *recording);

/* Adds files, lines and inlined calls, and notes on what is missing. That may take seconds: for
 * when the game has ended. */
void pb_symbols_add_lines(pb_symbols *symbols, sc_recording *recording);

#endif
