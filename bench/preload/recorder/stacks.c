#include "stacks.h"

#include "hooking/hook.h"
#include "hooking/modules.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MODULE_WORDS = SC_CHANNEL_MODULE_WORDS
};

/* Never 0, and wide enough that two stacks will not share one. */
static inline uint64_t key_of(const uint64_t *words, size_t count) {
    uint64_t key = count;
    for (size_t i = 0; i < count; i++) {
        key = ((key << 29 | key >> 35) ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return key | 1;
}

static inline _Atomic uint64_t *sent_entry(pb_connection *connection, uint64_t key) {
    return &connection->sent_keys[(key >> 48) % PB_SENT_KEYS];
}

/* The message is too large for a fiber's stack, and a shared buffer would need a lock. */
static bool send_module(pb_connection *connection, const pb_module *module) {
    _Static_assert(MODULE_WORDS + PATH_MAX / 8 < SC_CHANNEL_MAX_MESSAGE_WORDS, "a path must fit");
    const size_t bytes = SC_CHANNEL_MAX_MESSAGE_WORDS * sizeof(uint64_t);
    const int saved_errno = errno;
    uint64_t *words = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (words != MAP_FAILED) {
        char *path = (char *)&words[MODULE_WORDS];
        words[0] = module->start;
        words[1] = module->end;
        words[2] = module->bias;
        words[3] = pb_module_file(module, path);
        words[4] = (uint64_t)getpid();
        pb_send_message(connection, SC_SLOT_MODULE, words, MODULE_WORDS + strlen(path) / 8 + 1);
        munmap(words, bytes);
    }
    errno = saved_errno;
    return words != MAP_FAILED;
}

static __attribute__((noinline)) void send_stack(pb_connection *connection, uint64_t *message,
                                                 uint64_t key, size_t depth) {
    for (size_t i = 0; i < depth; i++) {
        pb_module module;
        if (pb_module_find(message[PB_STACK_WORDS + i] - 1, &module)) {
            uint64_t module_key = key_of((uint64_t[]){module.start, module.end}, 2);
            if (atomic_load(sent_entry(connection, module_key)) != module_key &&
                send_module(connection, &module)) {
                atomic_store(sent_entry(connection, module_key), module_key);
            }
        }
    }
    message[0] = key;
    message[1] = depth;
    pb_send_message(connection, SC_SLOT_STACK, message, PB_STACK_WORDS + depth);
    /* Only now, so that another thread's use of the key gets a later ticket than its meaning. */
    atomic_store(sent_entry(connection, key), key);
}

uint64_t pb_tell_stack(pb_connection *connection, uint64_t *message, size_t depth) {
    const uint64_t key = key_of(&message[PB_STACK_WORDS], depth);
    if (atomic_load_explicit(sent_entry(connection, key), memory_order_acquire) != key) {
        send_stack(connection, message, key, depth);
    }
    return key;
}

uint64_t pb_walk_stack(pb_connection *connection, pb_caller caller) {
    const uint64_t start_ticks = sc_ticks();
    const uint64_t stalled_ticks = pb_this_thread.stalled_ticks;
    uint64_t message[PB_STACK_WORDS + SC_CHANNEL_MAX_DEPTH];
    pb_walk_reads reads;
    const size_t depth = pb_unwind(caller, &message[PB_STACK_WORDS], connection->depth, &reads);
    const uint64_t key = pb_tell_stack(connection, message, depth);
    pb_known_stack_add(&connection->known_stacks, caller, pb_this_thread.history, &reads, key);
    pb_count_recorder_work(start_ticks, stalled_ticks);
    return key;
}

/* Another library may be loaded at the same addresses, so whatever is keyed by one goes. */
static int close_library(int (*real)(void *), void *library) {
    int result = real(library);
    uint64_t start_ticks = sc_ticks();
    pb_unwind_forget();
    pb_connection *connection = atomic_load(&pb_process_connection);
    if (connection != NULL) {
        pb_forget_sent_keys(connection);
    }
    pb_count_recorder_work(start_ticks, pb_this_thread.stalled_ticks);
    return result;
}

PB_HOOK(dlclose, close_library, NULL, int, (void *library), (library))
