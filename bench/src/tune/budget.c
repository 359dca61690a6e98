#include "tune/budget.h"

#include "sizing/plan.h"
#include "tune/verdict.h"

#include <scenarios/base.h>

#include <stdlib.h>

/* The exact search takes time and memory by the square of the types, so beyond this many it goes
 * batch by batch, busiest first. */
enum {
    BATCH_TYPES = 1024
};

#define IMPOSSIBLE UINT64_MAX

/* The least capacity that misses at most this often. */
static uint32_t capacity_for(const rp_tuned_type *type, uint32_t misses) {
    const uint64_t grown = (uint64_t)misses * type->plan.growth_step;
    return grown >= type->plan.demand ? 0 : (uint32_t)(type->plan.demand - grown);
}

/* Extends least_bytes[m], the least memory that holds the types so far to m misses, by one type,
 * and notes that type's share of each m. */
static void add_type(const rp_tuned_type *type, uint64_t *least_bytes, size_t width,
                     uint8_t *share) {
    uint64_t bytes[PB_GROWTH_STEPS + 1];
    for (uint32_t misses = 0; misses <= PB_GROWTH_STEPS; misses++) {
        bytes[misses] = pb_pool_bytes(type->size, capacity_for(type, misses));
    }
    for (size_t total = width; total-- > 0;) {
        uint64_t least = IMPOSSIBLE;
        for (uint8_t misses = 0; misses <= PB_GROWTH_STEPS && misses <= total; misses++) {
            const uint64_t others = least_bytes[total - misses];
            if (others != IMPOSSIBLE && others + bytes[misses] < least) {
                least = others + bytes[misses];
                share[total] = misses;
            }
        }
        least_bytes[total] = least;
    }
}

/* A knapsack, solved exactly. Gives the bytes that it spent. */
static uint64_t divide_batch(rp_tuned_type **types, size_t count, uint64_t budget_bytes) {
    const size_t width = count * PB_GROWTH_STEPS + 1;
    uint64_t *least_bytes = sc_alloc(width, sizeof *least_bytes);
    uint8_t *shares = sc_alloc(count, width);
    for (size_t total = 1; total < width; total++) {
        least_bytes[total] = IMPOSSIBLE;
    }
    for (size_t i = 0; i < count; i++) {
        add_type(types[i], least_bytes, width, &shares[i * width]);
    }
    /* The last entry leaves every pool empty, which costs nothing. */
    size_t total = 0;
    while (total + 1 < width && least_bytes[total] > budget_bytes) {
        total++;
    }
    const uint64_t spent = least_bytes[total];
    for (size_t i = count; i-- > 0;) {
        const uint8_t misses = shares[i * width + total];
        pb_set_initial(&types[i]->plan, types[i]->size, capacity_for(types[i], misses));
        total -= misses;
    }
    free(shares);
    free(least_bytes);
    return spent;
}

/* Raises the initial size toward `wanted` as far as the bytes go. Gives the bytes that it spent. */
static uint64_t add_headroom(rp_tuned_type *type, uint32_t wanted, uint64_t spare_bytes) {
    const uint64_t before = type->plan.bytes;
    uint32_t low = type->plan.initial;
    while (low < wanted) {
        const uint32_t middle = wanted - (wanted - low) / 2;
        if (pb_pool_bytes(type->size, middle) <= before + spare_bytes) {
            low = middle;
        } else {
            wanted = middle - 1;
        }
    }
    pb_set_initial(&type->plan, type->size, low);
    return type->plan.bytes - before;
}

static bool is_unpooled(const rp_tuned_type *type) {
    return type->decision.verdict == RP_VERDICT_DONT_POOL;
}

static int by_claim(const void *left, const void *right) {
    const rp_tuned_type *a = *(rp_tuned_type *const *)left;
    const rp_tuned_type *b = *(rp_tuned_type *const *)right;
    if (is_unpooled(a) != is_unpooled(b)) {
        return is_unpooled(a) ? 1 : -1;
    }
    return pb_busiest_first(a, b);
}

/* Serves types of equal standing. Gives the bytes that are left. */
static uint64_t serve(rp_tuned_type **types, size_t count, uint64_t spare_bytes) {
    uint32_t *wanted = sc_alloc(count + 1, sizeof *wanted);
    uint64_t wanted_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        wanted[i] = types[i]->plan.initial;
        wanted_bytes += types[i]->plan.bytes;
    }
    if (wanted_bytes <= spare_bytes) {
        free(wanted);
        return spare_bytes - wanted_bytes;
    }
    for (size_t first = 0; first < count; first += BATCH_TYPES) {
        const size_t batch = count - first < BATCH_TYPES ? count - first : BATCH_TYPES;
        spare_bytes -= divide_batch(&types[first], batch, spare_bytes);
    }
    for (size_t i = 0; i < count; i++) {
        spare_bytes -= add_headroom(types[i], wanted[i], spare_bytes);
    }
    free(wanted);
    return spare_bytes;
}

void pb_divide_budget(rp_tuned_type *types, size_t count, uint64_t budget_bytes) {
    rp_tuned_type **claims = sc_alloc(count + 1, sizeof(rp_tuned_type *));
    size_t pooled = 0;
    for (size_t i = 0; i < count; i++) {
        claims[i] = &types[i];
        pooled += !is_unpooled(&types[i]);
    }
    qsort(claims, count, sizeof(rp_tuned_type *), by_claim);
    const uint64_t left_bytes = serve(claims, pooled, budget_bytes);
    serve(claims + pooled, count - pooled, left_bytes);
    free(claims);
}
