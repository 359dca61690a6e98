/* The files that the parent shares with a worker: the plan, and a board with the entrant's orders
 * and room for its results. Both live in memory only. */
#ifndef BENCH_MEASURE_BOARD_H
#define BENCH_MEASURE_BOARD_H

#include "replay/memory_pass.h"
#include "replay/timed_pass.h"

typedef struct pb_board {
    char strategy[32];
    pb_warming warming;
    bool aged_heap;
    size_t evict_bytes;
    double planted_slowdown;
    uint32_t type_count;
    uint32_t frame_count;
    pb_memory_result memory;
    /* Then type_count pool sizes, and frame_count samples. */
} pb_board;

/* Gives the board and its descriptor, or NULL after reporting. */
pb_board *pb_board_create(uint32_t type_count, uint32_t frame_count, int *descriptor);
void pb_board_destroy(pb_board *board, int descriptor);
pb_pool_size *pb_board_sizes(pb_board *board);
pb_sample *pb_board_samples(pb_board *board);

/* Gives a descriptor of a copy of the plan, or -1 after reporting. */
int pb_plan_share(const pb_plan *plan);

/* The worker's side. Both last until it ends, and fail only after reporting. */
pb_board *pb_board_map(int descriptor);
bool pb_plan_map(int descriptor, pb_plan *plan);

#endif
