/* The promises of trace.h that can only be checked once a trace is whole. Replays rely on them, and
 * a file can claim anything. */
#ifndef SCENARIOS_TRACE_CHECK_H
#define SCENARIOS_TRACE_CHECK_H

#include <scenarios/trace.h>

/* Orders the markers by frame, then by event, and otherwise keeps their order. */
void sc_outline_sort_markers(sc_outline *outline);

/* Sets the loading flags from the ordered markers. */
void sc_outline_flag_loading(sc_outline *outline);

/* Checks the declared fields and the markers against the events. */
bool sc_trace_check(const sc_trace *trace, sc_error *error);

#endif
