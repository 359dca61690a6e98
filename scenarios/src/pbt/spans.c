#include "pbt/spans.h"

#include <scenarios/base.h>

#include <search.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct span {
    uint64_t first, last; /* its first byte and its last */
    sc_live_block block;
} span;

static uint64_t last_byte(uint64_t address, uint64_t bytes) {
    return address + MIN(MAX(bytes, 1) - 1, UINT64_MAX - address);
}

static int by_start(const void *wanted, const void *held) {
    const uint64_t a = ((const span *)wanted)->first;
    const uint64_t b = ((const span *)held)->first;
    return (a > b) - (a < b);
}

static int starts_within(const void *wanted, const void *held) {
    const span *range = wanted;
    const uint64_t start = ((const span *)held)->first;
    return (range->first > start) - (range->last < start);
}

static int holds_start(const void *wanted, const void *held) {
    const uint64_t start = ((const span *)wanted)->first;
    const span *around = held;
    return (start > around->last) - (start < around->first);
}

void sc_spans_free(sc_spans *spans) {
    tdestroy(spans->root, free);
}

void sc_spans_put(sc_spans *spans, uint64_t address, sc_live_block block) {
    span *made = sc_alloc(1, sizeof *made);
    *made = (span){address, last_byte(address, block.bytes), block};
    spans->lowest = spans->highest == 0 ? address : MIN(spans->lowest, address);
    spans->highest = MAX(spans->highest, made->last);
    sc_required(tsearch(made, &spans->root, by_start));
}

bool sc_spans_take(sc_spans *spans, uint64_t first, uint64_t last, sc_live_block *block) {
    span *const *node = tfind(&(span){.first = first, .last = last}, &spans->root, starts_within);
    if (node == NULL) {
        return false;
    }
    span *found = *node;
    *block = found->block;
    tdelete(found, &spans->root, by_start);
    free(found);
    return true;
}

const sc_live_block *sc_spans_around(const sc_spans *spans, uint64_t address, uint64_t bytes) {
    if (address < spans->lowest || address > spans->highest) {
        return NULL;
    }
    span *const *node = tfind(&(span){.first = address}, &spans->root, holds_start);
    return node != NULL && (*node)->last >= last_byte(address, bytes) ? &(*node)->block : NULL;
}
