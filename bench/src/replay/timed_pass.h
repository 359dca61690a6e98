/* Replays some steps of a script against the clock. Two lanes wait for each other after each
 * frame's events and after its update. */
#ifndef BENCH_REPLAY_TIMED_PASS_H
#define BENCH_REPLAY_TIMED_PASS_H

#include "replay/stage.h"
#include "replay/warming.h"

/* A frame's events and its update; or a step's gets and its returns, summed over the lanes. The
 * second part of a frame, and both parts of any other step, are less the clock's cost. */
typedef struct pb_sample {
    float first_ns;
    float second_ns;
} pb_sample;

typedef struct pb_timed_pass {
    pb_stage *stage;
    pb_script_kind script;
    pb_sample *samples[PB_MAX_LANES]; /* by step */
    pb_warmer *warmer;                /* may be NULL */
    const unsigned char *evict_buffer;
    size_t evict_bytes;
    double planted_slowdown;
    double planted_debt_ns;
} pb_timed_pass;

/* Fills samples[0] for the steps. It starts with an untimed sweep of the live objects, which takes
 * the caches back from the other workers, and gives that sweep's checksum. */
uint64_t pb_timed_pass_turn(pb_timed_pass *pass, pb_span steps);

#endif
