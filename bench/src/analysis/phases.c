#include "analysis/phases.h"

#include <scenarios/recorded_game.h>

#include <sys/param.h>

static void find_play(pb_phases *phases) {
    phases->play_first = phases->first;
    phases->play_end = phases->first;
    phases->play_frames = 0;
    for (uint32_t frame = phases->first; frame < phases->shown_end; frame++) {
        if (!pb_is_play(phases, frame)) {
            continue;
        }
        if (phases->play_frames == 0) {
            phases->play_first = frame;
        }
        phases->play_end = frame + 1;
        phases->play_frames++;
    }
}

pb_phases pb_phases_between(sc_stream *stream, uint32_t first, uint32_t end) {
    const sc_outline *outline = sc_stream_outline(stream);
    const sc_recorded_game *game = sc_stream_game(stream);
    pb_phases phases = {.loading = outline->loading, .first = first, .end = end, .shown_end = end};
    if (game != NULL && !outline->sliced) {
        phases.shown_end = MIN(end, sc_game_facts_of(game)->frame_end_count);
    }
    find_play(&phases);
    return phases;
}

pb_phases pb_phases_of(sc_stream *stream) {
    return pb_phases_between(stream, 0, sc_stream_outline(stream)->frame_count);
}

void pb_take_loading_as_play(pb_phases *phases) {
    phases->loading_is_play = true;
    find_play(phases);
}

void pb_take_guess_as_play(pb_phases *phases, const sc_outline *outline) {
    phases->guess_end = outline->guessed_loading_frames;
    find_play(phases);
}
