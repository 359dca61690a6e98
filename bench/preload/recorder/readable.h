/* Which words above a hook's frame can be read without a fault. Hand-written code, such as the
 * entry of a fiber, can have unwind tables that lead off its stack. Only the thread's own stack is
 * sure to stay mapped, so any other page is tried afresh in each walk. */
#ifndef BENCH_PRELOAD_RECORDER_READABLE_H
#define BENCH_PRELOAD_RECORDER_READABLE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pb_readable {
    uintptr_t start, bytes;
} pb_readable;

/* As much of the thread's own stack as has been in use. */
extern _Thread_local pb_readable pb_thread_stack;

/* The slow paths of the functions below. The second gives no bytes if the word is unreadable. */
pb_readable pb_readable_find(uintptr_t frame);
pb_readable pb_readable_extend(pb_readable known, uintptr_t word);

/* `frame` is a word of the running function's. The result holds for one walk. */
static inline pb_readable pb_readable_around(const uintptr_t *frame) {
    const pb_readable stack = pb_thread_stack;
    return (uintptr_t)frame - stack.start < stack.bytes ? stack
                                                        : pb_readable_find((uintptr_t)frame);
}

/* `word` must be aligned. */
static inline bool pb_can_read(pb_readable *known, const uintptr_t *word) {
    if (__builtin_expect((uintptr_t)word - known->start < known->bytes, 1)) {
        return true;
    }
    *known = pb_readable_extend(*known, (uintptr_t)word);
    return known->bytes != 0;
}

#endif
