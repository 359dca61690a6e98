#include "game/game.h"

#include <scenarios/game_frames.h>

#include <stdlib.h>

enum {
    LEAST_PLAY_FRAMES = 10 /* fewer are a splash screen's */
};

/* A game that sleeps for more of its time than this paces itself. */
static const double most_sleep_share = 0.25;
/* One that spends more of its processor time than this on reading the clock has a limit that spins.
 */
static const double most_polling_share = 0.1;
/* Cold caches and a busy machine make no run in turns this many times as long as one alone. */
static const double most_cost_of_turns = 2;

static bool plays_in_frames(const pb_game *game, const pb_copy_result *first) {
    const pb_frame_times *frames = &first->frames;
    if (game->frames != 0 || game->seconds > 0) {
        return frames->count >= SC_LEAST_LOOP_FRAMES;
    }
    const double closing_seconds =
        first->cpu_seconds - frames->loading_seconds - frames->play_seconds;
    /* A game that says when it is loading has also said that the rest is play. */
    return frames->count >= LEAST_PLAY_FRAMES &&
           (frames->marks_loading || closing_seconds < frames->play_seconds);
}

static void choose_work(pb_game *game, const pb_copy_result *first) {
    const bool out_of_time = game->seconds > 0 && first->ending.wall_seconds >= game->seconds;
    if (plays_in_frames(game, first)) {
        game->work = RP_WORK_FRAME;
        game->seconds = 0;
        if (out_of_time) {
            game->frames = first->frames.count;
            game->splash_calls = first->frames.splash_calls;
        }
    } else if (out_of_time) {
        game->work = RP_WORK_ALLOCATION;
    } else {
        game->work = RP_WORK_RUN;
        game->seconds = 0;
    }
}

void pb_game_learn_waiting(pb_game *game, const pb_copy_result *result, pb_waiting waiting) {
    game->paced |= waiting.sleep_share > most_sleep_share;
    game->parallel |= waiting.parallel;
    const double polling_share = game->work == RP_WORK_FRAME
                                     ? result->frames.polling_seconds / result->frames.play_seconds
                                     : result->polling_seconds / result->cpu_seconds;
    if (polling_share > most_polling_share || result->frames.keeps_time) {
        game->spin = RP_SPIN_CLOCK;
    } else if (waiting.restless_worker && game->spin == RP_SPIN_NONE) {
        game->spin = RP_SPIN_THREADS;
    }
}

void pb_game_learn_turns(pb_game *game, const pb_copy_result *in_turns, double cost_alone) {
    if (game->spin != RP_SPIN_NONE) {
        return;
    }
    if (in_turns->frames.keeps_time) {
        game->spin = RP_SPIN_CLOCK;
    } else if (game->parallel && in_turns->cost > most_cost_of_turns * cost_alone) {
        game->spin = RP_SPIN_THREADS;
    }
}

void pb_game_learn(pb_game *game, const pb_copy_result *first, pb_waiting waiting) {
    choose_work(game, first);
    pb_game_learn_waiting(game, first, waiting);
    game->backgrounded = first->ending.outlived_command;
    game->child_crashes = first->crash_status != 0;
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
    pb_isolation_free(&game->isolation);
    free(game->helpers.items);
    game->helpers = (pb_helpers){0};
}
