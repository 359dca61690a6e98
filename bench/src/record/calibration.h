/* What a recording's times need to know of this machine. */
#ifndef BENCH_RECORD_CALIBRATION_H
#define BENCH_RECORD_CALIBRATION_H

#include <stdint.h>

typedef struct pb_calibration {
    float ns_per_tick;      /* of sc_ticks */
    uint64_t fault_ns;      /* the first touch of a small page; 0 if that could not be tried */
    float quickest_call_ns; /* of malloc and free */
} pb_calibration;

/* Takes a millisecond or two. */
pb_calibration pb_calibrate(void);

#endif
