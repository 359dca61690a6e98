#include "race/room.h"

#include "game/timer.h"

#include <math.h>

/* Of the free memory, and of the cores. */
static const double usable_share = 0.6;
/* Starting a process alone varies by this much. */
static const double start_seconds = 0.01;

size_t pb_copies_that_fit(pb_room room, const pb_game *game, double copy_bytes, size_t most) {
    double fitting = usable_share * room.available_bytes / fmax(copy_bytes, 1);
    if (game->paced) {
        fitting = fmin(fitting, usable_share * room.cores / game->core_share);
    }
    return (size_t)fmax(1, fmin(fitting, (double)most));
}

bool pb_left_early(const pb_copy_result *beside_others, double first_run_seconds) {
    return beside_others->cpu_seconds <= first_run_seconds / 4 - start_seconds;
}

bool pb_fails_by_itself(size_t own_mishaps, size_t all_mishaps) {
    return own_mishaps >= PB_MOST_TRIES && 2 * own_mishaps > all_mishaps;
}

bool pb_fares_better_alone(const pb_copy_result *beside_others, const pb_copy_result *alone) {
    if (alone->failure != NULL) {
        return false;
    }
    return beside_others->failure != NULL || alone->cpu_seconds > 3 * beside_others->cpu_seconds;
}
