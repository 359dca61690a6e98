/* What the functions that stand in for the game's allocator and display calls have in common. */
#ifndef RECORDER_HOOKS_H
#define RECORDER_HOOKS_H

#include "unwind.h"

#include <stdbool.h>
#include <stdint.h>

#define SC_EXPORT __attribute__((visibility("default")))

typedef struct sc_thread {
    /* Inside the recorder or the real allocator, whose own calls are not the game's. */
    volatile bool busy;
    uint32_t number; /* 0 until its first event */
    /* The caller of a running operator new, until a malloc beneath it records the block. */
    sc_caller new_caller;
    /* The block that a running operator delete has recorded, so that a free beneath it does not. */
    void *deleted;
} sc_thread;

extern _Thread_local sc_thread sc_this_thread;

/* Gives false if the thread is busy already. Otherwise follow with sc_leave. */
static inline bool sc_enter(void) {
    if (sc_this_thread.busy) {
        return false;
    }
    sc_this_thread.busy = true;
    return true;
}

static inline void sc_leave(void) {
    sc_this_thread.busy = false;
}

#endif
