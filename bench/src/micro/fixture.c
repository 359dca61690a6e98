#include "micro/fixture.h"

#include "micro/order.h"
#include "replay/buffer.h"
#include "replay/threads.h"
#include "system/clock.h"

#include <math.h>
#include <sched.h>

enum {
    APART_BYTES = 128, /* processors fetch cache lines in pairs */
    QUEUE_BATCHES = 8, /* how far a producer may run ahead */
    SPINS_BEFORE_YIELD = 20000,
    LEAST_AGEING_BURSTS = 128,
    LEAST_DRAWN_BURSTS = 128
};

typedef struct thread_side {
    alignas(APART_BYTES) pb_live_set set;
    pb_ref *refs;
    size_t burst;    /* where churn is in the order */
    uint64_t passes; /* of iteration */
    double phase_ns;
    double whole_ns;
    alignas(APART_BYTES) atomic_uint_fast64_t handed; /* batches produced, or consumed */
} thread_side;

struct pb_fixture {
    thread_side sides[2];
    const pb_strategy *strategy;
    pb_load load;
    pb_pool pool;
    const uint32_t *order;
    size_t bursts;
    uint32_t steps;
    pb_threads threads;
};

const char *pb_pattern_name(pb_pattern pattern) {
    static const char *const names[PB_PATTERN_COUNT] = {
        [PB_PATTERN_GET] = "get",         [PB_PATTERN_RETURN] = "return",
        [PB_PATTERN_ITERATE] = "iterate", [PB_PATTERN_PAIR] = "pair",
        [PB_PATTERN_LIFO] = "lifo",       [PB_PATTERN_FIFO] = "fifo",
        [PB_PATTERN_RANDOM] = "random",   [PB_PATTERN_CHURN] = "churn",
        [PB_PATTERN_HANDOFF] = "handoff"};
    return names[pattern];
}

/* Whether objects go back in another order than they came in. */
static bool returns_out_of_order(pb_pattern pattern) {
    return pattern == PB_PATTERN_LIFO || pattern == PB_PATTERN_RANDOM ||
           pattern == PB_PATTERN_CHURN;
}

static bool times_one_phase(pb_pattern pattern) {
    return pattern == PB_PATTERN_GET || pattern == PB_PATTERN_RETURN;
}

bool pb_load_suits(const pb_load *load, const pb_strategy *strategy) {
    const pb_pattern pattern = load->pattern;
    if (strategy->traits & PB_STRATEGY_ORDERED &&
        (returns_out_of_order(pattern) || pattern == PB_PATTERN_HANDOFF)) {
        return false;
    }
    if (pattern == PB_PATTERN_HANDOFF) {
        return load->threads == 2 && strategy->traits & PB_STRATEGY_ANY_THREAD;
    }
    if (load->threads == 1) {
        return true;
    }
    if (times_one_phase(pattern) || pattern == PB_PATTERN_ITERATE) {
        return false;
    }
    return (strategy->traits & (PB_STRATEGY_ANY_THREAD | PB_STRATEGY_OWN_THREAD)) != 0;
}

uint32_t pb_load_step_operations(const pb_load *load) {
    return load->pattern == PB_PATTERN_CHURN ? PB_BURST : load->batch;
}

static size_t live_per_side(const pb_load *load) {
    return load->pattern == PB_PATTERN_PAIR || load->pattern == PB_PATTERN_HANDOFF ? 0
                                                                                   : load->batch;
}

static void run_loop(pb_fixture *fixture, thread_side *side, pb_batch_kind kind) {
    if (!side->set.failed) {
        fixture->strategy->batches->run(&fixture->pool, &side->set, kind);
    }
}

static void run_phase(pb_fixture *fixture, thread_side *side, pb_batch_kind kind, bool timed) {
    const int64_t start_ns = pb_now_ns();
    run_loop(fixture, side, kind);
    side->phase_ns += timed ? (double)(pb_now_ns() - start_ns) : 0;
}

static void churn(pb_fixture *fixture, thread_side *side) {
    side->set.order = fixture->order + side->burst * PB_BURST;
    side->burst = side->burst + 1 < fixture->bursts ? side->burst + 1 : 0;
    run_loop(fixture, side, PB_BATCH_CHURN);
}

static void await(const atomic_uint_fast64_t *batches, uint64_t least) {
    for (unsigned spins = 0; atomic_load_explicit(batches, memory_order_acquire) < least; spins++) {
        if (spins >= SPINS_BEFORE_YIELD) {
            sched_yield();
        }
    }
}

