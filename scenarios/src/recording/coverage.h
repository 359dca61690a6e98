/* Works out how much of the game was seen, and notes whatever was not. */
#ifndef SCENARIOS_RECORDING_COVERAGE_H
#define SCENARIOS_RECORDING_COVERAGE_H

#include "recording/game.h"

/* Call when the sites are known, and before the frames of the other calls are dropped. */
sc_coverage sc_find_coverage(const sc_recorded_game *game);
void sc_coverage_free(sc_coverage *coverage);

void sc_note_coverage(sc_recorded_game *game, sc_builder *builder);

#endif
