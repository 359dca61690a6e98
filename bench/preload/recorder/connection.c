#include "connection.h"

#include <scenarios/ticks.h>

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NAP_NS = 200 * 1000,
    NAPS_FOR_A_CHANNEL = 1000,
    NAPS_FOR_A_STUCK_THREAD = 25000
};

_Atomic(pb_connection *) pb_process_connection;
_Atomic bool pb_recording_over;
_Atomic uint32_t pb_last_thread_number;
_Thread_local pb_thread pb_this_thread;

static sc_channels *shared;

/* libc's nanosleep is a cancellation point, and malloc must not be one. */
static void nap(void) {
    struct timespec length = {.tv_nsec = NAP_NS};
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &length, NULL);
    pb_this_thread.naps++;
}

static bool collector_is_listening(void) {
    if (atomic_load(&shared->stopped)) {
        return false;
    }
    int result = pthread_mutex_trylock(&shared->collector);
    if (result == EBUSY) {
        return true;
    }
    atomic_store(&shared->stopped, 1);
    if (result == 0 || result == EOWNERDEAD) {
        pthread_mutex_unlock(&shared->collector);
    }
    return false;
}

/* Not getenv: shells define their own, which may be in the middle of the malloc we are serving. */
static const char *find_variable(void) {
    static const char prefix[] = SC_CHANNEL_VARIABLE "=";
    for (char **entry = environ; *entry != NULL; entry++) {
        if (strncmp(*entry, prefix, sizeof prefix - 1) == 0) {
            return *entry + sizeof prefix - 1;
        }
    }
    return NULL;
}

static void wipe_after_fork(void) {
    memset(atomic_load(&pb_process_connection), 0, sizeof(pb_connection));
}

