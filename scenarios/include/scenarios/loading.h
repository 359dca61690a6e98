/* Which of a trace's first frames are loading rather than play. */
#ifndef SCENARIOS_LOADING_H
#define SCENARIOS_LOADING_H

#include <scenarios/trace.h>

/* Marks a guessed opening as loading and adds a note, unless the trace's loading is known or a
 * marker covers it already. sc_stream_open calls it. */
bool sc_trace_detect_loading(sc_trace *trace, sc_error *error);

/* Makes the first `frames` frames loading, in place of what was marked or detected at the start. */
void sc_outline_set_loading(sc_outline *outline, uint32_t frames);

#endif
