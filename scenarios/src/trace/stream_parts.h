#ifndef SCENARIOS_TRACE_STREAM_PARTS_H
#define SCENARIOS_TRACE_STREAM_PARTS_H

#include <scenarios/recorded_game.h>

struct sc_stream {
    sc_trace trace; /* of a game, only its outline is filled in */
    sc_recorded_game *game;
    uint64_t *events_before;
};

#endif
