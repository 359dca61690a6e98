/* This process's resident memory. */
#ifndef BENCH_REPLAY_RESIDENT_H
#define BENCH_REPLAY_RESIDENT_H

#include <stdint.h>

/* Anonymous resident bytes, exactly, without using the heap; NAN if the kernel does not say.
 * ru_maxrss is inherited across exec and VmHWM loses small peaks, so neither would do. */
double pb_resident_bytes(void);

/* A pb_lane_job that makes the thread's next stack pages resident, so that they are not charged to
 * whatever is measured after it. */
void pb_touch_stack(void *context, uint32_t lane);

#endif
