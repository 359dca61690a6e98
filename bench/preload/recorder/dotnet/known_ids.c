#include "known_ids.h"

enum {
    PLACE_BITS = 17,
    WAYS = 8
};

typedef struct known_id {
    _Atomic uint64_t value; /* 0 in a vacant entry */
    _Atomic uint64_t seal;  /* the id, mixed with the value so that it vouches for both */
} known_id;

static known_id entries[(1 << PLACE_BITS) + WAYS];

static known_id *first_way(pb_runtime_id id) {
    return &entries[id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - PLACE_BITS)];
}

uint64_t pb_value_of_id(pb_runtime_id id) {
    const known_id *ways = first_way(id);
    for (size_t way = 0; way < WAYS; way++) {
        const uint64_t value = atomic_load(&ways[way].value);
        if (value == 0 || (atomic_load(&ways[way].seal) ^ value) == id) {
            return value;
        }
    }
    return 0;
}

void pb_remember_id(pb_runtime_id id, uint64_t value) {
    known_id *ways = first_way(id);
    size_t way = 0;
    while (way < WAYS - 1 && atomic_load(&ways[way].value) != 0) {
        way++;
    }
    atomic_store(&ways[way].seal, id ^ value);
    atomic_store(&ways[way].value, value);
}

void pb_forget_ids(void) {
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        atomic_store_explicit(&entries[i].value, 0, memory_order_relaxed);
    }
}
