/* Size classes: blocks of any size, returned one by one. Each size is rounded up to a class, and
 * each class is a stack pool. For one thread at a time.
 *
 * A block has no header, so a return names the size that was asked for. Classes are 16 bytes apart
 * up to 1,024, and then four to each doubling. A block above max_size, or aligned to more than 64,
 * is passed on: it comes from the allocator and goes back there at its return. */
#ifndef GAMEPOOL_SIZE_CLASSES_H
#define GAMEPOOL_SIZE_CLASSES_H

#include <gamepool/stack.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default. */
typedef struct gp_size_classes_desc {
    size_t max_size; /* the largest pooled block, rounded up to a class; 0: 1,024. At most 1 GiB */
    /* As in gp_pool_desc. A checked return also refuses a size of another class. */
    bool checked;
    bool plain_malloc;
    gp_allocator allocator;
    gp_misuse_hook *on_misuse; /* for each return that is refused */
    void *user;
} gp_size_classes_desc;

/* Private: the blocks that were passed on and are still live, by address. */
typedef struct gp_private_large_blocks {
    struct gp_private_large_block *entries;
    size_t capacity, count;
    size_t peak_count, created, bytes;
} gp_private_large_blocks;

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_size_classes {
    gp_stack *classes;
    size_t inline_size; /* a get or return is inline from 1 byte up to this many */
    size_t class_count;
    gp_private_large_blocks large;
    const gp_observer *observer;
    gp_size_classes_desc desc; /* with its defaults filled in */
} gp_size_classes;

/* A NULL description means all defaults. After a failure the pool holds nothing, its gets give
 * NULL, and destroying it is harmless. */
GP_API gp_status gp_size_classes_init(gp_size_classes *pool, const gp_size_classes_desc *desc);

/* Releases all blocks, live and passed-on ones too. Gives the number that were never returned. */
GP_API size_t gp_size_classes_destroy(gp_size_classes *pool);

/* `size` indeterminate bytes aligned to 16, which stay where they are until they are returned.
 * NULL when memory runs out. A size of 0 counts as 1. O(1). */
static inline void *gp_size_classes_get(gp_size_classes *pool, size_t size);

/* As gp_stack_return, with the size that the block was got with. Passed-on blocks are always
 * checked, and give GP_ERROR_FOREIGN for any mistake. Never allocates. */
static inline gp_status gp_size_classes_return(gp_size_classes *pool, void *block, size_t size);

/* The same with an alignment, which the return must name too. 0 means 16. One that is not a power
 * of two gives NULL and GP_ERROR_ALIGNMENT. */
static inline void *gp_size_classes_get_aligned(gp_size_classes *pool, size_t size,
                                                size_t alignment);
static inline gp_status gp_size_classes_return_aligned(gp_size_classes *pool, void *block,
                                                       size_t size, size_t alignment);

/* Like realloc, for a block from gp_size_classes_get, which stays where it is within its class.
 * A NULL block is a get, whatever `size` says. A `new_size` of 0 is a return, and gives NULL.
 * Otherwise NULL means that memory ran out, and the block is as it was. */
static inline void *gp_size_classes_resize(gp_size_classes *pool, void *block, size_t size,
                                           size_t new_size);

/* Takes on_misuse and `user` from the description, as after a reload of their code. */
GP_API gp_status gp_size_classes_set_hooks(gp_size_classes *pool, const gp_size_classes_desc *desc);

/* The size of the class that serves `size`, or 0 if it is passed on. To visit every class, start
 * from 1 and ask next for one byte more than the answer. */
GP_API size_t gp_size_classes_class_size(const gp_size_classes *pool, size_t size);

/* As gp_stack_prewarm, on the class that serves `size`. GP_ERROR_NOT_FOUND if it is passed on. */
GP_API gp_status gp_size_classes_prewarm(gp_size_classes *pool, size_t size, size_t capacity);

/* As gp_stack_trim on every class, with `keep_idle` for each. */
GP_API size_t gp_size_classes_trim(gp_size_classes *pool, size_t keep_idle);

