#include "replay/memory_pass.h"

#include "adapters/loops/object.h"
#include "replay/buffer.h"
#include "replay/resident.h"

#include <math.h>

static const double RESERVED_STEP = 1.05;
static const uint32_t SAMPLES_A_RESIDENT_READ = 6;

/* One lane's account. A lane that only returns goes below zero. */
typedef struct ledger {
    alignas(64) int64_t live_bytes;
    int64_t usable_bytes;
    uint64_t checksum;
    unsigned char *scratch;
} ledger;

typedef struct audit {
    ledger ledgers[PB_MAX_LANES];
    pb_stage *stage;
    pb_warmer *warmer;
    pb_memory_result *result;
    uint32_t frames_a_sample;
    double start_rss_bytes;
    double read_at_reserved_bytes; /* the highest at which resident memory was read */
} audit;

static int64_t usable_bytes(const pb_strategy *strategy, void *object) {
    return strategy->usable_bytes ? (int64_t)strategy->usable_bytes(object) : 0;
}

static void before_return(audit *pass, uint32_t lane, const pb_op *op) {
    const pb_strategy *strategy = pass->stage->strategy;
    const pb_shelf *shelf = &pass->stage->lanes[lane].shelves[op->type];
    ledger *account = &pass->ledgers[lane];
    void *object = strategy->replay->read(shelf, op->slot, account->scratch);
    pb_object_hash(object, shelf->pool.size, &account->checksum);
    account->live_bytes -= shelf->pool.size;
    account->usable_bytes -= usable_bytes(strategy, object);
}

static void after_get(audit *pass, uint32_t index, const pb_op *op) {
    const pb_strategy *strategy = pass->stage->strategy;
    const pb_lane *lane = &pass->stage->lanes[index];
    const pb_shelf *shelf = &lane->shelves[op->type];
    pass->ledgers[index].live_bytes += shelf->pool.size;
    if (strategy->usable_bytes) {
        void *object = op->kind == PB_OP_SEND ? lane->outbox[lane->outbox_count - 1].object
                                              : strategy->replay->read(shelf, op->slot, NULL);
        pass->ledgers[index].usable_bytes += usable_bytes(strategy, object);
    }
}

static void apply(audit *pass, uint32_t lane, uint32_t begin, uint32_t end) {
    pb_stage *stage = pass->stage;
    bool in_bulk = stage->strategy->traits & PB_STRATEGY_BULK_ONLY;
    for (uint32_t at = begin; at < end;) {
        const pb_op *op = &stage->plan->ops[at];
        uint32_t count = in_bulk && op->kind == PB_OP_BULK ? op->slot + 1 : 1;
        for (uint32_t i = 0; i < count; i++) {
            if (op[i].kind == PB_OP_RETURN) {
                before_return(pass, lane, &op[i]);
            }
        }
        pb_stage_apply(stage, lane, (pb_span){at, count});
        if (op->kind == PB_OP_GET || op->kind == PB_OP_SEND) {
            after_get(pass, lane, op);
        }
        at += count;
    }
}

static rp_memory_sample current(const audit *pass) {
    rp_memory_sample now = {.reserved_bytes = (double)pb_stage_stats(pass->stage).reserved_bytes};
    for (size_t lane = 0; lane < PB_MAX_LANES; lane++) {
        now.live_bytes += (double)pass->ledgers[lane].live_bytes;
        now.reserved_bytes += (double)pass->ledgers[lane].usable_bytes;
    }
    return now;
}

static double resident_bytes(const audit *pass) {
    double bytes = pb_resident_bytes() - pass->start_rss_bytes;
    return bytes < 0 ? 0 : bytes;
}

/* Reading resident memory walks the page tables, so it is done at the peak of live bytes, as
 * reserved bytes climb, and now and then for what an allocator holds beyond those. */
