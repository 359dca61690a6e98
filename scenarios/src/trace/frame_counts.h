/* What the rules for loading need to know of each frame, so that they need no events. */
#ifndef SCENARIOS_TRACE_FRAME_COUNTS_H
#define SCENARIOS_TRACE_FRAME_COUNTS_H

#include <scenarios/trace.h>

typedef struct sc_frame_counts {
    uint32_t frame_count;
    uint32_t long_life; /* in frames */
    uint64_t *spawns;
    uint64_t *despawns;
    uint64_t *lasting; /* the spawns whose objects live for long_life frames, or to the end */
} sc_frame_counts;

/* All the counts start at 0. A zeroed one may be freed. */
void sc_frame_counts_init(sc_frame_counts *counts, uint32_t frame_count);
void sc_frame_counts_free(sc_frame_counts *counts);

/* sc_trace_detect_loading for a workload whose events are not held. */
bool sc_outline_detect_loading(sc_outline *outline, const sc_frame_counts *counts, sc_error *error);

#endif
