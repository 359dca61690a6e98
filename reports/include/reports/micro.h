/* What `poolbench micro` found, and its writers. The strings are borrowed. */
#ifndef REPORTS_MICRO_H
#define REPORTS_MICRO_H

#include <reports/statistics.h>
#include <reports/text.h>

#include <stdint.h>

typedef struct rp_micro_row {
    const char *label; /* unique in its case, and the same in every case */
    const char *strategy;
    const char *allocator;
    const char *provider;
    double op_ns, op_ns_min, op_ns_max;
    rp_interval speedup; /* over the system malloc */
    rp_interval of_best; /* its time over the best malloc's */
    uint32_t rounds;
} rp_micro_row;

/* Cases of one size and thread count follow each other, and the first has every row of the rest. */
typedef struct rp_micro_case {
    const char *name;
    uint32_t object_size, threads, batch;
    rp_micro_row *rows;
    size_t row_count;
    const rp_micro_row *best_malloc;
    const rp_micro_row *headline; /* the pool that the summary leads with; may be NULL */
} rp_micro_case;

bool rp_write_micro_csv(FILE *out, const rp_micro_case *cases, size_t count);

/* The headline ratios, and a table for each thread count: at one object size on a terminal, and at
 * all of them in markdown. */
bool rp_write_micro_summary(FILE *out, const rp_micro_case *cases, size_t count, rp_format format);

#endif
