/* A recorded process's live blocks, by address. A zeroed table is empty. */
#ifndef SCENARIOS_PBT_LIVE_BLOCKS_H
#define SCENARIOS_PBT_LIVE_BLOCKS_H

#include "id_map.h"

#include <scenarios/base.h>

#include <stdlib.h>

enum {
    SC_LIVE_STACK_BITS = 20
};

typedef struct sc_live_block {
    uint64_t allocation; /* which of the process's, counted from 0 */
    uint32_t stack;
} sc_live_block;

/* The map's values are too narrow for a block, so they are places in `packed`. */
typedef struct sc_live_blocks {
    sc_id_map places;
    uint64_t *packed; /* a vacant place holds the next `vacant` */
    size_t count;
    uint64_t vacant; /* 1 + a place, or 0 */
} sc_live_blocks;

static inline void sc_live_blocks_free(sc_live_blocks *blocks) {
    sc_id_map_free(&blocks->places);
    free(blocks->packed);
}

/* Gives false if the address has no block. */
static inline bool sc_live_blocks_take(sc_live_blocks *blocks, uint64_t address,
                                       sc_live_block *block) {
    sc_object place;
    if (!sc_id_map_take(&blocks->places, address, &place)) {
        return false;
    }
    uint64_t packed = blocks->packed[place.slot];
    *block = (sc_live_block){packed >> SC_LIVE_STACK_BITS,
                             (uint32_t)(packed % (1 << SC_LIVE_STACK_BITS))};
    blocks->packed[place.slot] = blocks->vacant;
    blocks->vacant = (uint64_t)place.slot + 1;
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
        blocks->vacant = blocks->packed[place->slot];
    } else if (blocks->count < UINT32_MAX) {
        place->slot = (uint32_t)blocks->count;
        SC_APPEND(blocks->packed, blocks->count) = 0;
    } else {
        sc_out_of_memory();
    }
    blocks->packed[place->slot] = block.allocation << SC_LIVE_STACK_BITS | block.stack;
    return true;
}

#endif
