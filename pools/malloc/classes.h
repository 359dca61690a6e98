/* The sizes that are pooled: steps of 16 bytes to 1 KiB, then four to each doubling, to 64 KiB.
 * Class 0 stands for none. */
#ifndef GAMEPOOL_MALLOC_CLASSES_H
#define GAMEPOOL_MALLOC_CLASSES_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum {
    GPM_STEP_BYTES = 16,
    GPM_SMALL_BYTES = 1024,
    GPM_POOLED_BYTES = 64 << 10,
    GPM_SMALL_CLASSES = GPM_SMALL_BYTES / GPM_STEP_BYTES,
    GPM_CLASSES = 1 + GPM_SMALL_CLASSES + 24
};

/* Each class's size in steps. Class 0 has more than a thread may free between two reviews, so that
 * one comparison sends it to the slow path too. */
extern const int32_t gpm_class_steps[GPM_CLASSES];

static inline size_t gpm_class_bytes(size_t size_class) {
    return (size_t)gpm_class_steps[size_class] * GPM_STEP_BYTES;
}

/* For at most GPM_SMALL_BYTES. It is also the size in steps, and 0 for no bytes. */
static inline size_t gpm_small_class(size_t bytes) {
    return (bytes + GPM_STEP_BYTES - 1) / GPM_STEP_BYTES;
}

/* For at most GPM_POOLED_BYTES. */
static inline size_t gpm_class_for(size_t bytes) {
    if (bytes <= GPM_SMALL_BYTES) {
        return bytes == 0 ? 1 : gpm_small_class(bytes);
    }
    const size_t top_bit = 63 - (size_t)__builtin_clzl(bytes - 1);
    const size_t quarter = ((bytes - 1) >> (top_bit - 2)) & 3;
    return GPM_SMALL_CLASSES + 1 + (top_bit - 10) * 4 + quarter;
}

#pragma GCC visibility pop

#endif
