#include "cache.h"

#include "locks.h"
#include "spans.h"
#include "surplus.h"

#include <pthread.h>

enum {
    KIB = 1024 / GPM_STEP_BYTES,
    MOST_HELD = 2048 * KIB,
    /* Between reviews. */
    USUAL_INTERVAL = 64 * KIB,
    SHEDDING_INTERVAL = 16 * KIB,
    SHORTEST_INTERVAL = KIB / 4,
    /* Twice the blocks that can be freed in an interval, so that shedding gains on the frees. */
    BLOCKS_A_REVIEW = 2 * SHEDDING_INTERVAL,
    /* A list's refills double from the first to the last, so a size that is little used takes
     * little.
     */
    FIRST_REFILL = KIB / 2,
    REFILL_DOUBLINGS = 5,
    /* The C library frees a few blocks after a thread's destructors have run. A thread that first
     * came here then would never return what it kept. */
    CALLS_BEFORE_KEEPING = 16
};

typedef enum thread_stage {
    THREAD_NEW,
    THREAD_KEEPING,
    THREAD_ENDED
} thread_stage;

/* The rest of a thread's cache. Amounts are in steps. */
typedef struct cache_ledger {
    thread_stage stage;
    unsigned call_count;
    int64_t held;     /* at the last review, with the refills since */
    int64_t interval; /* what steps_to_review started from */
    bool shedding;    /* it frees much more than it allocates, so it keeps nothing */
    unsigned epoch;
    uint64_t tick_ms;
    int64_t tick_interval;
    size_t next_retired; /* the lowest class that may have retired blocks; 0 if none has */
    gpm_block *retired[GPM_CLASSES]; /* on their way back, a part at each review */
    uint8_t refill_counts[GPM_CLASSES];
} cache_ledger;

_Thread_local gpm_thread_cache gpm_cache;
static _Thread_local cache_ledger ledger;

static pthread_key_t thread_end;
static bool has_thread_end;

static void retire_lists(void) {
    for (size_t size_class = 1; size_class < GPM_CLASSES; size_class++) {
        ledger.retired[size_class] = gpm_cache.lists[size_class];
        gpm_cache.lists[size_class] = NULL;
    }
    ledger.next_retired = 1;
}

static void return_retired(size_t most_blocks) {
    size_t size_class = ledger.next_retired;
    for (; size_class != 0 && size_class < GPM_CLASSES; size_class++) {
        if (ledger.retired[size_class] == NULL) {
            continue;
        }
        const size_t count = gpm_spans_return(size_class, most_blocks, &ledger.retired[size_class]);
        ledger.held -= (int64_t)count * gpm_class_steps[size_class];
        most_blocks -= count;
        if (most_blocks == 0) {
            break;
        }
    }
    ledger.next_retired = size_class < GPM_CLASSES ? size_class : 0;
}

void gpm_cache_empty(void) {
    /* More than a thread can hold, so that even a list with a loop in it ends. */
    const size_t every_block = INT32_MAX;
    return_retired(every_block);
    retire_lists();
    return_retired(every_block);
}

/* Later calls, as from other destructors, go straight to the spans. */
static void end_thread(void *unused) {
    (void)unused;
    ledger.stage = THREAD_ENDED;
    gpm_cache.steps_to_review = 0;
    gpm_cache_empty();
    gpm_surplus_limit(1);
}

static void create_thread_end(void) {
    has_thread_end = pthread_key_create(&thread_end, end_thread) == 0;
}

static bool keeps_blocks(void) {
    if (ledger.stage != THREAD_NEW) {
        return ledger.stage == THREAD_KEEPING;
    }
    gpm_guard_forks();
    if (++ledger.call_count == CALLS_BEFORE_KEEPING) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, create_thread_end);
        /* Setting a key may allocate, which finds the thread still new. */
        const bool will_end = has_thread_end && pthread_setspecific(thread_end, &thread_end) == 0;
        ledger.stage = will_end ? THREAD_KEEPING : THREAD_ENDED;
        ledger.epoch = gpm_surplus_epoch();
    }
    return false;
}

