#include "micro/duo.h"

#include "system/clock.h"

#include <sched.h>

enum {
    STAGE_IDLE,
    STAGE_AWAKE,
    STAGE_STARTED,
    STAGE_DONE,
    SPINS_BEFORE_YIELD = 20000
};

void pb_twins_await(const atomic_uint_fast64_t *counter, uint64_t least) {
    for (unsigned spins = 0; atomic_load_explicit(counter, memory_order_acquire) < least; spins++) {
        if (spins >= SPINS_BEFORE_YIELD) {
            sched_yield();
        }
    }
}

static void *serve(void *argument) {
    pb_twins *duo = argument;
    for (;;) {
        if (sem_wait(&duo->wake) != 0) {
            continue;
        }
        if (duo->job == NULL) {
            return NULL;
        }
        atomic_store(&duo->stage, STAGE_AWAKE);
        pb_twins_await(&duo->stage, STAGE_STARTED);
        duo->job(duo->user, 1);
        atomic_store(&duo->stage, STAGE_DONE);
    }
}

/* Left alone, the scheduler often wakes the partner on the caller's core. */
static void give_each_a_core(pthread_t partner) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2) {
        return;
    }
    const pthread_t threads[2] = {pthread_self(), partner};
    for (size_t cpu = 0, placed = 0; placed < 2; cpu++) {
        if (CPU_ISSET(cpu, &allowed)) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(cpu, &one);
            pthread_setaffinity_np(threads[placed++], sizeof one, &one);
        }
    }
}

bool pb_twins_start(pb_twins *duo) {
    atomic_init(&duo->stage, STAGE_IDLE);
    if (sem_init(&duo->wake, 0, 0) != 0) {
        return false;
    }
    if (pthread_create(&duo->partner, NULL, serve, duo) != 0) {
        sem_destroy(&duo->wake);
        return false;
    }
    give_each_a_core(duo->partner);
    return true;
}

void pb_twins_stop(pb_twins *duo) {
    duo->job = NULL;
    sem_post(&duo->wake);
    pthread_join(duo->partner, NULL);
    sem_destroy(&duo->wake);
}

double pb_twins_run(pb_twins *duo, pb_twins_job *job, void *user) {
    duo->job = job;
    duo->user = user;
    atomic_store(&duo->stage, STAGE_IDLE);
    sem_post(&duo->wake);
    pb_twins_await(&duo->stage, STAGE_AWAKE);

    const int64_t start_ns = pb_now_ns();
    atomic_store(&duo->stage, STAGE_STARTED);
    job(user, 0);
    pb_twins_await(&duo->stage, STAGE_DONE);
    return (double)(pb_now_ns() - start_ns);
}
