/* The one scheduler of rounds and turns, for workers and for copies of a game. It says who runs
 * with whom and in which order; what a turn does is the caller's. Every call stops at the first
 * step that fails, and gives false. */
#ifndef BENCH_MEASURE_SCHEDULE_H
#define BENCH_MEASURE_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>

/* Entrants that are measured together in one round, so that their times pair. */
typedef struct pb_group {
    const size_t *entrants; /* the baseline first */
    size_t count;
    size_t round;
} pb_group;

typedef struct pb_schedule {
    size_t entrant_count; /* entrant 0 is the baseline */
    size_t round_count;
    /* 0 for no limit, or else at least 2. A larger field is split, and the baseline joins every
     * group. */
    size_t most_in_group;
    /* Asked afresh in each round, of all but the baseline. NULL lets everyone in. */
    bool (*takes_part)(void *user, size_t entrant);
    bool (*run_group)(void *user, const pb_group *group);
    void *user;
} pb_schedule;

/* Runs every group of every round. A baseline that all the others have left is not run. */
bool pb_schedule_rounds(const pb_schedule *schedule);

/* Gives one turn to each of `count` entrants, in the order of that rotation. */
bool pb_schedule_turns(size_t count, size_t rotation, bool (*turn)(void *user, size_t entrant),
                       void *user);

typedef enum pb_turn_status {
    PB_TURN_FAILED,
    PB_TURN_GOES_ON,
    PB_TURN_WAS_LAST
} pb_turn_status;

/* Gives turns, in one rotation after another, until each entrant has had its last. */
bool pb_schedule_turns_to_end(size_t count, size_t first_rotation,
                              pb_turn_status (*turn)(void *user, size_t entrant), void *user);

/* Who takes position `place` of a rotation among `count` entrants. Over 2 x count rotations each
 * takes every position, and follows every other, equally often. */
size_t pb_schedule_order(size_t count, size_t rotation, size_t place);

#endif