static void refill(size_t size_class) {
    if (ledger.retired[size_class] != NULL) {
        gpm_cache.lists[size_class] = ledger.retired[size_class];
        ledger.retired[size_class] = NULL;
        return;
    }
    uint8_t *refill_count = &ledger.refill_counts[size_class];
    const int32_t steps = gpm_class_steps[size_class];
    const int32_t most = (FIRST_REFILL << *refill_count) / steps;
    if (*refill_count < REFILL_DOUBLINGS) {
        ++*refill_count;
    }
    const size_t count =
        gpm_spans_take(size_class, most > 0 ? (size_t)most : 1, &gpm_cache.lists[size_class]);
    ledger.held += (int64_t)count * steps;
}

void *gpm_cache_get_slowly(size_t size_class) {
    if (!keeps_blocks()) {
        gpm_block *block = NULL;
        gpm_spans_take(size_class, 1, &block);
        return block;
    }
    refill(size_class);
    return gpm_cache_get(size_class, (size_t)gpm_class_steps[size_class]);
}

/* While memory waits to go back, even a thread that frees little should look at the clock at each
 * tick, and one that frees much not far more often. Gives the interval for that. */
static int64_t age_surplus(void) {
    if (!gpm_surplus_waits()) {
        return USUAL_INTERVAL;
    }
    const uint64_t now_ms = gpm_surplus_clock_ms();
    if (now_ms != ledger.tick_ms) {
        ledger.tick_ms = now_ms;
        ledger.tick_interval = SHORTEST_INTERVAL;
        gpm_surplus_limit(1);
        gpm_surplus_age(now_ms);
    } else if (ledger.tick_interval < USUAL_INTERVAL) {
        ledger.tick_interval *= 2;
    }
    return ledger.tick_interval;
}

/* A thread that holds too much returns everything, and not just the excess: the oldest blocks would
 * otherwise stay for ever, each keeping a span from use. */
static void shed(int64_t freed, int64_t taken) {
    if (ledger.next_retired == 0) {
        const unsigned epoch = gpm_surplus_epoch();
        if (ledger.shedding || ledger.held > MOST_HELD || epoch != ledger.epoch) {
            retire_lists();
            ledger.shedding = (ledger.shedding || ledger.held > MOST_HELD) && taken <= freed / 2;
            ledger.epoch = epoch;
        }
    }
    return_retired(BLOCKS_A_REVIEW);
}

/* `coming` is the size of the block that is about to be put. */
static void review(int64_t coming) {
    const int64_t freed = ledger.interval - gpm_cache.steps_to_review + coming;
    const int64_t taken = gpm_cache.steps_taken;
    ledger.held += freed - taken;
    gpm_cache.steps_taken = 0;
    ledger.interval = 0;
    gpm_cache.steps_to_review = 0;
    shed(freed, taken);

    int64_t interval = age_surplus();
    if ((ledger.shedding || ledger.next_retired != 0) && interval > SHEDDING_INTERVAL) {
        interval = SHEDDING_INTERVAL;
    }
    /* When a level is freed in no order, its spans all become free in the last few calls. */
    if (ledger.shedding && gpm_surplus_limit(1)) {
        interval = SHORTEST_INTERVAL;
    }
    ledger.interval = interval;
    gpm_cache.steps_to_review = interval;
}

void gpm_cache_put_slowly(size_t size_class, gpm_block *block) {
    if (gpm_cache.lists[size_class] == block) {
        gpm_fatal_free();
    }
    if (ledger.interval == 0 || ledger.stage != THREAD_KEEPING) {
        /* This thread's last free, if any, went straight to a span. */
        gpm_spans_check_live(size_class, block);
    }
    if (!keeps_blocks()) {
        block->next = NULL;
        gpm_spans_return(size_class, 1, &block);
        return;
    }
    /* The block is put afterwards, so that a second free finds it at the front. */
    review(gpm_class_steps[size_class]);
    block->next = gpm_cache.lists[size_class];
    gpm_cache.lists[size_class] = block;
}

void gpm_cache_note_large_free(void) {
    if (keeps_blocks()) {
        review(0);
    }
}
