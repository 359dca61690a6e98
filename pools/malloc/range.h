/* The heap's addresses: one range that grows and shrinks at its top, counted in units of 16 KiB.
 * Two tables lie below it, with an entry for each unit, and grow with it.
 *
 * Nothing is reserved. The range starts far from all other mappings and maps only what it uses, so
 * it works the same under a limit on addresses, strict overcommit and mlockall. */
#ifndef GAMEPOOL_MALLOC_RANGE_H
#define GAMEPOOL_MALLOC_RANGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum {
    GPM_UNIT_BYTES = 16 << 10,
    GPM_HUGE_PAGE_BYTES = 2 << 20,
    GPM_HUGE_PAGE_UNITS = GPM_HUGE_PAGE_BYTES / GPM_UNIT_BYTES,
    GPM_MOST_UNITS = 4 << 20 /* 64 GiB */
};

/* A free block. */
typedef struct gpm_block {
    struct gpm_block *next;
} gpm_block;

/* Units in a row that hold one large block, or the blocks of one class. The record of its first
 * unit describes it; those of a class's other units have only `units_before`. */
typedef struct gpm_span {
    gpm_block *first_free, *last_free;
    uint32_t earlier, later; /* in its class's queue */
    uint16_t free_count;
    uint16_t uncut_count; /* blocks at its end that have never been handed out */
    uint16_t large_units; /* 0 unless a live large block starts here */
    uint16_t units_before;
} gpm_span;

typedef struct gpm_range_bounds {
    _Alignas(64) uintptr_t start;
    size_t unit_count;
} gpm_range_bounds;

/* Every free reads it without a lock. It changes under the lock of the units. */
extern gpm_range_bounds gpm_range;

static inline uintptr_t gpm_range_start(void) {
    return __atomic_load_n(&gpm_range.start, __ATOMIC_RELAXED);
}

static inline size_t gpm_unit_count(void) {
    return __atomic_load_n(&gpm_range.unit_count, __ATOMIC_RELAXED);
}

/* At least gpm_unit_count() for an address outside the range, such as NULL. */
static inline size_t gpm_unit_of(const void *address) {
    return ((uintptr_t)address - gpm_range_start()) / GPM_UNIT_BYTES;
}

static inline char *gpm_unit_address(size_t unit) {
    return (char *)(gpm_range_start() + unit * GPM_UNIT_BYTES);
}

/* A unit's class is 0 while it is free, or part of a large block. */
static inline uint8_t *gpm_unit_classes(void) {
    return (uint8_t *)(gpm_range_start() - GPM_MOST_UNITS);
}

static inline gpm_span *gpm_unit_spans(void) {
    return (gpm_span *)gpm_unit_classes() - GPM_MOST_UNITS;
}

/* Both counts are whole huge pages. Growing fails when the system refuses the memory, or something
 * else has been mapped in the way. All these calls keep errno. */
bool gpm_range_grow_to(size_t unit_count);
bool gpm_range_shrink_to(size_t unit_count);

/* Gives the units' memory to the system. True if they now read as zero. */
bool gpm_range_discard(size_t first_unit, size_t count);

typedef enum gpm_paging {
    GPM_PAGING_SMALL,
    GPM_PAGING_HUGE,    /* from its next first use */
    GPM_PAGING_HUGE_NOW /* with what it holds */
} gpm_paging;

/* Only advice: a system without huge pages ignores it. */
void gpm_advise(void *start, size_t bytes, gpm_paging paging);

#pragma GCC visibility pop

#endif
