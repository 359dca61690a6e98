/* Private: a pool's chunks, and the map that finds the one at an address without reading through
 * that address. They are here so that a checked return can be inline.
 *
 * The address space is cut into granules of a few dozen objects, and a hash table lists each chunk
 * under every granule in which one of its objects starts. */
#ifndef GAMEPOOL_CHUNKS_H
#define GAMEPOOL_CHUNKS_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Follows its objects in their block, so that a large alignment costs no padding. */
typedef struct gp_private_chunk {
    unsigned char *objects;
    size_t used;     /* the first this many have been handed out at some time */
    uint32_t *marks; /* the stack pool's, per used object, if gp_store_tracks_objects */
    size_t count;
    struct gp_private_chunk *next, *previous;
    union {
        size_t first_slot;                  /* where the pool's tables list its objects */
        struct gp_private_chunk *next_idle; /* among the stack pool's singles */
    } link;
    size_t serial; /* rises along the store's list */
    bool single;
    bool marks_apart; /* in a block of their own, and not after this header */
} gp_private_chunk;

typedef struct gp_private_chunk_map_entry {
    uintptr_t granule;       /* its first address */
    gp_private_chunk *chunk; /* NULL in a vacant entry */
} gp_private_chunk_map_entry;

typedef struct gp_private_chunk_map {
    gp_private_chunk_map_entry *entries;
    uintptr_t granule_mask; /* clears an address's bits within its granule */
    uint64_t multiplier;
    size_t home_mask; /* the capacity less 2: a search starts at an even place */
    uintptr_t stride_inverse;
    unsigned char stride_shift, places_an_entry;
    size_t count;
} gp_private_chunk_map;

static inline size_t gp_private_map_home(const gp_private_chunk_map *map, uintptr_t address) {
    return (size_t)((address & map->granule_mask) * map->multiplier >> 32) & map->home_mask;
}

/* The likeliest chunk, or NULL. Two often share a granule, and a branch between them could not be
 * predicted; but an object's chunk is the one whose header is the nearest above it. */
static inline gp_private_chunk *gp_private_map_guess(const gp_private_chunk_map *map,
                                                     const void *object) {
    uintptr_t address = (uintptr_t)object;
    const gp_private_chunk_map_entry *home = &map->entries[gp_private_map_home(map, address)];
    gp_private_chunk *first = home[0].chunk;
    gp_private_chunk *second = home[1].chunk;
    return (uintptr_t)first - address < (uintptr_t)second - address ? first : second;
}

/* The object's index in the chunk if it starts a whole number of strides in, and otherwise more
 * than any chunk holds. So one comparison refuses addresses before, after and inside objects. */
static inline size_t gp_private_map_index(const gp_private_chunk_map *map,
                                          const gp_private_chunk *chunk, const void *object) {
    const unsigned last_bit = sizeof(uintptr_t) * 8 - 1;
    uintptr_t product = ((uintptr_t)object - (uintptr_t)chunk->objects) * map->stride_inverse;
    unsigned shift = map->stride_shift;
    return (product >> shift) | (product << ((0u - shift) & last_bit));
}

#ifdef __cplusplus
}
#endif

#endif
