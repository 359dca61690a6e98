/* How large a workload may be. Anything beyond is refused with a message that names the limit. */
#ifndef SCENARIOS_LIMITS_H
#define SCENARIOS_LIMITS_H

#include <stdint.h>

/* A fuzzer reaches the limits all the time, and must do so in milliseconds. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define SC_LIMIT_DIVISOR 1000
#else
#define SC_LIMIT_DIVISOR 1
#endif

enum {
    SC_MAX_EVENTS = 200000000 / SC_LIMIT_DIVISOR,
    SC_MAX_TYPES = 65535,
    SC_MAX_THREADS = 32768,
    SC_MAX_FRAMES = 20000000 / SC_LIMIT_DIVISOR,
    SC_MAX_MARKERS = 10000000 / SC_LIMIT_DIVISOR,
    SC_MAX_NOTES = 1000,
    SC_MAX_HEAPS = 4096,   /* that the processes of a recording report */
    SC_MAX_WRAPPERS = 256, /* that the user names for a recording */
    SC_MAX_LINE_BYTES = 4 << 20,
    SC_MAX_TEXT_BYTES = 64 << 20 /* all names, call sites and notes together */
};

#define SC_MAX_LIVE_BYTES (UINT64_C(16) << 30)
#define SC_MAX_FRAME_NUMBER INT64_C(4000000000000000000) /* of either sign */
#define SC_MIN_FRAME_SECONDS 1e-6
#define SC_MAX_FRAME_SECONDS 3600.0
#define SC_MAX_COST_NS 1e10

#endif
