#include "replay/stage.h"

#include "replay/buffer.h"
#include "strategies/loop.h"

static bool owns_pool(const pb_stage *stage, uint32_t lane) {
    return lane == 0 || stage->strategy->scope == PB_POOL_PER_LANE;
}

static void *find_pool(const pb_stage *stage, uint32_t lane, uint32_t type) {
    const pb_strategy *strategy = stage->strategy;
    if (!owns_pool(stage, lane)) {
        return stage->lanes[0].shelves[type].pool;
    }
    if (strategy->scope == PB_POOL_SINGLE && type > 0) {
        return stage->lanes[0].shelves[0].pool;
    }
    if (strategy->traits & PB_STRATEGY_FLOOR) {
        return pb_buffer(stage->plan->types[type].slots, stage->plan->types[type].size);
    }
    return pb_buffer(1, strategy->pool_bytes);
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
        lane->shelves[type] = (pb_shelf){
            .pool = find_pool(stage, index, type),
            .size = plan->types[type].size,
            .row_of_slot = pb_buffer(slots, sizeof(uint32_t)),
            .slot_of_row = pb_buffer(slots, sizeof(uint32_t)),
            .handles = pb_buffer(slots, sizeof(gp_handle)),
            .type = type,
            .slots = slots,
        };
    }
    lane->outbox = pb_buffer(plan->lane_count > 1 ? all_slots : 0, sizeof *lane->outbox);
}

pb_stage *pb_stage_create(const pb_plan *plan, const pb_strategy *strategy) {
    pb_stage *stage = pb_buffer(1, sizeof *stage);
    stage->plan = plan;
    stage->strategy = strategy;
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
    uint32_t shares = stage->strategy->scope == PB_POOL_PER_LANE ? stage->plan->lane_count : 1;
    for (uint32_t type = 0; lane < shares && type < stage->plan->type_count; type++) {
        pb_pool_size size = job->sizes[type];
        size.capacity = job->prewarm ? size.capacity / shares + (size.capacity % shares > lane) : 0;
        pb_shelf *shelf = &stage->lanes[lane].shelves[type];
        gp_status status = stage->strategy->open(shelf, size);
        if (status != GP_OK) {
            pb_loop_fail(shelf, status);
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
            stage->strategy->close(&stage->lanes[lane].shelves[type]);
        }
    }
}

gp_stats pb_stage_stats(const pb_stage *stage) {
    gp_stats total = {0};
    for (uint32_t lane = 0; lane < stage->plan->lane_count && owns_pool(stage, lane); lane++) {
        for (uint32_t type = 0; stage->strategy->stats && type < stage->plan->type_count; type++) {
            gp_stats stats = stage->strategy->stats(&stage->lanes[lane].shelves[type]);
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
