/* What the struct array, the columns, the ring and the ECS share.
 *
 * AddressSanitizer and Valgrind report any access to an idle row, and to the old block after
 * growth. AddressSanitizer can miss the few bytes that share a group of eight with a live
 * neighbour. */
#ifndef GAMEPOOL_DENSE_H
#define GAMEPOOL_DENSE_H

#include <gamepool/pool_desc.h> /* for GP_PRIVATE_LIKELY */

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Objects that lie side by side. Object i starts at byte i * stride of data. */
typedef struct gp_span {
    void *data;
    size_t count;
    size_t stride;
} gp_span;

/* The rest is private. It is here so that the hot paths can be inline. */

typedef struct gp_private_dense_counts {
    size_t live;
    /* Below this a get has nothing to do but count: there is room, and no new peak. */
    size_t fast_limit;
    /* All ones under a memory checker or an observer: every index then fails the inline range test.
     */
    size_t watch_mask;
    size_t capacity;
    size_t max_live;
    size_t growth_step;
    size_t peak_live;
    size_t created;
    size_t misses;
    size_t refusals;
    const gp_observer *observer;
} gp_private_dense_counts;

/* One array of a block that holds several side by side. */
typedef struct gp_private_dense_column {
    unsigned char *data;
    size_t stride;
    size_t alignment;
} gp_private_dense_column;

/* In two halves, or a compiler would turn a loop of these into a call to memcpy. */
static inline void gp_private_copy_32(unsigned char *to, const unsigned char *from) {
    memcpy(to, from, 16);
    memcpy(to + 16, from + 16, 16);
}

/* memcpy for a size that is known only at run time, but small and the same as last time. It makes
 * overlapping moves of fixed sizes and calls nothing, so its callers save no registers. */
static inline void gp_private_copy(unsigned char *to, const unsigned char *from, size_t size) {
    if (GP_PRIVATE_LIKELY(size == 16)) {
        memcpy(to, from, 16);
    } else if (size > 32) {
        for (size_t done = 0; done < size - 32; done += 32) {
            gp_private_copy_32(to + done, from + done);
        }
        gp_private_copy_32(to + size - 32, from + size - 32);
    } else if (size > 16) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size > 0) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

#ifdef __cplusplus
}
#endif

#endif
