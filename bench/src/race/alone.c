#include "race/alone.h"

#include "game/timer.h"
#include "measure/schedule.h"

#include <reports/judge.h>

enum {
    BASELINE,
    FASTEST,
    PAIR
};

typedef struct pairing {
    pb_field *field;
    const pb_launch *launches[PAIR];
    double *costs[PAIR]; /* by round */
    size_t round;
} pairing;

bool pb_alone_is_by_cpu(const pb_game *game) {
    return game->paced || !pb_game_wall_time_tells(game);
}

bool pb_alone_is_by_play(const pb_game *game) {
    return game->work == RP_WORK_FRAME || game->paced;
}

static bool time_play(const pb_launch *launch, pb_game *game, double *cost) {
    pb_copy_result result;
    if (!pb_time_good_copy(launch, game, &result)) {
        return false;
    }
    *cost = pb_alone_is_by_cpu(game) ? result.cost : result.frames.mean_wall_seconds;
    return true;
}

static bool time_turn(void *user, size_t which) {
    pairing *pair = user;
    pb_game *game = &pair->field->game;
    pb_timing timing;
    double *cost = &pair->costs[which][pair->round];
    const bool timed = pb_alone_is_by_play(game)
                           ? time_play(pair->launches[which], game, cost)
                           : pb_time_alone(pair->launches[which], game, 1, &timing, cost);
    if (!timed) {
        return false;
    }
    pb_progress_advance(&pair->field->progress, 1);
    return true;
}

static bool time_round(void *user, const pb_group *both) {
    pairing *pair = user;
    pair->round = both->round;
    return pb_schedule_turns(both->count, both->round, time_turn, pair);
}

bool pb_race_alone(pb_field *field, size_t entrant, size_t rounds, rp_interval *speedup) {
    pairing pair = {.field = field,
                    .launches = {&field->entrants[0].launch, &field->entrants[entrant].launch},
                    .costs = {sc_alloc(rounds, sizeof(double)), sc_alloc(rounds, sizeof(double))}};
    const pb_schedule schedule = {
        .entrant_count = PAIR, .round_count = rounds, .run_group = time_round, .user = &pair};
    const bool timed = pb_schedule_rounds(&schedule);
    *speedup = rp_speedup((rp_times){pair.costs[FASTEST], rounds, 0},
                          (rp_times){pair.costs[BASELINE], rounds, 0});
    free(pair.costs[BASELINE]);
    free(pair.costs[FASTEST]);
    return timed;
}
