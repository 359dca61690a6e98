/* The C library's allocation functions. Where the standard leaves a choice, they do as glibc does.
 */
#include "export.h"
#include "heap.h"
#include "next_malloc.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>

/* C23's two, and one that only old programs call. */
void free_sized(void *block, size_t bytes);
void free_aligned_sized(void *block, size_t alignment, size_t bytes);
void cfree(void *block);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

/* A product that overflows becomes a size that no malloc has. */
GPM_INLINE size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

static bool is_power_of_two(size_t number) {
    return number != 0 && (number & (number - 1)) == 0;
}

GPM_EXPORT_HOT void *malloc(size_t bytes) {
    return gpm_allocate(bytes);
}

GPM_EXPORT_HOT void free(void *block) {
    gpm_free(block);
}

GPM_EXPORT_HOT void *calloc(size_t count, size_t size) {
    return gpm_allocate_zeroed(product(count, size));
}

GPM_EXPORT_HOT void *realloc(void *block, size_t bytes) {
    return gpm_resize(block, bytes);
}

GPM_EXPORT void *reallocarray(void *block, size_t count, size_t size) {
    return gpm_resize(block, product(count, size));
}

GPM_EXPORT void free_sized(void *block, size_t bytes) {
    (void)bytes;
    gpm_free(block);
}

GPM_EXPORT void free_aligned_sized(void *block, size_t alignment, size_t bytes) {
    (void)alignment, (void)bytes;
    gpm_free(block);
}

GPM_EXPORT void cfree(void *block) {
    gpm_free(block);
}

/* Any other alignment is rounded up to a power of two. */
static void *allocate_aligned(size_t alignment, size_t bytes) {
    if (alignment <= GPM_STEP_BYTES) {
        return gpm_allocate(bytes);
    }
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    return gpm_allocate_aligned(bytes, (size_t)2 << (63 - __builtin_clzl(alignment - 1)));
}

GPM_EXPORT void *memalign(size_t alignment, size_t bytes) {
    return allocate_aligned(alignment, bytes);
}

GPM_EXPORT void *aligned_alloc(size_t alignment, size_t bytes) {
    if (!is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    return allocate_aligned(alignment, bytes);
}

GPM_EXPORT int posix_memalign(void **result, size_t alignment, size_t bytes) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *)) {
        return EINVAL;
    }
    void *block = allocate_aligned(alignment, bytes);
    if (block == NULL) {
        return ENOMEM;
    }
    *result = block;
    return 0;
}

GPM_EXPORT void *valloc(size_t bytes) {
    return allocate_aligned((size_t)getpagesize(), bytes);
}

GPM_EXPORT void *pvalloc(size_t bytes) {
    const size_t page_bytes = (size_t)getpagesize();
    const size_t pages = bytes / page_bytes + (bytes % page_bytes != 0);
    return allocate_aligned(page_bytes, product(pages, page_bytes));
}

GPM_EXPORT size_t malloc_usable_size(void *block) {
    return gpm_usable_size(block);
}

GPM_EXPORT int malloc_trim(size_t pad) {
    (void)pad;
    const bool trimmed = gpm_trim();
    return gpm_next_trim() || trimmed;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
