/* `poolbench soak`, behind `make soak`: does any pool's memory creep over hours of play? */
#ifndef BENCH_SOAK_SOAK_H
#define BENCH_SOAK_SOAK_H

#include "measure/measure.h"
#include "system/exit.h"

enum {
    PB_SOAK_FRAMES_A_MINUTE = 3600,
    PB_SOAK_EARLY_MINUTES = 15,
    PB_SOAK_MOST_MINUTES = PB_MAX_MEASURED_FRAMES / PB_SOAK_FRAMES_A_MINUTE
};

pb_exit pb_soak(uint32_t minutes);

#endif
