#include "footprint.h"

#include "replay/buffer.h"
#include "system/message.h"

#include <scenarios/base.h>

#include <stdlib.h>

enum {
    OBJECTS = 100000,
    OBJECT_SIZE = 64,
    WARM_STEPS = 2000
};

static const double header_share = 0.01;

typedef struct footprint_row {
    const char *name;
    const char *strategy;
    double bookkeeping_bytes;
} footprint_row;

static const footprint_row rows[] = {{"memory-stack", "stack", 8},
                                     {"memory-handle", "handle", 12},
                                     {"memory-ecs", "ecs_tag", 16},
                                     {"memory-array", "array", 0}};

/* Counted here, so that the figures do not rest on the pool's own word. */
typedef struct ledger {
    size_t bytes;
    size_t allocations;
} ledger;

static void *allocate(void *user, size_t size, size_t alignment) {
    void *block = NULL;
    if (posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size) != 0) {
        return NULL;
    }
    ledger *counts = user;
    counts->bytes += size;
    counts->allocations++;
    return block;
}

static void release(void *user, void *block, size_t size, size_t alignment) {
    (void)alignment;
    ((ledger *)user)->bytes -= size;
    free(block);
}

const char *pb_footprint_row(size_t index) {
    return index < SC_COUNT(rows) ? rows[index].name : NULL;
}

static double overhead_bytes(const ledger *counts, gp_stats stats) {
    return (double)counts->bytes / (double)(stats.live + stats.idle) - OBJECT_SIZE;
}

static bool measure_prewarmed(const pb_strategy *strategy, double *overhead) {
    ledger counts = {0};
    pb_pool pool = {pb_buffer(1, strategy->state_bytes), OBJECT_SIZE, 0};
    const gp_pool_desc desc = {
        .object_size = OBJECT_SIZE, .capacity = OBJECTS, .allocator = {allocate, release, &counts}};
    if (strategy->open(&pool, (pb_pool_setup){desc, OBJECTS, true, NULL}) != GP_OK) {
        return false;
    }
    *overhead = overhead_bytes(&counts, strategy->stats(&pool));
    strategy->close(&pool);
    return true;
}

static bool measure_grown(const pb_strategy *strategy, double *overhead, size_t *late_allocations) {
    ledger counts = {0};
    const gp_allocator backing = {allocate, release, &counts};
    const pb_load load = {PB_PATTERN_CHURN, OBJECT_SIZE, OBJECTS, 1, false};
    pb_fixture *fixture = pb_fixture_create(strategy, &load, &backing);
    if (fixture == NULL) {
        return false;
    }
    counts.allocations = 0;
    const bool measured = pb_fixture_run_ns(fixture, WARM_STEPS) >= 0;
    *late_allocations = counts.allocations;
    *overhead = overhead_bytes(&counts, pb_fixture_stats(fixture));
    pb_fixture_destroy(fixture);
    return measured;
}

static void add_row(rp_table *table, const footprint_row *row, const char *work, const char *ours,
                    const char *target, bool met) {
    rp_table_text(table, row->name);
    rp_table_printf(table, "%s: %s", row->strategy, work);
    rp_table_text(table, ours);
    for (int i = 0; i < 3; i++) {
        rp_table_text(table, NULL);
    }
    rp_table_text(table, target);
    rp_table_text(table, met ? "met" : "missed");
    rp_table_text(table, NULL);
}

static bool add_rows(const footprint_row *row, rp_table *table) {
    const pb_strategy *strategy = pb_micro_strategy_find(row->strategy);
    double prewarmed = 0;
    double grown = 0;
    size_t late_allocations = 0;
    if (strategy == NULL || !measure_prewarmed(strategy, &prewarmed) ||
        !measure_grown(strategy, &grown, &late_allocations)) {
        return pb_error("%s could not hold %d objects", row->strategy, OBJECTS);
    }
    const double limit = (OBJECT_SIZE + row->bookkeeping_bytes) * (1 + header_share) - OBJECT_SIZE;
    char *ours = sc_format("%s B; %s B", rp_fixed(prewarmed, 2).text, rp_fixed(grown, 2).text);
    char *target = sc_format("%s B", rp_fixed(limit, 2).text);
    add_row(table, row, "bookkeeping a slot at 100k, prewarmed; grown", ours, target,
            prewarmed <= limit && grown <= limit);
    add_row(table, row, "backing allocations after warm-up",
            rp_count((double)late_allocations).text, "0", late_allocations == 0);
    free(ours);
    free(target);
    return true;
}

bool pb_footprints(const pb_peer_settings *settings, rp_table *table) {
    for (size_t i = 0; i < SC_COUNT(rows); i++) {
        if (pb_row_chosen(settings, rows[i].name) && !add_rows(&rows[i], table)) {
            return false;
        }
    }
    return true;
}
