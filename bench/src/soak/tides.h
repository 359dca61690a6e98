/* The soak benchmark's load: live objects that rise and ebb every three minutes, far enough to make
 * an adaptive pool grow and shrink, with some replaced in every frame. Its peak never changes, so
 * any later growth of memory is the pool's. */
#ifndef BENCH_SOAK_TIDES_H
#define BENCH_SOAK_TIDES_H

#include <scenarios/trace.h>

typedef enum pb_tide_order {
    PB_TIDE_RANDOM,
    PB_TIDE_SMALL, /* random too */
    PB_TIDE_OLDEST_FIRST,
    PB_TIDE_BULK,        /* everything goes back together, once a second */
    PB_TIDE_TWO_THREADS, /* oldest first; one thread gets and the other returns */
    PB_TIDE_COUNT
} pb_tide_order;

bool pb_tides_simulate(pb_tide_order order, uint32_t frames, sc_trace *trace, sc_error *error);

/* Plays the same tides on a voice pool, and gives its highest reserved bytes; NAN if it fails. */
double pb_tides_play_voices(uint32_t frames);

#endif
