/* The `poolbench` column of an event log. It holds what a trace has beyond its events, one record a
 * row from the top, so that the file stays a plain table of events:
 *
 *     log|version=2|fps=60|origin=engine
 *     type|name=bullet|size=48|prewarm=128
 *     marker|kind=wave|frame=300|event=5120|type=0|frames=60|count=40
 *     note|text=Any words%2C with %XX for awkward bytes
 */
#ifndef SCENARIOS_IMPORT_LOG_RECORDS_H
#define SCENARIOS_IMPORT_LOG_RECORDS_H

#include "import/timeline.h"

enum {
    SC_LOG_VERSION = 2
};

/* Zeroed at first. */
typedef struct sc_log_records {
    sc_origin origin; /* of types without a record */
    uint32_t threads; /* named 0 onward */
    bool has_totals;  /* written by sc_write_event_log */
    bool parallel;
    uint32_t frames, events;

    /* Types and markers wait here, in a trace without events, until all events are read. */
    sc_builder *waiting;
} sc_log_records;

bool sc_log_records_read(sc_log_records *records, sc_text record, sc_rows *rows,
                         sc_timeline *timeline, bool fps_given);

/* Whether the rows are still all that sc_write_event_log wrote. */
bool sc_log_records_intact(const sc_log_records *records, sc_builder *builder);

/* Applies the records once the events are read. */
void sc_log_records_apply(const sc_log_records *records, sc_builder *builder);
void sc_log_records_free(sc_log_records *records);

#endif
