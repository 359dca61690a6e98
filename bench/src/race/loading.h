/* Which of a command's first frames are loading, when neither the game nor the user says? The guess
 * needs to know what memory each frame keeps, so the command is recorded once, and the answer is
 * the one that `profile` would give. */
#ifndef BENCH_RACE_LOADING_H
#define BENCH_RACE_LOADING_H

#include "game/launch.h"

typedef enum pb_guess {
    PB_GUESS_FAILED,       /* and has been reported */
    PB_GUESS_NOT_RECORDED, /* as when the game has a malloc of its own */
    PB_GUESS_MADE
} pb_guess;

pb_guess pb_guess_loading(const pb_launch *launch, pb_game *game, uint64_t *loading_frames);

#endif
