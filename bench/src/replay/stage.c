#include "replay/stage.h"

#include "adapters/loops/object.h"
#include "adapters/plugins.h"
#include "replay/buffer.h"

static bool owns_pool(const pb_stage *stage, uint32_t lane) {
    return lane == 0 || stage->strategy->traits & PB_STRATEGY_PER_THREAD;
}

static bool lies_in_stack(const pb_stage *stage, uint32_t type) {
    return stage->plan->types[type].stable && !(stage->strategy->traits & PB_STRATEGY_STABLE);
}

static const pb_strategy *strategy_of(const pb_stage *stage, uint32_t type) {
    return lies_in_stack(stage, type) ? &pb_stack_strategy : stage->strategy;
}

static void create_lane(pb_stage *stage, uint32_t index) {
    const pb_plan *plan = stage->plan;
    pb_lane *lane = &stage->lanes[index];
    lane->shelves = pb_buffer(plan->type_count, sizeof *lane->shelves);
    lane->type_count = plan->type_count;
    lane->frame_seconds = plan->frame_seconds;
    size_t all_slots = 0;
    for (uint32_t type = 0; type < plan->type_count; type++) {
        uint32_t slots = plan->types[type].slots;
        all_slots += slots;
        uint32_t size = plan->types[type].size;
        bool is_floor = stage->strategy->traits & PB_STRATEGY_FLOOR;
        size_t state_bytes =
            is_floor ? (size_t)slots * size : strategy_of(stage, type)->state_bytes;
        lane->shelves[type] = (pb_shelf){
            .pool = owns_pool(stage, index) ? (pb_pool){pb_buffer(1, state_bytes), size, type}
                                            : stage->lanes[0].shelves[type].pool,
            .in_stack = lies_in_stack(stage, type),
            .row_of_slot = pb_buffer(slots, sizeof(uint32_t)),
            .slot_of_row = pb_buffer(slots, sizeof(uint32_t)),
            .handles = pb_buffer(slots, sizeof(gp_handle)),
        };
    }
    lane->outbox = pb_buffer(plan->lane_count > 1 ? all_slots : 0, sizeof *lane->outbox);
}

pb_stage *pb_stage_create(const pb_plan *plan, const pb_strategy *strategy) {
    pb_stage *stage = pb_buffer(1, sizeof *stage);
    stage->plan = plan;
    stage->strategy = strategy;
    stage->user_update = pb_plugins_update();
    for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
        create_lane(stage, lane);
    }
    pb_threads_start(&stage->threads, plan->lane_count);
    return stage;
}

typedef struct open_job {
    pb_stage *stage;
    const pb_pool_size *sizes;
    bool prewarm;
} open_job;

static void open_lane(void *context, uint32_t lane) {
    const open_job *job = context;
    pb_stage *stage = job->stage;
    /* Lanes with a pool each share the declared capacity. */
    uint32_t shares = owns_pool(stage, 1) ? stage->plan->lane_count : 1;
    pb_shelf *shelves = stage->lanes[lane].shelves;
    for (uint32_t type = 0; lane < shares && type < stage->plan->type_count; type++) {
        pb_pool *pool = &shelves[type].pool;
        uint32_t capacity = job->prewarm ? job->sizes[type].capacity : 0;
        pb_pool_setup setup = {
            .desc = {.object_size = pool->size,
                     .alignment = pb_object_alignment(pool->size),
                     .capacity = capacity / shares + (capacity % shares > lane),
                     .growth_step = job->sizes[type].growth_step},
            .most_live = stage->plan->types[type].slots,
            .first_state = shelves[0].pool.state,
        };
        pb_loop_check(&shelves[type], strategy_of(stage, type)->open(pool, setup));
        if (shares < stage->plan->lane_count) {
            stage->lanes[1].shelves[type].pool = *pool;
        }
    }
}

void pb_stage_open(pb_stage *stage, const pb_pool_size *sizes, bool prewarm) {
    if (stage->strategy->open) {
        pb_threads_run(&stage->threads, open_lane, &(open_job){stage, sizes, prewarm});
    }
}

void pb_stage_close(pb_stage *stage) {
    pb_threads_stop(&stage->threads);
    for (uint32_t lane = 0; lane < stage->plan->lane_count && owns_pool(stage, lane); lane++) {
        for (uint32_t type = 0; stage->strategy->close && type < stage->plan->type_count; type++) {
            strategy_of(stage, type)->close(&stage->lanes[lane].shelves[type].pool);
        }
    }
}

gp_stats pb_stage_stats(const pb_stage *stage) {
    gp_stats total = {0};
    for (uint32_t lane = 0; lane < stage->plan->lane_count && owns_pool(stage, lane); lane++) {
        for (uint32_t type = 0; stage->strategy->stats && type < stage->plan->type_count; type++) {
            const pb_pool *pool = &stage->lanes[lane].shelves[type].pool;
            const gp_stats stats = strategy_of(stage, type)->stats(pool);
            total.reserved_bytes += stats.reserved_bytes;
            total.misses += stats.misses;
        }
    }
    return total;
}

void pb_stage_receive(pb_stage *stage, uint32_t lane) {
    pb_threads_wait(&stage->threads, lane);
    pb_lane *sender = &stage->lanes[1 - lane];
    if (sender->outbox_count == 0) {
        return;
    }
    pb_shelf *shelves = stage->lanes[lane].shelves;
    const pb_letter *end = sender->outbox + sender->outbox_count;
    for (const pb_letter *letter = sender->outbox; letter < end; letter++) {
        pb_shelf *shelf = &shelves[letter->type];
        shelf->objects[pb_rows_add(shelf, letter->slot)] = letter->object;
    }
    sender->outbox_count = 0;
}

typedef struct drain_job {
    pb_stage *stage;
    const pb_script *script;
} drain_job;

static void drain_lane(void *context, uint32_t lane) {
    const drain_job *job = context;
    pb_stage *stage = job->stage;
    pb_stage_apply(stage, lane, job->script->drain[lane]);
    stage->lanes[lane].serial = 0;
}

void pb_stage_drain(pb_stage *stage, pb_script_kind script) {
    pb_threads_run(&stage->threads, drain_lane, &(drain_job){stage, &stage->plan->scripts[script]});
}
