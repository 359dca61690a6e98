#include "replay/threads.h"

#include "system/clock.h"
#include "system/message.h"
#include "system/process.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SPINS_PER_CLOCK_READ = 4096,
    /* Longer than a lane's share of a frame, so that only a pre-empted partner costs a sleep. */
    SPIN_NS = 200000
};

static bool has_arrived(const atomic_uint *meetings, unsigned meeting) {
    return atomic_load(meetings) != meeting - 1;
}

static bool spin(const atomic_uint *meetings, unsigned meeting) {
    for (int64_t deadline = 0;;) {
        for (int i = 0; i < SPINS_PER_CLOCK_READ; i++) {
            if (has_arrived(meetings, meeting)) {
                return true;
            }
        }
        int64_t now = pb_now_ns();
        if (deadline == 0) {
            deadline = now + SPIN_NS;
        } else if (now > deadline) {
            return false;
        }
    }
}

void pb_threads_wait(pb_threads *threads, uint32_t lane) {
    unsigned meeting = atomic_fetch_add(&threads->lanes[lane].meetings, 1) + 1;
    if (atomic_load(&threads->lanes[lane].awaited)) {
        syscall(SYS_futex, &threads->lanes[lane].meetings, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    }
    atomic_uint *theirs = &threads->lanes[1 - lane].meetings;
    if (threads->separate_cores && spin(theirs, meeting)) {
        return;
    }
    atomic_store(&threads->lanes[1 - lane].awaited, true);
    while (!has_arrived(theirs, meeting)) {
        syscall(SYS_futex, theirs, FUTEX_WAIT_PRIVATE, meeting - 1, NULL, NULL, 0);
    }
    atomic_store(&threads->lanes[1 - lane].awaited, false);
}

static void *serve(void *argument) {
    pb_threads *threads = argument;
    for (;;) {
        (void)TEMP_FAILURE_RETRY(sem_wait(&threads->wake));
        if (!threads->job) {
            return NULL;
        }
        threads->job(threads->context, 1);
        pb_threads_wait(threads, 1);
    }
}

void pb_threads_start(pb_threads *threads, uint32_t lane_count) {
    threads->lane_count = lane_count;
    if (lane_count == 1) {
        return;
    }
    cpu_set_t both = pb_process_cores(2);
    cpu_set_t ours = pb_process_cores(1);
    cpu_set_t theirs;
    CPU_XOR(&theirs, &both, &ours);
    threads->separate_cores = CPU_COUNT(&theirs) > 0;

    sem_init(&threads->wake, 0, 0);
    int cause = pthread_create(&threads->helper, NULL, serve, threads);
    if (cause != 0) {
        pb_error("cannot start the replay's second thread: %s", strerror(cause));
        exit(1);
    }
    if (threads->separate_cores) {
        pthread_setaffinity_np(threads->helper, sizeof theirs, &theirs);
        pthread_setaffinity_np(pthread_self(), sizeof ours, &ours);
    }
}

void pb_threads_stop(pb_threads *threads) {
    if (threads->lane_count > 1) {
        threads->job = NULL;
        sem_post(&threads->wake);
        pthread_join(threads->helper, NULL);
        sem_destroy(&threads->wake);
    }
}

void pb_threads_run(pb_threads *threads, pb_lane_job *job, void *context) {
    if (threads->lane_count > 1) {
        threads->job = job;
        threads->context = context;
        sem_post(&threads->wake);
    }
    job(context, 0);
    pb_threads_meet(threads, 0);
}
