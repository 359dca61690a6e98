#include "analysis.h"
#include "fuzz.h"

#include <scenarios/event_log.h>
#include <scenarios/pbt.h>
#include <scenarios/stream.h>

#include <stdlib.h>

static void require(bool holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "finding: %s\n", otherwise);
        abort();
    }
}

static bool load(const void *data, size_t size, sc_trace *trace, sc_error *error) {
    FILE *file = fmemopen((void *)data, size, "rb");
    sc_stream *stream = sc_stream_open(file, "fuzz", &(sc_load_options){0}, NULL, error);
    bool loaded = false;
    if (stream != NULL) {
        loaded = sc_stream_finish(stream, trace, error);
    }
    fclose(file);
    return loaded;
}

static bool recognised(const sc_importer *importer, const sc_heap_format *format,
                       const uint8_t *data, size_t size) {
    FILE *file = fmemopen((void *)data, size, "rb");
    sc_input *input = sc_input_create(file, "fuzz");
    sc_text head = sc_input_peek(input, SC_HEAD_BYTES);
    bool known = head.length > 0 &&
                 ((importer != NULL && importer->recognises(head, &(sc_load_options){0})) ||
                  (format != NULL && format->recognises(input)));
    sc_input_destroy(input);
    fclose(file);
    return known;
}

static void require_round_trip(const sc_trace *trace,
                               bool (*write)(const sc_trace *, FILE *, sc_error *)) {
    char *bytes;
    size_t size;
    sc_error error;
    sc_trace again;
    FILE *out = open_memstream(&bytes, &size);
    require(write(trace, out, &error), error.message);
    fclose(out);
    require(load(bytes, size, &again, &error), error.message);
    require(sc_trace_hash(&again) == sc_trace_hash(trace), "other events after a round trip");
    require(again.outline.marker_count == trace->outline.marker_count &&
                again.outline.note_count == trace->outline.note_count &&
                again.outline.frame_seconds == trace->outline.frame_seconds,
            "other markers, notes or frames after a round trip");
    for (uint32_t i = 0; i < trace->outline.type_count; i++) {
        require(strcmp(again.outline.types[i].name, trace->outline.types[i].name) == 0 &&
                    again.outline.types[i].traits == trace->outline.types[i].traits,
                "another type after a round trip");
    }
    sc_trace_free(&again);
    free(bytes);
}

void fuzz_workload(const sc_importer *importer, const sc_heap_format *format, const uint8_t *data,
                   size_t size) {
    sc_trace trace;
    sc_error error;
    if (!recognised(importer, format, data, size)) {
        return;
    }
    if (!load(data, size, &trace, &error)) {
        require(strncmp(error.message, "fuzz:", 5) == 0, "a failure does not name the file");
        return;
    }
    for (uint32_t i = 0; i < trace.event_count; i++) {
        sc_event event = trace.events[i];
        require(event.type < trace.outline.type_count &&
                    event.thread < trace.outline.thread_count &&
                    event.slot < trace.outline.types[event.type].peak_live,
                "an event is out of range");
    }
    if (trace.event_count < 2000) { /* longer ones only slow the search */
        require_round_trip(&trace, sc_write_event_log);
        require_round_trip(&trace, sc_pbt_write);
        sc_trace part;
        require(sc_trace_select(&trace,
                                (sc_selection){.first = trace.outline.frame_count / 2,
                                               .end = trace.outline.frame_count},
                                &part, &error),
                error.message);
        sc_trace_free(&part);
    }
    sc_trace_free(&trace);
    fuzz_analysis(data, size);
}
