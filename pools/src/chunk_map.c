#include "chunk_map.h"

#include <string.h>

/* A granule is no longer than the usual chunk, so that few chunks share one. */
static size_t map_objects_per_granule(const gp_pool_desc *desc) {
    size_t count = desc->growth_step != 0 ? gp_size_min(desc->growth_step, 64) : 64;
    if (desc->max_idle != 0 || desc->hooks.construct != NULL) {
        count = gp_size_min(count, 8);
    }
    return desc->plain_malloc ? 1 : count;
}

static uintptr_t map_granule_bytes(const gp_chunk_map *map) {
    return 0 - map->granule_mask;
}

void gp_chunk_map_init(gp_store *store) {
    gp_chunk_map *map = &store->map;
    size_t objects = map_objects_per_granule(&store->desc);
    size_t bytes = gp_size_multiply(store->stride, objects);
    map->granule_mask = UINTPTR_MAX;
    while (map_granule_bytes(map) < gp_size_min(bytes, SIZE_MAX / 2)) {
        map->granule_mask <<= 1;
    }
}

static size_t map_capacity(const gp_chunk_map *map) {
    return map->entries != NULL ? map->home_mask + 2 : 0;
}

static size_t map_capacity_for(size_t count) {
    size_t capacity = 4;
    while (capacity / 2 < count) {
        capacity *= 2;
    }
    return capacity;
}

static uintptr_t map_granule(const gp_chunk_map *map, const gp_chunk *chunk, size_t index) {
    return ((uintptr_t)chunk->objects & map->granule_mask) + index * map_granule_bytes(map);
}

static size_t map_granule_count(const gp_chunk_map *map, const gp_store *store,
                                const gp_chunk *chunk) {
    uintptr_t last = (uintptr_t)gp_chunk_object(store, chunk, chunk->count - 1);
    return (last - map_granule(map, chunk, 0)) / map_granule_bytes(map) + 1;
}

/* Each granule's home lies 0.618 of the way round the table from the last one's, which spreads
 * neighbours as evenly as can be. */
static uint64_t map_multiplier(const gp_chunk_map *map, size_t capacity) {
    return (UINT64_C(0x9E3779B9) * capacity / map_granule_bytes(map)) | 1;
}

/* The bytes of the chunk's objects in the entry's granule. */
static uintptr_t map_share(const gp_chunk_map *map, gp_chunk_map_entry entry) {
    uintptr_t start = (uintptr_t)entry.chunk->objects;
    uintptr_t skipped = start > entry.granule ? start - entry.granule : 0;
    return gp_size_min((uintptr_t)entry.chunk - entry.granule, map_granule_bytes(map)) - skipped;
}

/* The entries that stand for the most objects come first, where gp_chunk_map_find looks first. */
static void map_insert(gp_chunk_map *map, gp_chunk_map_entry entry) {
    size_t at = gp_chunk_map_home(map, entry.granule);
    for (; map->entries[at].chunk != NULL; at = gp_chunk_map_next(map, at)) {
        gp_chunk_map_entry other = map->entries[at];
        if (map_share(map, other) < map_share(map, entry)) {
            map->entries[at] = entry;
            entry = other;
        }
    }
    map->entries[at] = entry;
    map->count++;
}

static bool map_rebuild(gp_chunk_map *map, gp_store *store, size_t capacity) {
    size_t bytes = gp_size_multiply(capacity, sizeof *map->entries);
    gp_chunk_map_entry *entries = gp_store_resize(store, NULL, 0, bytes, 0);
    if (entries == NULL) {
        return false;
    }
    gp_chunk_map old = *map;
    map->entries = memset(entries, 0, bytes);
    map->home_mask = capacity - 2;
    map->multiplier = map_multiplier(map, capacity);
    map->count = 0;
    for (size_t i = 0; i < map_capacity(&old); i++) {
        if (old.entries[i].chunk != NULL) {
            map_insert(map, old.entries[i]);
        }
    }
    gp_store_resize(store, old.entries, map_capacity(&old) * sizeof *old.entries, 0, 0);
    return true;
}

bool gp_chunk_map_add(gp_store *store, gp_chunk *chunk) {
    gp_chunk_map *map = &store->map;
    size_t granules = map_granule_count(map, store, chunk);
    size_t capacity = map_capacity_for(map->count + granules);
    if (capacity > map_capacity(map) && !map_rebuild(map, store, capacity)) {
        return false;
    }
    for (size_t i = 0; i < granules; i++) {
        map_insert(map, (gp_chunk_map_entry){map_granule(map, chunk, i), chunk});
    }
    return true;
}

bool gp_chunk_map_add_all(gp_store *store) {
    size_t granules = 0;
    for (const gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        granules += map_granule_count(&store->map, store, chunk);
    }
    if (!map_rebuild(&store->map, store, map_capacity_for(granules))) {
        return false;
    }
    for (gp_chunk *chunk = store->first; chunk != NULL; chunk = chunk->next) {
        (void)gp_chunk_map_add(store, chunk); /* it has the room */
    }
    return true;
}

/* Moves later entries back over the hole, so that no search stops early at it. */
static void map_vacate(gp_chunk_map *map, size_t hole) {
    size_t mask = map_capacity(map) - 1;
    for (size_t at = gp_chunk_map_next(map, hole); map->entries[at].chunk != NULL;
         at = gp_chunk_map_next(map, at)) {
        size_t home = gp_chunk_map_home(map, map->entries[at].granule);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].chunk = NULL;
    map->count--;
}

void gp_chunk_map_remove(gp_store *store, const gp_chunk *chunk) {
    gp_chunk_map *map = &store->map;
    size_t granules = map_granule_count(map, store, chunk);
    for (size_t i = 0; i < granules; i++) {
        uintptr_t granule = map_granule(map, chunk, i);
        size_t at = gp_chunk_map_home(map, granule);
        while (map->entries[at].chunk != chunk || map->entries[at].granule != granule) {
            at = gp_chunk_map_next(map, at);
        }
        map_vacate(map, at);
    }
}

void gp_chunk_map_shrink(gp_store *store) {
    gp_chunk_map *map = &store->map;
    if (map->count == 0) {
        gp_chunk_map_destroy(store);
    } else if (map_capacity_for(map->count) < map_capacity(map)) {
        (void)map_rebuild(map, store, map_capacity_for(map->count));
    }
}

void gp_chunk_map_destroy(gp_store *store) {
    gp_chunk_map *map = &store->map;
    map->entries =
        gp_store_resize(store, map->entries, map_capacity(map) * sizeof *map->entries, 0, 0);
    map->home_mask = 0;
    map->count = 0;
}

/* The object starts in the address's granule, or in the one before. */
void *gp_chunk_map_holder(const gp_store *store, const void *address) {
    const gp_chunk_map *map = &store->map;
    for (uintptr_t back = 0; map->entries != NULL && back < 2; back++) {
        size_t at = gp_chunk_map_home(map, (uintptr_t)address - back * map_granule_bytes(map));
        for (const gp_chunk *chunk; (chunk = map->entries[at].chunk) != NULL;
             at = gp_chunk_map_next(map, at)) {
            uintptr_t offset = (uintptr_t)address - (uintptr_t)chunk->objects;
            if (offset < chunk->used * store->stride) {
                return gp_chunk_object(store, chunk, offset / store->stride);
            }
        }
    }
    return NULL;
}
