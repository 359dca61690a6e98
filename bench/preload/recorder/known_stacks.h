/* Recognises a stack that has been walked before, at about a cycle a frame.
 *
 * A walk is slow because each frame's place follows from the one before. But its result depends
 * only on the words that it read. So an entry lists where those words lie, with a fingerprint of
 * them, and the same words in the same places are the same stack. Threads share the entries without
 * a lock: one that is half written or overwritten merely fails to match. */
#ifndef BENCH_PRELOAD_RECORDER_KNOWN_STACKS_H
#define BENCH_PRELOAD_RECORDER_KNOWN_STACKS_H

#include "unwind.h"

#include <stdatomic.h>

enum {
    PB_STACK_HINT_BITS = 15,
    PB_STACK_CELLS = 1 << 16,
    PB_STACK_CELL_BYTES = 16
};

/* Start with all zero. */
typedef struct pb_known_stacks {
    _Atomic uint64_t generation;
    /* The cells at which entries start, by whatever may predict them. */
    _Alignas(64) _Atomic uint16_t hints[1 << PB_STACK_HINT_BITS];
    _Atomic uint32_t next_cell; /* the oldest entries make way */
    /* An entry that starts in the last cells runs on into the spare ones. */
    _Alignas(64) unsigned char cells[PB_STACK_CELLS + PB_WALK_MAX_READS][PB_STACK_CELL_BYTES];
} pb_known_stacks;

/* The history after one more stack. It stands for the last three. */
static inline uint64_t pb_stack_history(uint64_t history, uint64_t key) {
    return history << 22 | key >> 42;
}

/* Gives the key of the caller's stack, or 0. `history` stands for the thread's last stacks. */
uint64_t pb_known_stack_find(pb_known_stacks *known, pb_caller caller, uint64_t history);

void pb_known_stack_add(pb_known_stacks *known, pb_caller caller, uint64_t history,
                        const pb_walk_reads *reads, uint64_t key);

void pb_known_stacks_forget(pb_known_stacks *known);

#endif
