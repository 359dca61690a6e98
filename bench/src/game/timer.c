#include "game/timer.h"

#include "game/copy.h"
#include "measure/schedule.h"
#include "system/message.h"

enum {
    POLL_US = 2000,
    /* Shorter turns are steadier, but at 10 ms the cold caches made Godot's runs 17% longer. */
    TURN_NS = 30 * 1000 * 1000
};

typedef struct copy_group {
    const pb_launch *launches;
    pb_copy_result *results;
    pb_game *game;
    pb_copy *copies;
    bool *running;
    size_t running_count;
    const cpu_set_t *core; /* that they take turns on; NULL if they run side by side */
} copy_group;

/* This and the next give whether the copy is over. */
static bool run_for_a_turn(pb_copy *copy) {
    pb_family_resume(&copy->family);
    const int64_t end_ns = pb_family_running_ns(&copy->family) + TURN_NS;
    while (pb_family_running_ns(&copy->family) < end_ns) {
        usleep(POLL_US);
        if (copy->family.processes.count > 1) {
            pb_family_resume(&copy->family);
        }
        if (pb_copy_over(copy)) {
            return true;
        }
    }
    pb_family_pause(&copy->family);
    return false;
}

static bool look_in_on(pb_copy *copy, size_t running_count) {
    usleep((useconds_t)(POLL_US / running_count));
    return pb_copy_over(copy);
}

static void end_copy(copy_group *group, size_t index) {
    group->results[index] = pb_copy_end(&group->copies[index]);
    pb_copy_close(&group->copies[index]);
    group->running[index] = false;
    group->running_count--;
}

static pb_turn_status take_turn(void *user, size_t index) {
    copy_group *group = user;
    pb_copy *copy = &group->copies[index];
    if (!group->running[index]) {
        if (!pb_copy_start(copy, &group->launches[index], group->game, NULL, group->core)) {
            return PB_TURN_FAILED;
        }
        group->running[index] = true;
        group->running_count++;
    }
    const bool over =
        group->core != NULL ? run_for_a_turn(copy) : look_in_on(copy, group->running_count);
    if (!over) {
        return PB_TURN_GOES_ON;
    }
    end_copy(group, index);
    return PB_TURN_WAS_LAST;
}

bool pb_time_together(const pb_launch *launches, size_t count, size_t round, pb_game *game,
                      pb_copy_result *results) {
    const cpu_set_t core = pb_process_cores(1);
    copy_group group = {.launches = launches,
                        .results = results,
                        .game = game,
                        .copies = sc_alloc(count, sizeof *group.copies),
                        .running = sc_alloc(count, sizeof *group.running),
                        .core = count > 1 && !game->paced ? &core : NULL};
    for (size_t i = 0; i < count; i++) {
        results[i] = (pb_copy_result){0};
    }
    const bool all_ran = pb_schedule_turns_to_end(count, round, take_turn, &group);
    for (size_t i = 0; i < count; i++) {
        if (group.running[i]) {
            end_copy(&group, i);
        }
    }
    free(group.running);
    free(group.copies);
    return all_ran;
}

bool pb_time_copy(const pb_launch *launch, pb_game *game, pb_copy_result *result) {
    return pb_time_together(launch, 1, 0, game, result);
}

/* Whether to run again after a run that ended so. Frees the failure, and reports the last. */
static bool tries_again(char *failure, int *tries) {
    if (failure == NULL) {
        return false;
    }
    const bool again = ++*tries < PB_MOST_TRIES;
    if (again) {
        pb_warning("a run failed, perhaps by chance, and is repeated: %s", failure);
    } else {
        pb_error("%s", failure);
    }
    free(failure);
    return again;
}

bool pb_time_good_copy(const pb_launch *launch, pb_game *game, pb_copy_result *result) {
    int tries = 0;
    do {
        if (!pb_time_copy(launch, game, result)) {
            return false;
        }
    } while (tries_again(result->failure, &tries));
    return tries < PB_MOST_TRIES;
}

bool pb_time_good_runs(const pb_launch *launch, pb_game *game, uint32_t runs, pb_timing *timing) {
    int tries = 0;
    char *failure = NULL;
    do {
        if (!pb_hyperfine_time(launch, game, runs, timing, &failure)) {
            return false;
        }
    } while (tries_again(failure, &tries));
    return tries < PB_MOST_TRIES;
}

bool pb_time_alone(const pb_launch *launch, pb_game *game, uint32_t runs, pb_timing *timing,
                   double *cost) {
    const bool by_wall_time = pb_game_wall_time_tells(game);
    if (by_wall_time && game->has_hyperfine && !game->backgrounded) {
        if (!pb_time_good_runs(launch, game, runs, timing)) {
            return false;
        }
        *cost = timing->wall_seconds;
        return true;
    }
    pb_copy_result result;
    if (!pb_time_good_copy(launch, game, &result)) {
        return false;
    }
    const pb_ending *ending = &result.ending;
    *timing = (pb_timing){ending->wall_seconds, ending->user_seconds, ending->system_seconds};
    *cost = by_wall_time ? ending->wall_seconds : result.cost;
    return true;
}