/* The queue synchronises once a batch, so that it is not what gets measured. */
static void hand_off(pb_fixture *fixture, thread_side *side) {
    thread_side *producer = &fixture->sides[0];
    thread_side *consumer = &fixture->sides[1];
    const uint64_t batch = atomic_load_explicit(&side->handed, memory_order_relaxed);
    side->set.refs = producer->refs + batch % QUEUE_BATCHES * fixture->load.batch;
    if (side == producer) {
        await(&consumer->handed, batch < QUEUE_BATCHES ? 0 : batch + 1 - QUEUE_BATCHES);
        run_loop(fixture, side, PB_BATCH_GET);
        if (side->set.failed) {
            side->set.refs[0].pointer = NULL;
        }
    } else {
        await(&producer->handed, batch + 1);
        if (side->set.refs[0].pointer != NULL) {
            run_loop(fixture, side, PB_BATCH_RETURN_READ);
        }
    }
    atomic_store_explicit(&side->handed, batch + 1, memory_order_release);
}

static void run_step(pb_fixture *fixture, thread_side *side) {
    const pb_pattern pattern = fixture->load.pattern;
    switch (pattern) {
    case PB_PATTERN_GET:
    case PB_PATTERN_RETURN:
        run_phase(fixture, side, PB_BATCH_RETURN_FIFO, pattern == PB_PATTERN_RETURN);
        run_phase(fixture, side, PB_BATCH_GET, pattern == PB_PATTERN_GET);
        break;
    case PB_PATTERN_ITERATE:
        run_loop(fixture, side, PB_BATCH_ITERATE);
        side->passes++;
        break;
    case PB_PATTERN_PAIR:
        run_loop(fixture, side, PB_BATCH_PAIR);
        break;
    case PB_PATTERN_CHURN:
        churn(fixture, side);
        break;
    case PB_PATTERN_HANDOFF:
        hand_off(fixture, side);
        break;
    default:
        run_loop(fixture, side,
                 pattern == PB_PATTERN_LIFO   ? PB_BATCH_RETURN_LIFO
                 : pattern == PB_PATTERN_FIFO ? PB_BATCH_RETURN_FIFO
                                              : PB_BATCH_RETURN_ORDER);
        run_loop(fixture, side, PB_BATCH_GET);
        break;
    }
}

static void steps_job(void *user, uint32_t index) {
    pb_fixture *fixture = user;
    /* Twice, since whoever comes first to a meeting may fall asleep there. */
    pb_threads_meet(&fixture->threads, index);
    pb_threads_meet(&fixture->threads, index);
    const int64_t start_ns = pb_now_ns();
    for (uint32_t step = 0, steps = fixture->steps; step < steps; step++) {
        run_step(fixture, &fixture->sides[index]);
    }
    fixture->sides[index].whole_ns = (double)(pb_now_ns() - start_ns);
}

/* Churn and iteration start on objects that have changed places, as after minutes of play. */
static void fill_job(void *user, uint32_t index) {
    pb_fixture *fixture = user;
    thread_side *side = &fixture->sides[index];
    if (live_per_side(&fixture->load) != 0) {
        run_loop(fixture, side, PB_BATCH_GET_WHOLE);
    }
    if (fixture->bursts != 0) {
        for (size_t i = 0; i < LEAST_AGEING_BURSTS + fixture->load.batch / PB_BURST; i++) {
            churn(fixture, side);
        }
    }
}

static void drain_job(void *user, uint32_t index) {
    pb_fixture *fixture = user;
    if (live_per_side(&fixture->load) != 0) {
        run_loop(fixture, &fixture->sides[index], PB_BATCH_RETURN_FIFO);
    }
}

static bool run_job(pb_fixture *fixture, pb_lane_job *job) {
    pb_threads_run(&fixture->threads, job, fixture);
    return !fixture->sides[0].set.failed && !fixture->sides[1].set.failed;
}

static void prepare_tables(pb_fixture *fixture) {
    const pb_load *load = &fixture->load;
    if (load->pattern == PB_PATTERN_CHURN || (load->pattern == PB_PATTERN_ITERATE &&
                                              !(fixture->strategy->traits & PB_STRATEGY_ORDERED))) {
        /* Four draws for each slot reach 98% of them before the order repeats. */
        fixture->bursts = LEAST_DRAWN_BURSTS + (size_t)load->batch * 4 / PB_BURST;
        fixture->order = pb_order_bursts(fixture->bursts, load->batch);
    } else {
        fixture->order = pb_order_shuffled(load->batch);
    }
    const size_t batches = load->pattern == PB_PATTERN_HANDOFF ? QUEUE_BATCHES : 1;
    for (thread_side *side = fixture->sides; side < fixture->sides + load->threads; side++) {
        side->refs = pb_buffer(batches * load->batch, sizeof *side->refs);
        side->set = (pb_live_set){.refs = side->refs,
                                  .count = load->batch,
                                  .order = fixture->order,
                                  .owners = pb_buffer(load->batch, sizeof(pb_ref *))};
    }
}

