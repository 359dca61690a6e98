/* A workload whose events are played, as often as wanted, rather than held. A recording or a
 * heaptrack file is read again for each play, in memory that follows its live objects and frames,
 * and has no limit on events. Any other workload is a trace behind the same calls. */
#ifndef SCENARIOS_STREAM_H
#define SCENARIOS_STREAM_H

#include <scenarios/load.h>

typedef struct sc_stream sc_stream;

/* The content decides the format. `path` names the file in messages and gives the workload its
 * name. The file stays in use until the stream is closed. It may be a pipe, and a recording is then
 * copied to a nameless temporary file. `result` may be NULL. Gives NULL on failure. */
sc_stream *sc_stream_open(FILE *file, const char *path, const sc_load_options *options,
                          sc_load_result *result, sc_error *error);

/* Takes the trace over and zeroes it. */
sc_stream *sc_stream_of_trace(sc_trace *trace);

/* Accepts NULL. */
void sc_stream_close(sc_stream *stream);

/* Lasts as long as the stream. Its loading and its notes may be changed. */
sc_outline *sc_stream_outline(sc_stream *stream);

/* The events in the frames before `frame`, which may be frame_count. */
uint64_t sc_stream_events_before(const sc_stream *stream, uint32_t frame);

/* As sc_trace_peak_live_bytes. */
uint64_t sc_stream_peak_live_bytes(const sc_stream *stream);

/* Equal for two streams of one workload. For a recording it covers counts, not events. */
uint64_t sc_stream_hash(const sc_stream *stream);

/* Takes the next events, all of one frame. A frame comes in any number of calls, and in none if it
 * is empty. Gives false to stop the play, which is no failure. */
typedef bool sc_event_visitor(void *context, uint32_t frame, const sc_event *events, size_t count);

/* Plays every event from the start. Fails if the file has changed or cannot be read again. */
bool sc_stream_play(sc_stream *stream, sc_event_visitor *visit, void *context, sc_error *error);

/* Frames `first` up to `end` of the listed types, which become types 0 onward. Objects that were
 * already live are spawned in one extra loading frame in front. */
typedef struct sc_selection {
    const uint32_t *types; /* NULL for all */
    uint32_t type_count;
    uint32_t first, end;
} sc_selection;

/* Makes a trace of each selection, in one play. No two may share a type. On failure all the traces
 * are zeroed. */
bool sc_stream_select(sc_stream *stream, const sc_selection *parts, size_t count,
                      sc_trace *selected, sc_error *error);
bool sc_trace_select(const sc_trace *trace, sc_selection part, sc_trace *selected, sc_error *error);

/* Gives the whole workload as a trace, and closes the stream, on failure too. */
bool sc_stream_finish(sc_stream *stream, sc_trace *trace, sc_error *error);

#endif
