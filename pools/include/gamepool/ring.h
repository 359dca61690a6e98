/* The ring: a fixed number of objects in age order, for decals, trails and dropped items.
 *
 * Objects leave oldest first, and keep their address until they do. Only init allocates. One
 * thread at a time. */
#ifndef GAMEPOOL_RING_H
#define GAMEPOOL_RING_H

#include <gamepool/dense.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a get does when the ring is full. */
typedef enum gp_ring_policy {
    GP_RING_DROP_NEW = 0,    /* gives NULL, and counts a refusal */
    GP_RING_OVERWRITE_OLDEST /* ends the oldest object, and hands out its memory as the newest */
} gp_ring_policy;

/* Zero means the default. */
typedef struct gp_ring_desc {
    size_t object_size;
    /* 0: objects are exactly object_size apart from a 64-byte boundary, as in a C array.
     * Otherwise each object is aligned, and padded to a multiple of this. */
    size_t alignment;
    size_t capacity; /* required */
    gp_ring_policy when_full;
    gp_allocator allocator;
    /* Called with the oldest object before it is overwritten. It may read the ring; a get from it
     * gives NULL, and a return GP_ERROR_BUSY. Init refuses it with GP_RING_DROP_NEW. */
    void (*on_overwrite)(void *object, void *user);
    /* Called by destroy for each object that is still live, oldest first. It must not change
     * the ring. */
    void (*on_leak)(void *object, void *user);
    void *user;
    gp_misuse_hook *on_misuse; /* for each return that is refused */
} gp_ring_desc;

/* The fields are private. */
typedef struct gp_ring {
    gp_private_dense_column objects;
    gp_private_dense_counts counts;
    size_t oldest; /* its slot */
    size_t overwritten;
    bool in_hook;
    gp_ring_desc desc;
} gp_ring;

/* After a failure the ring holds nothing, and destroying it is harmless. */
GP_API gp_status gp_ring_init(gp_ring *ring, const gp_ring_desc *desc);

/* Releases the memory, and gives the number of objects that were still live. */
GP_API size_t gp_ring_destroy(gp_ring *ring);

/* Returns the `count` oldest objects in O(1). Gives GP_ERROR_RANGE, and returns none, if fewer
 * are live. */
GP_API gp_status gp_ring_return_many(gp_ring *ring, size_t count);
GP_API gp_status gp_ring_return_all(gp_ring *ring);

/* The live objects in age order: spans[0] and then spans[1], either of which may be empty. Valid
 * until the next get or return. */
GP_API void gp_ring_spans(const gp_ring *ring, gp_span spans[2]);

/* Takes the hooks and `user` from the description, as after a reload of their code. */
GP_API gp_status gp_ring_set_hooks(gp_ring *ring, const gp_ring_desc *desc);

/* A ring has no misses, and an overwrite is not a refusal: gp_ring_overwritten counts those. */
GP_API gp_stats gp_ring_stats(const gp_ring *ring);
GP_API gp_pool_ref gp_ring_ref(gp_ring *ring);

/* Private: a full ring, a new peak or a memory checker. */
GP_API void *gp_private_ring_get(gp_ring *ring);

/* Private: the slot of an age up to the capacity. */
static inline size_t gp_private_ring_slot(const gp_ring *ring, size_t age) {
    size_t slot = ring->oldest + age;
    return slot < ring->counts.capacity ? slot : slot - ring->counts.capacity;
}

static inline size_t gp_ring_count(const gp_ring *ring) {
    return ring->counts.live;
}

static inline size_t gp_ring_overwritten(const gp_ring *ring) {
    return ring->overwritten;
}

/* Index 0 is the oldest object. NULL unless the index is below the live count. */
static inline void *gp_ring_at(const gp_ring *ring, size_t index) {
    if (index >= ring->counts.live) {
        return NULL;
    }
    return ring->objects.data + gp_private_ring_slot(ring, index) * ring->objects.stride;
}

/* The new newest object, holding whatever its slot held. NULL when a full ring drops it. */
static inline void *gp_ring_get(gp_ring *ring) {
    if (ring->counts.live >= ring->counts.fast_limit) {
        return gp_private_ring_get(ring);
    }
    size_t slot = gp_private_ring_slot(ring, ring->counts.live++);
    return ring->objects.data + slot * ring->objects.stride;
}

/* Gives GP_ERROR_RANGE if the ring is empty. */
static inline gp_status gp_ring_return_oldest(gp_ring *ring) {
    if (ring->counts.watch_mask >= ring->counts.live || ring->in_hook) {
        return gp_ring_return_many(ring, 1);
    }
    ring->oldest = gp_private_ring_slot(ring, 1);
    ring->counts.live--;
    return GP_OK;
}

#ifdef __cplusplus
}
#endif

#endif
