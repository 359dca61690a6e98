#include "huge_pages.h"

#include "bits.h"
#include "locks.h"

#include <string.h>

enum {
    UNITS = GPM_HUGE_PAGE_UNITS,
    WORDS = UNITS / 64
};

/* The first starts so, which keeps a small program small. Another becomes so when a part of it goes
 * back, since the system would otherwise fill that part again. */
static bool on_small_pages[GPM_MOST_UNITS / UNITS];

static size_t page_count(void) {
    return gpm_unit_count() / UNITS;
}

static size_t free_units(size_t page) {
    return gpm_bits_count(gpm_units.free, page * UNITS, UNITS);
}

static size_t idle_units(size_t page) {
    return gpm_bits_count(gpm_units.idle, page * UNITS, UNITS);
}

static void advise(size_t page, size_t count, gpm_paging paging) {
    gpm_advise(gpm_unit_address(page * UNITS), count * GPM_HUGE_PAGE_BYTES, paging);
}

static size_t free_units_at_top(void) {
    size_t count = 0;
    for (size_t word = gpm_unit_count() / 64; word > 0; word--) {
        const uint64_t taken = ~gpm_units.free[word - 1];
        if (taken != 0) {
            return count + (size_t)__builtin_clzll(taken);
        }
        count += 64;
    }
    return count;
}

bool gpm_huge_pages_add(size_t count) {
    const size_t first = page_count();
    const size_t added = (count - free_units_at_top() + UNITS - 1) / UNITS;
    if (!gpm_range_grow_to((first + added) * UNITS)) {
        return false;
    }
    advise(first, added, GPM_PAGING_HUGE);
    memset(&on_small_pages[first], false, added);
    if (first == 0) {
        advise(0, 1, GPM_PAGING_SMALL);
        on_small_pages[0] = true;
    }
    gpm_map_mark_free(first * UNITS, added * UNITS, false);
    return true;
}

static void join_if_full(size_t page) {
    if (on_small_pages[page] && free_units(page) <= UNITS / 4) {
        on_small_pages[page] = false;
        gpm_unlock(GPM_UNITS_LOCK);
        advise(page, 1, GPM_PAGING_HUGE_NOW);
        gpm_lock(GPM_UNITS_LOCK);
    }
}

/* Joining small pages takes half a millisecond or more, and a heap of 2 MiB fits in the TLB without
 * it. So the first part waits until the heap has outgrown it. */
void gpm_huge_pages_fill(size_t first, size_t count) {
    if (page_count() == 1) {
        return;
    }
    join_if_full(0);
    for (size_t page = first / UNITS; page * UNITS < first + count; page++) {
        join_if_full(page);
    }
}

/* Returns addresses too, which counts where they are limited or overcommit is off. */
static void drop_empty_top(void) {
    size_t kept = page_count();
    while (kept > 1 && free_units(kept - 1) == UNITS && idle_units(kept - 1) == 0) {
        kept--;
    }
    const size_t dropped = page_count() - kept;
    if (dropped > 0 && gpm_range_shrink_to(kept * UNITS)) {
        gpm_map_mark_taken(kept * UNITS, dropped * UNITS);
    }
}

/* Moves `first` to the next row of ones in a huge page's bits. Gives its length, or 0 at the end.
 */
static size_t next_row(const uint64_t *bits, size_t *first) {
    *first = gpm_bits_find(bits, *first, UNITS, true);
    return gpm_bits_find(bits, *first, UNITS, false) - *first;
}

static size_t give_back(size_t page) {
    const size_t base = page * UNITS;
    const bool whole = free_units(page) == UNITS;
    const bool changes_paging = on_small_pages[page] == whole;
    on_small_pages[page] = !whole;

    /* The rows count as taken while the system works, so that other threads need not wait. */
    uint64_t rows[WORDS];
    memcpy(rows, &gpm_units.free[page * WORDS], sizeof rows);
    const size_t idle_count = gpm_map_mark_taken(base, UNITS);
    gpm_unlock(GPM_UNITS_LOCK);
    if (changes_paging) {
        advise(page, 1, whole ? GPM_PAGING_HUGE : GPM_PAGING_SMALL);
    }
    uint64_t kept[WORDS] = {0};
    for (size_t first = 0, count; (count = next_row(rows, &first)) > 0; first += count) {
        gpm_bits_write(kept, first, count, !gpm_range_discard(base + first, count));
    }
    gpm_lock(GPM_UNITS_LOCK);

    for (size_t first = 0, count; (count = next_row(rows, &first)) > 0; first += count) {
        gpm_map_mark_free(base + first, count, gpm_bits_count(kept, first, 1) != 0);
    }
    drop_empty_top();
    const size_t kept_count = gpm_bits_count(kept, 0, UNITS);
    return idle_count > kept_count ? idle_count - kept_count : 0;
}

size_t gpm_huge_pages_give_back(size_t least_idle) {
    size_t best_page = 0;
    size_t best_count = 0;
    for (size_t page = page_count(); page > 0 && best_count < UNITS; page--) {
        const size_t count = idle_units(page - 1);
        if (count > best_count && (count >= least_idle || on_small_pages[page - 1])) {
            best_page = page - 1;
            best_count = count;
        }
    }
    return best_count > 0 ? give_back(best_page) : 0;
}

size_t gpm_huge_pages_give_back_all(void) {
    size_t given = 0;
    for (size_t page = 0; page < page_count(); page++) {
        if (idle_units(page) > 0) {
            given += give_back(page);
        }
    }
    return given;
}
