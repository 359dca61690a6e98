#include "player.h"

#include "peers.h"
#include "system/allocator.h"
#include "system/clock.h"
#include "worst_frame.h"

#include <scenarios/base.h>

#include <string.h>

/* One of the three is in use. */
typedef struct player_state {
    void *replay;
    pb_fixture *fixture;
    const pb_simulation *simulation;
    void *state;
} player_state;

bool pb_peer_is_allocator(const char *name) {
    for (size_t i = 0; pb_allocator_name(i) != NULL; i++) {
        if (strcmp(pb_allocator_name(i), name) == 0) {
            return true;
        }
    }
    return false;
}

static const pb_strategy *find_strategy(const char *name) {
    if (pb_peer_is_allocator(name)) {
        return &pb_malloc_strategy;
    }
    static const pb_strategy *const *const lists[] = {pb_peer_pools, pb_wrapped_pools};
    for (size_t i = 0; i < SC_COUNT(lists); i++) {
        for (const pb_strategy *const *strategy = lists[i]; *strategy != NULL; strategy++) {
            if (strcmp((*strategy)->name, name) == 0) {
                return *strategy;
            }
        }
    }
    const pb_strategy *bulk = pb_bulk_pool(name);
    return bulk != NULL ? bulk
                        : pb_micro_strategy_find(strcmp(name, "stack again") == 0 ? "stack" : name);
}

static const pb_simulation *find_simulation(const char *name) {
    static const pb_simulation *const *const lists[] = {
        pb_gamepool_worlds, pb_peer_worlds, pb_particle_systems, pb_mixed_sizes, pb_bullet_games};
    for (size_t i = 0; i < SC_COUNT(lists); i++) {
        for (const pb_simulation *const *simulation = lists[i]; *simulation != NULL; simulation++) {
            if (strcmp((*simulation)->name, name) == 0) {
                return *simulation;
            }
        }
    }
    return NULL;
}

bool pb_peer_entrant_exists(const char *name) {
    return find_strategy(name) != NULL || find_simulation(name) != NULL ||
           pb_is_worst_frame_entrant(name);
}

static void *prepare(const pb_task *task) {
    static player_state player;
    if (pb_is_worst_frame_entrant(task->strategy)) {
        player.replay = pb_worst_frame_player.prepare(task);
        return player.replay != NULL ? &player : NULL;
    }
    player.simulation = find_simulation(task->strategy);
    if (player.simulation == NULL) {
        player.fixture = pb_fixture_create(find_strategy(task->strategy), &task->load, NULL);
        return player.fixture != NULL ? &player : NULL;
    }
    player.state = player.simulation->create(task->load.batch);
    bool succeeded = player.state != NULL;
    for (uint32_t i = 0; succeeded && player.simulation->churn && i < task->load.batch / PB_BURST;
         i++) {
        succeeded = player.simulation->churn(player.state);
    }
    return succeeded ? &player : NULL;
}

static double run_ns(const player_state *player, const pb_task *task) {
    if (player->simulation == NULL) {
        return pb_fixture_run_ns(player->fixture, task->steps);
    }
    bool (*step)(void *state) = task->load.pattern == PB_PATTERN_CHURN
                                    ? player->simulation->churn
                                    : player->simulation->iterate;
    const int64_t start_ns = pb_now_ns();
    for (uint32_t i = 0; i < task->steps; i++) {
        if (!step(player->state)) {
            return -1;
        }
    }
    return (double)(pb_now_ns() - start_ns);
}

static bool play(void *state, const pb_task *task, pb_turn *turn) {
    const player_state *player = state;
    if (player->replay != NULL) {
        return pb_worst_frame_player.play(player->replay, task, turn);
    }
    /* The first run takes the caches back from the other workers. */
    if (run_ns(state, task) < 0) {
        return false;
    }
    turn->operation_ns = run_ns(state, task) / task->steps;
    return turn->operation_ns > 0;
}

static bool finish(void *state, uint64_t *checksum) {
    const player_state *player = state;
    if (player->replay != NULL) {
        return pb_worst_frame_player.finish(player->replay, checksum);
    }
    if (player->simulation != NULL) {
        *checksum = player->simulation->checksum(player->state);
        player->simulation->destroy(player->state);
        return true;
    }
    const bool succeeded = pb_fixture_verify(player->fixture, checksum);
    pb_fixture_destroy(player->fixture);
    return succeeded;
}

const pb_player pb_peer_player = {prepare, play, finish};
