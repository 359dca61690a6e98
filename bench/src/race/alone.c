#include "race/alone.h"

#include "game/timer.h"
#include "measure/schedule.h"
#include "race/conclusion.h"

#include <reports/judge.h>

#include <math.h>

enum {
    BASELINE,
    ENTRANT,
    PAIR
};

/* One run's seconds for each unit of the game's work. NAN where it was not measured. */
typedef struct run_costs {
    double cpu, wall;
} run_costs;

typedef struct pairing {
    pb_field *field;
    bool whole_runs; /* which hyperfine can time */
    const pb_launch *launches[PAIR];
    run_costs *costs[PAIR]; /* by round */
    size_t round;
} pairing;

bool pb_alone_is_by_play(const pb_game *game) {
    return game->work != RP_WORK_RUN || game->paced;
}

static double wall_cost(const pb_game *game, const pb_copy_result *result) {
    if (game->work == RP_WORK_FRAME) {
        return result->frames.mean_wall_seconds;
    }
    if (game->work == RP_WORK_ALLOCATION) {
        return result->ending.wall_seconds / result->allocations;
    }
    return result->ending.wall_seconds;
}

static bool time_play(const pb_launch *launch, pb_game *game, run_costs *costs) {
    pb_copy_result result;
    if (!pb_time_good_copy(launch, game, &result)) {
        return false;
    }
    *costs = (run_costs){result.cost, wall_cost(game, &result)};
    return true;
}

static bool time_whole_run(const pb_launch *launch, pb_game *game, run_costs *costs) {
    pb_timing timing;
    costs->cpu = NAN;
    return pb_time_alone(launch, game, 1, &timing, &costs->wall);
}

static bool time_turn(void *user, size_t which) {
    pairing *pair = user;
    pb_game *game = &pair->field->game;
    run_costs *costs = &pair->costs[which][pair->round];
    const bool timed = pair->whole_runs ? time_whole_run(pair->launches[which], game, costs)
                                        : time_play(pair->launches[which], game, costs);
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

#define SPEEDUP(figure)                                                                            \
    rp_speedup(RP_TIMES_OF(pair.costs[ENTRANT], rounds, figure),                                   \
               RP_TIMES_OF(pair.costs[BASELINE], rounds, figure))

bool pb_race_alone(pb_field *field, size_t entrant, size_t rounds, rp_alone *alone) {
    const pb_game *game = &field->game;
    /* Another build may leave its game in the background, where hyperfine would not follow. */
    const bool is_build = field->entrants[entrant].record.role == RP_ENTRANT_COMMAND;
    pairing pair = {
        .field = field,
        .whole_runs = !pb_alone_is_by_play(game) && !is_build,
        .launches = {&field->entrants[0].launch, &field->entrants[entrant].launch},
        .costs = {sc_alloc(rounds, sizeof(run_costs)), sc_alloc(rounds, sizeof(run_costs))}};
    const pb_schedule schedule = {
        .entrant_count = PAIR, .round_count = rounds, .run_group = time_round, .user = &pair};
    const bool timed = pb_schedule_rounds(&schedule);
    *alone = pb_alone_of(SPEEDUP(cpu), SPEEDUP(wall), game->paced);
    free(pair.costs[BASELINE]);
    free(pair.costs[ENTRANT]);
    return timed;
}
