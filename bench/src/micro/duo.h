/* The calling thread and one partner, each on a core of its own, that start a job together. The
 * partner lives as long as the duo, so its allocator caches stay warm between jobs. */
#ifndef BENCH_MICRO_DUO_H
#define BENCH_MICRO_DUO_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* `side` is 0 on the calling thread and 1 on the partner. */
typedef void pb_twins_job(void *user, unsigned side);

typedef struct pb_twins {
    pthread_t partner;
    sem_t wake;
    pb_twins_job *job;
    void *user;
    atomic_uint_fast64_t stage;
} pb_twins;

/* The duo must stay where it is until it is stopped. With one core, the two threads share it. */
bool pb_twins_start(pb_twins *duo);
void pb_twins_stop(pb_twins *duo);

/* Gives the nanoseconds from the common start until both are done. */
double pb_twins_run(pb_twins *duo, pb_twins_job *job, void *user);

/* Spins until the other thread has raised `counter` to `least`. */
void pb_twins_await(const atomic_uint_fast64_t *counter, uint64_t least);

#endif
