/* Finds the heap chunk at an address without reading through that address.
 *
 * The address space is cut into granules of a few dozen objects, and a hash table lists each chunk
 * under every granule in which one of its objects starts. */
#ifndef GAMEPOOL_CHUNK_MAP_H
#define GAMEPOOL_CHUNK_MAP_H

#include "store.h"

typedef gp_private_chunk_map gp_chunk_map;

typedef struct gp_chunk_map_entry {
    uintptr_t granule; /* its first address */
    gp_chunk *chunk;   /* NULL in a vacant entry */
} gp_chunk_map_entry;

void gp_chunk_map_init(gp_store *store);

/* False, with the map as it was, if memory ran out. The second is for an empty map. */
bool gp_chunk_map_add(gp_store *store, gp_chunk *chunk);
bool gp_chunk_map_add_all(gp_store *store);

void gp_chunk_map_remove(gp_store *store, const gp_chunk *chunk);

/* Gives back the room that removals left, if it can. */
void gp_chunk_map_shrink(gp_store *store);
void gp_chunk_map_destroy(gp_store *store);

/* The start of the used object that holds an address, or NULL. */
void *gp_chunk_map_holder(const gp_store *store, const void *address);

static inline size_t gp_chunk_map_home(const gp_chunk_map *map, uintptr_t address) {
    return (size_t)((address & map->granule_mask) * map->multiplier >> 32) & map->home_mask;
}

static inline size_t gp_chunk_map_next(const gp_chunk_map *map, size_t at) {
    return (at + 1) & (map->home_mask | 1);
}

static inline bool gp_chunk_has(const gp_store *store, const gp_chunk *chunk, const void *object,
                                size_t *index) {
    *index = gp_private_store_index(store, (uintptr_t)chunk->objects, object);
    return *index < chunk->used;
}

/* The chunk with a used object that starts at the address, and the object's index; or NULL.
 *
 * Two chunks often share a granule, and a branch between them could not be predicted. So it first
 * tries the one whose header is the nearest above the object. */
static inline gp_chunk *gp_chunk_map_find(const gp_store *store, const void *object,
                                          size_t *index) {
    const gp_chunk_map *map = &store->map;
    if (map->entries == NULL) {
        return NULL;
    }
    uintptr_t address = (uintptr_t)object;
    size_t at = gp_chunk_map_home(map, address);
    gp_chunk *first = map->entries[at].chunk;
    gp_chunk *second = map->entries[at + 1].chunk;
    gp_chunk *guess = (uintptr_t)first - address < (uintptr_t)second - address ? first : second;
    if (GP_PRIVATE_LIKELY(guess != NULL && gp_chunk_has(store, guess, object, index))) {
        return guess;
    }
    for (gp_chunk *chunk; (chunk = map->entries[at].chunk) != NULL;
         at = gp_chunk_map_next(map, at)) {
        if (gp_chunk_has(store, chunk, object, index)) {
            return chunk;
        }
    }
    return NULL;
}

#endif
