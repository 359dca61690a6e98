/* The rows of a model's tables. Only model.c calls these. */
#ifndef BENCH_ANALYSIS_SITE_TABLE_H
#define BENCH_ANALYSIS_SITE_TABLE_H

#include "analysis/model.h"

/* Before the pass: the sites, stacks and requests, with nothing counted. */
void pb_list_sites(pb_model *model);

/* After it: the sizes, and the sites' keys. */
void pb_list_sizes(pb_model *model);

#endif
