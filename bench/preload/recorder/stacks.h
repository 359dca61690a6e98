/* Tells the collector each stack and module once, and then stands for the stack by a key. */
#ifndef BENCH_PRELOAD_RECORDER_STACKS_H
#define BENCH_PRELOAD_RECORDER_STACKS_H

#include "timing.h"

enum {
    PB_STACK_WORDS = 2 /* of a stack's message, before its return addresses */
};

/* Gives the key of the stack in the message, and fills in the rest and sends it if it is new. */
uint64_t pb_tell_stack(pb_connection *connection, uint64_t *message, size_t depth);

/* The slow path of the next. */
uint64_t pb_walk_stack(pb_connection *connection, pb_caller caller);

static inline uint64_t pb_stack_key(pb_connection *connection, pb_caller caller) {
    uint64_t key = pb_known_stack_find(&connection->known_stacks, caller, pb_this_thread.history);
    if (__builtin_expect(key == 0, 0)) {
        key = pb_walk_stack(connection, caller);
    }
    pb_this_thread.history = pb_stack_history(pb_this_thread.history, key);
    return key;
}

#endif
