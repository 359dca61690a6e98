/* A checked pool on the default allocator reserves a range of addresses once it outgrows 1 KiB.
 * Its later chunks lie there side by side, each at the place of its slots, so a return needs no
 * search. Only the pages that chunks touch are memory, and only they count as reserved bytes.
 *
 * A pool that gets no range, or outgrows its range, takes its chunks from the heap. They have the
 * same sizes and order in either place. */
#include "store.h"

#include "sanitizer.h"

#define RANGE_SMALL_POOL_BYTES ((size_t)1024)
#define RANGE_LEAST_MIB ((size_t)128)
/* For all pools together. It allows 512 ranges, which are about a thousand of the system's
 * mappings, and an eighth of the smallest address space that 64-bit systems have. */
#define RANGE_ALL_MIB ((size_t)65536)
#define RANGE_MIB ((size_t)1 << 20)

/* What this copy of the library has reserved, less what it has released. It may have released the
 * ranges of another copy, so the difference is signed. */
static size_t range_reserved_mib;

/* Leak checkers look for pointers in the heap, but not in memory that a program has mapped. */
static bool range_is_wanted(const gp_store *store, size_t count) {
    const gp_pool_desc *desc = &store->desc;
    size_t objects = gp_size_add(store->capacity, count);
    bool stays_one_chunk = count == desc->max_live;
    bool has_default_memory = desc->allocator.allocate == NULL && desc->buffer == NULL;
    return sizeof(void *) >= 8 && has_default_memory && !gp_store_may_have_singles(store) &&
           !stays_one_chunk && gp_size_multiply(objects, store->stride) > RANGE_SMALL_POOL_BYTES &&
           desc->alignment <= gp_page_bytes() && !store->watched && !gp_sanitizer_seeks_leaks();
}

static unsigned char *range_reserve(size_t mib) {
    size_t all_mib = gp_atomic_add(&range_reserved_mib, mib) + mib;
    unsigned char *start =
        (ptrdiff_t)all_mib <= (ptrdiff_t)RANGE_ALL_MIB ? gp_pages_reserve(mib * RANGE_MIB) : NULL;
    if (start == NULL) {
        gp_atomic_add(&range_reserved_mib, 0 - mib);
    }
    return start;
}

static void range_release(unsigned char *start, size_t mib) {
    gp_pages_release(start, mib * RANGE_MIB);
    gp_atomic_add(&range_reserved_mib, 0 - mib);
}

void gp_range_consider(gp_store *store, size_t count) {
    if (store->range != NULL || !range_is_wanted(store, count)) {
        return;
    }
    size_t mib = gp_size_max(RANGE_LEAST_MIB, 4 * (count * store->stride / RANGE_MIB + 1));
    unsigned char *start = range_reserve(mib);
    if (start == NULL) {
        return;
    }
    store->range = gp_store_allocate(store, sizeof(gp_range), _Alignof(gp_range));
    if (store->range == NULL) {
        range_release(start, mib);
        return;
    }
    *store->range = (gp_range){.start = start,
                               .bytes = mib * RANGE_MIB,
                               .first_slot = store->slot_count,
                               .end_slot = store->slot_count + mib * RANGE_MIB / store->stride};
    store->first_vacant = store->slot_count;
}

static void range_end_if_empty(gp_store *store) {
    gp_range *range = store->range;
    if (range->chunks == 0) {
        range_release(range->start, range->bytes / RANGE_MIB);
        gp_store_release(store, range, sizeof *range, _Alignof(gp_range));
        store->range = NULL;
        store->first_vacant = 0;
    }
}

/* Whether no chunk has a byte between two offsets of the range. */
static bool range_is_vacant(const gp_store *store, size_t low, size_t high) {
    const gp_range *range = store->range;
    size_t end = range->first_slot + (high + store->stride - 1) / store->stride;
    end = gp_size_min(end, gp_size_min(range->end_slot, store->slot_count));
    size_t slot = range->first_slot + low / store->stride;
    while (slot < end && store->marks[slot] == GP_PRIVATE_MARK_VACANT) {
        slot++;
    }
    return low == high || slot >= end;
}

typedef struct range_pages {
    unsigned char *start;
    size_t bytes;
} range_pages;

/* The pages that some slots touch and no other chunk does. */
static range_pages range_pages_of(const gp_store *store, size_t first, size_t count) {
    size_t page = gp_page_bytes();
    size_t low = (first - store->range->first_slot) * store->stride;
    size_t high = low + count * store->stride;
    size_t start = low & ~(page - 1);
    size_t end = gp_size_align(high, page);
    if (!range_is_vacant(store, start, low)) {
        start += page;
    }
    if (!range_is_vacant(store, high, end)) {
        end -= page;
    }
    return (range_pages){store->range->start + start, end - gp_size_min(start, end)};
}

unsigned char *gp_range_take(gp_store *store, size_t first, size_t count) {
    range_pages pages = range_pages_of(store, first, count);
    if (pages.bytes != 0 && !gp_pages_commit(pages.start, pages.bytes)) {
        range_end_if_empty(store);
        return NULL;
    }
    store->reserved_bytes += pages.bytes;
    store->range->chunks++;
    return store->range->start + (first - store->range->first_slot) * store->stride;
}

void gp_range_give_back(gp_store *store, size_t first, size_t count) {
    range_pages pages = range_pages_of(store, first, count);
    if (pages.bytes != 0 && !store->closing) {
        gp_pages_decommit(pages.start, pages.bytes);
    }
    store->reserved_bytes -= pages.bytes;
    store->range->chunks--;
    range_end_if_empty(store);
}
