#include "player.h"

#include "peers.h"
#include "system/clock.h"

#include <scenarios/base.h>

#include <string.h>

/* One of the two is in use. */
typedef struct contender {
    pb_fixture *fixture;
    const pb_simulation *simulation;
    void *state;
} contender;

static const pb_strategy *find_subject(const char *name) {
    static const pb_strategy *const *const lists[] = {pb_peer_pools, pb_wrapped_pools};
    for (size_t i = 0; i < SC_COUNT(lists); i++) {
        for (const pb_strategy *const *subject = lists[i]; *subject != NULL; subject++) {
            if (strcmp((*subject)->name, name) == 0) {
                return *subject;
            }
        }
    }
    const pb_strategy *bulk = pb_bulk_pool(name);
    return bulk != NULL ? bulk
                        : pb_micro_strategy_find(strcmp(name, "stack again") == 0 ? "stack" : name);
}

static const pb_simulation *find_simulation(const char *name) {
    static const pb_simulation *const *const lists[] = {
        pb_own_worlds, pb_peer_worlds, pb_particle_systems, pb_mixed_sizes, pb_bullet_games};
    for (size_t i = 0; i < SC_COUNT(lists); i++) {
        for (const pb_simulation *const *simulation = lists[i]; *simulation != NULL; simulation++) {
            if (strcmp((*simulation)->name, name) == 0) {
                return *simulation;
            }
        }
    }
    return NULL;
}

bool pb_contender_exists(const char *name) {
    return find_subject(name) != NULL || find_simulation(name) != NULL;
}

static void *prepare(const pb_task *task) {
    static contender own;
    own.simulation = find_simulation(task->strategy);
    if (own.simulation == NULL) {
        own.fixture = pb_fixture_create(find_subject(task->strategy), &task->load, NULL);
        return own.fixture != NULL ? &own : NULL;
    }
    own.state = own.simulation->create(task->load.batch);
    bool sound = own.state != NULL;
    for (uint32_t i = 0; sound && own.simulation->churn && i < task->load.batch / PB_BURST; i++) {
        sound = own.simulation->churn(own.state);
    }
    return sound ? &own : NULL;
}

static double run_ns(const contender *own, const pb_task *task) {
    if (own->simulation == NULL) {
        return pb_fixture_run_ns(own->fixture, task->steps);
    }
    bool (*step)(void *state) =
        task->load.pattern == PB_PATTERN_CHURN ? own->simulation->churn : own->simulation->iterate;
    const int64_t start_ns = pb_now_ns();
    for (uint32_t i = 0; i < task->steps; i++) {
        if (!step(own->state)) {
            return -1;
        }
    }
    return (double)(pb_now_ns() - start_ns);
}

static bool play(void *state, const pb_task *task, pb_turn *turn) {
    /* The first run takes the caches back from the other workers. */
    if (run_ns(state, task) < 0) {
        return false;
    }
    turn->operation_ns = run_ns(state, task) / task->steps;
    return turn->operation_ns > 0;
}

static bool finish(void *state, uint64_t *checksum) {
    const contender *own = state;
    if (own->simulation != NULL) {
        *checksum = own->simulation->checksum(own->state);
        own->simulation->destroy(own->state);
        return true;
    }
    const bool sound = pb_fixture_verify(own->fixture, checksum);
    pb_fixture_destroy(own->fixture);
    return sound;
}

const pb_player pb_peer_player = {prepare, play, finish};
