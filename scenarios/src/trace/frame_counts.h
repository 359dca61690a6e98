/* What the rules for loading need to know of each frame, so that they need no events. */
#ifndef SCENARIOS_TRACE_FRAME_COUNTS_H
#define SCENARIOS_TRACE_FRAME_COUNTS_H

#include <scenarios/trace.h>

typedef struct sc_frame_counts {
    uint32_t frame_count;
    uint32_t long_life;    /* in frames */
    uint32_t built_frames; /* opening frames that build a level, by a sign other than lifetimes */
    uint64_t *spawns;
    uint64_t *despawns;
    uint64_t *lasting; /* the spawns whose objects live for long_life frames, or to the end */
    uint64_t *passing; /* the other spawns */
    uint64_t *bytes, *lasting_bytes;
    uint64_t *lengths_us; /* NULL unless they are a recording's true frames */
} sc_frame_counts;

static inline void sc_count_spawn(sc_frame_counts *counts, uint32_t frame, uint64_t bytes) {
    counts->spawns[frame]++;
    counts->lasting[frame]++;
    counts->bytes[frame] += bytes;
    counts->lasting_bytes[frame] += bytes;
}

static inline void sc_count_despawn(sc_frame_counts *counts, uint32_t frame, uint32_t birth,
                                    uint64_t bytes) {
    counts->despawns[frame]++;
    if (frame - birth < counts->long_life) {
        counts->lasting[birth]--;
        counts->passing[birth]++;
        counts->lasting_bytes[birth] -= bytes;
    }
}

/* All the counts start at 0. A zeroed one may be freed. */
void sc_frame_counts_init(sc_frame_counts *counts, uint32_t frame_count);
void sc_frame_counts_free(sc_frame_counts *counts);

/* sc_trace_detect_loading for a workload whose events are not held. */
bool sc_outline_detect_loading(sc_outline *outline, const sc_frame_counts *counts, sc_error *error);

#endif
