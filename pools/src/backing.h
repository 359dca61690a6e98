/* Memory from a gp_allocator, and the size arithmetic that goes with it. */
#ifndef GAMEPOOL_BACKING_H
#define GAMEPOOL_BACKING_H

#include <gamepool/common.h>

#include "platform.h"

/* These saturate: once a step overflows, the result stays GP_SIZE_OVERFLOW through every later
 * step (but a product with zero), so a whole layout needs one check at its end. */
#define GP_SIZE_OVERFLOW SIZE_MAX

static inline size_t gp_size_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? GP_SIZE_OVERFLOW : a + b;
}

static inline size_t gp_size_multiply(size_t a, size_t b) {
    return b != 0 && a > SIZE_MAX / b ? GP_SIZE_OVERFLOW : a * b;
}

/* The alignment is a power of two. */
static inline size_t gp_size_align(size_t size, size_t alignment) {
    size_t padded = gp_size_add(size, alignment - 1);
    return padded == GP_SIZE_OVERFLOW ? padded : padded & ~(alignment - 1);
}

/* Whether a block of this size can exist. False for GP_SIZE_OVERFLOW. */
static inline bool gp_size_fits(size_t size) {
    return size <= (size_t)PTRDIFF_MAX;
}

static inline size_t gp_size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t gp_size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Turns 0 into the alignment of max_align_t, and refuses what is not a power of two. */
gp_status gp_alignment_resolve(size_t *alignment);

/* An allocator has both of its functions, or neither. */
bool gp_allocator_is_valid(const gp_allocator *allocator);

/* Gives NULL on failure, and for a size that is zero or does not fit. */
void *gp_allocate(const gp_allocator *allocator, size_t size, size_t alignment);

/* Takes the size and alignment that the block was allocated with. Ignores NULL. */
void gp_release(const gp_allocator *allocator, void *block, size_t size, size_t alignment);

/* gp_advise_pages, except with a game's own allocator, which has its own policy. */
void gp_advise(const gp_allocator *allocator, void *block, size_t size, gp_page_advice advice);

/* As realloc, for the blocks that this call makes from NULL; a new size of 0 releases one. The C
 * heap can often enlarge a block without copying it, or touching new pages. */
void *gp_heap_resize(void *block, size_t size, size_t new_size, size_t alignment);

#endif
