/* What `poolbench soak` found, and its table. */
#ifndef REPORTS_SOAK_H
#define REPORTS_SOAK_H

#include <stdbool.h>
#include <stdio.h>

/* Each pair is the peak of the first minutes, then that of the whole run. */
typedef struct rp_soak_row {
    const char *pool;
    const char *order;
    double reserved_bytes[2];
    double resident_bytes[2];
    bool flat;
} rp_soak_row;

bool rp_write_soak(FILE *out, const rp_soak_row *rows, size_t count);

#endif
