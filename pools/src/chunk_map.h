/* Finds the object at an address in O(1), without reading through the address.
 *
 * The address space is cut into granules of a few dozen objects, and a hash table lists each
 * chunk under every granule that it touches. */
#ifndef GAMEPOOL_CHUNK_MAP_H
#define GAMEPOOL_CHUNK_MAP_H

#include <gamepool/stack.h>

#include <limits.h>

#include "store.h"

typedef gp_private_chunk_map gp_chunk_map;

typedef struct gp_private_chunk_map_entry {
    uintptr_t granule;
    gp_chunk *chunk; /* NULL in a vacant entry */
} gp_chunk_map_entry;

void gp_chunk_map_init(gp_chunk_map *map, const gp_store *store);

/* False if memory ran out. */
bool gp_chunk_map_add(gp_chunk_map *map, gp_store *store, gp_chunk *chunk);
void gp_chunk_map_remove(gp_chunk_map *map, const gp_store *store, const gp_chunk *chunk);

/* Gives back the room that removals left, if it can. */
void gp_chunk_map_shrink(gp_chunk_map *map, gp_store *store);
void gp_chunk_map_destroy(gp_chunk_map *map, gp_store *store);

static inline size_t gp_chunk_map_home(const gp_chunk_map *map, uintptr_t granule) {
    return (size_t)(((uint64_t)granule * 0x9E3779B97F4A7C15u) >> 32) & map->mask;
}

/* The offset over the stride if it divides exactly, and otherwise more than any chunk holds. So
 * one comparison refuses addresses before, after and inside the objects. */
static inline size_t gp_chunk_map_divide(const gp_chunk_map *map, uintptr_t offset) {
    const unsigned last_bit = sizeof(uintptr_t) * CHAR_BIT - 1;
    uintptr_t product = offset * map->stride_inverse;
    unsigned shift = map->stride_shift;
    return (product >> shift) | (product << ((0u - shift) & last_bit));
}

/* The chunk with a used object that starts at the address, and the object's index; or NULL. */
static inline gp_chunk *gp_chunk_map_find(const gp_chunk_map *map, const void *object,
                                          size_t *index) {
    if (map->entries == NULL) {
        return NULL;
    }
    uintptr_t address = (uintptr_t)object;
    size_t at = gp_chunk_map_home(map, address >> map->granule_shift);
    for (gp_chunk *chunk; (chunk = map->entries[at].chunk) != NULL; at = (at + 1) & map->mask) {
        *index = gp_chunk_map_divide(map, address - (uintptr_t)chunk->objects);
        if (GP_PRIVATE_LIKELY(*index < chunk->used)) {
            return chunk;
        }
    }
    return NULL;
}

#endif
