/* The description that the pools with stable addresses are made from. */
#ifndef GAMEPOOL_POOL_DESC_H
#define GAMEPOOL_POOL_DESC_H

#include <gamepool/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any hook may be NULL, and any may call back into its pool, except to destroy it. While the pool
 * is being destroyed, such a get gives nothing and such a return gives GP_ERROR_BUSY. */
typedef struct gp_hooks {
    /* Once per object, when it is created. Give false if it could not be built: the get or
     * prewarm then fails as if memory had run out. */
    bool (*construct)(void *object, void *user);
    /* Once per constructed object, before its memory is released. */
    void (*destruct)(void *object, void *user);
    /* Once per use each. The object counts as live during both. */
    void (*on_get)(void *object, void *user);
    void (*on_return)(void *object, void *user);
    /* At destroy, for each object that was never returned, before any is destructed. */
    void (*on_leak)(void *object, void *user);
    void *user;
    /* For each return that is refused, except while the pool is being destroyed. */
    gp_misuse_hook *on_misuse;
} gp_hooks;

/* Start from all-zero: zero means the default, also for fields added later. The pool copies the
 * description. Settings that contradict each other give GP_ERROR_ARGUMENT. */
typedef struct gp_pool_desc {
    size_t object_size; /* required */
    size_t alignment;   /* a power of two; 0: that of max_align_t */
    size_t capacity;    /* objects made ready at once; not above max_live or max_idle */
    /* 0: grow on demand. Otherwise the pool never holds more objects than this, and a get at the
     * limit gives nothing. An object stops counting just before its destruct hook. */
    size_t max_live;
    /* 0: keep every returned object. Otherwise no more than this many are ever idle. It refuses
     * no get: objects beyond this many are allocated singly, and released when surplus. */
    size_t max_idle;
    /* Objects added by a miss. 0: a few at first, later an eighth of the capacity. */
    size_t growth_step;
    /* Refuse double, foreign, wrong-pool and interior returns in O(1), in release builds too. */
    bool checked;
    /* For debugging: every get allocates and every return releases, so that a memory checker
     * sees a use after return even where the slot would have been reused. Prewarm does nothing. */
    bool plain_malloc;
    /* object_size bytes that each get copies over its object, before on_get. The pool keeps a
     * copy. Not with a construct hook, whose work it would overwrite. */
    const void *reset_template;
    gp_hooks hooks;
    gp_allocator allocator;
    /* The caller's memory, of any alignment, borrowed until destroy. The pool makes as many
     * objects as fit (at most max_live), then never allocates, grows or trims. Not with
     * allocator, max_idle or plain_malloc. */
    void *buffer;
    size_t buffer_size;
} gp_pool_desc;

/* The buffer_size that holds `count` objects. A constant expression, for static arrays. */
#define GP_BUFFER_SIZE(object_size, alignment, count)                                              \
    GP_PRIVATE_BUFFER_SIZE((size_t)(object_size), (size_t)(alignment) + 16u * !(alignment),        \
                           (size_t)(count))

/* The rest is private. It is here so that pools can live in the caller's structs. */

#define GP_PRIVATE_BUFFER_SIZE(size, alignment, count)                                             \
    (((count) + 1) * (((size) + (alignment)-1) / (alignment) * (alignment) + 13) + (alignment) +   \
     384)

#if defined(__GNUC__) || defined(__clang__)
#define GP_PRIVATE_LIKELY(condition) __builtin_expect(!!(condition), 1)
#if defined(__x86_64__) && defined(__linux__)
/* By default compilers would fetch it for reading, and a write to a line that another core has
 * would then need a second round trip. */
#define GP_PRIVATE_PREFETCH(address) __asm__ volatile("prefetchw {(%0)|[%0]}" : : "r"(address))
#else
#define GP_PRIVATE_PREFETCH(address) __builtin_prefetch((address), 1)
#endif
#define GP_PRIVATE_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define GP_PRIVATE_NOINLINE __attribute__((noinline))
#else
#define GP_PRIVATE_LIKELY(condition) (condition)
#define GP_PRIVATE_PREFETCH(address) ((void)(address))
#define GP_PRIVATE_ASSUME(condition) ((void)0)
#define GP_PRIVATE_NOINLINE __declspec(noinline)
#endif

typedef void gp_private_end(void *object);

/* A read that the compiler cannot pair with a later store of the same value and remove. */
static inline size_t gp_private_reload(const size_t *value) {
    return *(const volatile size_t *)value;
}

typedef struct gp_private_store {
    gp_pool_desc desc; /* with its defaults filled in */
    size_t stride;
    struct gp_private_chunk *first, *last;
    struct gp_private_chunk *fresh; /* the oldest chunk with objects that were never handed out */
    struct gp_private_mutex *lock;  /* held by the caller, if any; let go of around hooks */
    const gp_observer *observer;
    size_t capacity;
    /* Tell a walk whether its chunk is still there, and if not, which one came after it. */
    size_t detaches;
    uintptr_t last_detached;
    struct gp_private_chunk *after_detached;
    size_t pending; /* objects whose construct hooks are still running */
    size_t peak_live, created, misses, refusals, reserved_bytes;
    bool watched;    /* by AddressSanitizer or Valgrind's Memcheck */
    bool intercepts; /* each get and return has more to do than move a pointer */
    bool closing;
} gp_private_store;

#ifdef __cplusplus
}
#endif

#endif
