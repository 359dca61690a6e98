/* Worker processes that wait for their turn. The parent sends one of them a request and blocks
 * until its reply, so only one runs at a time and all meet the same state of the machine. */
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

/* Starts a fresh process and checks which library supplies its malloc. It dies with us. These
 * three report their failures; stop the worker all the same. */
bool pb_worker_start(pb_worker *worker, const pb_worker_desc *desc);
bool pb_worker_ask(pb_worker *worker, const void *request, size_t request_size, void *reply,
                   size_t reply_size);
/* Lets the worker end, and gives false if it does not exit with 0. A zeroed one may be stopped. */
bool pb_worker_stop(pb_worker *worker);

/* Kills the worker without a word, after another one has failed. */
void pb_worker_abandon(pb_worker *worker);

/* Who takes position `place` of turn `turn` among `count` workers. Over 2 x count turns everyone
 * takes every position, and follows every other worker, equally often. */
size_t pb_crew_order(size_t count, size_t turn, size_t place);

/* The worker's side: greet once, then receive and reply until receiving gives false. */
bool pb_crew_greet(void);
bool pb_crew_receive(void *request, size_t size);
bool pb_crew_reply(const void *reply, size_t size);

#endif
