/* The free blocks that a thread keeps: a last-in, first-out list for each class, whichever thread
 * allocated them. The block that was freed last is the likeliest to be in the processor's cache.
 *
 * Getting and putting only count. Every so many bytes of frees, a review adds up what the thread
 * holds, returns blocks to their spans if that is too much, and gives idle memory back. */
#ifndef GAMEPOOL_MALLOC_CACHE_H
#define GAMEPOOL_MALLOC_CACHE_H

#include "classes.h"
#include "fatal.h"
#include "range.h"

#pragma GCC visibility push(hidden)

#define GPM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GPM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define GPM_INLINE static inline __attribute__((always_inline))

/* All zero in a new thread, which sends its first calls to the slow paths. */
typedef struct gpm_thread_cache {
    _Alignas(64) int64_t steps_to_review;
    int64_t steps_taken; /* since the last review */
    gpm_block *lists[GPM_CLASSES];
} gpm_thread_cache;

extern _Thread_local gpm_thread_cache gpm_cache;

/* Gives NULL if the list is empty, as that of class 0 always is. */
GPM_INLINE void *gpm_cache_get(size_t size_class, size_t steps) {
    gpm_block *block = gpm_cache.lists[size_class];
    if (GPM_LIKELY(block != NULL)) {
        gpm_block *next = block->next;
        gpm_cache.lists[size_class] = next;
        /* A list's order is that of the frees, which the processor cannot foresee. */
        __builtin_prefetch(next, 1);
        gpm_cache.steps_taken += (int64_t)steps;
    }
    return block;
}

/* False if a review is due, and for class 0. The block is then not taken. */
GPM_INLINE bool gpm_cache_put(size_t size_class, gpm_block *block) {
    gpm_block *first = gpm_cache.lists[size_class];
    const int64_t steps_to_review = gpm_cache.steps_to_review - gpm_class_steps[size_class];
    if (GPM_UNLIKELY(steps_to_review < 0 || first == block)) {
        return false;
    }
    gpm_cache.steps_to_review = steps_to_review;
    block->next = first;
    gpm_cache.lists[size_class] = block;
    return true;
}

/* For when those two fail, with a class other than 0. The first gives NULL if the range cannot
 * grow.
 */
void *gpm_cache_get_slowly(size_t size_class);
void gpm_cache_put_slowly(size_t size_class, gpm_block *block);

/* Counts a large block as freed, so that a thread which frees only those has reviews too. */
void gpm_cache_note_large_free(void);

/* Returns all of this thread's blocks to their spans. */
void gpm_cache_empty(void);

#pragma GCC visibility pop

#endif
