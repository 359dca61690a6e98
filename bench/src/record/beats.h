/* Gives the beats of scenarios/beats.h, by a timer whose signal goes to poolbench alone. */
#ifndef BENCH_RECORD_BEATS_H
#define BENCH_RECORD_BEATS_H

#include <scenarios/channel.h>

/* Call after starting the game, which would inherit the signal's mask. */
void pb_beats_start(sc_channels *shared, float quickest_call_ns);
void pb_beats_stop(void);

/* Beats cut other sleeps short. */
void pb_beats_sleep(uint32_t beats);

/* One beat's look at a process. `beat` is ending, and lasted `ticks`; 0 makes it count for nothing.
 * `core` is the collector's. No call takes less than `quickest_ticks`. */
void pb_sample_calls(sc_call_watch *watch, uint32_t beat, int64_t ticks, int core,
                     float quickest_ticks);

#endif
