/* Made-up results whose right answers are known. */
#ifndef REPORTS_TESTS_SYNTHETIC_H
#define REPORTS_TESTS_SYNTHETIC_H

#include <reports/results.h>

/* The first frames are loading, and take a hundred times as long. Each play frame has 10 gets, 10
 * returns and 100 updates. One of them, the spike, takes five times as long. */
enum {
    SYNTHETIC_LOADING_FRAMES = 10,
    SYNTHETIC_PLAY_FRAMES = 200,
    SYNTHETIC_SPIKE_FRAME = 150
};

/* The entrants of every scenario, with the microseconds of a frame, and the part of them updating.
 */
enum {
    ENTRANT_BASELINE, /* 100, 40 */
    ENTRANT_CONTROL,  /* 100, 40 */
    ENTRANT_FLOOR,    /*   5,  1 */
    ENTRANT_JEMALLOC, /*  80, 40 */
    ENTRANT_STACK,    /*  50, 38 */
    ENTRANT_ARRAY,    /*  25, 10, the leanest */
    ENTRANT_NAMED_COUNT
};

typedef struct synthetic_run {
    size_t scenarios;    /* 0: one */
    size_t extra_pools;  /* slower than the stack, and each slower than the one before */
    size_t rounds;       /* 0: five */
    double noise;        /* standard deviation of each process's time, as a share */
    double machine_pace; /* multiplies every time; 0: one */
    uint64_t seed;
} synthetic_run;

/* Whole rounds also drift by up to 30%, together, once there is noise. */
rp_results synthetic_results(synthetic_run run);

/* Multiplies an entrant's play time in every round. */
void synthetic_slow_down(rp_scenario *scenario, size_t entrant, double factor);

/* Replaces a string that the results own. */
void synthetic_rename(char **name, const char *text);

#endif
