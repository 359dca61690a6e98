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
    /* Once per use each. The object counts as live during both. on_return runs even for an object
     * that max_idle then releases, and a checked pool refuses a second return from within it. */
    void (*on_get)(void *object, void *user);
    void (*on_return)(void *object, void *user);
    /* At destroy, for each object that was never returned, before any is destructed. */
    void (*on_leak)(void *object, void *user);
    void *user;
    /* For each return that is refused, except while the pool is being destroyed. */
    gp_misuse_hook *on_misuse;
} gp_hooks;

/* Start from all-zero: zero means the default, also for fields added later. The pool copies the
 * description. Settings that contradict each other give GP_ERROR_ARGUMENT. The object size is
 * rounded up to the alignment, and a size of zero gives GP_ERROR_SIZE. */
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
    /* Objects added by a miss. 0: a few at first, later an eighth of the capacity. With a construct
     * hook, 0 adds at most 16. Without one, a miss leaves the new objects untouched, so their pages
     * need not become resident. */
    size_t growth_step;
    /* Refuse double, foreign, wrong-pool and interior returns in O(1), in release builds too. It
     * adds five or six bytes for each object. A second return after the object's chunk was released
     * counts as foreign. */
    bool checked;
    /* For debugging: every get allocates and every return releases, so that a memory checker sees a
     * use after return even where the slot would have been reused. Prewarm does nothing. Hooks,
     * limits and statistics still work. */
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
#define GP_PRIVATE_PURE __attribute__((pure))
#else
#define GP_PRIVATE_LIKELY(condition) (condition)
#define GP_PRIVATE_PREFETCH(address) ((void)(address))
#define GP_PRIVATE_ASSUME(condition) ((void)0)
#define GP_PRIVATE_NOINLINE __declspec(noinline)
#define GP_PRIVATE_PURE
#endif

/* For the C++ fast paths that clang finds too long to inline, and that then take nearly twice the
 * time. A loop in C is slower with it. */
#if defined(__clang__) && defined(__cplusplus)
#define GP_PRIVATE_INLINED __attribute__((always_inline))
#else
#define GP_PRIVATE_INLINED
#endif

typedef void gp_private_end(void *object);

/* A read that the compiler cannot pair with a later store of the same value and remove. */
static inline size_t gp_private_reload(const size_t *value) {
    return *(const volatile size_t *)value;
}

/* A checked pool numbers its objects. Each number, or slot, has a mark of one byte. */
#define GP_PRIVATE_NO_SLOT SIZE_MAX
enum {
    GP_PRIVATE_MARK_VACANT, /* no chunk has the slot */
    GP_PRIVATE_MARK_UNUSED, /* never handed out, or about to be released */
    GP_PRIVATE_MARK_IDLE,
    GP_PRIVATE_MARK_HELD,       /* counted as live, but its use is ending */
    GP_PRIVATE_MARK_LIVE = 0x80 /* the only one with its top bit, which a walk gathers */
};

/* Objects that lie side by side and have consecutive slots, so that arithmetic finds those. */
typedef struct gp_private_window {
    uintptr_t start;
    size_t count, first_slot;
} gp_private_window;

typedef struct gp_private_chunk_map {
    struct gp_chunk_map_entry *entries;
    uintptr_t granule_mask; /* clears an address's bits within its granule */
    uint64_t multiplier;
    size_t home_mask; /* the capacity less 2: a search starts at an even place */
    size_t count;
} gp_private_chunk_map;

typedef struct gp_private_store {
    unsigned char *marks;
    gp_private_window window; /* the range, or the only chunk, or nothing */
    uintptr_t stride_inverse;
    unsigned char stride_shift;
    bool watched;    /* by AddressSanitizer or Valgrind's Memcheck */
    bool intercepts; /* each get and return has more to do than move a pointer */
    bool closing;
    size_t layout; /* changes whenever the marks move or a chunk leaves */
    size_t slot_count, mark_capacity;
    size_t first_vacant;      /* where the search for vacant slots starts */
    gp_private_chunk_map map; /* finds the chunks outside the window */
    struct gp_range *range;   /* or NULL */
    gp_pool_desc desc;        /* with its defaults filled in */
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
} gp_private_store;

/* The object's index after `start` if it lies a whole number of strides on, and otherwise more than
 * any pool holds. So one comparison refuses addresses before, after and inside objects. */
static inline size_t gp_private_store_index(const gp_private_store *store, uintptr_t start,
                                            const void *object) {
    const unsigned last_bit = sizeof(uintptr_t) * 8 - 1;
    uintptr_t product = ((uintptr_t)object - start) * store->stride_inverse;
    unsigned shift = store->stride_shift;
    return (product >> (shift & last_bit)) | (product << ((0u - shift) & last_bit));
}

GP_API GP_PRIVATE_PURE size_t gp_private_store_search_slot(const gp_private_store *store,
                                                           const void *object);

/* The slot of a checked pool's object. For any other address it gives GP_PRIVATE_NO_SLOT, or a slot
 * that is vacant or unused. It never reads through the pointer. */
static inline size_t gp_private_store_slot(const gp_private_store *store, const void *object) {
    size_t index = gp_private_store_index(store, store->window.start, object);
    if (GP_PRIVATE_LIKELY(index < store->window.count)) {
        size_t slot = store->window.first_slot + index;
        GP_PRIVATE_ASSUME(slot != GP_PRIVATE_NO_SLOT);
        return slot;
    }
    return gp_private_store_search_slot(store, object);
}

#ifdef __cplusplus
}
#endif

#endif
