/* Walks the stack, also through code without frame pointers. */
#ifndef BENCH_PRELOAD_RECORDER_UNWIND_H
#define BENCH_PRELOAD_RECORDER_UNWIND_H

#include <scenarios/channel.h>

#include <stddef.h>
#include <stdint.h>

/* The frame record of a function that is still running: its caller's frame pointer, then its
 * return address. */
typedef const uintptr_t *pb_caller;

/* Asking for the frame's address makes the compiler keep a frame record in this function. The
 * function must not end in a tail call that uses the value. */
#define PB_CALLER() ((pb_caller)__builtin_frame_address(0))

enum {
    PB_WALK_MAX_READS = 2 * SC_CHANNEL_MAX_DEPTH
};

/* The words of the stack that decided a walk, by their distance from the caller's frame record. */
typedef struct pb_walk_reads {
    size_t count; /* above PB_WALK_MAX_READS if they could not all be listed */
    uint16_t places[PB_WALK_MAX_READS];
} pb_walk_reads;

/* Stores between 1 and `depth` return addresses, starting with the caller's, and gives their
 * number. The last is SC_STACK_LOST if there may be callers that cannot be found. Takes no lock
 * and, on x86-64, never allocates. */
size_t pb_unwind(pb_caller caller, uint64_t *addresses, size_t depth, pb_walk_reads *reads);

/* Call when code has been unloaded. */
void pb_unwind_forget(void);

#endif
