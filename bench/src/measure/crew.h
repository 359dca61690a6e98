/* The workers of one round: a fresh process for each entrant, which take turns in schedule.h's
 * order. The parent sends a worker a request and blocks until its reply, so only one runs at a time
 * and all meet the same state of the machine. */
#ifndef BENCH_MEASURE_CREW_H
#define BENCH_MEASURE_CREW_H

#include "system/allocator.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
    PB_CREW_CHANNEL = 3, /* a worker's descriptor for requests and replies */
    PB_CREW_SHARED = 4   /* and the first of those for the files that it shares with the parent */
};

typedef struct pb_worker {
    pid_t id;
    int channel;
    char *label;
} pb_worker;

typedef struct pb_worker_desc {
    const char *const *argv; /* ends in NULL */
    const char *label;       /* names the worker in errors */
    const pb_allocator *allocator;
    int cores; /* 1 or 2; every worker gets the same ones */
    int shared[2];
    size_t shared_count;
} pb_worker_desc;

/* Starts a fresh process and checks which library supplies its malloc. It dies with us. Every call
 * here that gives false has reported why. */
bool pb_worker_start(pb_worker *worker, const pb_worker_desc *desc);
bool pb_worker_ask(pb_worker *worker, const void *request, size_t request_size, void *reply,
                   size_t reply_size);

typedef struct pb_crew {
    size_t count;
    size_t turn; /* the next rotation; start each round from another, so that its orders are new */
    void *user;
    pb_worker *workers; /* during a round */
} pb_crew;

typedef bool pb_crew_step(pb_crew *crew, size_t entrant);

/* Calls `step` once for each entrant, in the next rotation's order, until one gives false. */
bool pb_crew_turn(pb_crew *crew, pb_crew_step *step);

/* A turn of `start`, which starts the entrant's worker if it has one, then `play`. Then it lets the
 * workers end, or kills them after a failure. */
bool pb_crew_round(pb_crew *crew, pb_crew_step *start, bool (*play)(pb_crew *crew));

/* The worker's side: greet once, then receive and reply until receiving gives false. */
bool pb_crew_greet(void);
bool pb_crew_receive(void *request, size_t size);
bool pb_crew_reply(const void *reply, size_t size);

#endif
