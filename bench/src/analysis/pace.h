/* How a site's allocations fall over play: enough to compare two runs, in a fixed amount of memory
 * however long they are. busier.h compares. */
#ifndef BENCH_ANALYSIS_PACE_H
#define BENCH_ANALYSIS_PACE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PB_RATE_PARTS = 32,
    PB_PEAK_FRAMES = 2 /* a burst of this many frames may be a level that loads */
};

/* A frame's step is by how much it is longer than the one before, in mean frames. */
typedef enum pb_lag {
    PB_THIS_FRAME,
    PB_FRAME_BEFORE,
    PB_LAG_COUNT
} pb_lag;

/* How a run is cut. Play is cut by its frames. A run without frames is cut as a whole, by its
 * calls, since its time varies; it then counts as one frame, so that a rate is a total. */
typedef struct pb_parts {
    uint32_t count;
    uint32_t play_frames; /* 0 for a whole run */
    double frames[PB_RATE_PARTS];
    double seconds[PB_RATE_PARTS];      /* 0 where frames are not timed */
    double step_squares, step_products; /* the second is of each step and the one before */
    bool has_drifted;          /* the clock has gained or lost a whole frame on the mean rate */
    bool allocation_sets_pace; /* frames are long or short by what they allocate */
} pb_parts;

/* `lengths_us` has one for each frame, or is NULL. If not, it is turned into the frames' steps. */
pb_parts pb_parts_of_play(uint32_t play_frames, double *lengths_us);
pb_parts pb_parts_of_whole_run(void);

double pb_frames_of(const pb_parts *parts);
double pb_seconds_of(const pb_parts *parts);

/* The frames in which a site allocates. A burst is a row of such frames. */
typedef struct pb_rhythm {
    double allocations, squares; /* the second is of each frame's count */
    uint32_t frames, bursts;
    uint32_t first_burst, last_burst; /* the frames at which they start */
    double gap_squares;               /* of the frames from one start to the next */
} pb_rhythm;

/* The allocations of one site, or of several, in one run. */
typedef struct pb_pace {
    const pb_parts *parts;
    double allocations[PB_RATE_PARTS];
    double in_peaks[PB_RATE_PARTS]; /* what its busiest frames made beyond the others' mean */
    double by_workers;
    pb_rhythm rhythm;              /* of the busiest site */
    double response[PB_LAG_COUNT]; /* the sum of each change in its count, times the step */
    double unrest;                 /* the root of the summed squares of those changes */
} pb_pace;

/* What is needed while a site's frames are still coming. Start from zero. */
typedef struct pb_pace_trail {
    uint32_t last_frame;
    double last_count, change_squares;
    struct pb_peak {
        double count;
        uint32_t frame;
    } peaks[PB_PEAK_FRAMES];
} pb_pace_trail;

/* Takes each frame of play in which the site allocates, counted from the first. `steps` is NULL
 * where frames are not timed. */
void pb_pace_add_frame(pb_pace *pace, pb_pace_trail *trail, const double *steps, uint32_t frame,
                       double count);
void pb_pace_finish(pb_pace *pace, const pb_pace_trail *trail);

/* Adds another site of the same run, with its counts multiplied. */
void pb_pace_add(pb_pace *sum, const pb_pace *more, double factor);

double pb_total_of(const pb_pace *pace);

/* Allocations a frame. The steady rate leaves out the peaks. */
double pb_mean_rate(const pb_pace *pace);
double pb_steady_rate(const pb_pace *pace);

/* Whether it allocates in at least three eighths of the parts. */
bool pb_is_spread(const pb_pace *pace);

#endif
