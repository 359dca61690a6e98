/* What is loading, and what is play? The outline's flags come from the game's markers, from
 * --loading or from the guess in <scenarios/loading.h>. Commands ask here, and not the outline. */
#ifndef BENCH_ANALYSIS_PHASES_H
#define BENCH_ANALYSIS_PHASES_H

#include <scenarios/stream.h>

/* Frames are counted from the outline's first. In a recording without frames they are slices. */
typedef struct pb_phases {
    const bool *loading;           /* borrowed from the outline */
    uint32_t first, end;           /* the frames that are covered */
    uint32_t shown_end;            /* what follows a recording's last present is no frame */
    bool loading_is_play;          /* see pb_take_loading_as_play */
    uint32_t guess_end;            /* see pb_take_guess_as_play */
    uint32_t play_first, play_end; /* a log may mark loading between these too */
    uint32_t play_frames;
} pb_phases;

/* The phases of frames `first` up to `end`, or of them all. */
pb_phases pb_phases_between(sc_stream *stream, uint32_t first, uint32_t end);
pb_phases pb_phases_of(sc_stream *stream);

/* For frames that hold no play, and are to be described all the same. */
void pb_take_loading_as_play(pb_phases *phases);

/* Takes as play the frames that were only guessed to be loading, but for the first. */
void pb_take_guess_as_play(pb_phases *phases, const sc_outline *outline);

static inline bool pb_is_covered(const pb_phases *phases, uint32_t frame) {
    return frame >= phases->first && frame < phases->end;
}

static inline bool pb_is_shown(const pb_phases *phases, uint32_t frame) {
    return frame >= phases->first && frame < phases->shown_end;
}

static inline bool pb_is_play(const pb_phases *phases, uint32_t frame) {
    const bool is_taken = phases->loading_is_play || (frame > 0 && frame < phases->guess_end);
    return pb_is_shown(phases, frame) && (is_taken || !phases->loading[frame]);
}

#endif
