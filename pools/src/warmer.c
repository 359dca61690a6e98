/* The warmer, and wave preparation, which is a second kind of plan for it. */
#include <gamepool/warmer.h>
#include <gamepool/wave.h>

#include "backing.h"
#include "platform.h"
#include "registry.h"

#include <float.h>

/* How much larger a timed batch may be than any before it: a guess from a small batch is poor. */
#define WARMER_BATCH_GROWTH 4

typedef struct warmer_entry {
    gp_registered registered;
    size_t wanted; /* 0 once out of the plan */
    size_t shortfall;
    size_t capacity; /* live plus idle, when last looked at */
    size_t largest_batch;
    double object_ns; /* the cost of an object in the latest timed batch */
} warmer_entry;

struct gp_warmer {
    gp_registry registry;
    gp_warmer_desc desc;
    bool wants_idle; /* a wave's counts come on top of the live objects */
    size_t total;
    const char *failed_name;
};

static warmer_entry *warmer_first(const gp_warmer *warmer) {
    return (warmer_entry *)warmer->registry.first;
}

static warmer_entry *warmer_next(const warmer_entry *entry) {
    return (warmer_entry *)entry->registered.next;
}

gp_status gp_warmer_create(gp_warmer **warmer, const gp_warmer_desc *desc) {
    if (warmer == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *warmer = NULL;
    gp_warmer made = {.registry.entry_bytes = sizeof(warmer_entry)};
    if (desc != NULL) {
        made.desc = *desc;
        made.registry.allocator = desc->allocator;
    }
    if (!gp_allocator_is_valid(&made.desc.allocator)) {
        return GP_ERROR_ARGUMENT;
    }
    *warmer = gp_allocate(&made.desc.allocator, sizeof made, GP_MAX_ALIGN);
    if (*warmer == NULL) {
        return GP_ERROR_MEMORY;
    }
    **warmer = made;
    return GP_OK;
}

void gp_warmer_destroy(gp_warmer *warmer) {
    if (warmer == NULL) {
        return;
    }
    while (warmer->registry.first != NULL) {
        gp_registry_remove(&warmer->registry, warmer->registry.first);
    }
    gp_allocator allocator = warmer->desc.allocator;
    gp_release(&allocator, warmer, sizeof *warmer, GP_MAX_ALIGN);
}

gp_status gp_warmer_register(gp_warmer *warmer, const char *name, gp_pool_ref pool) {
    return gp_registry_add(&warmer->registry, name, pool, NULL);
}

gp_status gp_warmer_unregister(gp_warmer *warmer, const char *name) {
    gp_registered *entry = gp_registry_find(&warmer->registry, name);
    if (entry == NULL) {
        return GP_ERROR_NOT_FOUND;
    }
    if (warmer->failed_name == entry->name) {
        warmer->failed_name = NULL;
    }
    gp_registry_remove(&warmer->registry, entry);
    return GP_OK;
}

static void warmer_look_at(const gp_warmer *warmer, warmer_entry *entry) {
    if (entry->wanted == 0) {
        entry->shortfall = 0;
        return;
    }
    gp_stats stats = entry->registered.pool.stats(entry->registered.pool.pool);
    entry->capacity = stats.live + stats.idle;
    size_t has = warmer->wants_idle ? stats.idle : entry->capacity;
    size_t shortfall = entry->wanted - gp_size_min(has, entry->wanted);
    /* A pool that trims itself while a scene loads must not keep the loading screen up for ever. */
    entry->shortfall = warmer->wants_idle ? shortfall : gp_size_min(shortfall, entry->shortfall);
}

static void warmer_look_at_all(gp_warmer *warmer) {
    for (warmer_entry *entry = warmer_first(warmer); entry != NULL; entry = warmer_next(entry)) {
        warmer_look_at(warmer, entry);
    }
    warmer->total = gp_size_max(warmer->total, gp_warmer_remaining(warmer));
}

static gp_status warmer_check_hints(gp_warmer *warmer, const gp_warm_hint *hints, size_t count) {
    if (hints == NULL && count > 0) {
        return GP_ERROR_ARGUMENT;
    }
    size_t sum = 0;
    for (size_t index = 0; index < count; index++) {
        const char *name = hints[index].name;
        if (name == NULL) {
            return GP_ERROR_ARGUMENT;
        }
        bool unknown =
            !warmer->desc.skip_unknown && gp_registry_find(&warmer->registry, name) == NULL;
        sum = gp_size_add(sum, hints[index].count);
        if (unknown || !gp_size_fits(sum)) {
            warmer->failed_name = name;
            return unknown ? GP_ERROR_NOT_FOUND : GP_ERROR_SIZE;
        }
    }
    return GP_OK;
}

static gp_status warmer_plan(gp_warmer *warmer, const gp_warm_hint *hints, size_t count,
                             bool wants_idle) {
    gp_status status = warmer_check_hints(warmer, hints, count);
    if (status != GP_OK) {
        return status;
    }
    for (warmer_entry *entry = warmer_first(warmer); entry != NULL; entry = warmer_next(entry)) {
        entry->wanted = 0;
    }
    for (size_t index = 0; index < count; index++) {
        warmer_entry *entry =
            (warmer_entry *)gp_registry_find(&warmer->registry, hints[index].name);
        if (entry != NULL) {
            entry->wanted += hints[index].count;
            entry->shortfall = entry->wanted;
        }
    }
    warmer->wants_idle = wants_idle;
    warmer->total = 0;
    warmer->failed_name = NULL;
    warmer_look_at_all(warmer);
    return GP_OK;
}

gp_status gp_warmer_begin(gp_warmer *warmer, const gp_warm_hint *hints, size_t hint_count) {
    return warmer_plan(warmer, hints, hint_count, false);
}

gp_status gp_wave_begin(gp_warmer *warmer, const gp_warm_hint *entries, size_t entry_count) {
    return warmer_plan(warmer, entries, entry_count, true);
}

/* Grows the pool by up to `count`, and gives how much it asked for in the end. A pool refuses a
 * whole request that passes its limit, so smaller ones find what still fits. A pool that fails
 * leaves the plan, and sets *failure. */
static size_t warmer_grow(gp_warmer *warmer, warmer_entry *entry, size_t count,
                          gp_status *failure) {
    gp_pool_ref pool = entry->registered.pool;
    gp_status status = GP_ERROR_LIMIT;
    for (; pool.prewarm != NULL && count > 0; count /= 2) {
        status = pool.prewarm(pool.pool, entry->capacity + count);
        if (status != GP_ERROR_LIMIT) {
            break;
        }
    }
    if (status == GP_OK) {
        size_t before = entry->capacity;
        entry->shortfall -= count;
        warmer_look_at(warmer, entry);
        if (entry->capacity > before) {
            return count;
        }
    }
    entry->wanted = entry->shortfall = 0;
    if (status != GP_OK) { /* otherwise it keeps no idle objects, as with plain_malloc */
        warmer->failed_name = entry->registered.name;
        *failure = status;
    }
    return 0;
}

static gp_status warmer_spend(gp_warmer *warmer, size_t budget) {
    gp_status status = GP_OK;
    for (warmer_entry *entry = warmer_first(warmer); entry != NULL; entry = warmer_next(entry)) {
        /* Again, since the same pool may be registered under an earlier name too. */
        warmer_look_at(warmer, entry);
        while (entry->shortfall > 0 && budget > 0) {
            budget -= warmer_grow(warmer, entry, gp_size_min(entry->shortfall, budget), &status);
        }
    }
    return status;
}

gp_status gp_warmer_step(gp_warmer *warmer, size_t budget) {
    if (budget == 0) {
        return GP_ERROR_ARGUMENT;
    }
    warmer_look_at_all(warmer);
    return warmer_spend(warmer, budget);
}

gp_status gp_wave_step(gp_warmer *warmer, double left_s, double frame_s) {
    if (!(frame_s >= 0) || !(left_s <= DBL_MAX)) {
        return GP_ERROR_ARGUMENT;
    }
    warmer_look_at_all(warmer);
    if (left_s <= frame_s) {
        return warmer_spend(warmer, SIZE_MAX);
    }
    double share = (double)gp_warmer_remaining(warmer) * (frame_s / left_s);
    size_t whole = (size_t)share;
    return warmer_spend(warmer, (double)whole < share ? whole + 1 : whole);
}

static uint64_t warmer_now_ns(const gp_warmer *warmer) {
    return warmer->desc.clock_ns != NULL ? warmer->desc.clock_ns(warmer->desc.user) : gp_clock_ns();
}

gp_status gp_warmer_step_for(gp_warmer *warmer, uint64_t budget_ns) {
    uint64_t start_ns = warmer_now_ns(warmer);
    warmer_look_at_all(warmer);
    gp_status status = GP_OK;
    bool made_any = false;
    for (warmer_entry *entry = warmer_first(warmer); entry != NULL; entry = warmer_next(entry)) {
        warmer_look_at(warmer, entry);
        while (entry->shortfall > 0) {
            uint64_t before_ns = warmer_now_ns(warmer);
            double left_ns = (double)budget_ns - (double)(before_ns - start_ns);
            if (made_any && left_ns <= entry->object_ns) {
                return status;
            }
            size_t count = gp_size_multiply(entry->largest_batch, WARMER_BATCH_GROWTH);
            count = gp_size_min(gp_size_max(count, 1), entry->shortfall);
            if (count > 1 && (double)count * entry->object_ns > left_ns) {
                count = left_ns > entry->object_ns ? (size_t)(left_ns / entry->object_ns) : 1;
            }
            count = warmer_grow(warmer, entry, count, &status);
            if (count > 0) {
                entry->object_ns = (double)(warmer_now_ns(warmer) - before_ns) / (double)count;
                entry->largest_batch = gp_size_max(entry->largest_batch, count);
                made_any = true;
            }
        }
    }
    return status;
}

size_t gp_warmer_remaining(const gp_warmer *warmer) {
    size_t remaining = 0;
    for (warmer_entry *entry = warmer_first(warmer); entry != NULL; entry = warmer_next(entry)) {
        remaining += entry->shortfall;
    }
    return remaining;
}

bool gp_warmer_done(const gp_warmer *warmer) {
    return gp_warmer_remaining(warmer) == 0;
}

float gp_warmer_progress(const gp_warmer *warmer) {
    size_t remaining = gp_warmer_remaining(warmer);
    if (remaining == 0) {
        return 1;
    }
    size_t total = gp_size_max(warmer->total, remaining);
    float progress = (float)((double)(total - remaining) / (double)total);
    return progress < 1 ? progress : 1 - FLT_EPSILON / 2;
}

const char *gp_warmer_failed_name(const gp_warmer *warmer) {
    return warmer->failed_name;
}
