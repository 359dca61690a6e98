#include "waits.h"

#include "timing.h"

enum {
    MEETING_BITS = 12,
    KNOWN_WAITERS = 2, /* one condition variable often serves both ways */
    WAKING_READING_NS = 250 * 1000,
    SPARE_SLOTS = 64
};

/* Threads are given by their numbers, and 0 is none. A race here loses or misplaces one wait. */
typedef struct meeting {
    _Atomic uintptr_t object;
    _Atomic uint32_t waker;
    _Atomic uint32_t waiters[KNOWN_WAITERS]; /* the latest first */
} meeting;

static meeting meetings[1 << MEETING_BITS];

#define GET(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define SET(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)

static meeting *place_of(uintptr_t object) {
    return &meetings[(uint64_t)object * UINT64_C(0x9e3779b97f4a7c15) >> (64 - MEETING_BITS)];
}

static meeting *claim(uintptr_t object) {
    meeting *place = place_of(object);
    if (GET(place->object) != object) {
        SET(place->object, object);
        SET(place->waker, 0);
        for (size_t i = 0; i < KNOWN_WAITERS; i++) {
            SET(place->waiters[i], 0);
        }
    }
    return place;
}

/* A collector that stops the world does so with semaphores, and may have stopped a thread in the
 * middle of a slot. Waiting for room behind that slot would never end. */
static bool is_jammed(const pb_connection *connection, const sc_channel *channel) {
    const uint64_t tail = GET(channel->tail);
    return GET(channel->head) - tail > SC_CHANNEL_SLOTS - SPARE_SLOTS &&
           GET(connection->ring[tail % SC_CHANNEL_SLOTS].published) != (uint32_t)(tail + 1);
}

/* Unlike pb_connected this never connects, which a signal handler could not do. Unless it gives
 * NULL, follow with pb_recorder_leave. */
static pb_connection *enter(void) {
    pb_connection *connection = atomic_load(&pb_process_connection);
    const sc_channel *channel = connection != NULL ? atomic_load(&connection->channel) : NULL;
    if (channel == NULL || GET(pb_recording_over) || GET(channel->serial) != connection->serial ||
        is_jammed(connection, channel)) {
        return NULL;
    }
    return pb_recorder_enter() ? connection : NULL;
}

uint64_t pb_wait_begins(uintptr_t object) {
    const uint32_t self = pb_this_thread.number;
    if (self == 0) {
        return 0;
    }
    meeting *place = claim(object);
    const uint32_t last = GET(place->waiters[0]);
    if (last != self) {
        SET(place->waiters[1], last);
        SET(place->waiters[0], self);
    }
    return sc_ticks();
}

void pb_wait_ended(uintptr_t object, uint64_t start_ticks) {
    const meeting *place = place_of(object);
    const uint32_t self = pb_this_thread.number;
    const uint32_t waker = GET(place->waker);
    if (start_ticks == 0 || GET(place->object) != object || waker == 0 || waker == self) {
        return;
    }
    pb_connection *connection = enter();
    if (connection != NULL) {
        const float ns = (float)(int64_t)(sc_ticks() - start_ticks) * connection->ns_per_tick;
        pb_send_slot(connection, SC_SLOT_WAIT, self, waker, ns > 0 ? (uint64_t)ns : 0);
        pb_recorder_leave();
    }
}

/* A thread that finds its work ready need not call the wait at all, so the waker tells of it. */
static void tell_waiters(pb_connection *connection, const meeting *place, uint32_t self) {
    for (size_t i = 0; i < KNOWN_WAITERS; i++) {
        const uint32_t waiter = GET(place->waiters[i]);
        if (waiter != 0 && waiter != self) {
            pb_send_slot(connection, SC_SLOT_WAIT, waiter, self, 0);
        }
    }
}

void pb_will_wake(uintptr_t object) {
    meeting *place = place_of(object);
    if (GET(place->object) != object) {
        return;
    }
    const uint32_t self = pb_this_thread.number;
    SET(place->waker, self);
    pb_connection *connection = self != 0 ? enter() : NULL;
    if (connection != NULL) {
        tell_waiters(connection, place, self);
        pb_send_usage_if_older(connection, WAKING_READING_NS);
        pb_recorder_leave();
    }
}

void pb_be_joinable(void) {
    SET(claim((uintptr_t)pthread_self())->waker, pb_this_thread.number);
}
