#include "events.h"

#include "connection.h"
#include "hooks.h"
#include "modules.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MODULE_WORDS = SC_CHANNEL_MODULE_WORDS,
    STACK_WORDS = 2,
    TICKETS_PER_CLOCK = 256
};

_Thread_local sc_thread sc_this_thread;

static _Atomic uint32_t last_thread_number;
static _Atomic uint64_t last_coarse_ns;

static inline uint32_t tag(sc_slot_kind kind) {
    if (__builtin_expect(sc_this_thread.number == 0, 0)) {
        sc_this_thread.number = atomic_fetch_add(&last_thread_number, 1) + 1;
    }
    return sc_this_thread.number << SC_SLOT_KIND_BITS | kind;
}

static inline uint64_t send_slot(sc_connection *connection, sc_slot_kind kind, uint64_t first,
                                 uint64_t second, uint64_t third) {
    uint64_t ticket;
    if (sc_reserve(connection, 1, &ticket)) {
        sc_publish(connection, ticket, tag(kind), first, second, third);
    }
    return ticket;
}

/* `words` has room to be read up to a whole slot. */
static void send_message(sc_connection *connection, sc_slot_kind kind, const uint64_t *words,
                         size_t count) {
    size_t slots = (count + SC_SLOT_WORDS - 1) / SC_SLOT_WORDS;
    uint64_t ticket;
    if (sc_reserve(connection, slots, &ticket)) {
        for (size_t i = 0; i < slots; i++, words += SC_SLOT_WORDS) {
            sc_publish(connection, ticket + i, tag(i + 1 < slots ? SC_SLOT_MORE : kind), words[0],
                       words[1], words[2]);
        }
    }
}

static uint64_t now_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The exact clock costs as much as the rest of an event, so it is read only when the coarse one
 * has ticked, and at intervals in a burst. */
static inline void send_clock_if_stale(sc_connection *connection) {
    uint64_t coarse_ns = now_ns(CLOCK_MONOTONIC_COARSE);
    if (coarse_ns != atomic_load_explicit(&last_coarse_ns, memory_order_relaxed)) {
        send_slot(connection, SC_SLOT_CLOCK, now_ns(CLOCK_MONOTONIC), 0, 0);
        atomic_store_explicit(&last_coarse_ns, coarse_ns, memory_order_relaxed);
    }
}

static inline void send_event(sc_connection *connection, sc_slot_kind kind, const void *address,
                              uint64_t bytes, uint64_t stack_key) {
    send_clock_if_stale(connection);
    if (send_slot(connection, kind, (uintptr_t)address, bytes, stack_key) % TICKETS_PER_CLOCK ==
        0) {
        send_slot(connection, SC_SLOT_CLOCK, now_ns(CLOCK_MONOTONIC), 0, 0);
    }
}

/* Never 0, and wide enough that two stacks will not share one. */
static inline uint64_t key_of(const uint64_t *words, size_t count) {
    uint64_t key = count;
    for (size_t i = 0; i < count; i++) {
        key = ((key << 29 | key >> 35) ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return key | 1;
}

static inline _Atomic uint64_t *sent_entry(sc_connection *connection, uint64_t key) {
    return &connection->sent_keys[(key >> 48) % SC_SENT_KEYS];
}

/* Not inlined, so that its buffer is on a fiber's small stack only for a new module. */
static __attribute__((noinline)) void send_module(sc_connection *connection,
                                                  const sc_module *module) {
    _Static_assert(MODULE_WORDS + PATH_MAX / 8 < SC_CHANNEL_MAX_MESSAGE_WORDS, "a path must fit");
    uint64_t words[SC_CHANNEL_MAX_MESSAGE_WORDS] = {module->start, module->end, module->bias};
    char *path = (char *)&words[MODULE_WORDS];
    int saved_errno = errno;
    words[3] = sc_module_file(module, path);
    words[4] = (uint64_t)getpid();
    errno = saved_errno;
    send_message(connection, SC_SLOT_MODULE, words, MODULE_WORDS + strlen(path) / 8 + 1);
}

static __attribute__((noinline)) void send_stack(sc_connection *connection, uint64_t *message,
                                                 uint64_t key, size_t depth) {
    for (size_t i = 0; i < depth; i++) {
        sc_module module;
        if (sc_module_find(message[STACK_WORDS + i] - 1, &module)) {
            uint64_t module_key = key_of((uint64_t[]){module.start, module.end}, 2);
            if (atomic_load(sent_entry(connection, module_key)) != module_key) {
                send_module(connection, &module);
                atomic_store(sent_entry(connection, module_key), module_key);
            }
        }
    }
    message[0] = key;
    message[1] = depth;
    memset(&message[STACK_WORDS + depth], 0, SC_SLOT_WORDS * sizeof *message);
    send_message(connection, SC_SLOT_STACK, message, STACK_WORDS + depth);
    /* Only now, so that another thread's use of the key gets a later ticket than its meaning. */
    atomic_store(sent_entry(connection, key), key);
}

void sc_send_block(sc_slot_kind kind, const void *address, size_t bytes, sc_caller caller) {
    sc_connection *connection = sc_connected();
    if (connection == NULL) {
        return;
    }
    uint64_t message[STACK_WORDS + SC_CHANNEL_MAX_DEPTH + SC_SLOT_WORDS];
    size_t depth = sc_unwind(caller, &message[STACK_WORDS], connection->depth);
    uint64_t key = key_of(&message[STACK_WORDS], depth);
    if (atomic_load_explicit(sent_entry(connection, key), memory_order_acquire) != key) {
        send_stack(connection, message, key, depth);
    }
    send_event(connection, kind, address, bytes, key);
}

void sc_send_address(sc_slot_kind kind, const void *address) {
    sc_connection *connection = sc_connected();
    if (connection != NULL) {
        send_event(connection, kind, address, 0, 0);
    }
}

void sc_send_frame(sc_frame_source source) {
    sc_connection *connection = sc_connected();
    if (connection != NULL) {
        send_slot(connection, SC_SLOT_FRAME, now_ns(CLOCK_MONOTONIC), source, 0);
    }
}

void sc_events_forget_code(void) {
    sc_connection *connection = atomic_load(&sc_process_connection);
    if (connection != NULL) {
        sc_forget_sent_keys(connection);
    }
}

/* Even a program that never allocates shows that the recorder reached it. */
__attribute__((constructor)) static void connect_at_start(void) {
    if (sc_enter()) {
        sc_connected();
        sc_leave();
    }
}
