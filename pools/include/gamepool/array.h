/* The struct array: live objects packed at the front of one C array, with nothing stored per slot.
 *
 * A return moves the last object into the hole, and growth and trim move them all. So an object
 * must not be pointed at from elsewhere, nor point into itself. One thread at a time. */
#ifndef GAMEPOOL_ARRAY_H
#define GAMEPOOL_ARRAY_H

#include <gamepool/dense.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default. For a fixed array, set capacity and max_live to the same number. */
typedef struct gp_array_desc {
    size_t object_size;
    /* 0: objects are exactly object_size apart from a 64-byte boundary, as in a C array.
     * Otherwise each object is aligned, and padded to a multiple of this. */
    size_t alignment;
    size_t capacity;    /* made ready at once */
    size_t max_live;    /* 0: grow on demand; otherwise get gives NULL at the limit */
    size_t growth_step; /* objects added when a get finds no room; 0 doubles the capacity */
    gp_allocator allocator;
    /* Called by destroy for each object that is still live. It must not change the array. */
    void (*on_leak)(void *object, void *user);
    void *user;
    gp_misuse_hook *on_misuse; /* for each return that is refused */
} gp_array_desc;

/* The fields are private. */
typedef struct gp_array {
    gp_private_dense_column objects;
    gp_private_dense_counts counts;
    gp_allocator allocator;
    void (*on_leak)(void *object, void *user);
    void *user;
    gp_misuse_hook *on_misuse;
} gp_array;

/* After a failure the array holds nothing, and destroying it is harmless. */
GP_API gp_status gp_array_init(gp_array *array, const gp_array_desc *desc);

/* Releases the memory, and gives the number of objects that were still live. */
GP_API size_t gp_array_destroy(gp_array *array);

/* Appends `count` uninitialised objects and gives the first. Gives NULL, and takes none, at the
 * limit, when memory runs out, or for a count of zero. */
GP_API void *gp_array_get_many(gp_array *array, size_t count);

/* Returns every object in O(1), and keeps the capacity. */
GP_API gp_status gp_array_return_all(gp_array *array);

/* Takes the hooks and `user` from the description, as after a reload of their code. */
GP_API gp_status gp_array_set_hooks(gp_array *array, const gp_array_desc *desc);

/* Makes live plus idle at least `capacity`. Beyond max_live it gives GP_ERROR_LIMIT. */
GP_API gp_status gp_array_prewarm(gp_array *array, size_t capacity);

/* Moves the objects to a block with room for `keep_idle` more, if that is smaller. */
GP_API gp_status gp_array_trim(gp_array *array, size_t keep_idle);

GP_API gp_stats gp_array_stats(const gp_array *array);
GP_API gp_pool_ref gp_array_ref(gp_array *array);

/* Private: the out-of-line part of gp_array_return. */
GP_API gp_status gp_private_array_return(gp_array *array, size_t index);

static inline size_t gp_array_count(const gp_array *array) {
    return array->counts.live;
}

/* The live objects. Valid until the next get, return, prewarm or trim. */
static inline gp_span gp_array_span(const gp_array *array) {
    gp_span span = {array->objects.data, array->counts.live, array->objects.stride};
    return span;
}

/* NULL unless the index is below the live count. */
static inline void *gp_array_at(const gp_array *array, size_t index) {
    return index < array->counts.live ? array->objects.data + index * array->objects.stride : NULL;
}

/* Appends an uninitialised object, whose index is the live count before the call. Gives NULL at
 * the limit or when memory runs out. */
static inline void *gp_array_get(gp_array *array) {
    size_t index = array->counts.live;
    if (index >= array->counts.fast_limit) {
        return gp_array_get_many(array, 1);
    }
    array->counts.live = index + 1;
    return array->objects.data + index * array->objects.stride;
}

/* Removes the object at `index`; the last object takes its place. Never allocates. Gives
 * GP_ERROR_RANGE unless the index is below the live count. */
static inline gp_status gp_array_return(gp_array *array, size_t index) {
    if ((index | array->counts.watch_mask) >= array->counts.live) {
        return gp_private_array_return(array, index);
    }
    size_t last = --array->counts.live;
    if (index != last) {
        size_t stride = array->objects.stride;
        GP_PRIVATE_PREFETCH(array->objects.data + index * stride);
        gp_private_copy(array->objects.data + index * stride, array->objects.data + last * stride,
                        stride);
    }
    return GP_OK;
}

/* Calls `keep` exactly once on each live object, last to first, and returns those for which it
 * gives false. Gives their number. Being inline, it lets the compiler inline a static `keep`.
 *
 * `keep` may get from the array: new objects are not visited, and if the array grows, the pointer
 * that `keep` was given is no longer valid. It must not return objects or trim. */
static inline size_t gp_array_sweep(gp_array *array, bool (*keep)(void *object, void *user),
                                    void *user) {
    size_t returned = 0;
    size_t stride = array->objects.stride;
    size_t index = array->counts.live;
    while (index > 0) {
        /* Growth ends the inner loop, which therefore need not reload the address of the objects.
         */
        size_t capacity = array->counts.capacity;
        unsigned char *object = array->objects.data + index * stride;
        do {
            index--;
            object -= stride;
            if (!GP_PRIVATE_LIKELY(keep(object, user))) {
                gp_array_return(array, index);
                returned++;
            }
        } while (index > 0 && capacity == array->counts.capacity);
    }
    return returned;
}

#ifdef __cplusplus
}
#endif

#endif
