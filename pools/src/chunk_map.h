/* Keeps the map of gamepool/chunks.h, and searches it. */
#ifndef GAMEPOOL_CHUNK_MAP_H
#define GAMEPOOL_CHUNK_MAP_H

#include "store.h"

typedef gp_private_chunk_map gp_chunk_map;
typedef gp_private_chunk_map_entry gp_chunk_map_entry;

void gp_chunk_map_init(gp_chunk_map *map, const gp_store *store);

/* False if memory ran out. */
bool gp_chunk_map_add(gp_chunk_map *map, gp_store *store, gp_chunk *chunk);
void gp_chunk_map_remove(gp_chunk_map *map, const gp_store *store, const gp_chunk *chunk);

/* Gives back the room that removals left, if it can. */
void gp_chunk_map_shrink(gp_chunk_map *map, gp_store *store);
void gp_chunk_map_destroy(gp_chunk_map *map, gp_store *store);

static inline uintptr_t gp_chunk_map_granule_bytes(const gp_chunk_map *map) {
    return 0 - map->granule_mask;
}

static inline size_t gp_chunk_map_next(const gp_chunk_map *map, size_t at) {
    return (at + 1) & (map->home_mask | 1);
}

/* The chunk with a used object that starts at the address, and the object's index; or NULL. */
static inline gp_chunk *gp_chunk_map_find(const gp_chunk_map *map, const void *object,
                                          size_t *index) {
    if (map->entries == NULL) {
        return NULL;
    }
    gp_chunk *guess = gp_private_map_guess(map, object);
    if (GP_PRIVATE_LIKELY(guess != NULL &&
                          (*index = gp_private_map_index(map, guess, object)) < guess->used)) {
        return guess;
    }
    size_t at = gp_private_map_home(map, (uintptr_t)object);
    for (gp_chunk *chunk; (chunk = map->entries[at].chunk) != NULL;
         at = gp_chunk_map_next(map, at)) {
        *index = gp_private_map_index(map, chunk, object);
        if (*index < chunk->used) {
            return chunk;
        }
    }
    return NULL;
}

#endif
