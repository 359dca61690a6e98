/* The one pass over a recording's entries, or a trace's events. Only model.c calls it. */
#ifndef BENCH_ANALYSIS_PASS_H
#define BENCH_ANALYSIS_PASS_H

#include "analysis/model.h"

/* The model has its phases, its parts and its rows. `watcher` may be NULL. */
bool pb_make_pass(pb_model *model, const pb_frame_watcher *watcher, sc_error *error);

#endif
