#include "measure/schedule.h"

#include <scenarios/base.h>

#include <stdlib.h>

/* A Williams design: plain rotation would keep each entrant behind the same neighbour, and hand it
 * that neighbour's effect on the caches every time. */
size_t pb_schedule_order(size_t count, size_t rotation, size_t place) {
    if (rotation / count % 2 == 1) {
        place = count - 1 - place;
        /* Backwards too. Otherwise two of three entrants would each have two turns in a row, and
         * so warm caches, and the third never. */
        rotation = count - rotation % count;
    }
    const size_t first_row = place % 2 == 1 ? (place + 1) / 2 : count - place / 2;
    return (first_row + rotation) % count;
}

bool pb_schedule_turns(size_t count, size_t rotation, bool (*turn)(void *user, size_t entrant),
                       void *user) {
    for (size_t place = 0; place < count; place++) {
        if (!turn(user, pb_schedule_order(count, rotation, place))) {
            return false;
        }
    }
    return true;
}

typedef struct open_turns {
    pb_turn_status (*turn)(void *user, size_t entrant);
    void *user;
    bool *ended; /* by entrant */
    size_t left;
} open_turns;

static bool take_open_turn(void *user, size_t entrant) {
    open_turns *turns = user;
    if (turns->ended[entrant]) {
        return true;
    }
    const pb_turn_status result = turns->turn(turns->user, entrant);
    if (result == PB_TURN_WAS_LAST) {
        turns->ended[entrant] = true;
        turns->left--;
    }
    return result != PB_TURN_FAILED;
}

bool pb_schedule_turns_to_end(size_t count, size_t first_rotation,
                              pb_turn_status (*turn)(void *user, size_t entrant), void *user) {
    open_turns turns = {turn, user, sc_alloc(count, sizeof *turns.ended), count};
    for (size_t rotation = first_rotation; turns.left > 0; rotation++) {
        if (!pb_schedule_turns(count, rotation, take_open_turn, &turns)) {
            break;
        }
    }
    free(turns.ended);
    return turns.left == 0;
}

/* `entrants` has room for all, and starts with the baseline. */
static bool run_round(const pb_schedule *schedule, size_t round, size_t *entrants) {
    pb_group group = {entrants, 1, round};
    for (size_t entrant = 1; entrant < schedule->entrant_count; entrant++) {
        if (schedule->takes_part != NULL && !schedule->takes_part(schedule->user, entrant)) {
            continue;
        }
        entrants[group.count++] = entrant;
        if (group.count == schedule->most_in_group) {
            if (!schedule->run_group(schedule->user, &group)) {
                return false;
            }
            group.count = 1;
        }
    }
    if (group.count == 1 && schedule->entrant_count > 1) {
        return true;
    }
    return schedule->run_group(schedule->user, &group);
}

bool pb_schedule_rounds(const pb_schedule *schedule) {
    size_t *entrants = sc_alloc(schedule->entrant_count, sizeof *entrants);
    size_t round = 0;
    while (round < schedule->round_count && run_round(schedule, round, entrants)) {
        round++;
    }
    free(entrants);
    return round == schedule->round_count;
}
