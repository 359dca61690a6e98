/* Writes a trace as an event log in CSV. */
#ifndef SCENARIOS_EVENT_LOG_H
#define SCENARIOS_EVENT_LOG_H

#include <scenarios/trace.h>

#include <stdio.h>

/* sc_stream_open reads the result back as the same trace, but for its name. Flushes the stream, and
 * fails if a write did. */
bool sc_write_event_log(const sc_trace *trace, FILE *out, sc_error *error);

#endif
