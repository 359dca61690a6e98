/* How much of play's time is this? Every command gives a measured time's share in these two ways.
 */
#ifndef BENCH_ANALYSIS_SHARES_H
#define BENCH_ANALYSIS_SHARES_H

#include "analysis/model.h"

#include <math.h>

/* Of the measured frames, without the recorder's work. NAN without frames or times. Give it the
 * pb_frame_ns of some use in play. */
static inline double pb_share_of_frame(const pb_model *model, double ns) {
    const bool is_known = model->facts != NULL && model->facts->timed && model->play_frame_ns > 0;
    return is_known ? ns / (double)model->play_frame_ns : NAN;
}

/* Of the process's own processor time, without the recorder's, so waits for a core are not in
 * it. NAN without times, and where the clocks leave no room for the allocator's, as in a very short
 * run. */
static inline double pb_share_of_cpu(const pb_model *model, double ns) {
    const double game_ns =
        (double)model->process_usage[SC_PROCESS_CPU_NS] - (double)model->recorder_ns;
    return game_ns > (double)model->play.allocator_ns ? ns / game_ns : NAN;
}

/* For how much of their time the frames waited for a core. It is 0 under a fifth, which distorts
 * little. */
static inline double pb_core_wait_share(const pb_model *model) {
    const double share = pb_share_of_frame(model, (double)model->core_wait_ns);
    return share >= 0.2 ? fmin(share, 1) : 0;
}

#endif
