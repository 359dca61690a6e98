#include <scenarios/event_log.h>
#include <scenarios/words.h>

#include "import/log_records.h"
#include "import/log_text.h"
#include "import/number.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static void write_count(FILE *out, const char *key, uint32_t value) {
    if (value != 0) {
        fprintf(out, "|%s=%" PRIu32, key, value);
    }
}

/* The fewest digits that read back exactly, with a point in every locale. */
static void write_real(FILE *out, const char *key, double value) {
    char text[40];
    double read = 0;
    for (int digits = 15; digits <= 17 && read != value; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        char *comma = strchr(text, ',');
        if (comma != NULL) {
            *comma = '.';
        }
        sc_parse_real(sc_text_of(text), &read);
    }
    if (value != 0) {
        fprintf(out, "|%s=%s", key, text);
    }
}

static void write_text(FILE *out, const char *key, const char *text) {
    if (text != NULL) {
        char *escaped = sc_log_escape(text);
        fprintf(out, "|%s=%s", key, escaped);
        free(escaped);
    }
}

static void write_totals(FILE *out, const sc_trace *trace) {
    fprintf(out, "log|version=%d|events=%" PRIu32 "|frames=%" PRIu32 "|first_frame=%" PRId64,
            SC_LOG_VERSION, trace->event_count, trace->outline.frame_count,
            trace->outline.first_frame);
    double fps = (double)(int64_t)(1 / trace->outline.frame_seconds + 0.5);
    if (fps > 0 && 1 / fps == trace->outline.frame_seconds) {
        write_real(out, "fps", fps);
    } else {
        write_real(out, "frame_seconds", trace->outline.frame_seconds);
    }
    write_count(out, "threads", trace->outline.thread_count);
    write_count(out, "parallel", trace->outline.parallel);
    write_count(out, "lower_bound", trace->outline.lower_bound);
}

static void write_type(FILE *out, const sc_type *type) {
    fputs("type", out);
    write_text(out, "name", type->name);
    write_text(out, "site", type->site);
    write_count(out, "size", type->size);
    write_count(out, "prewarm", type->prewarm);
    write_count(out, "cap", type->cap);
    write_real(out, "cost_ns", type->cost_ns);
    if (type->origin != SC_ORIGIN_NATIVE) {
        fprintf(out, "|origin=%s", sc_origin_words[type->origin]);
    }
    const char *before = "|traits=";
    for (unsigned bit = 0; sc_trait_words[bit] != NULL; bit++) {
        if (type->traits & 1U << bit) {
            fprintf(out, "%s%s", before, sc_trait_words[bit]);
            before = "+";
        }
    }
}

static void write_marker(FILE *out, const sc_marker *marker) {
    fprintf(out, "marker|kind=%s", sc_marker_words[marker->kind]);
    write_count(out, "frame", marker->frame);
    write_count(out, "event", marker->event);
    write_count(out, "type", marker->type);
    write_count(out, "frames", marker->frames);
    write_count(out, "count", marker->count);
}

/* Ends the row with its record, if it has one. */
static void end_row(FILE *out, const sc_trace *trace, uint32_t row) {
    uint32_t notes = 1 + trace->outline.type_count;
    uint32_t markers = notes + trace->outline.note_count;
    if (row == 0) {
        write_totals(out, trace);
    } else if (row < notes) {
        write_type(out, &trace->outline.types[row - 1]);
    } else if (row < markers) {
        fputs("note", out);
        write_text(out, "text", trace->outline.notes[row - notes]);
    } else if (row < markers + trace->outline.marker_count) {
        write_marker(out, &trace->outline.markers[row - markers]);
    }
    fputc('\n', out);
}

/* The type's label as a CSV cell. */
static char *type_cell(const char *name) {
    char *label = sc_log_label(name);
    if (strpbrk(label, ",;\"") == NULL) {
        return label;
    }
    sc_string quoted = {0};
    FILE *out = sc_string_stream(&quoted);
    csv_fwrite(out, label, strlen(label));
    free(label);
    return sc_string_finish(&quoted);
}

static void write_rows(const sc_trace *trace, char *const *cells, FILE *out) {
    fputs("frame,op,type,id,size,thread,poolbench\n", out);
    uint32_t row = 0;
    for (uint32_t frame = 0; frame < trace->outline.frame_count && !ferror(out); frame++) {
        for (; row < trace->frame_start[frame + 1]; row++) {
            sc_event event = trace->events[row];
            fprintf(out, "%" PRId64 ",%s,%s,%" PRIu32 ",%" PRIu32 ",%u,",
                    trace->outline.first_frame + frame, event.despawn ? "despawn" : "spawn",
                    cells[event.type], event.slot, trace->outline.types[event.type].size,
                    (unsigned)event.thread);
            end_row(out, trace, row);
        }
    }
    const uint32_t last_record_row =
        trace->outline.type_count + trace->outline.note_count + trace->outline.marker_count;
    for (; row <= last_record_row; row++) {
        fputs(",,,,,,", out);
        end_row(out, trace, row);
    }
}

bool sc_write_event_log(const sc_trace *trace, FILE *out, sc_error *error) {
    const sc_outline *outline = &trace->outline;
    char **cells = sc_alloc(outline->type_count, sizeof *cells);
    for (uint32_t type = 0; type < outline->type_count; type++) {
        cells[type] = type_cell(outline->types[type].name);
    }
    write_rows(trace, cells, out);
    for (uint32_t type = 0; type < outline->type_count; type++) {
        free(cells[type]);
    }
    free(cells);
    if (fflush(out) != 0 || ferror(out)) {
        return sc_fail(error, "%s", strerror(errno));
    }
    return true;
}
