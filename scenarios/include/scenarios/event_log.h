/* Writes a trace as an event log in CSV. */
#ifndef SCENARIOS_EVENT_LOG_H
#define SCENARIOS_EVENT_LOG_H

#include <scenarios/trace.h>

#include <stdio.h>

/* sc_load reads the result back as the same trace, but for its name. The caller flushes the stream
 * and checks it for write errors. */
bool sc_write_event_log(const sc_trace *trace, FILE *out, sc_error *error);

#endif
