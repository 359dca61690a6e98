#include "collections.h"

#include "../facts.h"

#include <scenarios/ticks.h>

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    OLDEST_GENERATION = 2, /* the large and the pinned objects are collected with it */
    NO_GENERATION = -1
};

/* The runtime suspends its threads for one purpose at a time. */
static _Atomic uint64_t pause_start_ns; /* 0 outside a pause for a collection */
static _Atomic int pause_generation;
static _Atomic int running_collections;
static _Atomic bool is_induced; /* the latest collection */

static pid_t sizing_process; /* 0 unless this is a sizing run */
static sem_t collection_wanted, collection_done;

pb_result pb_on_suspending(pb_interface *self, int reason) {
    (void)self;
    const bool collects = reason == PB_SUSPEND_FOR_GC || reason == PB_SUSPEND_FOR_GC_PREP;
    pause_start_ns = collects ? sc_clock_ns(CLOCK_MONOTONIC) : 0;
    const bool is_in_background = reason == PB_SUSPEND_FOR_GC_PREP && running_collections > 0;
    pause_generation = is_in_background ? OLDEST_GENERATION : NO_GENERATION;
    return PB_DONE;
}

/* Sent before the threads go on, so that the frame that waited cannot end first. */
pb_result pb_on_resuming(pb_interface *self) {
    (void)self;
    const uint64_t start_ns = atomic_exchange(&pause_start_ns, 0);
    if (start_ns != 0 && pause_generation != NO_GENERATION) {
        pb_send_fact(SC_SLOT_PAUSE,
                     (uint64_t)pause_generation | (is_induced ? SC_PAUSE_INDUCED : 0),
                     sc_clock_ns(CLOCK_MONOTONIC) - start_ns);
    }
    return PB_DONE;
}

pb_result pb_on_moved(pb_interface *self, uint32_t count, const uintptr_t *from,
                      const uintptr_t *to, const size_t *bytes) {
    (void)self;
    if (pb_recorder_enter()) {
        pb_connection *connection = pb_connected();
        for (uint32_t i = 0; connection != NULL && i < count; i++) {
            pb_send_slot(connection, SC_SLOT_SURVIVORS, from[i], to[i], bytes[i]);
        }
        pb_recorder_leave();
    }
    /* This spares the runtime the older form of the same call. */
    return PB_FAILED;
}

pb_result pb_on_surviving(pb_interface *self, uint32_t count, const uintptr_t *starts,
                          const size_t *bytes) {
    return pb_on_moved(self, count, starts, starts, bytes);
}

typedef struct generation_range {
    int generation;
    uintptr_t start;
    size_t bytes, reserved_bytes;
} generation_range;

static uint32_t list_ranges(generation_range *ranges, uint32_t room) {
    uint32_t count = 0;
    PB_CALL(pb_dotnet, PB_GET_GENERATION_BOUNDS, (uint32_t, uint32_t *, generation_range *), room,
            &count, ranges);
    return count;
}

/* The runtime names the survivors only of the generations that it collects. */
static void send_older_generations(int generations, const int *is_collected) {
    if (!pb_recorder_enter()) {
        return;
    }
    pb_connection *connection = pb_connected();
    const uint32_t count = connection != NULL ? list_ranges(NULL, 0) : 0;
    generation_range *ranges = calloc(count + 1, sizeof *ranges);
    if (ranges != NULL && count > 0) {
        list_ranges(ranges, count);
        for (const generation_range *at = ranges; at < ranges + count; at++) {
            if (at->generation >= generations || !is_collected[at->generation]) {
                pb_send_slot(connection, SC_SLOT_SURVIVORS, at->start, at->start, at->bytes);
            }
        }
    }
    free(ranges);
    pb_recorder_leave();
}

pb_result pb_on_collection_started(pb_interface *self, int generations, const int *is_collected,
                                   int reason) {
    (void)self;
    is_induced = reason == PB_GC_INDUCED;
    running_collections++;
    for (int generation = 0; generation <= OLDEST_GENERATION; generation++) {
        if (is_collected[generation] && generation > pause_generation) {
            pause_generation = generation;
        }
    }
    if (sizing_process != 0) {
        send_older_generations(generations, is_collected);
    }
    return PB_DONE;
}

pb_result pb_on_collection_finished(pb_interface *self) {
    (void)self;
    running_collections--;
    if (sizing_process != 0) {
        pb_send_fact(SC_SLOT_COLLECTED, pause_generation == OLDEST_GENERATION, 0);
    }
    return PB_DONE;
}

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0 && errno == EINTR) {
    }
}

/* The runtime forces a collection only for a thread that runs no managed code. */
static void *force_collections(void *unused) {
    (void)unused;
    for (;;) {
        wait_for(&collection_wanted);
        PB_CALL_PLAIN(pb_dotnet, PB_FORCE_GC);
        sem_post(&collection_done);
    }
    return NULL;
}

bool pb_start_forcing_collections(void) {
    sem_init(&collection_wanted, 0, 0);
    sem_init(&collection_done, 0, 0);
    pthread_t thread;
    if (pthread_create(&thread, NULL, force_collections, NULL) != 0) {
        return false;
    }
    sizing_process = getpid();
    return true;
}

/* The collector knows how many objects of each class may be alive, and so it decides. */
static bool is_collection_due(void) {
    if (!pb_recorder_enter()) {
        return false;
    }
    pb_connection *connection = pb_connected();
    const bool is_due = connection != NULL && pb_wait_until_read(connection) &&
                        atomic_load(&atomic_load(&connection->channel)->is_collection_due);
    pb_recorder_leave();
    return is_due;
}

/* The child of a fork has no thread to ask. */
void pb_collect_if_due(void) {
    if (sizing_process != 0 && sizing_process == getpid() && is_collection_due()) {
        sem_post(&collection_wanted);
        wait_for(&collection_done);
    }
}