/* All blocks together, in O(classes). peak_live is the sum of the classes' peaks, which need not
 * have come at one time. Each block that is passed on is a miss. The reference cannot prewarm. */
GP_API gp_stats gp_size_classes_stats(const gp_size_classes *pool);
GP_API gp_pool_ref gp_size_classes_ref(gp_size_classes *pool);

/* The class that serves `size`. GP_ERROR_NOT_FOUND if it is passed on. */
GP_API gp_status gp_size_classes_class_stats(const gp_size_classes *pool, size_t size,
                                             gp_stats *stats);
GP_API gp_status gp_size_classes_class_ref(gp_size_classes *pool, size_t size, gp_pool_ref *ref);

/* For the `allocator` of other descriptions, on this pool's thread. The pool must stay where it is
 * until those are destroyed. */
GP_API gp_allocator gp_size_classes_allocator(gp_size_classes *pool);

/* Private: large sizes and alignments. */
GP_API void *gp_private_size_classes_get(gp_size_classes *pool, size_t size, size_t alignment);
GP_API gp_status gp_private_size_classes_return(gp_size_classes *pool, void *block, size_t size,
                                                size_t alignment);
GP_API void *gp_private_size_classes_move(gp_size_classes *pool, void *block, size_t size,
                                          size_t new_size);

/* Private, for gamepool.hpp: makes the pool a checked one. False if memory ran out. */
GP_API bool gp_private_size_classes_check(gp_size_classes *pool);

/* Private, for gamepool.hpp: whether a block of a class is live, by a search if need be. If it is
 * not, on_misuse hears of a second return. */
GP_API bool gp_private_size_classes_confirm(gp_size_classes *pool, void *block, size_t size,
                                            size_t alignment);

#define GP_PRIVATE_CLASS_STEP 16u

static inline void *gp_size_classes_get(gp_size_classes *pool, size_t size) {
    if (GP_PRIVATE_LIKELY(size - 1 < pool->inline_size)) {
        GP_PRIVATE_ASSUME(pool->classes != NULL);
        return gp_stack_get(&pool->classes[(size - 1) / GP_PRIVATE_CLASS_STEP]);
    }
    return gp_private_size_classes_get(pool, size, GP_PRIVATE_CLASS_STEP);
}

static inline gp_status gp_size_classes_return(gp_size_classes *pool, void *block, size_t size) {
    if (GP_PRIVATE_LIKELY(size - 1 < pool->inline_size)) {
        return gp_stack_return(&pool->classes[(size - 1) / GP_PRIVATE_CLASS_STEP], block);
    }
    return gp_private_size_classes_return(pool, block, size, GP_PRIVATE_CLASS_STEP);
}

static inline bool gp_private_every_class_aligns(size_t alignment) {
    return alignment <= GP_PRIVATE_CLASS_STEP && (alignment & (alignment - 1)) == 0;
}

static inline void *gp_size_classes_get_aligned(gp_size_classes *pool, size_t size,
                                                size_t alignment) {
    return GP_PRIVATE_LIKELY(gp_private_every_class_aligns(alignment))
               ? gp_size_classes_get(pool, size)
               : gp_private_size_classes_get(pool, size, alignment);
}

static inline gp_status gp_size_classes_return_aligned(gp_size_classes *pool, void *block,
                                                       size_t size, size_t alignment) {
    return GP_PRIVATE_LIKELY(gp_private_every_class_aligns(alignment))
               ? gp_size_classes_return(pool, block, size)
               : gp_private_size_classes_return(pool, block, size, alignment);
}

static inline void *gp_size_classes_resize(gp_size_classes *pool, void *block, size_t size,
                                           size_t new_size) {
    if (block == NULL) {
        return new_size != 0 ? gp_size_classes_get(pool, new_size) : NULL;
    }
    if (new_size == 0) {
        gp_size_classes_return(pool, block, size);
        return NULL;
    }
    return gp_private_size_classes_move(pool, block, size, new_size);
}

#ifdef __cplusplus
}
#endif

#endif
