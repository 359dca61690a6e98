/* Maps an input's own ids (addresses, or hashes of text) to live objects. It holds only the live
 * ones, in at most 22 bytes each once it is large. A zeroed map is empty.
 *
 * With a million objects live, the chance that two 64-bit hashes are confused anywhere in 100
 * million events is under 1 in 100,000. */
#ifndef SCENARIOS_ID_MAP_H
#define SCENARIOS_ID_MAP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct __attribute__((packed)) sc_object {
    uint32_t slot;
    uint16_t type;
} sc_object;

enum {
    SC_ID_MAP_SHARD_BITS = 6
};

/* Shards grow one at a time, so growth never holds two copies of the whole map. */
typedef struct sc_id_map {
    struct sc_id_shard {
        struct sc_id_entry *entries;
        uint32_t capacity;
        uint32_t room; /* how many more entries fit before it grows */
    } shards[1 << SC_ID_MAP_SHARD_BITS];
} sc_id_map;

void sc_id_map_free(sc_id_map *map);

/* Gives the id's object, valid until the next call. `added` tells whether the id is new; the caller
 * then fills the object in. */
sc_object *sc_id_map_put(sc_id_map *map, uint64_t id, bool *added);

/* Gives the id's object, valid until the next change, or NULL if it is not in the map. */
const sc_object *sc_id_map_find(const sc_id_map *map, uint64_t id);

/* Starts fetching the memory that a put or take of this id will need. */
void sc_id_map_prefetch(const sc_id_map *map, uint64_t id);

/* Removes the id and gives its object. Gives false if it is not in the map. */
bool sc_id_map_take(sc_id_map *map, uint64_t id, sc_object *object);

#endif
