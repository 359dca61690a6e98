#include "sizing/plan.h"

#include <gamepool/stack.h>
#include <scenarios/base.h>

#include <math.h>

enum {
    LEAST_GROWTH_STEP = 8,
    DEFAULT_ALIGNMENT = _Alignof(max_align_t),
    STAND_IN_BYTES = sizeof(void *)
};

static uint32_t divide_up(uint32_t count, uint32_t step) {
    return count / step + (count % step != 0);
}

uint64_t pb_misses(uint32_t capacity, uint32_t growth_step, uint32_t peak_live) {
    return peak_live > capacity ? divide_up(peak_live - capacity, growth_step) : 0;
}

static uint64_t stride_of(uint32_t object_size) {
    return (uint64_t)divide_up(object_size, DEFAULT_ALIGNMENT) * DEFAULT_ALIGNMENT;
}

/* What a real pool reserves once `live` objects are out. It runs on small stand-ins, since its
 * bookkeeping does not depend on the objects' size. */
static uint64_t bytes_after(uint32_t object_size, gp_pool_desc desc, uint32_t live) {
    desc.object_size = STAND_IN_BYTES;
    desc.alignment = STAND_IN_BYTES;
    gp_stack pool;
    bool served = gp_stack_init(&pool, &desc) == GP_OK;
    for (uint32_t i = 0; served && i < live; i++) {
        served = gp_stack_get(&pool) != NULL;
    }
    if (!served) {
        sc_out_of_memory();
    }
    const gp_stats stats = gp_stack_stats(&pool);
    gp_stack_destroy(&pool);
    return stats.reserved_bytes + stats.created * (stride_of(object_size) - STAND_IN_BYTES);
}

/* A new pool is one chunk and one pointer an object, so a small one gives the rest. */
uint64_t pb_pool_bytes(uint32_t object_size, uint32_t capacity) {
    const uint32_t probed = capacity < 16 ? capacity : 16;
    return bytes_after(object_size, (gp_pool_desc){.capacity = probed}, 0) +
           (capacity - probed) * (stride_of(object_size) + sizeof(void *));
}

static uint32_t within_cap(uint64_t count, uint32_t cap) {
    const uint32_t most = cap != 0 ? cap : UINT32_MAX;
    return count < most ? (uint32_t)count : most;
}

/* In whole numbers, since 1.2 x 5 must not round up to 7. */
static uint64_t times(uint32_t count, double factor) {
    return (count * (uint64_t)llround(factor * 1000) + 999) / 1000;
}

void pb_set_initial(rp_pool_plan *plan, uint32_t object_size, uint32_t initial) {
    plan->initial = initial;
    plan->max = plan->max > initial ? plan->max : initial;
    plan->bytes = pb_pool_bytes(object_size, initial);
    plan->misses = pb_misses(initial, plan->growth_step, plan->demand);
}

static uint32_t growth_step_for(uint32_t peak_live) {
    const uint32_t step = divide_up(peak_live, PB_GROWTH_STEPS);
    if (step >= LEAST_GROWTH_STEP) {
        return step;
    }
    return peak_live == 0 ? 1 : within_cap(peak_live, LEAST_GROWTH_STEP);
}

rp_pool_plan pb_plan_pool(uint32_t object_size, uint32_t demand, uint32_t cap,
                          double initial_factor, double max_factor) {
    rp_pool_plan plan = {.demand = demand,
                         .max = within_cap(times(demand, max_factor), cap),
                         .growth_step = growth_step_for(demand),
                         .max_live = cap};
    pb_set_initial(&plan, object_size, within_cap(times(demand, initial_factor), cap));
    return plan;
}

static void add_point(rp_pool_plan *plan, uint32_t object_size, uint32_t capacity) {
    for (size_t i = 0; i < plan->curve_count; i++) {
        if (plan->curve[i].capacity == capacity) {
            return;
        }
    }
    size_t place = plan->curve_count++;
    for (; place > 0 && plan->curve[place - 1].capacity > capacity; place--) {
        plan->curve[place] = plan->curve[place - 1];
    }
    const gp_pool_desc desc = {
        .capacity = capacity, .growth_step = plan->growth_step, .max_live = plan->max_live};
    const uint32_t peak = plan->demand;
    plan->curve[place] = (rp_curve_point){.capacity = capacity,
                                          .misses = pb_misses(capacity, plan->growth_step, peak),
                                          .start_bytes = pb_pool_bytes(object_size, capacity),
                                          .peak_bytes = bytes_after(object_size, desc, peak)};
}

void pb_plan_curve(rp_pool_plan *plan, uint32_t object_size) {
    _Static_assert(RP_CURVE_POINTS >= 7, "five quarters of the peak, and the two planned sizes");
    for (uint64_t quarters = 0; quarters <= 4; quarters++) {
        add_point(plan, object_size, (uint32_t)(plan->demand * quarters / 4));
    }
    add_point(plan, object_size, plan->initial);
    add_point(plan, object_size, plan->max);
}
