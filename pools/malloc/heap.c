#include "heap.h"

#include "large.h"
#include "next_malloc.h"
#include "surplus.h"

#include <errno.h>

static bool in_range(const void *block) {
    return gpm_unit_of(block) < gpm_unit_count();
}

static size_t class_of(const void *block) {
    return gpm_unit_classes()[gpm_unit_of(block)];
}

GPM_INLINE void *allocate_pooled(size_t size_class) {
    void *block = gpm_cache_get(size_class, (size_t)gpm_class_steps[size_class]);
    return GPM_LIKELY(block != NULL) ? block : gpm_cache_get_slowly(size_class);
}

/* Spans start at whole units, so a class's blocks are aligned as its size is. */
GPM_INLINE void *allocate_in_range(size_t bytes, size_t alignment, bool zeroed) {
    if (bytes > GPM_POOLED_BYTES || alignment > GPM_UNIT_BYTES) {
        return gpm_large_allocate(bytes, alignment, zeroed);
    }
    size_t size_class = gpm_class_for(bytes > alignment ? bytes : alignment);
    while ((gpm_class_bytes(size_class) & (alignment - 1)) != 0) {
        size_class++;
    }
    void *block = allocate_pooled(size_class);
    return zeroed && block != NULL ? memset(block, 0, bytes) : block;
}

/* Where memory is limited, what lies idle here may be just what is lacking. */
static __attribute__((noinline)) void *allocate_elsewhere(size_t bytes, size_t alignment,
                                                          bool zeroed) {
    void *block = gpm_next_allocate(bytes, alignment, zeroed);
    if (block == NULL && bytes <= PTRDIFF_MAX) {
        gpm_trim();
        block = allocate_in_range(bytes, alignment, zeroed);
        block = block != NULL ? block : gpm_next_allocate(bytes, alignment, zeroed);
    }
    if (block == NULL) {
        errno = ENOMEM;
    }
    return block;
}

GPM_INLINE void *allocate(size_t bytes, size_t alignment, bool zeroed) {
    void *block = allocate_in_range(bytes, alignment, zeroed);
    return GPM_LIKELY(block != NULL) ? block : allocate_elsewhere(bytes, alignment, zeroed);
}

void *gpm_allocate_slowly(size_t bytes) {
    return allocate(bytes, GPM_STEP_BYTES, false);
}

void *gpm_allocate_zeroed_slowly(size_t bytes) {
    return allocate(bytes, GPM_STEP_BYTES, true);
}

void *gpm_allocate_aligned(size_t bytes, size_t alignment) {
    return allocate(bytes, alignment, false);
}

void gpm_free_slowly(void *block) {
    if (!in_range(block)) {
        gpm_next_free(block);
    } else if (class_of(block) != 0) {
        gpm_cache_put_slowly(class_of(block), block);
    } else {
        gpm_large_free(block);
        gpm_cache_note_large_free();
    }
}

size_t gpm_usable_size(void *block) {
    if (!in_range(block)) {
        return block != NULL ? gpm_next_usable_size(block) : 0;
    }
    return class_of(block) != 0 ? gpm_class_bytes(class_of(block)) : gpm_large_bytes(block);
}

GPM_INLINE void *move(void *block, size_t old_bytes, size_t bytes) {
    void *moved = gpm_allocate(bytes);
    if (moved == NULL) {
        return bytes <= old_bytes ? block : NULL;
    }
    memcpy(moved, block, bytes < old_bytes ? bytes : old_bytes);
    gpm_free(block);
    return moved;
}

static __attribute__((noinline)) void *resize_unpooled(void *block, size_t bytes) {
    if (!in_range(block)) {
        void *resized = gpm_next_resize(block, bytes);
        return resized != NULL ? resized : move(block, gpm_next_usable_size(block), bytes);
    }
    if (bytes > GPM_POOLED_BYTES && gpm_large_resize_in_place(block, bytes)) {
        return block;
    }
    return move(block, gpm_large_bytes(block), bytes);
}

void *gpm_resize_block(void *block, size_t bytes) {
    if (GPM_UNLIKELY(bytes == 0)) {
        gpm_free(block);
        return NULL;
    }
    const size_t size_class = GPM_LIKELY(in_range(block)) ? class_of(block) : 0;
    if (GPM_UNLIKELY(size_class == 0)) {
        return resize_unpooled(block, bytes);
    }
    if (GPM_UNLIKELY(gpm_cache.lists[size_class] == block)) {
        gpm_fatal_free();
    }
    const size_t old_bytes = gpm_class_bytes(size_class);
    const bool fits = bytes <= old_bytes && bytes + GPM_STEP_BYTES > old_bytes / 2;
    return fits ? block : move(block, old_bytes, bytes);
}

bool gpm_trim(void) {
    gpm_cache_empty();
    return gpm_surplus_trim();
}
