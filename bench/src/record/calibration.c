#include "record/calibration.h"

#include <scenarios/ticks.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    TRIES = 5, /* the quickest counts, since any may be interrupted */
    PAGES = 64,
    CALL_PAIRS = 1000,
    /* More would be a checking malloc in poolbench itself, which the game need not have. */
    MOST_QUICKEST_CALL_NS = 6,
    SPAN_NS = 1000 * 1000
};

typedef struct instant {
    uint64_t ticks;
    uint64_t ns;
} instant;

static instant read_both_clocks(void) {
    instant best = {0};
    uint64_t best_gap = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t before = sc_ticks();
        uint64_t ns = sc_clock_ns(CLOCK_MONOTONIC);
        uint64_t gap = sc_ticks() - before;
        if (gap < best_gap) {
            best_gap = gap;
            best = (instant){before + gap / 2, ns};
        }
    }
    return best;
}

static uint64_t time_fault_ns(void) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    size_t bytes = page_bytes * PAGES * TRIES;
    char *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        return 0;
    }
    madvise(pages, bytes, MADV_NOHUGEPAGE);
    uint64_t best_ns = UINT64_MAX;
    for (volatile char *page = pages; page < pages + bytes;) {
        uint64_t start_ns = sc_clock_ns(CLOCK_MONOTONIC);
        for (int i = 0; i < PAGES; i++, page += page_bytes) {
            *page = 1;
        }
        uint64_t ns = sc_clock_ns(CLOCK_MONOTONIC) - start_ns;
        best_ns = ns < best_ns ? ns : best_ns;
    }
    munmap(pages, bytes);
    return best_ns / PAGES;
}

static float time_quickest_call_ns(void) {
    float best_ns = MOST_QUICKEST_CALL_NS;
    for (int round = 0; round < TRIES; round++) {
        const uint64_t start_ns = sc_clock_ns(CLOCK_MONOTONIC);
        for (int i = 0; i < CALL_PAIRS; i++) {
            void *volatile block = malloc(16);
            free(block);
        }
        const float ns = (float)(sc_clock_ns(CLOCK_MONOTONIC) - start_ns) / (2 * CALL_PAIRS);
        best_ns = ns < best_ns ? ns : best_ns;
    }
    return best_ns;
}

pb_calibration pb_calibrate(void) {
    instant start = read_both_clocks();
    uint64_t fault_ns = time_fault_ns();
    float quickest_call_ns = time_quickest_call_ns();
    instant end = read_both_clocks();
    while (end.ns - start.ns < SPAN_NS) {
        end = read_both_clocks();
    }
    return (pb_calibration){(float)(end.ns - start.ns) / (float)(end.ticks - start.ticks), fault_ns,
                            quickest_call_ns};
}
