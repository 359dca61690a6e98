/* Plays a game's allocations and frees as a trace's events. */
#ifndef SCENARIOS_RECORDING_EVENTS_H
#define SCENARIOS_RECORDING_EVENTS_H

#include "recording/game.h"

/* As sc_stream_play. The slots are those that a builder would give. */
bool sc_game_play_events(sc_recorded_game *game, const sc_outline *outline, sc_event_visitor *visit,
                         void *context, sc_error *error);

#endif
