#include <gamepool/ring.h>

#include "backing.h"
#include "dense_store.h"
#include "misuse.h"
#include "observer.h"

static gp_dense_store ring_store(gp_ring *ring) {
    return (gp_dense_store){&ring->desc.allocator, &ring->counts, &ring->objects, 1};
}

gp_status gp_ring_init(gp_ring *ring, const gp_ring_desc *desc) {
    if (ring == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *ring = (gp_ring){0};
    if (desc == NULL || !gp_allocator_is_valid(&desc->allocator) ||
        (desc->when_full != GP_RING_DROP_NEW && desc->when_full != GP_RING_OVERWRITE_OLDEST) ||
        (desc->when_full == GP_RING_DROP_NEW && desc->on_overwrite != NULL)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_ring made = {.counts = gp_dense_counts_make(desc->capacity, 0), .desc = *desc};
    gp_status status = gp_dense_column_init(&made.objects, desc->object_size, desc->alignment);
    if (status == GP_OK) {
        status = desc->capacity == 0 ? GP_ERROR_SIZE
                                     : gp_dense_prewarm(ring_store(&made), desc->capacity);
    }
    if (status == GP_OK) {
        *ring = made;
    }
    return status;
}

size_t gp_ring_destroy(gp_ring *ring) {
    if (ring == NULL) {
        return 0;
    }
    size_t leaked = ring->counts.live;
    for (size_t i = 0; ring->desc.on_leak != NULL && i < ring->counts.live; i++) {
        ring->desc.on_leak(gp_ring_at(ring, i), ring->desc.user);
    }
    gp_dense_resize(ring_store(ring), 0, 0);
    *ring = (gp_ring){0};
    return leaked;
}

void *gp_private_ring_get(gp_ring *ring) {
    gp_dense_counts *counts = &ring->counts;
    if (counts->live < counts->capacity) {
        gp_dense_show(ring_store(ring), gp_private_ring_slot(ring, counts->live), 1);
        gp_observe_get(counts->observer, gp_private_ring_slot(ring, counts->live));
        counts->live++;
        gp_dense_settle(counts, 0);
        return gp_ring_at(ring, counts->live - 1);
    }
    if (ring->desc.when_full == GP_RING_DROP_NEW || ring->in_hook) {
        counts->refusals++;
        return NULL;
    }
    void *object = gp_ring_at(ring, 0);
    if (ring->desc.on_overwrite != NULL) {
        ring->in_hook = true;
        ring->desc.on_overwrite(object, ring->desc.user);
        ring->in_hook = false;
    }
    gp_observe_return(counts->observer, ring->oldest);
    gp_observe_get(counts->observer, ring->oldest);
    ring->oldest = gp_private_ring_slot(ring, 1);
    ring->overwritten++;
    return object;
}

/* How many of the `count` oldest objects lie before the end of the array. */
static size_t ring_before_wrap(const gp_ring *ring, size_t count) {
    return gp_size_min(count, ring->counts.capacity - ring->oldest);
}

gp_status gp_ring_return_many(gp_ring *ring, size_t count) {
    if (ring->in_hook || count > ring->counts.live) {
        gp_misuse misuse = {.status = ring->in_hook ? GP_ERROR_BUSY : GP_ERROR_RANGE};
        return gp_misuse_report(ring->desc.on_misuse, ring->desc.user, misuse);
    }
    for (size_t age = 0; ring->counts.observer != NULL && age < count; age++) {
        gp_observe_return(ring->counts.observer, gp_private_ring_slot(ring, age));
    }
    size_t before_wrap = ring_before_wrap(ring, count);
    gp_dense_hide(ring_store(ring), ring->oldest, before_wrap);
    gp_dense_hide(ring_store(ring), 0, count - before_wrap);
    ring->oldest = gp_private_ring_slot(ring, count);
    ring->counts.live -= count;
    return GP_OK;
}

gp_status gp_ring_return_all(gp_ring *ring) {
    return gp_ring_return_many(ring, ring->counts.live);
}

gp_status gp_ring_set_hooks(gp_ring *ring, const gp_ring_desc *desc) {
    if (desc == NULL || (ring->desc.when_full == GP_RING_DROP_NEW && desc->on_overwrite != NULL)) {
        return GP_ERROR_ARGUMENT;
    }
    ring->desc.on_overwrite = desc->on_overwrite;
    ring->desc.on_leak = desc->on_leak;
    ring->desc.on_misuse = desc->on_misuse;
    ring->desc.user = desc->user;
    return GP_OK;
}

void gp_ring_spans(const gp_ring *ring, gp_span spans[2]) {
    size_t before_wrap = ring_before_wrap(ring, ring->counts.live);
    spans[0] = (gp_span){gp_ring_at(ring, 0), before_wrap, ring->objects.stride};
    spans[1] = (gp_span){gp_ring_at(ring, before_wrap), ring->counts.live - before_wrap,
                         ring->objects.stride};
}

gp_stats gp_ring_stats(const gp_ring *ring) {
    return gp_dense_stats(&ring->counts, ring->counts.capacity * ring->objects.stride);
}

static gp_stats ring_ref_stats(void *ring) {
    return gp_ring_stats(ring);
}

static gp_status ring_ref_observe(void *ring, const gp_observer *observer) {
    return gp_dense_observe(&((gp_ring *)ring)->counts, observer);
}

gp_pool_ref gp_ring_ref(gp_ring *ring) {
    return (gp_pool_ref){
        ring, ring_ref_stats, NULL, ring_ref_observe, ring->desc.object_size, GP_POOL_STABLE};
}
