/* Names in messages, for the files that report a heap's objects. */
#ifndef BENCH_PRELOAD_RECORDER_HEAPS_H
#define BENCH_PRELOAD_RECORDER_HEAPS_H

#include "connection.h"

enum {
    PB_NAME_BYTES = 128 /* a longer name is cut */
};

/* The key is odd, and differs with the seed. */
static inline uint64_t pb_key_of_name(uint64_t seed, const char *name) {
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t key = seed * multiplier;
    for (const char *at = name; *at != '\0'; at++) {
        key = ((key << 29 | key >> 35) ^ (uint8_t)*at) * multiplier;
    }
    return key | 1;
}

/* Sends a message of two words and a name. */
void pb_send_name(pb_connection *connection, sc_slot_kind kind, uint64_t first, uint64_t second,
                  const char *name);

#endif
