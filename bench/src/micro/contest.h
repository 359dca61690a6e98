/* Times several entrants against each other. Each round starts a fresh worker for every entrant;
 * they share the same cores and take short turns, so that rounds can be compared as pairs. */
#ifndef BENCH_MICRO_CONTEST_H
#define BENCH_MICRO_CONTEST_H

#include "micro/fixture.h"
#include "system/allocator.h"

#include <reports/judge.h>

enum {
    PB_MAX_ROUNDS = 100,
    PB_MAX_TURNS = 16
};

/* What a worker is to time. */
typedef struct pb_task {
    char strategy[32];
    pb_load load;
    uint32_t steps;     /* a turn's length, when it is fixed... */
    double min_seconds; /* ...and when Google Benchmark chooses it */
} pb_task;

typedef struct pb_turn {
    double operation_ns;
    char report[4096]; /* Google Benchmark's JSON, where that ran the turn */
} pb_turn;

typedef struct pb_entrant {
    char label[160];
    const pb_allocator *allocator;
    pb_task task;
    /* Results. A round counts with its median turn, which a pre-emption does not move. */
    double round_ns[PB_MAX_ROUNDS];
    uint32_t rounds;
    uint64_t checksum;
} pb_entrant;

typedef struct pb_contest {
    const char *worker_command; /* this program's subcommand that calls pb_contest_serve */
    pb_entrant *entrants;       /* all with the same number of threads */
    size_t entrant_count;
    uint32_t turns;
    /* Receives each entrant's median turn, and gives false after reporting. May be NULL. */
    bool (*keep)(void *user, const pb_entrant *entrant, const pb_turn *turn);
    void *user;
} pb_contest;

/* Adds one round to every entrant. Gives false after reporting the cause. */
bool pb_contest_round(const pb_contest *contest);

double pb_entrant_quantile_ns(const pb_entrant *entrant, double fraction);

static inline rp_times pb_entrant_times(const pb_entrant *entrant) {
    return (rp_times){entrant->round_ns, entrant->rounds, 0};
}

/* The worker's side. */
typedef struct pb_player {
    void *(*prepare)(const pb_task *task); /* NULL on failure */
    bool (*play)(void *state, const pb_task *task, pb_turn *turn);
    bool (*finish)(void *state, uint64_t *checksum); /* verifies the work, and frees the state */
} pb_player;

bool pb_contest_serve(const pb_player *player);

#endif
