/* Blocks that show if another has been laid over them. */
#ifndef GAMEPOOL_MALLOC_TESTS_STAMP_H
#define GAMEPOOL_MALLOC_TESTS_STAMP_H

#include <stdbool.h>
#include <stddef.h>

/* Every byte of a block's start, then one in each KiB or so, and its last. */
static inline size_t stamp_next(size_t offset, size_t bytes) {
    const size_t next = offset + (offset < 64 ? 1 : offset < 1024 ? 16 : 1008);
    return next >= bytes && offset + 1 < bytes ? bytes - 1 : next;
}

static inline void stamp_write(unsigned char *block, size_t bytes, unsigned char value) {
    for (size_t offset = 0; offset < bytes; offset = stamp_next(offset, bytes)) {
        block[offset] = value;
    }
}

/* Looks at the first `kept` bytes of a block that was stamped with `bytes`. */
static inline bool stamp_holds(const unsigned char *block, size_t bytes, size_t kept,
                               unsigned char value) {
    for (size_t offset = 0; offset < bytes && offset < kept; offset = stamp_next(offset, bytes)) {
        if (block[offset] != value) {
            return false;
        }
    }
    return true;
}

#endif
