/* Writes what `poolbench allocators` found. */
#ifndef BENCH_ALLOCATORS_REPORT_H
#define BENCH_ALLOCATORS_REPORT_H

#include "allocators/comparison.h"

#include <reports/document.h>
#include <reports/results.h>

void pb_comparisons_write_csv(FILE *out, const pb_comparison *comparisons, size_t count);

/* The answer and the table of one command. */
void pb_comparison_describe(rp_document *document, const pb_comparison *comparison);

/* `run` gives the machine and the versions. Gives false if memory ran out or a write failed. */
bool pb_comparisons_write_markdown(FILE *out, const pb_comparison *comparisons, size_t count,
                                   const rp_results *run);

#endif
