/* Adds up the time in which a game does nothing but read the clock, as a frame limit that spins
 * does. */
#include "count.h"
#include "game/scoreboard.h"
#include "hooking/hook.h"

#include <time.h>

enum {
    /* A loop that only waits reads the clock again this soon, even if it yields in between. */
    LONGEST_GAP_NS = 2000,
    /* Fewer reads in a row are a game that times a few small tasks. */
    LEAST_READS = 64
};

static pb_scoreboard *board;

static _Thread_local struct {
    uint64_t read_ns, allocations;
    uint64_t reads, uncounted_ns; /* in a row */
} polling;

static void note_reading(uint64_t now_ns) {
    const uint64_t gap_ns = now_ns - polling.read_ns;
    const uint64_t allocations = pb_thread_allocations;
    const bool only_waited = gap_ns <= LONGEST_GAP_NS && allocations == polling.allocations;
    polling.read_ns = now_ns;
    polling.allocations = allocations;
    polling.reads = only_waited ? polling.reads + 1 : 0;
    polling.uncounted_ns = only_waited ? polling.uncounted_ns + gap_ns : 0;
    if (polling.reads == LEAST_READS) {
        board->polling_ns += polling.uncounted_ns;
        polling.reads = 0;
        polling.uncounted_ns = 0;
    }
}

static int read_clock(int (*real)(clockid_t, struct timespec *), clockid_t clock,
                      struct timespec *now) {
    const int result = real(clock, now);
    if (result == 0 && board != NULL) {
        note_reading((uint64_t)now->tv_sec * 1000000000 + (uint64_t)now->tv_nsec);
    }
    return result;
}

PB_HOOK(clock_gettime, read_clock, NULL, int, (clockid_t clock, struct timespec *now), (clock, now))

__attribute__((constructor)) static void start_watching(void) {
    board = pb_scoreboard_find();
}
