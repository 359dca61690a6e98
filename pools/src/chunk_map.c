#include "chunk_map.h"

#include <string.h>

/* A granule is no longer than the usual chunk, so that few chunks share one. */
static size_t map_objects_per_granule(const gp_pool_desc *desc) {
    size_t count = desc->growth_step != 0 ? gp_size_min(desc->growth_step, 64) : 64;
    if (desc->max_idle != 0 || desc->hooks.construct != NULL) {
        count = desc->buffer != NULL ? count : gp_size_min(count, 8);
    }
    return desc->plain_malloc ? 1 : count;
}

void gp_chunk_map_init(gp_chunk_map *map, const gp_store *store) {
    *map = (gp_chunk_map){0};
    uintptr_t odd = store->stride;
    for (; odd % 2 == 0; odd /= 2) {
        map->stride_shift++;
    }
    /* Newton's method for the inverse modulo the word size: each step doubles the correct bits. */
    map->stride_inverse = odd;
    while (map->stride_inverse * odd != 1) {
        map->stride_inverse *= 2 - odd * map->stride_inverse;
    }
    size_t bytes = gp_size_multiply(store->stride, map_objects_per_granule(&store->desc));
    while (((size_t)1 << map->granule_shift) < gp_size_min(bytes, SIZE_MAX / 2)) {
        map->granule_shift++;
    }
}

static size_t map_capacity(const gp_chunk_map *map) {
    return map->entries != NULL ? map->mask + 1 : 0;
}

static size_t map_capacity_for(size_t count) {
    size_t capacity = 4;
    while (capacity / 2 < count) {
        capacity *= 2;
    }
    return capacity;
}

static uintptr_t map_first_granule(const gp_chunk_map *map, const gp_chunk *chunk) {
    return (uintptr_t)chunk->objects >> map->granule_shift;
}

static size_t map_granule_count(const gp_chunk_map *map, const gp_store *store,
                                const gp_chunk *chunk) {
    uintptr_t last = (uintptr_t)gp_chunk_object(store, chunk, chunk->count - 1);
    return (last >> map->granule_shift) - map_first_granule(map, chunk) + 1;
}

static void map_insert(gp_chunk_map *map, gp_chunk_map_entry entry) {
    size_t at = gp_chunk_map_home(map, entry.granule);
    while (map->entries[at].chunk != NULL) {
        at = (at + 1) & map->mask;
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
    map->mask = capacity - 1;
    map->count = 0;
    for (size_t i = 0; i < map_capacity(&old); i++) {
        if (old.entries[i].chunk != NULL) {
            map_insert(map, old.entries[i]);
        }
    }
    gp_chunk_map_destroy(&old, store);
    return true;
}

bool gp_chunk_map_add(gp_chunk_map *map, gp_store *store, gp_chunk *chunk) {
    size_t granules = map_granule_count(map, store, chunk);
    size_t capacity = map_capacity_for(map->count + granules);
    if (capacity > map_capacity(map) && !map_rebuild(map, store, capacity)) {
        return false;
    }
    for (size_t i = 0; i < granules; i++) {
        map_insert(map, (gp_chunk_map_entry){map_first_granule(map, chunk) + i, chunk});
    }
    return true;
}

/* Moves later entries back over the hole, so that no search stops early at it. */
static void map_vacate(gp_chunk_map *map, size_t hole) {
    for (size_t at = (hole + 1) & map->mask; map->entries[at].chunk != NULL;
         at = (at + 1) & map->mask) {
        size_t home = gp_chunk_map_home(map, map->entries[at].granule);
        if (((at - home) & map->mask) >= ((at - hole) & map->mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].chunk = NULL;
    map->count--;
}

void gp_chunk_map_remove(gp_chunk_map *map, const gp_store *store, const gp_chunk *chunk) {
    size_t granules = map_granule_count(map, store, chunk);
    for (size_t i = 0; i < granules; i++) {
        uintptr_t granule = map_first_granule(map, chunk) + i;
        size_t at = gp_chunk_map_home(map, granule);
        while (map->entries[at].chunk != chunk || map->entries[at].granule != granule) {
            at = (at + 1) & map->mask;
        }
        map_vacate(map, at);
    }
}

void gp_chunk_map_shrink(gp_chunk_map *map, gp_store *store) {
    if (map->count == 0) {
        gp_chunk_map_destroy(map, store);
    } else if (map_capacity_for(map->count) < map_capacity(map)) {
        (void)map_rebuild(map, store, map_capacity_for(map->count));
    }
}

void gp_chunk_map_destroy(gp_chunk_map *map, gp_store *store) {
    map->entries =
        gp_store_resize(store, map->entries, map_capacity(map) * sizeof *map->entries, 0, 0);
    map->mask = 0;
    map->count = 0;
}
