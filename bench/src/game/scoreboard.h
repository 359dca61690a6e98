/* Memory that one copy of a game shares with poolbench, so that a killed copy loses nothing. The
 * two are built together, so it has no version. */
#ifndef BENCH_GAME_SCOREBOARD_H
#define BENCH_GAME_SCOREBOARD_H

#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define PB_CLOCK_LIBRARY "libpoolbench_clock.so"
#define PB_SCOREBOARD_VARIABLE "POOLBENCH_SCOREBOARD"
#define PB_LAST_FRAME_VARIABLE "POOLBENCH_LAST_FRAME"
/* A bit for each sc_frame_source that only shows a splash, and so has no last frame. */
#define PB_SPLASH_CALLS_VARIABLE "POOLBENCH_SPLASH_CALLS"

enum {
    PB_COUNTERS = 64,
    PB_MOST_MARKS = 1 << 20
};

/* One thread's allocations. Threads beyond PB_COUNTERS share, and may lose a few counts. */
typedef struct pb_counter {
    _Alignas(64) _Atomic uint64_t allocations;
    _Atomic uint64_t on_glibc;
} pb_counter;

/* In place of a frame's source, for the game's calls of poolbench_loading(). */
enum {
    PB_MARK_LOADING_BEGINS = 1000,
    PB_MARK_LOADING_ENDS
};

/* The end of a frame. */
typedef struct pb_mark {
    int32_t process;
    uint32_t source; /* an sc_frame_source */
    uint64_t cpu_ns; /* of the process */
    uint64_t wall_ns;
    uint64_t polling_ns; /* the scoreboard's, so far */
} pb_mark;

typedef struct pb_scoreboard {
    _Atomic bool last_frame_reached;
    _Atomic uint32_t counters_taken;
    _Atomic uint64_t mark_count;   /* those beyond PB_MOST_MARKS are not stored */
    _Atomic uint64_t frames_ended; /* by any call */
    _Atomic int32_t frame_thread;  /* that ended the latest */
    _Atomic uint64_t polling_ns;   /* in which a thread did nothing but read the clock */
    _Atomic int32_t crash_status;  /* of a process that its parent waited for; or 0 */
    /* The probe sets these in a .NET game. The later collections came after the first frame. */
    _Atomic bool has_dotnet, counts_collections;
    _Atomic uint64_t collections, later_collections, background_pauses;
    pb_counter counters[PB_COUNTERS];
    pb_mark marks[PB_MOST_MARKS];
} pb_scoreboard;

/* For the preloaded libraries. Gives NULL if there is none. */
static inline pb_scoreboard *pb_scoreboard_find(void) {
    const char *path = getenv(PB_SCOREBOARD_VARIABLE);
    const int file = path != NULL ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) {
        return NULL;
    }
    void *board = mmap(NULL, sizeof(pb_scoreboard), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return board != MAP_FAILED ? board : NULL;
}

#endif
