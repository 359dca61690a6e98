/* Which frames a game has called loading, with poolbench_loading(). A frame is loading if it ends
 * while the game loads, or if the game allocated, freed or spent a millisecond loading in it. */
#ifndef SCENARIOS_RECORDING_DECLARED_LOADING_H
#define SCENARIOS_RECORDING_DECLARED_LOADING_H

#include <scenarios/builder.h>
#include <scenarios/recorded_game.h>

/* Start from zero. */
typedef struct sc_declared_loading {
    bool is_on;
    bool was_busy;     /* in the current frame, while it was on */
    uint32_t first;    /* the frame in which it was turned on */
    uint32_t frame;    /* of the last entry */
    uint64_t clock_us; /* as last read */
    uint64_t since_us; /* when it was turned on, or the frame began if that is later */
} sc_declared_loading;

/* Takes every entry of a play, and then the end. Both add markers to the builder. */
void sc_follow_loading(sc_declared_loading *loading, uint32_t frame, const sc_entry *entries,
                       size_t count, sc_builder *builder);
void sc_end_loading(const sc_declared_loading *loading, sc_builder *builder);

#endif
