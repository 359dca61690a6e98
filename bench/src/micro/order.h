/* The random orders of the patterns, drawn before the timing and the same in every process. */
#ifndef BENCH_MICRO_ORDER_H
#define BENCH_MICRO_ORDER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each number below `count` once. Like the next, it lasts until the process ends. */
const uint32_t *pb_order_shuffled(uint32_t count);

/* `bursts` groups of PB_BURST numbers below `limit`, distinct within a group. `limit` is at least
 * PB_BURST. */
const uint32_t *pb_order_bursts(size_t bursts, uint32_t limit);

#ifdef __cplusplus
}
#endif

#endif
