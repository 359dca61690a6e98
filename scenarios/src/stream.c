#include <scenarios/stream.h>

#include "import/importer.h"
#include "recording/events.h"
#include "trace/stream_parts.h"

#include <stdlib.h>

sc_stream *sc_stream_open(FILE *file, const char *path, const sc_load_options *options,
                          sc_load_result *result, sc_error *error) {
    error->message[0] = '\0';
    sc_source source = {.file = file, .start = ftello(file)};
    sc_stream *stream = sc_alloc(1, sizeof *stream);
    sc_input *input = sc_input_create(file, path);
    sc_load_result found = {0};
    bool opened;
    source.format = sc_recognise_heap_format(input);
    if (source.format != NULL) {
        found.format = source.format->name;
        stream->game = sc_game_open(source, input, options, &stream->trace.outline,
                                    &stream->events_before, error);
        opened = stream->game != NULL;
    } else {
        opened = sc_import(input, options, &stream->trace, &found, error);
    }
    sc_input_destroy(input);
    if (!opened) {
        sc_stream_close(stream);
        return NULL;
    }
    if (result != NULL) {
        *result = found;
    }
    return stream;
}

sc_stream *sc_stream_of_trace(sc_trace *trace) {
    sc_stream *stream = sc_alloc(1, sizeof *stream);
    stream->trace = *trace;
    *trace = (sc_trace){0};
    return stream;
}

void sc_stream_close(sc_stream *stream) {
    if (stream != NULL) {
        sc_trace_free(&stream->trace);
        sc_game_close(stream->game);
        free(stream->events_before);
        free(stream);
    }
}

sc_outline *sc_stream_outline(sc_stream *stream) {
    return &stream->trace.outline;
}

sc_recorded_game *sc_stream_game(sc_stream *stream) {
    return stream->game;
}

uint64_t sc_stream_events_before(const sc_stream *stream, uint32_t frame) {
    return stream->game != NULL ? stream->events_before[frame] : stream->trace.frame_start[frame];
}

uint64_t sc_stream_peak_live_bytes(const sc_stream *stream) {
    return stream->game != NULL ? stream->game->peak_live_bytes
                                : sc_trace_peak_live_bytes(&stream->trace);
}

uint64_t sc_stream_hash(const sc_stream *stream) {
    const sc_trace *trace = &stream->trace;
    if (stream->game == NULL) {
        return sc_trace_hash(trace);
    }
    const size_t bytes = ((size_t)trace->outline.frame_count + 1) * sizeof *stream->events_before;
    uint64_t hash = sc_text_hash((sc_text){(const char *)stream->events_before, bytes}, 0);
    for (size_t index = 0; index < trace->outline.type_count; index++) {
        const sc_type *type = &trace->outline.types[index];
        const uint64_t counts[] = {type->size, type->spawns, type->despawns, type->peak_live};
        hash = sc_text_hash((sc_text){(const char *)counts, sizeof counts}, hash);
    }
    return hash;
}

bool sc_stream_play(sc_stream *stream, sc_event_visitor *visit, void *context, sc_error *error) {
    const sc_trace *trace = &stream->trace;
    if (stream->game != NULL) {
        return sc_game_play_events(stream->game, &trace->outline, visit, context, error);
    }
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        uint32_t start = trace->frame_start[frame];
        uint32_t count = trace->frame_start[frame + 1] - start;
        if (count > 0 && !visit(context, frame, trace->events + start, count)) {
            break;
        }
    }
    return true;
}

bool sc_stream_finish(sc_stream *stream, sc_trace *trace, sc_error *error) {
    bool whole = true;
    if (stream->game != NULL) {
        whole = sc_stream_select(stream, &(sc_selection){.end = stream->trace.outline.frame_count},
                                 1, trace, error);
    } else {
        *trace = stream->trace;
        stream->trace = (sc_trace){0};
    }
    sc_stream_close(stream);
    return whole;
}
