/* A workload whose events are played, as often as wanted, rather than held. A recording or a
 * heaptrack file is read again for each play, in memory that follows its live objects and frames,
 * and has no limit on events. Any other workload is a trace behind the same calls. */
#ifndef SCENARIOS_STREAM_H
#define SCENARIOS_STREAM_H

#include <scenarios/load.h>

typedef struct sc_stream sc_stream;

/* As sc_load, but the file stays in use until the stream is closed. A recording that comes through
 * a pipe is copied to a nameless temporary file. Gives NULL on failure. */
sc_stream *sc_stream_open(FILE *file, const char *path, const sc_load_options *options,
                          sc_load_result *result, sc_error *error);

/* Takes the trace over and zeroes it. Gives NULL without memory. */
sc_stream *sc_stream_of_trace(sc_trace *trace);

/* Accepts NULL. */
void sc_stream_close(sc_stream *stream);

/* Everything but the events: the types with their counts and peaks, the frames' number and length,
 * loading, the markers and the notes. Do not read events, event_count, frame_start or a marker's
 * event. sc_trace_set_loading and sc_trace_add_note work on it. */
sc_trace *sc_stream_outline(sc_stream *stream);

/* The events in the frames before `frame`, which may be frame_count. */
uint64_t sc_stream_events_before(const sc_stream *stream, uint32_t frame);

/* False for a recording that showed or marked no frames: its "frames" are slices of the clock. */
bool sc_stream_has_true_frames(const sc_stream *stream);

/* Takes the next events, all of one frame. A frame comes in any number of calls, and in none if it
 * is empty. Gives false to stop the play, which is no failure. */
typedef bool sc_event_visitor(void *context, uint32_t frame, const sc_event *events, size_t count);

/* Plays every event from the start. Fails if the file has changed or cannot be read again. */
bool sc_stream_play(sc_stream *stream, sc_event_visitor *visit, void *context, sc_error *error);

#endif
