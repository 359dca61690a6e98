#ifndef SCENARIOS_TRACE_STREAM_PARTS_H
#define SCENARIOS_TRACE_STREAM_PARTS_H

#include <scenarios/recorded_game.h>

struct sc_stream {
    sc_trace trace; /* a game's outline, or else the whole workload */
    sc_recorded_game *game;
    uint64_t *events_before;
};

#endif
