#include "backing.h"

#include "platform.h"

gp_status gp_alignment_resolve(size_t *alignment) {
    if (*alignment == 0) {
        *alignment = GP_MAX_ALIGN;
    }
    return (*alignment & (*alignment - 1)) == 0 ? GP_OK : GP_ERROR_ALIGNMENT;
}

bool gp_allocator_is_valid(const gp_allocator *allocator) {
    return (allocator->allocate == NULL) == (allocator->release == NULL);
}

void *gp_allocate(const gp_allocator *allocator, size_t size, size_t alignment) {
    if (size == 0 || !gp_size_fits(gp_size_add(size, alignment))) {
        return NULL;
    }
    if (allocator->allocate != NULL) {
        return allocator->allocate(allocator->user, size, alignment);
    }
    return gp_aligned_allocate(size, alignment);
}

void gp_release(const gp_allocator *allocator, void *block, size_t size, size_t alignment) {
    if (block == NULL) {
        return;
    }
    if (allocator->release != NULL) {
        allocator->release(allocator->user, block, size, alignment);
    } else {
        gp_aligned_release(block);
    }
}
