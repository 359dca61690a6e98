/* An open-addressed table, at most half full. */
#include "large_blocks.h"

#include <string.h>

#include "backing.h"

#define LARGE_FIRST_ENTRIES ((size_t)16)

typedef struct gp_private_large_block {
    void *address; /* NULL in a vacant entry */
    size_t size, alignment;
} large_block;

static size_t large_home(const gp_large_blocks *blocks, const void *address) {
    uint64_t hash = (uint64_t)(uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(hash >> 32) & (blocks->capacity - 1);
}

/* The address's entry, or the vacant one where it belongs. */
static large_block *large_find(const gp_large_blocks *blocks, const void *address) {
    size_t at = large_home(blocks, address);
    while (blocks->entries[at].address != NULL && blocks->entries[at].address != address) {
        at = (at + 1) & (blocks->capacity - 1);
    }
    return &blocks->entries[at];
}

static bool large_make_room(gp_large_blocks *blocks, const gp_allocator *allocator) {
    if (blocks->count < blocks->capacity / 2) {
        return true;
    }
    size_t capacity = gp_size_max(LARGE_FIRST_ENTRIES, blocks->capacity * 2);
    large_block *entries = gp_allocate(allocator, capacity * sizeof *entries, sizeof(void *));
    if (entries == NULL) {
        return false;
    }
    gp_large_blocks old = *blocks;
    blocks->entries = memset(entries, 0, capacity * sizeof *entries);
    blocks->capacity = capacity;
    blocks->bytes += (capacity - old.capacity) * sizeof *entries;
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].address != NULL) {
            *large_find(blocks, old.entries[i].address) = old.entries[i];
        }
    }
    gp_release(allocator, old.entries, old.capacity * sizeof *entries, sizeof(void *));
    return true;
}

void *gp_large_blocks_get(gp_large_blocks *blocks, const gp_allocator *allocator, size_t size,
                          size_t alignment) {
    void *block =
        large_make_room(blocks, allocator) ? gp_allocate(allocator, size, alignment) : NULL;
    if (block != NULL) {
        *large_find(blocks, block) = (large_block){block, size, alignment};
        blocks->peak_count = gp_size_max(blocks->peak_count, ++blocks->count);
        blocks->created++;
        blocks->bytes += size;
    }
    return block;
}

/* Moves up the entries that a search would no longer reach across the gap. */
static void large_close_gap(gp_large_blocks *blocks, size_t gap) {
    size_t mask = blocks->capacity - 1;
    for (size_t at = (gap + 1) & mask; blocks->entries[at].address != NULL; at = (at + 1) & mask) {
        size_t home = large_home(blocks, blocks->entries[at].address);
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            blocks->entries[gap] = blocks->entries[at];
            gap = at;
        }
    }
    blocks->entries[gap].address = NULL;
}

bool gp_large_blocks_return(gp_large_blocks *blocks, const gp_allocator *allocator, void *block,
                            size_t size, size_t alignment) {
    const large_block *entry = blocks->count != 0 ? large_find(blocks, block) : NULL;
    if (entry == NULL || entry->address == NULL || entry->size != size ||
        entry->alignment != alignment) {
        return false;
    }
    large_close_gap(blocks, (size_t)(entry - blocks->entries));
    blocks->count--;
    blocks->bytes -= size;
    gp_release(allocator, block, size, alignment);
    return true;
}

void gp_large_blocks_destroy(gp_large_blocks *blocks, const gp_allocator *allocator) {
    for (size_t i = 0; i < blocks->capacity; i++) {
        const large_block *entry = &blocks->entries[i];
        gp_release(allocator, entry->address, entry->size, entry->alignment);
    }
    gp_release(allocator, blocks->entries, blocks->capacity * sizeof(large_block), sizeof(void *));
    *blocks = (gp_large_blocks){0};
}
