#include "micro/fixture.h"

#include "micro/duo.h"
#include "micro/order.h"
#include "system/clock.h"
#include "system/pages.h"

#include <stdalign.h>

enum {
    APART_BYTES = 128, /* processors fetch cache lines in pairs */
    QUEUE_BATCHES = 8, /* how far a producer may run ahead */
    LEAST_AGEING_BURSTS = 128,
    LEAST_DRAWN_BURSTS = 128
};

typedef struct side {
    alignas(APART_BYTES) pb_live_set set;
    pb_ref *refs;
    size_t burst;    /* where churn is in the order */
    uint64_t passes; /* of iteration */
    double phase_ns;
    alignas(APART_BYTES) atomic_uint_fast64_t handed; /* batches produced, or consumed */
} side;

/* It is mapped, like its tables, to stay off the heap that is being measured. */
struct pb_fixture {
    side sides[2];
    const pb_subject *subject;
    pb_load load;
    void *pool;
    uint32_t *order;
    size_t bursts;
    uint32_t steps;
    bool paired;
    pb_twins duo;
};

const char *pb_pattern_name(pb_pattern pattern) {
    static const char *const names[PB_PATTERN_COUNT] = {
        "get", "return", "iterate", "pair", "lifo", "fifo", "random", "churn", "handoff"};
    return names[pattern];
}

bool pb_load_suits(const pb_load *load, const pb_subject *subject) {
    if (load->pattern == PB_PATTERN_HANDOFF) {
        return load->threads == 2 && subject->sharing == PB_SHARING_FULL;
    }
    return load->threads == 1 ||
           (load->pattern >= PB_PATTERN_PAIR && subject->sharing != PB_SHARING_NONE);
}

uint32_t pb_load_step_operations(const pb_load *load) {
    return load->pattern == PB_PATTERN_CHURN ? PB_BURST : load->batch;
}

static size_t live_per_side(const pb_load *load) {
    return load->pattern == PB_PATTERN_PAIR || load->pattern == PB_PATTERN_HANDOFF ? 0
                                                                                   : load->batch;
}

static size_t refs_per_side(const pb_load *load) {
    return (size_t)load->batch * (load->pattern == PB_PATTERN_HANDOFF ? QUEUE_BATCHES : 1);
}

static size_t order_bytes(const pb_fixture *fixture) {
    return (fixture->bursts != 0 ? fixture->bursts * PB_BURST : fixture->load.batch) *
           sizeof *fixture->order;
}

static void run_loop(pb_fixture *fixture, side *own, pb_batch_loop loop) {
    if (!own->set.failed) {
        fixture->subject->run(fixture->pool, &own->set, loop);
    }
}

static void run_phase(pb_fixture *fixture, side *own, pb_batch_loop loop, bool timed) {
    const int64_t start_ns = pb_now_ns();
    run_loop(fixture, own, loop);
    own->phase_ns += timed ? (double)(pb_now_ns() - start_ns) : 0;
}

static void churn(pb_fixture *fixture, side *own) {
    own->set.order = fixture->order + own->burst * PB_BURST;
    own->burst = own->burst + 1 < fixture->bursts ? own->burst + 1 : 0;
    run_loop(fixture, own, PB_LOOP_CHURN);
}

/* The queue synchronises once a batch, so that it is not what gets measured. */
static void hand_off(pb_fixture *fixture, side *own) {
    side *producer = &fixture->sides[0];
    side *consumer = &fixture->sides[1];
    const uint64_t batch = atomic_load_explicit(&own->handed, memory_order_relaxed);
    own->set.refs = producer->refs + batch % QUEUE_BATCHES * fixture->load.batch;
    if (own == producer) {
        pb_twins_await(&consumer->handed, batch < QUEUE_BATCHES ? 0 : batch + 1 - QUEUE_BATCHES);
        run_loop(fixture, own, PB_LOOP_GET);
        if (own->set.failed) {
            own->set.refs[0].pointer = NULL;
        }
    } else {
        pb_twins_await(&producer->handed, batch + 1);
        if (own->set.refs[0].pointer != NULL) {
            run_loop(fixture, own, PB_LOOP_RETURN_READ);
        }
    }
    atomic_store_explicit(&own->handed, batch + 1, memory_order_release);
}

