/* A pool's sizes from its peak, and what the stack pool does with them. */
#ifndef BENCH_SIZING_PLAN_H
#define BENCH_SIZING_PLAN_H

#include <reports/tuning.h>

/* Over the peak, unless the user gives others. */
#define PB_INITIAL_FACTOR 1.2
#define PB_MAX_FACTOR 2

enum {
    /* An empty pool reaches its peak in at most this many steps. */
    PB_GROWTH_STEPS = 8
};

/* The misses of a pool that is never trimmed, which depend on nothing but the peak. */
uint64_t pb_misses(uint32_t capacity, uint32_t growth_step, uint32_t peak_live);

/* What a stack pool reserves, bookkeeping included, when it starts at this capacity. */
uint64_t pb_pool_bytes(uint32_t object_size, uint32_t capacity);

/* The plan for a demand (see demand.h), without its curve. The factors count to three decimals. */
rp_pool_plan pb_plan_pool(uint32_t object_size, uint32_t demand, uint32_t cap,
                          double initial_factor, double max_factor);

/* Changes the plan's initial size, and its bytes and misses with it. */
void pb_set_initial(rp_pool_plan *plan, uint32_t object_size, uint32_t initial);

void pb_plan_curve(rp_pool_plan *plan, uint32_t object_size);

#endif
