/* Is it busier? Compares one site's allocations in two runs. docs/checking.md states the rule. */
#ifndef BENCH_ANALYSIS_BUSIER_H
#define BENCH_ANALYSIS_BUSIER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PB_RATE_PARTS = 8
};

/* How a run is cut. Play is cut by its frames. A run without frames is cut as a whole, by its
 * calls, since its time varies; it then counts as one frame, so that a rate is a total. */
typedef struct pb_parts {
    uint32_t count;
    double frames[PB_RATE_PARTS];
} pb_parts;

pb_parts pb_parts_of_play(uint32_t play_frames);
pb_parts pb_parts_of_whole_run(void);

/* The allocations of one site, or of several, in one run. */
typedef struct pb_pace {
    const pb_parts *parts;
    uint64_t allocations[PB_RATE_PARTS];
} pb_pace;

void pb_pace_add(pb_pace *sum, const uint64_t allocations[PB_RATE_PARTS]);

/* Allocations a frame. The steady rate leaves out the busiest part, where a level may have loaded.
 */
double pb_mean_rate(const pb_pace *pace);
double pb_steady_rate(const pb_pace *pace);

/* Whether it allocates throughout the run, and not in a burst or two. */
bool pb_is_steady(const pb_pace *pace);

/* `tolerance` is a share. With 0, nothing is put down to chance. */
bool pb_is_busier(const pb_pace *now, const pb_pace *before, double tolerance);

#endif
