/* Turns a table's frame or time column into the builder's frames. */
#ifndef SCENARIOS_IMPORT_TIMELINE_H
#define SCENARIOS_IMPORT_TIMELINE_H

#include "import/columns.h"

#include <scenarios/builder.h>

typedef struct sc_timeline {
    sc_builder *builder;
    size_t column;
    bool is_time;
    double unit_seconds; /* 0 when the column's name gives none */

    bool started;
    bool assumed_seconds;
    int64_t frame; /* the input's own number for the current frame */
    double first_seconds;
    size_t last_length;
    char last_text[32]; /* most rows repeat it */
} sc_timeline;

sc_timeline sc_timeline_of(const sc_columns *columns, sc_builder *builder);

/* Starts at this frame, ahead of the first row. */
void sc_timeline_start(sc_timeline *timeline, int64_t frame);

/* Moves to the row's frame. The caller advances the builder by `frames_passed`. */
bool sc_timeline_follow(sc_timeline *timeline, sc_rows *rows, uint32_t *frames_passed);

/* Notes how times were read. */
void sc_timeline_note(const sc_timeline *timeline);

#endif
