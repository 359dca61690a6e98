/* Rows of bits in an array of words. */
#ifndef GAMEPOOL_MALLOC_BITS_H
#define GAMEPOOL_MALLOC_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bits of one word that lie from `first` to before `end`. There must be some. */
static inline uint64_t gpm_bits_in_word(size_t word, size_t first, size_t end) {
    const uint64_t from_first = first > word * 64 ? UINT64_MAX << (first % 64) : UINT64_MAX;
    const uint64_t before_end = end < (word + 1) * 64 ? ~(UINT64_MAX << (end % 64)) : UINT64_MAX;
    return from_first & before_end;
}

static inline void gpm_bits_write(uint64_t *words, size_t first, size_t count, bool value) {
    for (size_t word = first / 64; word * 64 < first + count; word++) {
        const uint64_t mask = gpm_bits_in_word(word, first, first + count);
        words[word] = value ? words[word] | mask : words[word] & ~mask;
    }
}

static inline size_t gpm_bits_count(const uint64_t *words, size_t first, size_t count) {
    size_t ones = 0;
    for (size_t word = first / 64; word * 64 < first + count; word++) {
        const uint64_t mask = gpm_bits_in_word(word, first, first + count);
        ones += (size_t)__builtin_popcountll(words[word] & mask);
    }
    return ones;
}

/* The first bit from `first` that has this value, or `end` if none before it has. */
static inline size_t gpm_bits_find(const uint64_t *words, size_t first, size_t end, bool value) {
    for (size_t word = first / 64; first < end && word * 64 < end; word++) {
        const uint64_t candidates = value ? words[word] : ~words[word];
        const uint64_t found = candidates & gpm_bits_in_word(word, first, end);
        if (found != 0) {
            return word * 64 + (size_t)__builtin_ctzll(found);
        }
    }
    return end;
}

#endif
