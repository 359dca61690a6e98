#include "record/collector.h"

#include "record/dotnet.h"
#include "system/clock.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>

enum {
    SLOTS_PER_RELEASE = 4096 /* how often a waiting game learns of room */
};

static void hold_mutex(pthread_mutex_t *mutex) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
    pthread_mutex_lock(mutex);
}

bool pb_collector_open(pb_collector *collector, uint32_t depth, float ns_per_tick) {
    /* Only the rings that are used take memory. */
    int segment = shmget(IPC_PRIVATE, sizeof(sc_channels), IPC_CREAT | SHM_NORESERVE | 0600);
    sc_channels *shared = segment >= 0 ? shmat(segment, NULL, 0) : NULL;
    int cause = errno;
    /* Linux lets processes attach a removed segment, and frees it after the last. */
    shmctl(segment, IPC_RMID, NULL);
    if (shared == NULL || (intptr_t)shared == -1) {
        return pb_error("cannot create %zu MiB of System V shared memory for the recorder: %s",
                        sizeof(sc_channels) >> 20, strerror(cause));
    }
    struct stat pid_namespace;
    shared->pid_namespace =
        stat("/proc/self/ns/pid", &pid_namespace) == 0 ? pid_namespace.st_ino : 0;
    shared->version = SC_CHANNEL_VERSION;
    shared->depth = depth;
    shared->ns_per_tick = ns_per_tick;
    hold_mutex(&shared->collector);
    *collector = (pb_collector){.segment = segment, .shared = shared};
    return true;
}

static void open_reader(pb_collector *collector, size_t index) {
    const sc_channel *channel = &collector->shared->channels[index];
    pb_channel_reader *reader = &collector->readers[index];
    uint64_t serial = atomic_load(&channel->serial);
    if (reader->serial != 0 || serial == 0) {
        return;
    }
    *reader = (pb_channel_reader){.serial = serial, .pid = channel->pid};
    memcpy(reader->name, channel->name, sizeof reader->name - 1);
    collector->processes_seen++;
    pb_escapes_clear(&collector->escapes, reader->pid, reader->name);
    if (collector->only_process == NULL || fnmatch(collector->only_process, reader->name, 0) == 0) {
        reader->process = sc_recording_open_process(collector->recording, reader->name);
        sc_recording_identify(reader->process, (uint32_t)reader->pid);
    }
}

static void release(sc_channel *channel, const sc_recorded_process *process, uint64_t ticket) {
    atomic_store(&channel->is_collection_due,
                 process != NULL && sc_recording_wants_collection(process));
    atomic_store_explicit(&channel->tail, ticket, memory_order_release);
}

/* Stops at a slot that is not yet published, unless its writer has `ended` and never will. */
static uint64_t drain(pb_collector *collector, size_t index, bool ended) {
    sc_channel *channel = &collector->shared->channels[index];
    const sc_slot *ring = collector->shared->rings[index];
    sc_recorded_process *process = collector->readers[index].process;
    uint64_t first = atomic_load(&channel->tail);
    uint64_t waiting = atomic_load(&channel->head) - first;
    uint64_t end = first + (waiting < SC_CHANNEL_SLOTS ? waiting : SC_CHANNEL_SLOTS);
    uint64_t ticket = first;
    for (; ticket != end && !collector->reached_frame_limit; ticket++) {
        const sc_slot *slot = &ring[ticket % SC_CHANNEL_SLOTS];
        __builtin_prefetch(&ring[(ticket + 16) % SC_CHANNEL_SLOTS]);
        bool published =
            atomic_load_explicit(&slot->published, memory_order_acquire) == (uint32_t)(ticket + 1);
        if (!published && !ended) {
            break;
        }
        if (published && process != NULL) {
            sc_recording_add_slot(process, slot->thread_and_kind, slot->words);
            collector->reached_frame_limit =
                (uint8_t)slot->thread_and_kind == SC_SLOT_FRAME && collector->frame_limit != 0 &&
                sc_recording_totals(process)->frames == collector->frame_limit;
        }
        if (ticket % SLOTS_PER_RELEASE == 0) {
            release(channel, process, ticket);
        }
    }
    release(channel, process, ticket);
    collector->slots_taken += ticket - first;
    return ticket - first;
}

static void warn_and_note(pb_collector *collector, char *sentence) {
    pb_warning("%s", sentence);
    sc_recording_add_note(collector->recording, sentence);
    free(sentence);
}