static void run_step(pb_fixture *fixture, side *own) {
    const pb_pattern pattern = fixture->load.pattern;
    switch (pattern) {
    case PB_PATTERN_GET:
    case PB_PATTERN_RETURN:
        run_phase(fixture, own, PB_LOOP_RETURN_FIFO, pattern == PB_PATTERN_RETURN);
        run_phase(fixture, own, PB_LOOP_GET, pattern == PB_PATTERN_GET);
        break;
    case PB_PATTERN_ITERATE:
        run_loop(fixture, own, PB_LOOP_ITERATE);
        own->passes++;
        break;
    case PB_PATTERN_PAIR:
        run_loop(fixture, own, PB_LOOP_PAIR);
        break;
    case PB_PATTERN_CHURN:
        churn(fixture, own);
        break;
    case PB_PATTERN_HANDOFF:
        hand_off(fixture, own);
        break;
    default:
        run_loop(fixture, own,
                 pattern == PB_PATTERN_LIFO   ? PB_LOOP_RETURN_LIFO
                 : pattern == PB_PATTERN_FIFO ? PB_LOOP_RETURN_FIFO
                                              : PB_LOOP_RETURN_ORDER);
        run_loop(fixture, own, PB_LOOP_GET);
        break;
    }
}

static void steps_job(void *user, unsigned index) {
    pb_fixture *fixture = user;
    for (uint32_t step = 0, steps = fixture->steps; step < steps; step++) {
        run_step(fixture, &fixture->sides[index]);
    }
}

/* Churn and iteration start on objects that have changed places, as after minutes of play. */
static void fill_job(void *user, unsigned index) {
    pb_fixture *fixture = user;
    side *own = &fixture->sides[index];
    if (live_per_side(&fixture->load) != 0) {
        run_loop(fixture, own, PB_LOOP_GET_WHOLE);
    }
    if (fixture->bursts != 0) {
        for (size_t i = 0; i < LEAST_AGEING_BURSTS + fixture->load.batch / PB_BURST; i++) {
            churn(fixture, own);
        }
    }
}

static void drain_job(void *user, unsigned index) {
    pb_fixture *fixture = user;
    if (live_per_side(&fixture->load) != 0) {
        run_loop(fixture, &fixture->sides[index], PB_LOOP_RETURN_LIFO);
    }
}

static double run_job_ns(pb_fixture *fixture, pb_twins_job *job) {
    double ns = 0;
    if (fixture->paired) {
        ns = pb_twins_run(&fixture->duo, job, fixture);
    } else {
        const int64_t start_ns = pb_now_ns();
        job(fixture, 0);
        ns = (double)(pb_now_ns() - start_ns);
    }
    return fixture->sides[0].set.failed || fixture->sides[1].set.failed ? -1 : ns;
}

static bool prepare_tables(pb_fixture *fixture) {
    const pb_load *load = &fixture->load;
    if (load->pattern == PB_PATTERN_CHURN || load->pattern == PB_PATTERN_ITERATE) {
        /* Four draws for each slot reach 98% of them before the order repeats. */
        fixture->bursts = LEAST_DRAWN_BURSTS + (size_t)load->batch * 4 / PB_BURST;
    }
    fixture->order = pb_pages_map(order_bytes(fixture));
    if (fixture->order == NULL) {
        return false;
    }
    for (side *own = fixture->sides; own < fixture->sides + load->threads; own++) {
        own->refs = pb_pages_map(refs_per_side(load) * sizeof *own->refs);
        own->set = (pb_live_set){.refs = own->refs,
                                 .count = load->batch,
                                 .order = fixture->order,
                                 .object_size = load->object_size};
        if (own->refs == NULL) {
            return false;
        }
    }
    if (fixture->bursts != 0) {
        return pb_order_bursts(fixture->order, fixture->bursts, load->batch);
    }
    pb_order_shuffle(fixture->order, load->batch);
    return true;
}

