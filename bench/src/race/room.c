#include "race/room.h"

#include <math.h>
#include <sys/wait.h>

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

bool pb_may_be_crowded_out(const pb_copy_result *beside_others, rp_entrant_role role,
                           double first_run_seconds) {
    const bool is_unchanged = role == RP_ENTRANT_BASELINE || role == RP_ENTRANT_CONTROL;
    if (WIFSIGNALED(beside_others->ending.status) && !is_unchanged) {
        return false;
    }
    return beside_others->failure != NULL ||
           beside_others->cpu_seconds <= first_run_seconds / 4 - start_seconds;
}

bool pb_fares_better_alone(const pb_copy_result *beside_others, const pb_copy_result *alone) {
    if (alone->failure != NULL) {
        return false;
    }
    return beside_others->failure != NULL || alone->cpu_seconds > 3 * beside_others->cpu_seconds;
}
