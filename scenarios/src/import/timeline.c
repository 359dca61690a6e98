#include "import/timeline.h"

#include "import/number.h"

#include <inttypes.h>
#include <math.h>

sc_timeline sc_timeline_of(const sc_columns *columns, sc_builder *builder) {
    bool is_time = columns->of[SC_ROLE_FRAME] == SC_NO_COLUMN;
    return (sc_timeline){.builder = builder,
                         .column = columns->of[is_time ? SC_ROLE_TIME : SC_ROLE_FRAME],
                         .is_time = is_time,
                         .unit_seconds = columns->unit_seconds,
                         .last_length = SIZE_MAX};
}

void sc_timeline_start(sc_timeline *timeline, int64_t frame) {
    timeline->started = true;
    timeline->frame = frame;
    sc_builder_outline(timeline->builder)->first_frame = frame;
}

/* Rounds to the nearest frame, since a logged time is itself a rounded start of a frame. */
static const char *frame_at_time(sc_timeline *timeline, sc_text cell, int64_t *frame) {
    double seconds;
    if (sc_parse_real(cell, &seconds)) {
        timeline->assumed_seconds = timeline->unit_seconds == 0;
        seconds *= timeline->unit_seconds > 0 ? timeline->unit_seconds : 1;
    } else if (!sc_parse_clock(cell, &seconds)) {
        return "is neither a number nor a time such as 12:30:05.250";
    }
    const sc_outline *outline = sc_builder_outline(timeline->builder);
    if (fabs(seconds / outline->frame_seconds) > 1e15) {
        return "is too large; name the column time_ms, time_us or time_ns if it is not in seconds";
    }
    if (!timeline->started) {
        timeline->first_seconds = seconds;
        sc_timeline_start(timeline, llround(seconds / outline->frame_seconds));
    }
    *frame = outline->first_frame +
             llround((seconds - timeline->first_seconds) / outline->frame_seconds);
    return NULL;
}

bool sc_timeline_follow(sc_timeline *timeline, sc_rows *rows, uint32_t *frames_passed) {
    *frames_passed = 0;
    sc_text cell = sc_rows_cell(rows, timeline->column);
    if (sc_text_equal(cell, (sc_text){timeline->last_text, timeline->last_length})) {
        return true;
    }
    const char *what = timeline->is_time ? "time" : "frame";
    int64_t frame = 0;
    const char *fault =
        timeline->is_time ? frame_at_time(timeline, cell, &frame) : sc_parse_whole(cell, &frame);
    if (fault == NULL && (frame < -SC_MAX_FRAME_NUMBER || frame > SC_MAX_FRAME_NUMBER)) {
        fault = "is too large";
    }
    if (fault != NULL) {
        return SC_ROWS_FAIL(rows, "the %s '%.*s' %s", what, SC_QUOTE(cell), fault);
    }
    if (!timeline->started) {
        sc_timeline_start(timeline, frame);
    }
    if (frame < timeline->frame) {
        return SC_ROWS_FAIL(rows,
                            "the %s %.*s goes backwards, from frame %" PRId64 " to %" PRId64
                            "; sort the rows, or give each session its own file",
                            what, SC_QUOTE(cell), timeline->frame, frame);
    }
    if (frame - sc_builder_outline(timeline->builder)->first_frame >= SC_MAX_FRAMES) {
        return SC_ROWS_FAIL(rows, "at the %s %.*s, the frames span more than the limit of %d%s",
                            what, SC_QUOTE(cell), SC_MAX_FRAMES,
                            timeline->is_time ? "; name the column time_ms, time_us or time_ns if "
                                                "it is not in seconds"
                                              : "");
    }
    *frames_passed = (uint32_t)(frame - timeline->frame);
    timeline->frame = frame;
    timeline->last_length = SIZE_MAX;
    if (cell.length <= sizeof timeline->last_text) {
        timeline->last_length = cell.length;
        memcpy(timeline->last_text, cell.start, cell.length);
    }
    return true;
}

void sc_timeline_note(const sc_timeline *timeline) {
    if (timeline->assumed_seconds) {
        const sc_outline *outline = sc_builder_outline(timeline->builder);
        sc_builder_note(timeline->builder,
                        "The time column names no unit and was read as seconds, %.0f in all. Name "
                        "it time_s, time_ms, time_us or time_ns to be sure.",
                        ceil(outline->frame_count * outline->frame_seconds));
    }
}