static bool attach(void) {
    const char *variable = find_variable();
    int id = variable != NULL ? (int)strtol(variable, NULL, 10) : -1;
    struct shmid_ds segment;
    if (id < 0 || shmctl(id, IPC_STAT, &segment) != 0 || segment.shm_segsz != sizeof *shared) {
        return false;
    }
    shared = shmat(id, NULL, 0);
    if ((intptr_t)shared == -1 || shared->version != SC_CHANNEL_VERSION) {
        return false;
    }
    madvise(shared, sizeof *shared, MADV_DONTDUMP);
    pb_connection *connection =
        mmap(NULL, sizeof *connection, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (connection == MAP_FAILED) {
        return false;
    }
    /* Unlike a fork handler, this also covers a raw clone. Linux has it from 4.14. */
    if (madvise(connection, sizeof *connection, MADV_WIPEONFORK) != 0) {
        pthread_atfork(NULL, NULL, wipe_after_fork);
    }
    atomic_store(&pb_process_connection, connection);
    return true;
}

static void introduce(sc_channel *channel) {
    struct stat pid_namespace;
    bool foreign = stat("/proc/self/ns/pid", &pid_namespace) == 0 &&
                   pid_namespace.st_ino != shared->pid_namespace;
    channel->pid = foreign ? 0 : getpid();
    /* The file's name, since a script's process is its interpreter whatever it calls itself. */
    char path[1024];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    path[length > 0 ? length : 0] = '\0';
    /* Without an interpreter the process is ld.so itself, which was given the game to run. */
    const char *file = getauxval(AT_BASE) != 0 && length > 0 ? path : (char *)getauxval(AT_EXECFN);
    const char *slash = strrchr(file, '/');
    memset(channel->name, 0, sizeof channel->name);
    memset(channel->gaps, 0, sizeof channel->gaps);
    const char *name = slash != NULL ? slash + 1 : file;
    memcpy(channel->name, name, strnlen(name, sizeof channel->name - 1));
}

/* Our first touch of each page would count among the game's faults. Linux has this from 5.14. */
static void populate(void *start, size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    uintptr_t skew = (uintptr_t)start % getauxval(AT_PAGESZ);
    madvise((char *)start - skew, bytes + skew, MADV_POPULATE_WRITE);
#endif
}

static bool claim(pb_connection *connection) {
    for (int naps = 0; naps < NAPS_FOR_A_CHANNEL; naps++) {
        if (!collector_is_listening()) {
            return false;
        }
        for (size_t i = 0; i < SC_CHANNEL_COUNT; i++) {
            sc_channel *channel = &shared->channels[i];
            if (atomic_exchange(&channel->claimed, 1) == 0) {
                introduce(channel);
                connection->ring = shared->rings[i];
                connection->beats = &shared->beats;
                connection->watch = &shared->watches[i];
                memset(connection->watch, 0, sizeof *connection->watch);
                connection->depth = shared->depth;
                connection->ns_per_tick = shared->ns_per_tick;
                connection->is_sizing_run = shared->is_sizing_run;
                populate(connection, sizeof *connection);
                populate(connection->ring, sizeof shared->rings[i]);
                pb_this_thread.next_reading_ticks = 0;
                pb_this_thread.run_length = 0;
                pb_this_thread.run_calls = 0;
                connection->serial = atomic_fetch_add(&shared->last_serial, 1) + 1;
                atomic_store(&channel->serial, connection->serial);
                atomic_store(&connection->channel, channel);
                return true;
            }
        }
        nap();
    }
    atomic_fetch_add(&shared->missed_processes, 1);
    return false;
}

static bool join(pb_connection *connection) {
    while (atomic_exchange(&connection->connecting, true)) {
        sched_yield();
    }
    sc_channel *channel = atomic_load(&connection->channel);
    bool joined = channel != NULL && atomic_load(&channel->serial) == connection->serial;
    if (!joined) {
        /* The channel was taken back: the recording is over, or a vfork child made the claim. */
        if (channel != NULL) {
            pb_forget_sent_keys(connection);
        }
        joined = claim(connection);
    }
    atomic_store(&connection->connecting, false);
    return joined;
}

pb_connection *pb_connect(void) {
    int saved_errno = errno;
    /* The recorder's constructor attaches, before the game can have started a thread. */
    bool connected = shared != NULL;
    if (!connected) {
        connected = attach();
    }
    if (connected) {
        connected = join(atomic_load(&pb_process_connection));
    }
    errno = saved_errno;
    if (!connected) {
        atomic_store(&pb_recording_over, true);
        return NULL;
    }
    return atomic_load(&pb_process_connection);
}

bool pb_wait_for_room(sc_channel *channel, const sc_slot *ring, uint64_t end) {
    int saved_errno = errno;
    uint64_t start_ticks = sc_ticks();
    int stuck_naps = 0;
    for (;;) {
        uint64_t tail = atomic_load(&channel->tail);
        if ((int64_t)(end - tail) <= SC_CHANNEL_SLOTS) {
            break;
        }
        /* A thread suspended between ticket and publication must not hang all the others. */
        bool stuck = atomic_load(&ring[tail % SC_CHANNEL_SLOTS].published) != (uint32_t)(tail + 1);
        stuck_naps = stuck ? stuck_naps + 1 : 0;
        if (stuck_naps == NAPS_FOR_A_STUCK_THREAD) {
            atomic_store(&channel->abandoned, 1);
        }
        if (atomic_load(&channel->abandoned) || !collector_is_listening()) {
            atomic_store(&pb_recording_over, true);
            break;
        }
        nap();
    }
    pb_this_thread.stalled_ticks += sc_ticks() - start_ticks;
    errno = saved_errno;
    return !atomic_load(&pb_recording_over);
}

bool pb_wait_until_read(pb_connection *connection) {
    sc_channel *channel = atomic_load(&connection->channel);
    return pb_wait_for_room(channel, connection->ring,
                            atomic_load(&channel->head) + SC_CHANNEL_SLOTS);
}

void pb_send_message(pb_connection *connection, sc_slot_kind kind, const uint64_t *words,
                     size_t count) {
    size_t slots = (count + SC_SLOT_WORDS - 1) / SC_SLOT_WORDS;
    uint64_t ticket;
    if (!pb_reserve(connection, slots, &ticket)) {
        return;
    }
    for (size_t i = 0; i < slots; i++, words += SC_SLOT_WORDS, count -= SC_SLOT_WORDS) {
        pb_publish(connection, ticket + i, i + 1 < slots ? SC_SLOT_MORE : kind, words[0],
                   count > 1 ? words[1] : 0, count > 2 ? words[2] : 0);
    }
}

void pb_forget_sent_keys(pb_connection *connection) {
    for (size_t i = 0; i < PB_SENT_KEYS; i++) {
        atomic_store_explicit(&connection->sent_keys[i], 0, memory_order_relaxed);
    }
    pb_known_stacks_forget(&connection->known_stacks);
}
