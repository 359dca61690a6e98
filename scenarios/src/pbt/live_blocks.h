/* A recorded process's live blocks from malloc, by address. A zeroed table is empty. */
#ifndef SCENARIOS_PBT_LIVE_BLOCKS_H
#define SCENARIOS_PBT_LIVE_BLOCKS_H

#include "id_map.h"
#include "pbt/spans.h"

#include <scenarios/base.h>

#include <stdlib.h>

enum {
    SC_LIVE_STACK_BITS = 20
};

typedef struct sc_live_entry {
    uint64_t packed;  /* the allocation and the stack; in a vacant entry, the next `vacant` */
    uint64_t address; /* 0 in a vacant entry */
    uint64_t bytes;
} sc_live_entry;

/* The map's values are too narrow for a block, so they are places in `entries`. */
typedef struct sc_live_blocks {
    sc_id_map places;
    sc_live_entry *entries;
    size_t count;
    uint64_t vacant; /* 1 + a place, or 0 */
    /* Only a game that reports heaps of its own pays for the order. */
    bool is_ordered;
    sc_spans ordered;
} sc_live_blocks;

static inline void sc_live_blocks_free(sc_live_blocks *blocks) {
    sc_id_map_free(&blocks->places);
    sc_spans_free(&blocks->ordered);
    free(blocks->entries);
}

static inline sc_live_block sc_live_entry_block(const sc_live_entry *entry) {
    return (sc_live_block){entry->packed >> SC_LIVE_STACK_BITS,
                           (uint32_t)(entry->packed % (1 << SC_LIVE_STACK_BITS)), entry->bytes};
}

/* Fills `ordered`, which from then on follows the table. */
static inline void sc_live_blocks_order(sc_live_blocks *blocks) {
    for (size_t i = 0; !blocks->is_ordered && i < blocks->count; i++) {
        const sc_live_entry *entry = &blocks->entries[i];
        if (entry->address != 0) {
            sc_spans_put(&blocks->ordered, entry->address, sc_live_entry_block(entry));
        }
    }
    blocks->is_ordered = true;
}

/* Gives false if the address has no block. */
static inline bool sc_live_blocks_take(sc_live_blocks *blocks, uint64_t address,
                                       sc_live_block *block) {
    sc_object place;
    if (!sc_id_map_take(&blocks->places, address, &place)) {
        return false;
    }
    *block = sc_live_entry_block(&blocks->entries[place.slot]);
    blocks->entries[place.slot] = (sc_live_entry){.packed = blocks->vacant};
    blocks->vacant = (uint64_t)place.slot + 1;
    if (blocks->is_ordered) {
        sc_spans_take(&blocks->ordered, address, address, block);
    }
    return true;
}

/* Gives false if the address has a block already, which stays. */
static inline bool sc_live_blocks_put(sc_live_blocks *blocks, uint64_t address,
                                      sc_live_block block) {
    bool added;
    sc_object *place = sc_id_map_put(&blocks->places, address, &added);
    if (!added) {
        return false;
    }
    if (blocks->vacant != 0) {
        place->slot = (uint32_t)(blocks->vacant - 1);
        blocks->vacant = blocks->entries[place->slot].packed;
    } else if (blocks->count < UINT32_MAX) {
        place->slot = (uint32_t)blocks->count;
        SC_APPEND(blocks->entries, blocks->count) = (sc_live_entry){0};
    } else {
        sc_out_of_memory();
    }
    blocks->entries[place->slot] =
        (sc_live_entry){block.allocation << SC_LIVE_STACK_BITS | block.stack, address, block.bytes};
    if (blocks->is_ordered) {
        sc_spans_put(&blocks->ordered, address, block);
    }
    return true;
}

#endif