pb_fixture *pb_fixture_create(const pb_strategy *strategy, const pb_load *load,
                              const gp_allocator *backing) {
    pb_pool pool = {pb_buffer(1, strategy->state_bytes), load->object_size, 0};
    const pb_pool_setup setup = {
        .desc = {.object_size = pool.size,
                 .capacity = load->prewarmed ? load->batch : 0,
                 .allocator = backing != NULL ? *backing : (gp_allocator){0}},
        .most_live = (size_t)load->batch *
                     (load->pattern == PB_PATTERN_HANDOFF ? QUEUE_BATCHES : load->threads),
        .for_batches = true};
    if (!pb_load_suits(load, strategy)) {
        return NULL;
    }
    if (strategy->open != NULL && strategy->open(&pool, setup) != GP_OK) {
        return NULL;
    }
    char *memory = pb_buffer(1, sizeof(pb_fixture) + APART_BYTES);
    pb_fixture *fixture = (pb_fixture *)(memory + -(uintptr_t)memory % APART_BYTES);
    fixture->strategy = strategy;
    fixture->load = *load;
    fixture->pool = pool;
    prepare_tables(fixture);
    pb_threads_start(&fixture->threads, load->threads);
    if (!run_job(fixture, fill_job)) {
        pb_fixture_destroy(fixture);
        return NULL;
    }
    return fixture;
}

void pb_fixture_destroy(pb_fixture *fixture) {
    run_job(fixture, drain_job);
    pb_threads_stop(&fixture->threads);
    if (fixture->strategy->close != NULL) {
        fixture->strategy->close(&fixture->pool);
    }
}

double pb_fixture_run_ns(pb_fixture *fixture, uint32_t steps) {
    thread_side *sides = fixture->sides;
    fixture->steps = steps;
    sides[0].phase_ns = 0;
    if (!run_job(fixture, steps_job)) {
        return -1;
    }
    return times_one_phase(fixture->load.pattern) ? sides[0].phase_ns
                                                  : fmax(sides[0].whole_ns, sides[1].whole_ns);
}

gp_stats pb_fixture_stats(pb_fixture *fixture) {
    return fixture->strategy->stats(&fixture->pool);
}

/* The sum of the stamps of `batches` batches, as PB_BATCH_GET and PB_BATCH_PAIR write them. */
static uint64_t stamp_sum(uint64_t batches, uint64_t batch) {
    return (batches * (batches + 1) / 2 * batch << 32) + batches * (batch * (batch - 1) / 2);
}

static bool verify_side(pb_fixture *fixture, const thread_side *side, uint64_t *checksum) {
    const pb_load *load = &fixture->load;
    if (side->set.failed) {
        return false;
    }
    *checksum += side->set.seen;
    if (load->pattern == PB_PATTERN_PAIR) {
        return side->set.seen == stamp_sum(side->set.serial, load->batch);
    }
    if (load->pattern == PB_PATTERN_HANDOFF) {
        const pb_live_set *consumer = &fixture->sides[1].set;
        return consumer->seen == stamp_sum(fixture->sides[0].set.serial, load->batch);
    }
    for (uint32_t slot = 0; slot < load->batch; slot++) {
        const pb_head *head = fixture->strategy->batches->peek(&fixture->pool, side->refs[slot]);
        if (head == NULL || (uint32_t)head->stamp != slot ||
            (load->pattern == PB_PATTERN_ITERATE && head->position != (uint32_t)side->passes)) {
            return false;
        }
        *checksum = *checksum * 31 + head->stamp + side->passes;
    }
    return true;
}

bool pb_fixture_verify(pb_fixture *fixture, uint64_t *checksum) {
    *checksum = 0;
    for (uint32_t i = 0; i < fixture->load.threads; i++) {
        if (!verify_side(fixture, &fixture->sides[i], checksum)) {
            return false;
        }
    }
    return fixture->strategy->stats == NULL || fixture->strategy->traits & PB_STRATEGY_UNCOUNTED ||
           pb_fixture_stats(fixture).live == fixture->load.threads * live_per_side(&fixture->load);
}
