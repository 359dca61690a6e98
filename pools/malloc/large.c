#include "large.h"

#include "fatal.h"
#include "locks.h"
#include "surplus.h"
#include "units.h"

#include <string.h>

enum {
    /* Leaves room for any alignment. A larger block is better off with a mapping of its own, which
     * realloc can move without copying. */
    MOST_BYTES = (GPM_LONGEST_ROW - GPM_HUGE_PAGE_UNITS) * GPM_UNIT_BYTES,
    MOST_PAGES_GIVEN_BACK = 4 /* by one free */
};

static size_t units_for(size_t bytes) {
    return bytes > 0 ? (bytes + GPM_UNIT_BYTES - 1) / GPM_UNIT_BYTES : 1;
}

void *gpm_large_allocate(size_t bytes, size_t alignment, bool zeroed) {
    if (bytes > MOST_BYTES || alignment > GPM_HUGE_PAGE_BYTES) {
        return NULL;
    }
    gpm_guard_forks();
    const gpm_row row = gpm_units_take(units_for(bytes), units_for(alignment));
    if (row.first == GPM_NO_UNIT) {
        return NULL;
    }
    gpm_unit_spans()[row.first].large_units = (uint16_t)units_for(bytes);
    void *block = gpm_unit_address(row.first);
    return zeroed && !row.zeroed ? memset(block, 0, bytes) : block;
}

static gpm_span *live_span(const void *block) {
    gpm_span *span = &gpm_unit_spans()[gpm_unit_of(block)];
    if ((uintptr_t)block % GPM_UNIT_BYTES != 0 || span->large_units == 0) {
        gpm_fatal_free();
    }
    return span;
}

size_t gpm_large_bytes(const void *block) {
    return (size_t)live_span(block)->large_units * GPM_UNIT_BYTES;
}

static void shorten(void *block, size_t kept_units) {
    gpm_span *span = live_span(block);
    const size_t freed_units = span->large_units - kept_units;
    span->large_units = (uint16_t)kept_units;
    gpm_units_return(gpm_unit_of(block) + kept_units, freed_units);
    const size_t pages = freed_units / GPM_HUGE_PAGE_UNITS + 1;
    gpm_surplus_limit(pages < MOST_PAGES_GIVEN_BACK ? pages : MOST_PAGES_GIVEN_BACK);
}

bool gpm_large_resize_in_place(void *block, size_t bytes) {
    gpm_span *span = live_span(block);
    if (bytes > MOST_BYTES) {
        return false;
    }
    const size_t old_units = span->large_units;
    const size_t units = units_for(bytes);
    if (units < old_units) {
        shorten(block, units);
    } else if (units > old_units) {
        if (!gpm_units_take_at(gpm_unit_of(block) + old_units, units - old_units)) {
            return false;
        }
        span->large_units = (uint16_t)units;
    }
    return true;
}

void gpm_large_free(void *block) {
    shorten(block, 0);
}
