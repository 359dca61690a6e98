/* What every pool shares: status codes, statistics, handles and the backing allocator. */
#ifndef GAMEPOOL_COMMON_H
#define GAMEPOOL_COMMON_H

#include <gamepool/version.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A call that fails leaves its pool as it was, and usable. */
typedef enum gp_status {
    GP_OK = 0,
    GP_ERROR_ARGUMENT,      /* a null pointer, or settings that contradict each other */
    GP_ERROR_SIZE,          /* a size of zero, or a size or count that overflows */
    GP_ERROR_ALIGNMENT,     /* not a power of two */
    GP_ERROR_MEMORY,        /* the backing allocator or the caller's buffer ran out */
    GP_ERROR_LIMIT,         /* a live limit or a fixed capacity was reached */
    GP_ERROR_DOUBLE_RETURN, /* the object is already idle */
    GP_ERROR_FOREIGN,       /* not the start of one of this pool's objects */
    GP_ERROR_STALE,         /* the handle is null, or its object was returned */
    GP_ERROR_RANGE,         /* the index is not below the live count */
    GP_ERROR_NOT_FOUND,     /* no such key, name or component */
    GP_ERROR_EXISTS,        /* the key, name or component is already there */
    GP_ERROR_BUSY,          /* the change would disturb an iteration or a hook in progress */
    GP_ERROR_THREAD,        /* the object belongs to another thread */
    GP_ERROR_WRITE          /* the caller's write callback failed */
} gp_status;

/* A static string that names the mistake. Never NULL. */
GP_API const char *gp_status_text(gp_status status);

typedef struct gp_stats {
    size_t live;           /* objects handed out */
    size_t idle;           /* objects that a get can have without growth */
    size_t peak_live;      /* the highest live count so far */
    size_t created;        /* objects ever made ready, trimmed ones included */
    size_t misses;         /* gets that found no idle object, so that the pool grew */
    size_t refusals;       /* gets turned down at a limit; these are not misses */
    size_t reserved_bytes; /* held from the backing allocator, bookkeeping included */
} gp_stats;

/* Where a pool's memory comes from. All-zero means the C library's heap. */
typedef struct gp_allocator {
    /* Gives NULL on failure. The alignment is a power of two. */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /* Receives the size and alignment that the block was allocated with. */
    void (*release)(void *user, void *block, size_t size, size_t alignment);
    void *user;
} gp_allocator;

/* Names an object without pointing at it. All-zero is null and never names one. */
typedef struct gp_handle {
    uint32_t index;
    uint32_t generation;
} gp_handle;

/* A handle that is not null may still be stale: only its pool knows. */
static inline bool gp_handle_is_null(gp_handle handle) {
    return handle.generation == 0;
}

static inline bool gp_handle_equal(gp_handle a, gp_handle b) {
    return a.index == b.index && a.generation == b.generation;
}

/* For scripts, hash keys and user-data fields: the generation in the high half, the index in the
 * low one. Null packs to 0. */
static inline uint64_t gp_handle_pack(gp_handle handle) {
    return (uint64_t)handle.generation << 32 | handle.index;
}

static inline gp_handle gp_handle_unpack(uint64_t packed) {
    gp_handle handle = {(uint32_t)packed, (uint32_t)(packed >> 32)};
    return handle;
}

/* Private, for gamepool.hpp: a number for a new pool of handles, counted from 1. Any thread. */
GP_API uint32_t gp_private_next_issuer(void);

/* A return that a pool refused. */
typedef struct gp_misuse {
    gp_status status; /* what the call is about to give */
    void *object;     /* the pointer that it was given, which may point anywhere; or NULL */
    gp_handle handle; /* the handle or entity that it was given; or null */
} gp_misuse;

/* Runs within the refused call, on its thread, with the pool unchanged and no lock held. */
typedef void gp_misuse_hook(const gp_misuse *misuse, void *user);

/* The size and alignment of a type, as the first fields of a description:
 * gp_pool_desc desc = {GP_OBJECT_TYPE(bullet), .capacity = 256}; */
#if defined(__cplusplus) && !defined(__cpp_designated_initializers)
#define GP_OBJECT_TYPE(...) sizeof(__VA_ARGS__), alignof(__VA_ARGS__)
#elif defined(__cplusplus)
#define GP_OBJECT_TYPE(...) .object_size = sizeof(__VA_ARGS__), .alignment = alignof(__VA_ARGS__)
#else
#define GP_OBJECT_TYPE(...) .object_size = sizeof(__VA_ARGS__), .alignment = _Alignof(__VA_ARGS__)
#endif

/* Hears each get after it and each return before it, on the thread that makes it, and must not use
 * the pool. A key is unique among the pool's live objects. All three functions are required. */
typedef struct gp_observer {
    void (*on_get)(uint64_t key, void *user);
    void (*on_return)(uint64_t key, void *user);
    /* Where keys are rows: a live object has moved to a row that was just returned. */
    void (*on_move)(size_t from_row, size_t to_row, void *user);
    void *user;
} gp_observer;

/* What a pool promises of its objects. The event log tells `poolbench tune`. */
typedef enum gp_pool_kind {
    GP_POOL_ANY = 0, /* nothing: they may move, or are known by handles */
    GP_POOL_STABLE,  /* they keep their addresses */
    GP_POOL_SHARED,  /* and any thread may get and return them */
    GP_POOL_ENTITIES
} gp_pool_kind;

/* Any pool, as the warmer and the diagnostics see it. Each pool's gp_*_ref call makes one. It
 * borrows the pool, which must stay where it is for as long as the reference is used. For a pool of
 * your own, fill one in: only `stats` is required. */
typedef struct gp_pool_ref {
    void *pool;
    gp_stats (*stats)(void *pool);
    /* Makes live plus idle at least `capacity`. NULL for a pool that cannot grow. */
    gp_status (*prewarm)(void *pool, size_t capacity);
    /* Borrows an observer until called with NULL, and closes the pool's fast paths meanwhile. No
     * other thread may be using the pool. GP_ERROR_EXISTS if it has one. May be NULL. */
    gp_status (*observe)(void *pool, const gp_observer *observer);
    size_t object_size; /* 0 where there is no one size */
    gp_pool_kind kind;
} gp_pool_ref;

/* Private. The word must not be zero. */
static inline unsigned gp_private_lowest_bit(uint64_t word) {
#if defined(__GNUC__) || defined(__clang__)
    return (unsigned)__builtin_ctzll(word);
#else
    unsigned long bit;
    if (_BitScanForward(&bit, (unsigned long)word)) {
        return bit;
    }
    _BitScanForward(&bit, (unsigned long)(word >> 32));
    return bit + 32;
#endif
}

#ifdef __cplusplus
}
#endif

#endif
