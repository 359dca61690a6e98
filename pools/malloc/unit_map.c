#include "unit_map.h"

#include "bits.h"

enum {
    WORDS = GPM_MOST_UNITS / 64,
    GROUP_WORDS = 64
};

gpm_unit_map gpm_units;

/* No longer row of free units starts in this word, or in this group of words. A search that fails
 * there lowers the bound, and a free raises it, so searches skip what is full or fragmented. */
static uint16_t word_bound[WORDS];
static uint16_t group_bound[WORDS / GROUP_WORDS];

static size_t find_in_word(size_t word, size_t count) {
    const size_t word_end = (word + 1) * 64;
    size_t first = gpm_bits_find(gpm_units.free, word * 64, word_end, true);
    while (first < word_end && first + count <= gpm_unit_count()) {
        const size_t taken = gpm_bits_find(gpm_units.free, first, first + count, false);
        if (taken == first + count) {
            return first;
        }
        first = gpm_bits_find(gpm_units.free, taken, word_end, true);
    }
    word_bound[word] = (uint16_t)(count - 1);
    return GPM_NO_UNIT;
}

static size_t find_in_group(size_t group, size_t count) {
    for (size_t word = group * GROUP_WORDS; word < (group + 1) * GROUP_WORDS; word++) {
        const size_t first = word_bound[word] >= count ? find_in_word(word, count) : GPM_NO_UNIT;
        if (first != GPM_NO_UNIT) {
            return first;
        }
    }
    group_bound[group] = (uint16_t)(count - 1);
    return GPM_NO_UNIT;
}

size_t gpm_map_find(size_t count) {
    for (size_t group = 0; group * GROUP_WORDS * 64 < gpm_unit_count(); group++) {
        const size_t first =
            group_bound[group] >= count ? find_in_group(group, count) : GPM_NO_UNIT;
        if (first != GPM_NO_UNIT) {
            return first;
        }
    }
    return GPM_NO_UNIT;
}

size_t gpm_map_mark_taken(size_t first, size_t count) {
    const size_t idle_count = gpm_bits_count(gpm_units.idle, first, count);
    gpm_bits_write(gpm_units.free, first, count, false);
    gpm_bits_write(gpm_units.idle, first, count, false);
    gpm_units.idle_count -= idle_count;
    return idle_count;
}

/* The earliest word in which a row that reaches this word may start. */
static size_t earliest_reaching(size_t word) {
    const size_t limit = word > GPM_LONGEST_ROW / 64 ? word - GPM_LONGEST_ROW / 64 : 0;
    size_t earliest = word;
    while (earliest > limit && gpm_units.free[earliest - 1] >> 63 != 0) {
        earliest--;
        if (gpm_units.free[earliest] != UINT64_MAX) {
            break;
        }
    }
    return earliest;
}

void gpm_map_mark_free(size_t first, size_t count, bool idle) {
    gpm_bits_write(gpm_units.free, first, count, true);
    if (idle) {
        gpm_bits_write(gpm_units.idle, first, count, true);
        gpm_units.idle_count += count;
    }
    for (size_t word = earliest_reaching(first / 64); word * 64 < first + count; word++) {
        word_bound[word] = GPM_LONGEST_ROW;
        group_bound[word / GROUP_WORDS] = GPM_LONGEST_ROW;
    }
}
