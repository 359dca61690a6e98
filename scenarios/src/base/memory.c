#include <scenarios/base.h>

#include <stdint.h>
#include <stdlib.h>

_Noreturn void sc_out_of_memory(void) {
    fputs("poolbench: error: out of memory\n", stderr);
    exit(1);
}

void *sc_required(void *block) {
    if (block == NULL) {
        sc_out_of_memory();
    }
    return block;
}

void *sc_alloc(size_t count, size_t size) {
    return sc_required(calloc(count ? count : 1, size ? size : 1));
}

void *sc_resize(void *block, size_t count, size_t size) {
    return sc_required(reallocarray(block, count ? count : 1, size ? size : 1));
}

void *sc_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = 1;
    while (grown < needed) {
        if (grown > SIZE_MAX / 2) {
            sc_out_of_memory();
        }
        grown *= 2;
    }
    *capacity = grown;
    return sc_resize(items, grown, size);
}

void *sc_make_room(void *items, size_t count, size_t size) {
    const bool full = (count & (count - 1)) == 0;
    return full ? sc_grow(items, &count, count + 1, size) : items;
}
