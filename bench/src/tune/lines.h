/* Adds to a record's list of sentences. */
#ifndef BENCH_TUNE_LINES_H
#define BENCH_TUNE_LINES_H

#include "system/memory.h"

#include <reports/tuning.h>

/* Takes the line over. */
static inline void pb_lines_add(rp_lines *lines, char *line) {
    lines->items = pb_resize(lines->items, lines->count + 1, sizeof *lines->items);
    lines->items[lines->count++] = line;
}

#endif