static void warn_of_gaps(pb_collector *collector, const sc_channel *channel) {
    for (size_t gap = 0; gap < SC_GAP_COUNT; gap++) {
        if (channel->gaps[gap][0] != '\0' && !collector->warned_of[gap]) {
            collector->warned_of[gap] = true;
            warn_and_note(collector, sc_format("'%.*s' %s.", SC_CHANNEL_NAME_BYTES,
                                               channel->gaps[gap], sc_gap_cause((sc_gap)gap)));
        }
    }
}

static void prefer_likelier(pb_recorded_program *game, const pb_channel_reader *reader) {
    if (sc_is_likelier_game(sc_recording_totals(reader->process), &game->totals)) {
        game->totals = *sc_recording_totals(reader->process);
        game->has_collected_heap = sc_recording_runtimes(reader->process).has_collected_heap;
        memcpy(game->name, reader->name, sizeof reader->name);
    }
}

pb_recorded_program pb_collector_game(const pb_collector *collector) {
    pb_recorded_program game = collector->game;
    for (size_t i = 0; i < SC_CHANNEL_COUNT; i++) {
        if (collector->readers[i].process != NULL) {
            prefer_likelier(&game, &collector->readers[i]);
        }
    }
    return game;
}

/* `is_stopped` tells whether the process went on after what has been taken of it. */
static void close_reader(pb_collector *collector, size_t index, bool is_stopped) {
    pb_channel_reader *reader = &collector->readers[index];
    if (reader->process != NULL) {
        sc_recorded_totals totals = *sc_recording_totals(reader->process);
        collector->event_count += totals.allocations + totals.frees;
        prefer_likelier(&collector->game, reader);
        warn_of_gaps(collector, &collector->shared->channels[index]);
        char *missed = pb_explain_missed_dotnet(reader->process, reader->name);
        if (missed != NULL) {
            warn_and_note(collector, missed);
        }
        if (atomic_load(&collector->shared->channels[index].abandoned)) {
            collector->ended_early = true;
            warn_and_note(collector, sc_format("The recording of '%s' ends early, where one of its "
                                               "threads was suspended inside the recorder.",
                                               reader->name));
        }
        if (is_stopped) {
            sc_recording_mark_stopped(reader->process);
        }
        sc_recording_close_process(reader->process);
    }
    *reader = (pb_channel_reader){0};
}

static bool has_ended(const pb_collector *collector, const pb_channel_reader *reader) {
    if (reader->pid <= 0) {
        return false;
    }
    for (size_t i = 0; i < SC_CHANNEL_COUNT; i++) {
        const pb_channel_reader *other = &collector->readers[i];
        if (other->pid == reader->pid && other->serial > reader->serial) {
            return true; /* it called exec */
        }
    }
    return kill(reader->pid, 0) != 0 && errno == ESRCH;
}

static void take_back(pb_collector *collector, size_t index) {
    sc_channel *channel = &collector->shared->channels[index];
    atomic_store(&channel->serial, 0);
    drain(collector, index, true);
    close_reader(collector, index, collector->reached_frame_limit);
    atomic_store(&channel->tail, atomic_load(&channel->head));
    atomic_store(&channel->abandoned, 0);
    atomic_store(&channel->claimed, 0);
}

bool pb_collector_poll(pb_collector *collector) {
    bool busy = false;
    /* First, so that a process which joins meanwhile is cleared below. */
    pb_escapes_look(&collector->escapes, collector->shared, collector->segment, pb_now_ns());
    for (size_t i = 0; i < SC_CHANNEL_COUNT; i++) {
        open_reader(collector, i);
        if (has_ended(collector, &collector->readers[i])) {
            take_back(collector, i);
        } else if (collector->readers[i].serial != 0) {
            const uint64_t taken = drain(collector, i, false);
            busy = busy || taken >= SC_CHANNEL_SLOTS / 8;
        }
    }
    return busy;
}

void pb_collector_stop(pb_collector *collector) {
    atomic_store(&collector->shared->stopped, 1);
    pb_collector_poll(collector);
    for (size_t i = 0; i < SC_CHANNEL_COUNT; i++) {
        atomic_store(&collector->shared->channels[i].serial, 0);
        close_reader(collector, i, true);
    }
    pb_escapes_finish(&collector->escapes, collector->recording);
    uint32_t missed = atomic_load(&collector->shared->missed_processes);
    if (missed > 0) {
        warn_and_note(collector,
                      sc_format("Only %d processes can be recorded at once; %u were not.",
                                SC_CHANNEL_COUNT, missed));
    }
}
