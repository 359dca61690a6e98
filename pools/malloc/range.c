#include "range.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    TABLE_STEP_BYTES = 64 << 10, /* the largest of the systems' small pages */
    COLLAPSE_ADVICE = 25         /* MADV_COLLAPSE, of Linux 6.1 */
};

static const size_t TABLES_BYTES = GPM_MOST_UNITS * (1 + sizeof(gpm_span));

gpm_range_bounds gpm_range;

static size_t class_table_bytes, span_table_bytes;

/* The address is only a hint, so nothing of another's is ever replaced. */
static bool map_at(void *wanted, size_t bytes) {
    void *given = mmap(wanted, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (given != wanted && given != MAP_FAILED) {
        munmap(given, bytes);
    }
    return given == wanted;
}

static bool grow_table(void *table, size_t *mapped_bytes, size_t needed_bytes) {
    if (needed_bytes <= *mapped_bytes) {
        return true;
    }
    const size_t bytes = (needed_bytes + TABLE_STEP_BYTES - 1) & ~(size_t)(TABLE_STEP_BYTES - 1);
    if (!map_at((char *)table + *mapped_bytes, bytes - *mapped_bytes)) {
        return false;
    }
    *mapped_bytes = bytes;
    return true;
}

/* The system fills the address space from the stack downwards, and puts programs at two thirds of
 * it or near 0. A quarter of a stack's address is far from all these, and random as it is. */
static bool choose_start(void) {
    const uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    const uintptr_t library = (uintptr_t)&gpm_range;
    const uintptr_t highest = stack > library ? stack : library;
    for (uintptr_t place = highest / 4; place > 2 * TABLES_BYTES; place /= 2) {
        const uintptr_t start = place & ~(uintptr_t)(GPM_HUGE_PAGE_BYTES - 1);
        if (grow_table((void *)(start - GPM_MOST_UNITS), &class_table_bytes, 1)) {
            __atomic_store_n(&gpm_range.start, start, __ATOMIC_RELAXED);
            return true;
        }
    }
    return false;
}

static bool grow(size_t unit_count) {
    if (unit_count > GPM_MOST_UNITS || (gpm_range_start() == 0 && !choose_start())) {
        return false;
    }
    if (!grow_table(gpm_unit_classes(), &class_table_bytes, unit_count) ||
        !grow_table(gpm_unit_spans(), &span_table_bytes, unit_count * sizeof(gpm_span))) {
        return false;
    }
    char *top = gpm_unit_address(gpm_unit_count());
    if (!map_at(top, (unit_count - gpm_unit_count()) * GPM_UNIT_BYTES)) {
        return false;
    }
    __atomic_store_n(&gpm_range.unit_count, unit_count, __ATOMIC_RELAXED);
    return true;
}

bool gpm_range_grow_to(size_t unit_count) {
    const int saved_errno = errno;
    const bool grown = grow(unit_count);
    errno = saved_errno;
    return grown;
}

bool gpm_range_shrink_to(size_t unit_count) {
    const int saved_errno = errno;
    const size_t old_count = gpm_unit_count();
    /* First, since the addresses may be another malloc's as soon as they are unmapped. */
    __atomic_store_n(&gpm_range.unit_count, unit_count, __ATOMIC_SEQ_CST);
    const size_t bytes = (old_count - unit_count) * GPM_UNIT_BYTES;
    const bool shrunk = munmap(gpm_unit_address(unit_count), bytes) == 0;
    if (!shrunk) {
        __atomic_store_n(&gpm_range.unit_count, old_count, __ATOMIC_RELAXED);
    }
    errno = saved_errno;
    return shrunk;
}

bool gpm_range_discard(size_t first_unit, size_t count) {
    const int saved_errno = errno;
    /* Where the system's pages are larger than a unit, those at the ends are shared. */
    const uintptr_t page_mask = (uintptr_t)getpagesize() - 1;
    const uintptr_t start = ((uintptr_t)gpm_unit_address(first_unit) + page_mask) & ~page_mask;
    const uintptr_t end = (uintptr_t)gpm_unit_address(first_unit + count) & ~page_mask;
    const bool discarded = start < end && madvise((void *)start, end - start, MADV_DONTNEED) == 0;
    errno = saved_errno;
    return discarded && end - start == count * GPM_UNIT_BYTES;
}

/* Collapsing would overrule the system's setting. These are bare system calls, since a thread can
 * be cancelled in open and read, and other libraries stand in for them and allocate. */
static bool system_allows_huge_pages(void) {
    const long file = syscall(SYS_openat, AT_FDCWD, "/sys/kernel/mm/transparent_hugepage/enabled",
                              O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char setting[64] = "";
    syscall(SYS_read, file, setting, sizeof setting - 1);
    syscall(SYS_close, file);
    return strstr(setting, "[never]") == NULL;
}

void gpm_advise(void *start, size_t bytes, gpm_paging paging) {
    const int saved_errno = errno;
    madvise(start, bytes, paging == GPM_PAGING_SMALL ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    if (paging == GPM_PAGING_HUGE_NOW && system_allows_huge_pages()) {
        madvise(start, bytes, COLLAPSE_ADVICE);
    }
    errno = saved_errno;
}
