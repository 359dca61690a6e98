#include "replay/conditions.h"

#include "replay/resident.h"

#include <scenarios/base.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    AGED_BLOCKS = 1 << 16,
    AGED_REPLACEMENTS = 2 * AGED_BLOCKS,
    STEPS_A_BUFFER = 1024,
    BUFFER_BYTES = 8192
};

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

/* From 16 to 1,023 bytes, each octave as likely as the next. */
static void *new_block(uint64_t *random) {
    size_t octave = (size_t)16 << (next_random(random) % 6);
    size_t size = octave + next_random(random) % octave;
    void *block = malloc(size);
    if (!block) {
        sc_out_of_memory();
    }
    return memset(block, 1, size);
}

/* glibc puts off merging and sorting its freed blocks until a large request. A game makes those all
 * the time; without any, the first one in play would be charged for the whole of the ageing. */
static void use_buffer(void) {
    free(sc_required(malloc(BUFFER_BYTES)));
}

double pb_age_heap(void) {
    static void *blocks[AGED_BLOCKS];
    explicit_bzero((void *)blocks, sizeof blocks); /* so that the list's pages are not counted */
    const double fresh_bytes = pb_resident_bytes();
    uint64_t random = 1;
    for (size_t i = 0; i < AGED_BLOCKS; i++) {
        blocks[i] = new_block(&random);
    }
    for (size_t i = 0; i < AGED_REPLACEMENTS + AGED_BLOCKS; i++) {
        /* Through a volatile pointer, so that a leak checker finds the survivors. */
        void *volatile *block = &blocks[next_random(&random) % AGED_BLOCKS];
        free(*block);
        *block = i < AGED_REPLACEMENTS ? new_block(&random) : NULL;
        if ((i + 1) % STEPS_A_BUFFER == 0) {
            use_buffer();
        }
    }
    return pb_resident_bytes() - fresh_bytes;
}

size_t pb_core_cache_bytes(void) {
    const long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return bytes > 0 ? (size_t)bytes : (size_t)1 << 20;
}

void pb_evict_cache(const unsigned char *buffer, size_t bytes) {
    const volatile unsigned char *lines = buffer;
    for (size_t at = 0; at < bytes; at += 64) {
        (void)lines[at];
    }
}
