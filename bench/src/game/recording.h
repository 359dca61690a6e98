/* A recording that is made as copies run: by `poolbench record`, in a throw-away view of the files.
 */
#ifndef BENCH_GAME_RECORDING_H
#define BENCH_GAME_RECORDING_H

#include "game/launch.h"
#include "game/scratch.h"

typedef struct pb_recorded_copy {
    pb_scratch recording; /* empty if `record` made none */
    pb_scratch errors;
} pb_recorded_copy;

/* The `record` command with the game's limits, for a user or for us. The words end in NULL. */
char **pb_record_words(const char *const *command, const pb_game *game, const char *poolbench,
                       const char *path);
void pb_record_words_free(char **words);

/* Records the launch's command, however that ends. Gives false after reporting; close the copy
 * either way. */
bool pb_record_copy(const pb_launch *launch, pb_game *game, pb_recorded_copy *copy);
void pb_recorded_copy_close(pb_recorded_copy *copy);

#endif
