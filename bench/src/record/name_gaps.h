/* What could not be known of a recording's functions and lines, gathered into one note a cause. */
#ifndef BENCH_RECORD_NAME_GAPS_H
#define BENCH_RECORD_NAME_GAPS_H

#include <scenarios/base.h>
#include <scenarios/recording.h>

typedef enum pb_name_gap {
    PB_GAP_NONE,
    PB_GAP_FILE_GONE,
    PB_GAP_FILE_CHANGED,
    PB_GAP_NO_DWARF,
    PB_GAP_PARTLY_NO_DWARF,
    PB_GAP_NO_DEBUG_FILE,
    PB_GAP_BAD_DWARF,
    PB_GAP_NO_DWO,
    PB_GAP_DROPPED_CODE,
    PB_GAP_FOLDED,
    PB_GAP_COUNT
} pb_name_gap;

/* Zeroed when empty. */
typedef struct pb_name_gaps {
    sc_string names[PB_GAP_COUNT]; /* the first few, each in quotes */
    bool more[PB_GAP_COUNT];
} pb_name_gaps;

/* `name` is a module's, or a function's for PB_GAP_FOLDED. */
void pb_name_gaps_add(pb_name_gaps *gaps, pb_name_gap gap, const char *name);

/* Adds the notes to the recording, and empties the gaps. */
void pb_name_gaps_note(pb_name_gaps *gaps, sc_recording *recording);

#endif
