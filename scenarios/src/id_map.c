/* Linear probing without tombstones. An entry's place rises with its key, so a shard of any
 * capacity is rehashed in one sequential pass, and can afford to grow in small steps. */
#include "id_map.h"

#include <scenarios/base.h>
#include <scenarios/limits.h>

#include <stdlib.h>
#include <string.h>

typedef struct __attribute__((packed)) sc_id_entry {
    uint64_t key;
    sc_object object;
} sc_id_entry;

typedef struct sc_id_shard sc_id_shard;

enum {
    EMPTY = UINT16_MAX, /* as a type */
    SPARSE_BELOW = 4096 /* small shards trade memory for shorter probes */
};
_Static_assert((int)SC_MAX_TYPES <= (int)EMPTY, "no type may look like an empty entry");

/* A bijection, so keys are equal only when ids are. */
static uint64_t key_of(uint64_t id) {
    id *= UINT64_C(0x9E3779B97F4A7C15);
    return (id ^ id >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

static uint32_t home_of(const sc_id_shard *shard, uint64_t key) {
    return (uint32_t)((key << SC_ID_MAP_SHARD_BITS >> 32) * shard->capacity >> 32);
}

static uint32_t after(const sc_id_shard *shard, uint32_t at) {
    return at + 1 == shard->capacity ? 0 : at + 1;
}

/* The key's entry, or the empty one where it belongs. */
static uint32_t probe(const sc_id_shard *shard, uint64_t key) {
    uint32_t at = home_of(shard, key);
    while (shard->entries[at].object.type != EMPTY && shard->entries[at].key != key) {
        at = after(shard, at);
    }
    return at;
}

static void grow(sc_id_shard *shard) {
    bool sparse = shard->capacity < SPARSE_BELOW;
    sc_id_shard grown = {.capacity = shard->capacity +
                                     (sparse ? shard->capacity + 16 : shard->capacity / 4)};
    grown.room = sparse ? grown.capacity / 3 : grown.capacity / 5 * 4;
    grown.entries = sc_resize(NULL, grown.capacity, sizeof(sc_id_entry));
    memset(grown.entries, 0xFF, (size_t)grown.capacity * sizeof(sc_id_entry));
    for (uint32_t i = 0; i < shard->capacity; i++) {
        if (shard->entries[i].object.type != EMPTY) {
            grown.entries[probe(&grown, shard->entries[i].key)] = shard->entries[i];
            grown.room--;
        }
    }
    free(shard->entries);
    *shard = grown;
}

void sc_id_map_free(sc_id_map *map) {
    for (size_t i = 0; i < SC_COUNT(map->shards); i++) {
        free(map->shards[i].entries);
    }
    *map = (sc_id_map){0};
}

sc_object *sc_id_map_put(sc_id_map *map, uint64_t id, bool *added) {
    uint64_t key = key_of(id);
    sc_id_shard *shard = &map->shards[key >> (64 - SC_ID_MAP_SHARD_BITS)];
    if (shard->room == 0) {
        grow(shard);
    }
    sc_id_entry *entry = &shard->entries[probe(shard, key)];
    *added = entry->object.type == EMPTY;
    if (*added) {
        *entry = (sc_id_entry){.key = key};
        shard->room--;
    }
    return &entry->object;
}

const sc_object *sc_id_map_find(const sc_id_map *map, uint64_t id) {
    uint64_t key = key_of(id);
    const sc_id_shard *shard = &map->shards[key >> (64 - SC_ID_MAP_SHARD_BITS)];
    const sc_id_entry *entry = shard->capacity > 0 ? &shard->entries[probe(shard, key)] : NULL;
    return entry != NULL && entry->object.type != EMPTY ? &entry->object : NULL;
}

void sc_id_map_prefetch(const sc_id_map *map, uint64_t id) {
    uint64_t key = key_of(id);
    const sc_id_shard *shard = &map->shards[key >> (64 - SC_ID_MAP_SHARD_BITS)];
    uintptr_t home = (uintptr_t)shard->entries + home_of(shard, key) * sizeof(sc_id_entry);
    __builtin_prefetch((const void *)home);
    __builtin_prefetch((const void *)(home + 64));
}

bool sc_id_map_take(sc_id_map *map, uint64_t id, sc_object *object) {
    uint64_t key = key_of(id);
    sc_id_shard *shard = &map->shards[key >> (64 - SC_ID_MAP_SHARD_BITS)];
    if (shard->capacity == 0) {
        return false;
    }
    sc_id_entry *entries = shard->entries;
    uint32_t hole = probe(shard, key);
    if (entries[hole].object.type == EMPTY) {
        return false;
    }
    *object = entries[hole].object;
    for (uint32_t at = after(shard, hole); entries[at].object.type != EMPTY;
         at = after(shard, at)) {
        /* An entry moves back if its probe passed the hole. The distances may wrap. */
        if (at - home_of(shard, entries[at].key) >= at - hole) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole].object.type = EMPTY;
    shard->room++;
    return true;
}
