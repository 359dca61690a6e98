/* What the replay does to an object, the same under every strategy.
 *
 * Its first 32 bytes are a body: x, y, z and age, then their rates. A get writes all of its bytes,
 * and each frame adds a sixtieth of the rates. An object too small for a body has a counter in
 * each word and in each byte left over, which each frame raises. */
#ifndef BENCH_ADAPTERS_LOOPS_OBJECT_H
#define BENCH_ADAPTERS_LOOPS_OBJECT_H

#include "adapters/loops/calls.h"

#include <string.h>

typedef float pb_float4 __attribute__((vector_size(16)));

typedef struct pb_body {
    pb_float4 value;
    pb_float4 rate;
} pb_body;

enum {
    PB_BODY_BYTES = sizeof(pb_body),
    PB_FILL_BYTE = 0x5a /* everything after the body */
};

static const float PB_STEP_SECONDS = 1.0F / 60;

/* What a struct of this size can need, up to what malloc gives. */
static inline size_t pb_object_alignment(size_t size) {
    size_t lowest_bit = size & -size;
    return lowest_bit < 16 ? lowest_bit : 16;
}

/* `serial` counts the lane's gets, so two objects that overlap change the checksum. */
PB_INLINE pb_body pb_body_make(uint32_t serial) {
    float start = (float)(int32_t)(serial & 0xffff);
    pb_float4 value = {start, start, start, start};
    return (pb_body){value, value + (pb_float4){60, 120, 180, 240}};
}

/* Hides a value from the optimiser, which would otherwise turn a fill loop into a call to memset.
 * A game's sizes are constants and its compiler writes plain stores. */
PB_INLINE pb_float4 pb_object_fill_pattern(void) {
    uint64_t word = UINT64_MAX / 255 * PB_FILL_BYTE;
    __asm__("" : "+r"(word));
    typedef uint64_t words __attribute__((vector_size(16)));
    return (pb_float4)(words){word, word};
}

/* Fills the bytes after the body, and may write over the body. */
PB_INLINE void pb_object_fill(unsigned char *object, size_t size) {
    pb_float4 pattern = pb_object_fill_pattern();
    for (size_t end = size; end > PB_BODY_BYTES; end -= 32) {
        memcpy(object + end - 32, &pattern, 16);
        memcpy(object + end - 16, &pattern, 16);
    }
}

/* The same bytes, where a layout keeps them apart from the body. */
PB_INLINE void pb_object_fill_rest(unsigned char *rest, size_t size) {
    pb_float4 pattern = pb_object_fill_pattern();
    if (size >= 16) {
        for (size_t end = size; end > 16; end -= 16) {
            memcpy(rest + end - 16, &pattern, 16);
        }
        memcpy(rest, &pattern, 16);
    } else if (size >= 8) {
        memcpy(rest + size - 8, &pattern, 8);
        memcpy(rest, &pattern, 8);
    } else {
        memset(rest, PB_FILL_BYTE, size);
    }
}

PB_INLINE void pb_object_init(void *object, size_t size, uint32_t serial) {
    unsigned char *bytes = (unsigned char *)object;
    if (size >= PB_BODY_BYTES) {
        pb_object_fill(bytes, size);
        pb_body body = pb_body_make(serial);
        memcpy(bytes, &body.value, 16);
        memcpy(bytes + 16, &body.rate, 16);
        return;
    }
    uint64_t word = serial;
    if (size >= 8) { /* overlapping stores cover 8 to 31 bytes without a branch */
        size_t last = size - 8;
        memcpy(bytes + last, &word, 8);
        memcpy(bytes + (last < 16 ? last : 16), &word, 8);
        memcpy(bytes + (last < 8 ? last : 8), &word, 8);
        memcpy(bytes, &word, 8);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (unsigned char)(word >> (8 * i));
    }
}

// The analyser cannot see which of an adapter's calls exist.
// NOLINTBEGIN(clang-analyzer-core.*)

/* `size` is the object's, or PB_BODY_BYTES for any that has a body. */
PB_INLINE void pb_object_update(void *object, size_t size) {
    unsigned char *bytes = (unsigned char *)object;
    if (size >= PB_BODY_BYTES) {
        pb_body body;
        memcpy(&body.value, bytes, 16);
        memcpy(&body.rate, bytes + 16, 16);
        body.value += body.rate * PB_STEP_SECONDS;
        memcpy(bytes, &body.value, 16);
        return;
    }
    size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        uint64_t word;
        memcpy(&word, bytes + at, 8);
        word++;
        memcpy(bytes + at, &word, 8);
    }
    for (; at < size; at++) {
        bytes[at]++;
    }
}

/* Adds a hash of the first `size` bytes to a sum, in which order does not matter. */
PB_INLINE void pb_object_hash(const void *object, size_t size, uint64_t *sum) {
    const unsigned char *bytes = (const unsigned char *)object;
    uint64_t hash = size;
    size_t at = 0;
    for (; at + 8 <= size; at += 8) {
        uint64_t word;
        memcpy(&word, bytes + at, 8);
        hash = ((hash << 27 | hash >> 37) ^ word) * 0x9e3779b97f4a7c15U;
    }
    for (; at < size; at++) {
        hash = ((hash << 27 | hash >> 37) ^ bytes[at]) * 0x9e3779b97f4a7c15U;
    }
    *sum += hash ^ hash >> 32;
}

// NOLINTEND(clang-analyzer-core.*)

#endif
