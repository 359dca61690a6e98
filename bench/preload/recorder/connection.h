/* This process's end of its channel to `poolbench record`. Call only between pb_recorder_enter and
 * pb_recorder_leave. Nothing here changes errno, allocates, or is a cancellation point. */
#ifndef BENCH_PRELOAD_RECORDER_CONNECTION_H
#define BENCH_PRELOAD_RECORDER_CONNECTION_H

#include "known_stacks.h"
#include "thread.h"

#include <scenarios/channel.h>

#include <stdbool.h>
#include <stddef.h>

enum {
    PB_SENT_KEYS = 1 << 16
};

/* The child of a fork finds all of this zeroed, and so claims a channel of its own. */
typedef struct pb_connection {
    _Atomic(sc_channel *) channel;
    sc_slot *ring;
    const sc_beats *beats;
    sc_call_watch *watch;
    uint64_t serial;
    size_t depth;
    float ns_per_tick;
    bool is_sizing_run;
    _Atomic bool connecting;
    /* Stacks and modules that the collector has been told. One that drops out is told again. */
    _Atomic uint64_t sent_keys[PB_SENT_KEYS];
    pb_known_stacks known_stacks;
} pb_connection;

extern _Atomic(pb_connection *) pb_process_connection;
extern _Atomic bool pb_recording_over;
extern _Atomic uint32_t pb_last_thread_number;

pb_connection *pb_connect(void);
bool pb_wait_for_room(sc_channel *channel, const sc_slot *ring, uint64_t end);
void pb_forget_sent_keys(pb_connection *connection);

/* Until the collector has read all that was sent. Gives false if the recording has ended. */
bool pb_wait_until_read(pb_connection *connection);

/* Gives NULL when this process is not being recorded. */
static inline pb_connection *pb_connected(void) {
    if (atomic_load_explicit(&pb_recording_over, memory_order_relaxed)) {
        return NULL;
    }
    pb_connection *connection = atomic_load_explicit(&pb_process_connection, memory_order_acquire);
    if (connection != NULL) {
        sc_channel *channel = atomic_load_explicit(&connection->channel, memory_order_acquire);
        if (channel != NULL &&
            atomic_load_explicit(&channel->serial, memory_order_relaxed) == connection->serial) {
            return connection;
        }
    }
    return pb_connect();
}

/* Takes `count` consecutive tickets, each of which must then be published. Waits while the ring is
 * full, and gives false if the recording has ended. */
static inline bool pb_reserve(pb_connection *connection, size_t count, uint64_t *ticket) {
    sc_channel *channel = atomic_load_explicit(&connection->channel, memory_order_relaxed);
    *ticket = atomic_fetch_add_explicit(&channel->head, count, memory_order_acq_rel);
    uint64_t end = *ticket + count;
    return end - atomic_load_explicit(&channel->tail, memory_order_acquire) <= SC_CHANNEL_SLOTS ||
           pb_wait_for_room(channel, connection->ring, end);
}

static inline void pb_publish(pb_connection *connection, uint64_t ticket, sc_slot_kind kind,
                              uint64_t first, uint64_t second, uint64_t third) {
    if (__builtin_expect(pb_this_thread.number == 0, 0)) {
        pb_this_thread.number = atomic_fetch_add(&pb_last_thread_number, 1) + 1;
    }
    sc_slot *slot = &connection->ring[ticket % SC_CHANNEL_SLOTS];
    /* The collector's core holds these lines, and the next ticket would wait for them. */
    __builtin_prefetch(&connection->ring[(ticket + 16) % SC_CHANNEL_SLOTS], 1);
    slot->thread_and_kind = pb_this_thread.number << SC_SLOT_KIND_BITS | kind;
    slot->words[0] = first;
    slot->words[1] = second;
    slot->words[2] = third;
    atomic_store_explicit(&slot->published, (uint32_t)(ticket + 1), memory_order_release);
}

static inline void pb_send_slot(pb_connection *connection, sc_slot_kind kind, uint64_t first,
                                uint64_t second, uint64_t third) {
    uint64_t ticket;
    if (pb_reserve(connection, 1, &ticket)) {
        pb_publish(connection, ticket, kind, first, second, third);
    }
}

void pb_send_message(pb_connection *connection, sc_slot_kind kind, const uint64_t *words,
                     size_t count);

#endif