static rp_memory_sample observe(audit *pass, uint32_t frame, bool read_resident) {
    rp_memory *memory = &pass->result->memory;
    rp_memory_sample now = current(pass);
    if (read_resident || now.reserved_bytes > pass->read_at_reserved_bytes * RESERVED_STEP) {
        pass->read_at_reserved_bytes = fmax(pass->read_at_reserved_bytes, now.reserved_bytes);
        memory->peak_rss_bytes = fmax(memory->peak_rss_bytes, resident_bytes(pass));
    }
    memory->peak_live_bytes = fmax(memory->peak_live_bytes, now.live_bytes);
    memory->peak_reserved_bytes = fmax(memory->peak_reserved_bytes, now.reserved_bytes);

    uint32_t index = frame / pass->frames_a_sample;
    rp_memory_sample *sample = &pass->result->samples[index];
    sample->frame = index * pass->frames_a_sample;
    sample->live_bytes = fmax(sample->live_bytes, now.live_bytes);
    sample->reserved_bytes = fmax(sample->reserved_bytes, now.reserved_bytes);
    memory->sample_count = (size_t)index + 1;
    return now;
}

static void audit_lane(void *context, uint32_t lane) {
    audit *pass = context;
    pb_stage *stage = pass->stage;
    const pb_plan *plan = stage->plan;
    const pb_script *script = &plan->scripts[PB_SCRIPT_FRAMES];
    for (uint32_t frame = 0; frame < script->steps.count; frame++) {
        if (pass->warmer) {
            pb_warmer_step(pass->warmer, frame);
        }
        const pb_run *run = &plan->runs[plan->steps[script->steps.first + frame].runs[lane].first];
        apply(pass, lane, run->ops.first, run->peak_op);
        pb_threads_meet(&stage->threads, lane);
        if (lane == 0) {
            observe(pass, frame, frame == plan->peak_frame);
        }
        pb_threads_meet(&stage->threads, lane);
        apply(pass, lane, run->peak_op, run->ops.first + run->ops.count);
        pb_stage_exchange(stage, lane);
        pb_stage_update(stage, lane);
        pb_threads_meet(&stage->threads, lane);
        if (lane == 0) {
            uint32_t frames_left = script->steps.count - 1 - frame;
            rp_memory_sample now = observe(
                pass, frame, frames_left % (pass->frames_a_sample * SAMPLES_A_RESIDENT_READ) == 0);
            pass->result->memory.mean_idle_bytes +=
                (now.reserved_bytes - now.live_bytes) / script->steps.count;
        }
        pb_threads_meet(&stage->threads, lane);
    }
    apply(pass, lane, script->drain[lane].first,
          script->drain[lane].first + script->drain[lane].count);
}

void pb_memory_pass(pb_stage *stage, const pb_pool_size *sizes, pb_warmer *warmer,
                    pb_memory_result *result) {
    const pb_plan *plan = stage->plan;
    *result = (pb_memory_result){.memory.peak_rss_bytes = NAN};
    audit pass = {
        .stage = stage,
        .warmer = warmer,
        .result = result,
        .frames_a_sample = plan->scripts[PB_SCRIPT_FRAMES].steps.count / PB_MEMORY_SAMPLES + 1,
    };
    uint32_t largest = 0;
    for (uint32_t type = 0; type < plan->type_count; type++) {
        largest = plan->types[type].size > largest ? plan->types[type].size : largest;
    }
    for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
        pass.ledgers[lane].scratch = pb_buffer(largest, 1);
    }
    pb_threads_run(&stage->threads, pb_touch_stack, NULL);
    /* Objects that fill an aged heap's holes add no page, so only the whole heap says what they
     * cost. */
    pass.start_rss_bytes = pb_resident_bytes() - stage->aged_heap_bytes;

    pb_stage_open(stage, sizes, warmer == NULL);
    pb_threads_run(&stage->threads, audit_lane, &pass);

    result->memory.held_reserved_bytes = current(&pass).reserved_bytes;
    result->memory.held_rss_bytes = resident_bytes(&pass);
    result->memory.peak_rss_bytes =
        fmax(result->memory.peak_rss_bytes, result->memory.held_rss_bytes);
    result->misses = pb_stage_stats(stage).misses;
    result->checksum = pass.ledgers[0].checksum + pass.ledgers[1].checksum;
}
