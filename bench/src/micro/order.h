/* The random orders of the patterns, drawn before the timing and the same in every process. */
#ifndef BENCH_MICRO_ORDER_H
#define BENCH_MICRO_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes each number below `count` once. */
void pb_order_shuffle(uint32_t *order, uint32_t count);

/* Writes `bursts` groups of PB_BURST numbers below `limit`, distinct within a group. `limit` is at
 * least PB_BURST. Gives false when memory runs out. */
bool pb_order_bursts(uint32_t *order, size_t bursts, uint32_t limit);

#ifdef __cplusplus
}
#endif

#endif
