#include "game/game.h"

#include <scenarios/game_frames.h>

#include <stdlib.h>

enum {
    LEAST_PLAY_FRAMES = 10 /* fewer are a splash screen's */
};

/* A game that sleeps for more of its time than this paces itself. */
static const double most_sleep_share = 0.25;

static bool plays_in_frames(const pb_game *game, const pb_copy_result *first) {
    const pb_frame_times *frames = &first->frames;
    if (game->frames != 0 || game->seconds > 0) {
        return frames->count >= SC_LEAST_LOOP_FRAMES;
    }
    const double closing_seconds =
        first->cpu_seconds - frames->loading_seconds - frames->play_seconds;
    return frames->count >= LEAST_PLAY_FRAMES && closing_seconds < frames->play_seconds;
}

static void choose_work(pb_game *game, const pb_copy_result *first) {
    const bool out_of_time = game->seconds > 0 && first->ending.wall_seconds >= game->seconds;
    if (plays_in_frames(game, first)) {
        game->work = RP_WORK_FRAME;
        game->seconds = 0;
        if (out_of_time) {
            game->frames = first->frames.count;
        }
    } else if (out_of_time) {
        game->work = RP_WORK_ALLOCATION;
    } else {
        game->work = RP_WORK_RUN;
        game->seconds = 0;
    }
}

void pb_game_learn(pb_game *game, const pb_copy_result *first, double sleep_share) {
    choose_work(game, first);
    game->paced = sleep_share > most_sleep_share;
    game->backgrounded = first->ending.outlived_command;
    game->core_share = first->cpu_seconds / first->ending.wall_seconds;
    game->run_seconds = first->ending.wall_seconds;
    game->known = true;
}

double pb_game_cost(const pb_game *game, const pb_copy_result *result) {
    if (game->work == RP_WORK_FRAME) {
        return result->frames.mean_seconds;
    }
    if (game->work == RP_WORK_ALLOCATION) {
        return result->cpu_seconds / result->allocations;
    }
    return result->cpu_seconds;
}

bool pb_game_wall_time_tells(const pb_game *game) {
    return game->seconds == 0 && !(game->paced && game->frames != 0);
}

void pb_game_free(pb_game *game) {
    free(game->helpers.items);
    game->helpers = (pb_helpers){0};
}
