#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform.h"

/* SplitMix64. */
uint64_t test_random_next(test_random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

size_t test_random_below(test_random *random, size_t bound) {
    return (size_t)(test_random_next(random) % bound);
}

typedef struct block_label {
    size_t size;
    size_t alignment;
} block_label;

/* An odd multiple of the alignment, so that a pool which needs more than it asks for is found. */
static size_t block_offset(size_t alignment) {
    size_t offset = alignment;
    while (offset < sizeof(block_label)) {
        offset += 2 * alignment;
    }
    return offset;
}

static void *heap_allocate(void *user, size_t size, size_t alignment) {
    test_heap *heap = user;
    const size_t most_bytes = (size_t)1 << 30;
    size_t offset = block_offset(alignment);
    unsigned char *start = NULL;
    if (gp_atomic_add(&heap->calls, 1) + 1 != heap->fail_at && !heap->is_spent &&
        size <= most_bytes) {
        start = gp_aligned_allocate(offset + size, 2 * alignment);
    }
    if (start == NULL) {
        gp_atomic_add(&heap->failures, 1);
        return NULL;
    }
    block_label label = {size, alignment};
    memcpy(start + offset - sizeof label, &label, sizeof label);
    memset(start + offset, 0xA5, size);
    gp_atomic_add(&heap->blocks, 1);
    gp_atomic_add(&heap->bytes, size);
    return start + offset;
}

static void heap_release(void *user, void *block, size_t size, size_t alignment) {
    test_heap *heap = user;
    block_label label;
    memcpy(&label, (unsigned char *)block - sizeof label, sizeof label);
    if (label.size != size || label.alignment != alignment) {
        /* Not a CMocka assertion, because this may be another thread. */
        fprintf(stderr, "a block was released with another size or alignment than it was given\n");
        abort();
    }
    memset(block, 0xDD, size); /* under ASan, also proves that the pool left nothing poisoned */
    gp_atomic_add(&heap->blocks, (size_t)0 - 1);
    gp_atomic_add(&heap->bytes, (size_t)0 - size);
    gp_aligned_release((unsigned char *)block - block_offset(alignment));
}

gp_allocator test_heap_allocator(test_heap *heap) {
    return (gp_allocator){heap_allocate, heap_release, heap};
}

void test_fail_each_allocation(void (*scenario)(test_heap *heap, void *user), void *user) {
    for (size_t call = 1;; call++) {
        test_heap heap = {.fail_at = call};
        scenario(&heap, user);
        assert_int_equal(heap.blocks, 0);
        assert_int_equal(heap.bytes, 0);
        if (heap.calls < call) {
            assert_true(call > 1);
            return;
        }
    }
}
