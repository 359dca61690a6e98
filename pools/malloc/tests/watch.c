#include "watch.h"

#include "bits.h"
#include "locks.h"
#include "unit_map.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
int __real_madvise(void *start, size_t bytes, int advice);
int __wrap_madvise(void *start, size_t bytes, int advice);

static atomic_size_t now_ms = 1000000;
static atomic_size_t discarded_bytes;
static atomic_bool refusing;

int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
    if (clock != CLOCK_MONOTONIC_COARSE) {
        return __real_clock_gettime(clock, now);
    }
    const long milliseconds = (long)now_ms;
    *now = (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000};
    return 0;
}

int __wrap_madvise(void *start, size_t bytes, int advice) {
    if (advice == MADV_DONTNEED && refusing) {
        errno = EINVAL;
        return -1;
    }
    if (advice == MADV_DONTNEED) {
        discarded_bytes += bytes;
    }
    return __real_madvise(start, bytes, advice);
}

void watch_pass_time(size_t milliseconds) {
    now_ms += milliseconds;
}

size_t watch_discarded_bytes(void) {
    return discarded_bytes;
}

void watch_refuse_discards(bool refuse) {
    refusing = refuse;
}

size_t watch_used_bytes(void) {
    gpm_lock(GPM_UNITS_LOCK);
    const size_t used = gpm_unit_count() - gpm_bits_count(gpm_units.free, 0, gpm_unit_count());
    gpm_unlock(GPM_UNITS_LOCK);
    return used * GPM_UNIT_BYTES;
}

size_t watch_resident_bytes(void) {
    const size_t page_bytes = (size_t)getpagesize();
    const size_t page_count = gpm_unit_count() * GPM_UNIT_BYTES / page_bytes;
    unsigned char *pages = calloc(page_count + 1, 1);
    if (pages == NULL || mincore(gpm_unit_address(0), page_count * page_bytes, pages) != 0) {
        abort();
    }
    size_t resident_count = 0;
    for (size_t page = 0; page < page_count; page++) {
        resident_count += pages[page] & 1U;
    }
    free(pages);
    return resident_count * page_bytes;
}
