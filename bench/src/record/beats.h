/* Keeps the recorders' coarse clock going, by a timer whose signal goes to poolbench alone. It cuts
 * poolbench's sleeps short. Start it after the game, which would inherit the signal's mask. */
#ifndef BENCH_RECORD_BEATS_H
#define BENCH_RECORD_BEATS_H

#include <scenarios/channel.h>

void pb_beats_start(sc_beats *beats);
void pb_beats_stop(void);

#endif