static void release(pb_fixture *fixture) {
    if (fixture->paired) {
        pb_twins_stop(&fixture->duo);
    }
    if (fixture->pool != NULL) {
        fixture->subject->destroy(fixture->pool);
    }
    for (size_t i = 0; i < 2; i++) {
        pb_pages_unmap(fixture->sides[i].refs, refs_per_side(&fixture->load) * sizeof(pb_ref));
    }
    pb_pages_unmap(fixture->order, order_bytes(fixture));
    pb_pages_unmap(fixture, sizeof *fixture);
}

pb_fixture *pb_fixture_create(const pb_subject *subject, const pb_load *load,
                              const gp_allocator *backing) {
    pb_fixture *fixture = pb_load_suits(load, subject) ? pb_pages_map(sizeof *fixture) : NULL;
    if (fixture == NULL) {
        return NULL;
    }
    fixture->subject = subject;
    fixture->load = *load;
    pb_subject_setup setup = {.object_size = load->object_size, .most_live = load->batch};
    if (backing != NULL) {
        setup.allocator = *backing;
    }
    if (prepare_tables(fixture)) {
        fixture->pool = subject->create(&setup);
    }
    fixture->paired = fixture->pool != NULL && load->threads == 2 && pb_twins_start(&fixture->duo);
    if (fixture->pool == NULL || fixture->paired != (load->threads == 2) ||
        run_job_ns(fixture, fill_job) < 0) {
        release(fixture);
        return NULL;
    }
    return fixture;
}

void pb_fixture_destroy(pb_fixture *fixture) {
    run_job_ns(fixture, drain_job);
    release(fixture);
}

double pb_fixture_run_ns(pb_fixture *fixture, uint32_t steps) {
    fixture->steps = steps;
    fixture->sides[0].phase_ns = 0;
    const double ns = run_job_ns(fixture, steps_job);
    return ns >= 0 && fixture->load.pattern <= PB_PATTERN_RETURN ? fixture->sides[0].phase_ns : ns;
}

gp_stats pb_fixture_stats(pb_fixture *fixture) {
    return fixture->subject->stats(fixture->pool);
}

/* The sum of the stamps of `batches` batches, as PB_LOOP_GET and PB_LOOP_PAIR write them. */
static uint64_t stamp_sum(uint64_t batches, uint64_t batch) {
    return (batches * (batches + 1) / 2 * batch << 32) + batches * (batch * (batch - 1) / 2);
}

static bool verify_side(pb_fixture *fixture, const side *own, uint64_t *checksum) {
    const pb_load *load = &fixture->load;
    if (own->set.failed) {
        return false;
    }
    *checksum += own->set.seen;
    if (load->pattern == PB_PATTERN_PAIR) {
        return own->set.seen == stamp_sum(own->set.serial, load->batch);
    }
    if (load->pattern == PB_PATTERN_HANDOFF) {
        const pb_live_set *consumer = &fixture->sides[1].set;
        return consumer->seen == stamp_sum(fixture->sides[0].set.serial, load->batch);
    }
    for (uint32_t slot = 0; slot < load->batch; slot++) {
        const pb_head *head = fixture->subject->peek(fixture->pool, &own->refs[slot]);
        if (head == NULL || (uint32_t)head->stamp != slot ||
            (fixture->bursts != 0 && head->position != (uint32_t)own->passes)) {
            return false;
        }
        *checksum = *checksum * 31 + head->stamp + own->passes;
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
    /* A thread-local pool's statistics cover the calling thread only. */
    const size_t counted_sides =
        fixture->subject->sharing == PB_SHARING_PER_THREAD ? 1 : fixture->load.threads;
    return fixture->subject->stats == NULL ||
           pb_fixture_stats(fixture).live == counted_sides * live_per_side(&fixture->load);
}
