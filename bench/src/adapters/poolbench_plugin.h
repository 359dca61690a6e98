/* For `poolbench run --plugin`: measures your own pool, or every pool under your own update. C or
 * C++, built with gcc or clang as an optimised shared library. A library has one of each at most.
 *
 *     void *open(size_t size, size_t alignment, size_t capacity);   a pool for one type
 *     void *get(void *pool);                                        NULL on failure
 *     void put(void *pool, void *object);
 *     void close(void *pool);
 *     POOLBENCH_POOL("mine", open, get, put, close)
 *
 *     void update(void *object, size_t size);                       once a frame for each live one
 *     POOLBENCH_UPDATE(update)
 *
 * Define them in the same file, so that they are inlined into the loops as our pools are. The other
 * names here are private, and a plug-in must be built again for each release. */
#ifndef POOLBENCH_PLUGIN_H
#define POOLBENCH_PLUGIN_H

#include <stdio.h>
#include <stdlib.h>

#include "adapters/loops/replay.h"
#include "adapters/plugin_exports.h"

#define POOLBENCH_POOL(name, open, get, put, close)                                                \
    PB_INLINE void *pb_plugin_get(const pb_pool *pool) {                                           \
        return get(pool->state);                                                                   \
    }                                                                                              \
    PB_INLINE gp_status pb_plugin_put(const pb_pool *pool, void *object) {                         \
        put(pool->state, object);                                                                  \
        return GP_OK;                                                                              \
    }                                                                                              \
    PB_DEFINE_REPLAY_LOOP(pb_plugin, pb_plugin_get, NULL, NULL, pb_plugin_put, NULL, NULL, NULL,   \
                          NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);                         \
    static gp_status pb_plugin_open(pb_pool *pool, pb_pool_setup setup) {                          \
        pool->state = open(pool->size, setup.desc.alignment, setup.desc.capacity);                 \
        return pool->state != NULL ? GP_OK : GP_ERROR_MEMORY;                                      \
    }                                                                                              \
    static void pb_plugin_close(const pb_pool *pool) {                                             \
        close(pool->state);                                                                        \
    }                                                                                              \
    const pb_pool_export poolbench_pool = {PB_PLUGIN_VERSION, name, &pb_plugin_replay,             \
                                           pb_plugin_open, pb_plugin_close};

#define POOLBENCH_UPDATE(update)                                                                   \
    static void pb_plugin_update(const pb_objects *objects) {                                      \
        const pb_objects all = *objects;                                                           \
        for (size_t i = 0; all.first != NULL && i < all.count; i++) {                              \
            update((char *)all.first + i * all.stride, all.size);                                  \
        }                                                                                          \
        for (size_t i = 0; all.pointers != NULL && i < all.count; i++) {                           \
            update(all.pointers[i], all.size);                                                     \
        }                                                                                          \
    }                                                                                              \
    const pb_update_export poolbench_update = {PB_PLUGIN_VERSION, pb_plugin_update};

#endif
