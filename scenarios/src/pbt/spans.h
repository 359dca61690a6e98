/* Live blocks in order of address, so that those in a range, or around an address, can be found. A
 * zeroed set is empty. */
#ifndef SCENARIOS_PBT_SPANS_H
#define SCENARIOS_PBT_SPANS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct sc_live_block {
    uint64_t allocation; /* which of the process's, counted from 0 */
    uint32_t stack;
    uint64_t bytes;
} sc_live_block;

typedef struct sc_spans {
    void *root;
    uint64_t lowest, highest; /* no block has ever lain outside these */
} sc_spans;

void sc_spans_free(sc_spans *spans);

/* No block may start at the address yet. */
void sc_spans_put(sc_spans *spans, uint64_t address, sc_live_block block);

/* Removes one of the blocks that start from `first` to `last`. Gives false if there is none. */
bool sc_spans_take(sc_spans *spans, uint64_t first, uint64_t last, sc_live_block *block);

/* The block that holds all these bytes, or NULL. It may miss one where blocks overlap. */
const sc_live_block *sc_spans_around(const sc_spans *spans, uint64_t address, uint64_t bytes);

#endif
