#include "units.h"

#include "bits.h"
#include "huge_pages.h"
#include "locks.h"
#include "surplus.h"

/* True if they read as zero. */
static bool take(size_t first, size_t count) {
    const size_t idle_count = gpm_map_mark_taken(first, count);
    gpm_surplus_note_taken(count - idle_count);
    gpm_huge_pages_fill(first, count);
    return idle_count == 0;
}

gpm_row gpm_units_take(size_t count, size_t alignment) {
    const size_t padded_count = count + alignment - 1;
    gpm_lock(GPM_UNITS_LOCK);
    gpm_row row = {.first = gpm_map_find(padded_count)};
    if (row.first == GPM_NO_UNIT && gpm_huge_pages_add(padded_count)) {
        row.first = gpm_map_find(padded_count);
    }
    if (row.first != GPM_NO_UNIT) {
        row.first = (row.first + alignment - 1) & ~(alignment - 1);
        row.zeroed = take(row.first, count);
    }
    gpm_unlock(GPM_UNITS_LOCK);
    return row;
}

bool gpm_units_take_at(size_t first, size_t count) {
    gpm_lock(GPM_UNITS_LOCK);
    const bool passes_top = first + count > gpm_unit_count();
    const size_t end = passes_top ? gpm_unit_count() : first + count;
    bool available = gpm_bits_find(gpm_units.free, first, end, false) == end;
    if (available && passes_top) {
        available = gpm_huge_pages_add(count);
    }
    if (available) {
        take(first, count);
    }
    gpm_unlock(GPM_UNITS_LOCK);
    return available;
}

void gpm_units_return(size_t first, size_t count) {
    gpm_lock(GPM_UNITS_LOCK);
    gpm_map_mark_free(first, count, true);
    gpm_surplus_note_freed();
    gpm_unlock(GPM_UNITS_LOCK);
}
