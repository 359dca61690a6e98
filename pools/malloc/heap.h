/* The heap's calls, with the meanings of the C library's. The common cases are inline, so that each
 * exported function holds its whole fast path. Failure gives NULL and sets errno. The calls work in
 * the earliest constructor, in a thread's last destructor, and in fork handlers. */
#ifndef GAMEPOOL_MALLOC_HEAP_H
#define GAMEPOOL_MALLOC_HEAP_H

#include "cache.h"

#include <string.h>

#pragma GCC visibility push(hidden)

/* The slow paths. Each handles every case. */
void *gpm_allocate_slowly(size_t bytes);
void *gpm_allocate_zeroed_slowly(size_t bytes);
void *gpm_resize_block(void *block, size_t bytes);
void gpm_free_slowly(void *block);

/* The alignment is a power of two. */
void *gpm_allocate_aligned(size_t bytes, size_t alignment);
size_t gpm_usable_size(void *block);

/* Gives back all that is idle, and this thread's blocks first. True if any memory went. */
bool gpm_trim(void);

/* Gives NULL, without failing, unless the thread has a small block at hand. */
GPM_INLINE void *gpm_allocate_quickly(size_t bytes) {
    if (GPM_UNLIKELY(bytes > GPM_SMALL_BYTES)) {
        return NULL;
    }
    const size_t size_class = gpm_small_class(bytes);
    return gpm_cache_get(size_class, size_class);
}

GPM_INLINE void *gpm_allocate(size_t bytes) {
    void *block = gpm_allocate_quickly(bytes);
    return GPM_LIKELY(block != NULL) ? block : gpm_allocate_slowly(bytes);
}

GPM_INLINE void *gpm_allocate_zeroed(size_t bytes) {
    void *block = gpm_allocate_quickly(bytes);
    return GPM_LIKELY(block != NULL) ? memset(block, 0, bytes) : gpm_allocate_zeroed_slowly(bytes);
}

GPM_INLINE void *gpm_resize(void *block, size_t bytes) {
    return block == NULL ? gpm_allocate(bytes) : gpm_resize_block(block, bytes);
}

GPM_INLINE void gpm_free(void *block) {
    const uintptr_t start = gpm_range_start();
    const size_t unit = ((uintptr_t)block - start) / GPM_UNIT_BYTES;
    if (GPM_LIKELY(unit < gpm_unit_count())) {
        /* As gpm_unit_classes, which would read the start again. */
        const size_t size_class = ((const uint8_t *)start - GPM_MOST_UNITS)[unit];
        if (GPM_LIKELY(gpm_cache_put(size_class, block))) {
            return;
        }
    } else if (GPM_LIKELY(block == NULL)) {
        return;
    }
    gpm_free_slowly(block);
}

#pragma GCC visibility pop

#endif
