/* The process of a recording that is the game, with its sites, types and frames. */
#ifndef SCENARIOS_RECORDING_GAME_H
#define SCENARIOS_RECORDING_GAME_H

#include "recording/frames.h"
#include "recording/sites.h"
#include "recording/source.h"

struct sc_recorded_game {
    sc_source source;
    sc_heap heap;
    uint32_t process;
    sc_places places;
    uint32_t *calls; /* for each origin: the place on its stack that is its site */
    uint32_t *sites; /* the same, marked by heap and type */
    uint32_t *types; /* for each request */
    /* For each of the first `site_count` places, which include every site. */
    bool *grows_buffers;
    size_t site_count;
    sc_framing framing;
    sc_game_facts facts;
    uint64_t peak_live_bytes; /* by the types' sizes */
    uint64_t stray_frees;     /* known after a whole play */
};

/* Surveys the source's file and makes the stream's outline and `events_before`, which the caller
 * frees. Takes over the source, which has only what sc_source_open needs. Gives NULL on failure. */
sc_recorded_game *sc_game_open(sc_source source, sc_input *input, const sc_load_options *options,
                               sc_outline *outline, uint64_t **events_before, sc_error *error);
void sc_game_close(sc_recorded_game *game);

#endif
