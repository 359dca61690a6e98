/* micro.json: the turns' reports from Google Benchmark, merged into one that its compare.py reads,
 * with a repetition for each round. */
#ifndef BENCH_MICRO_BENCHMARK_REPORT_H
#define BENCH_MICRO_BENCHMARK_REPORT_H

#include "micro/contest.h"

#include <jansson.h>

/* Release it with json_decref. */
json_t *pb_benchmark_report_create(void);

/* Adds the turn that stands for the entrant's latest round, of `rounds` in all. `family` numbers
 * the entrants of all cases. Gives false after reporting. */
bool pb_benchmark_report_add(json_t *report, const pb_entrant *entrant, const pb_turn *turn,
                             size_t family, uint32_t rounds);

bool pb_benchmark_report_write(FILE *out, const json_t *report);

#endif
