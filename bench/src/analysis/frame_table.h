/* What each stack did on each thread in the current frame, and what each thread used. Only the
 * cells that the frame touches cost anything. */
#ifndef BENCH_ANALYSIS_FRAME_TABLE_H
#define BENCH_ANALYSIS_FRAME_TABLE_H

#include "analysis/model.h"

typedef struct pb_table_cell {
    uint32_t stack, thread;
    uint32_t next;   /* + 1: the same stack's cell for another thread */
    pb_heap_use use; /* without its worker_ figures, which are known only as the frame ends */
} pb_table_cell;

typedef struct pb_table_usage {
    uint32_t thread;
    sc_thread_usage kind;
    uint64_t amount;
} pb_table_usage;

typedef struct pb_table_wait {
    uint32_t waiter, waker; /* the same thread for a wait for a core */
    uint64_t ns;
} pb_table_wait;

typedef struct pb_frame_table {
    uint32_t *first_cells; /* + 1, for each stack */
    pb_table_cell *cells;
    size_t cell_count, cell_capacity;
    pb_table_usage *usages;
    size_t usage_count, usage_capacity;
    pb_table_wait *waits;
    size_t wait_count, wait_capacity;
    uint64_t process_faults;
} pb_frame_table;

pb_frame_table pb_frame_table_create(size_t stack_count);
void pb_frame_table_free(pb_frame_table *table);
void pb_frame_table_clear(pb_frame_table *table);

void pb_frame_table_add_usage(pb_frame_table *table, pb_table_usage usage);
void pb_frame_table_add_wait(pb_frame_table *table, pb_table_wait wait);

/* The slow path of the next. */
pb_heap_use *pb_frame_table_add_cell(pb_frame_table *table, uint32_t stack, uint32_t thread);

/* Valid until the next call. */
static inline pb_heap_use *pb_frame_table_at(pb_frame_table *table, uint32_t stack,
                                             uint32_t thread) {
    for (uint32_t at = table->first_cells[stack]; at != 0; at = table->cells[at - 1].next) {
        if (table->cells[at - 1].thread == thread) {
            return &table->cells[at - 1].use;
        }
    }
    return pb_frame_table_add_cell(table, stack, thread);
}

#endif
