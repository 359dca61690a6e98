/* The untimed run of a user's command: proves its malloc and settings, counts its work and measures
 * its memory. The first one of a match also learns how the game behaves. */
#ifndef BENCH_ALLOCATORS_OBSERVE_H
#define BENCH_ALLOCATORS_OBSERVE_H

#include "allocators/copy.h"

typedef struct pb_observation {
    pb_lap lap; /* its times are good for planning only */
    /* Of the largest process; NAN if none could be read. */
    double peak_rss_bytes;
    double peak_anonymous_bytes;
    bool huge_pages;
    double glibc_share; /* of the allocations, that passed another malloc by */
    double by_class[PB_SIZE_CLASSES];
} pb_observation;

/* Gives false after reporting a program that did not run on the allocator. A command that fails is
 * no failure of this call: see the lap. */
bool pb_observe(const pb_runner *runner, pb_match *match, pb_observation *observation);

/* Takes an observation's counts over, and notes what a reader must know of it. `baseline` is NULL
 * for the baseline itself. */
void pb_describe_observation(const pb_runner *runner, const pb_match *match,
                             const pb_observation *seen, const rp_entrant *baseline,
                             rp_entrant *entrant);

/* Adds a sentence to the entrant's note. */
void pb_note(rp_entrant *entrant, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
