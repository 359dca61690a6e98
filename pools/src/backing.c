#include "backing.h"

#include <stdlib.h>
#include <string.h>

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

void gp_advise(const gp_allocator *allocator, void *block, size_t size, gp_page_advice advice) {
    if (allocator->allocate == NULL) {
        gp_advise_pages(block, size, advice);
    }
}

/* realloc keeps no alignment, so the block lies some way into a larger one, after that distance. */
void *gp_heap_resize(void *block, size_t size, size_t new_size, size_t alignment) {
    size_t old_lead = 0;
    if (block != NULL) {
        memcpy(&old_lead, (unsigned char *)block - sizeof old_lead, sizeof old_lead);
    }
    unsigned char *start = block != NULL ? (unsigned char *)block - old_lead : NULL;
    size_t whole = gp_size_add(new_size, alignment + sizeof old_lead);
    if (new_size == 0) {
        free(start);
        return NULL;
    }
    if (!gp_size_fits(whole) || (start = realloc(start, whole)) == NULL) {
        return NULL;
    }
    size_t lead = gp_size_align((uintptr_t)start + sizeof lead, alignment) - (uintptr_t)start;
    if (block != NULL && lead != old_lead) {
        memmove(start + lead, start + old_lead, gp_size_min(size, new_size));
    }
    memcpy(start + lead - sizeof lead, &lead, sizeof lead);
    return start + lead;
}
