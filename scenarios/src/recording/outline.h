/* Plays a game once, for what its outline can say only when the sites are known. */
#ifndef SCENARIOS_RECORDING_OUTLINE_H
#define SCENARIOS_RECORDING_OUTLINE_H

#include "recording/game.h"

/* The builder has the types and no events; it is destroyed, on failure too. Counts the types and
 * the frames' events, spots growing buffers, and marks loading. The caller frees the results. */
bool sc_finish_outline(sc_recorded_game *game, sc_builder *builder, sc_outline *outline,
                       uint64_t **events_before, sc_error *error);

#endif
