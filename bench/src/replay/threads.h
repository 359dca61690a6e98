/* Runs a job on each lane at once, for the workloads that really have two threads. */
#ifndef BENCH_REPLAY_THREADS_H
#define BENCH_REPLAY_THREADS_H

#include <pthread.h>
#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef void pb_lane_job(void *context, uint32_t lane);

typedef struct pb_threads {
    uint32_t lane_count;
    bool separate_cores; /* otherwise spinning would only keep the other lane waiting */
    pthread_t helper;
    sem_t wake;
    pb_lane_job *job; /* NULL ends the helper */
    void *context;
    struct {
        alignas(64) atomic_uint meetings;
        atomic_bool awaited; /* the other lane sleeps until `meetings` changes */
    } lanes[2];
} pb_threads;

/* With two lanes, starts the second thread and gives each a core of its own. */
void pb_threads_start(pb_threads *threads, uint32_t lane_count);
void pb_threads_stop(pb_threads *threads);

/* Lane 0 is the caller. The other thread sleeps between jobs, while other workers have the cores.
 */
void pb_threads_run(pb_threads *threads, pb_lane_job *job, void *context);

void pb_threads_wait(pb_threads *threads, uint32_t lane);

/* A barrier, inside a job. */
static inline void pb_threads_meet(pb_threads *threads, uint32_t lane) {
    if (threads->lane_count > 1) {
        pb_threads_wait(threads, lane);
    }
}

#endif
