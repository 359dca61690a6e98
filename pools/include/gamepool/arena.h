/* The arena: memory of any size and alignment that all ends together. A get moves a cursor, and a
 * reset moves it back. For one thread at a time.
 *
 * Its statistics, its prewarm and its reference count bytes where other pools count objects.
 * AddressSanitizer and Valgrind report any use of memory that has not been got, or has been taken
 * back. */
#ifndef GAMEPOOL_ARENA_H
#define GAMEPOOL_ARENA_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default. Settings that contradict each other give GP_ERROR_ARGUMENT. */
typedef struct gp_arena_desc {
    size_t capacity_bytes; /* made ready at once, in one block; not above max_bytes */
    size_t max_bytes;      /* 0: grow on demand. Otherwise the capacity never passes this */
    size_t growth_bytes;   /* the least that a miss adds; 0 doubles the capacity */
    /* What is got before a reset lasts until the reset after that one. The arena then holds twice
     * the memory: its sizes and statistics, reserved_bytes aside, are those of one frame. */
    bool double_buffered;
    gp_allocator allocator;
    /* The caller's memory, of any alignment, borrowed until destroy. The arena uses all of it but
     * 64 bytes a frame, and never allocates, grows or trims. Not with allocator. */
    void *buffer;
    size_t buffer_size;
} gp_arena_desc;

/* A place to rewind to. The fields are private. */
typedef struct gp_arena_position {
    size_t live_bytes;
    uint64_t frame;
} gp_arena_position;

/* Private: the blocks that serve one frame. */
typedef struct gp_private_arena_chain {
    struct gp_private_arena_block *first;
    size_t capacity_bytes;
} gp_private_arena_chain;

/* The fields are private. The struct may be moved between calls, but not copied. */
typedef struct gp_arena {
    uintptr_t cursor;
    uintptr_t limit;                      /* a get is inline while it ends at or below this */
    struct gp_private_arena_block *block; /* holds the cursor; NULL before the frame's first */
    gp_private_arena_chain chains[2];     /* this frame's, and the previous one's */
    uint64_t frame;                       /* counted from 1; 0 once destroyed */
    size_t peak_bytes, created_bytes, misses, refusals, reserved_bytes;
    gp_arena_desc desc;
    bool watched; /* by AddressSanitizer or Valgrind's Memcheck */
} gp_arena;

/* A NULL description means all defaults. After a failure the arena holds nothing, its gets give
 * NULL, and destroying it is harmless. */
GP_API gp_status gp_arena_init(gp_arena *arena, const gp_arena_desc *desc);

/* Releases everything. Gives the bytes that were got since the last reset. */
GP_API size_t gp_arena_destroy(gp_arena *arena);

/* `size` indeterminate bytes, which stay where they are until a reset or a rewind takes them back.
 * An alignment of 0 means 16. Gives NULL at max_bytes, when memory runs out, and for an alignment
 * that is not a power of two. A size of 0 counts as 1. O(1). */
static inline void *gp_arena_get(gp_arena *arena, size_t size, size_t alignment);

/* gp_arena_get for `count` objects of a type, as a pointer to it. NULL if their size overflows. */
#define GP_ARENA_GET(arena, type, count)                                                           \
    ((type *)gp_arena_get((arena), gp_private_array_bytes((count), sizeof(type)),                  \
                          GP_PRIVATE_ALIGNOF(type)))

/* Ends the frame: takes back everything, or with double buffering what the frame before got. The
 * memory is kept for the next gets. O(1), and never allocates. */
GP_API void gp_arena_reset(gp_arena *arena);

/* Where the next get will start. */
GP_API gp_arena_position gp_arena_mark(const gp_arena *arena);

/* Takes back all that was got since the mark. Changes nothing and gives GP_ERROR_STALE for a mark
 * from before a reset, or beyond the cursor. Takes a step for each block that it leaves. */
GP_API gp_status gp_arena_rewind(gp_arena *arena, gp_arena_position mark);

/* Makes live plus idle at least `capacity_bytes`, by adding one block with its pages resident.
 * GP_ERROR_LIMIT if that is above max_bytes. A get never spans two blocks. To have a single block
 * again, reset, trim to 0, and prewarm to a little more than peak_live. */
GP_API gp_status gp_arena_prewarm(gp_arena *arena, size_t capacity_bytes);

/* Releases each unused block whose loss leaves at least `keep_idle_bytes` idle, and gives the
 * bytes released. With double buffering, the previous frame's blocks wait for a later trim. */
GP_API size_t gp_arena_trim(gp_arena *arena, size_t keep_idle_bytes);

/* O(1), in bytes. `live` includes padding, and the ends of blocks that a get did not fit. */
GP_API gp_stats gp_arena_stats(const gp_arena *arena);

/* For the warmer, which adds at least 64 KiB a step, and the diagnostics. An arena may be
 * registered while the event log is on, and writes no rows to it. */
GP_API gp_pool_ref gp_arena_ref(gp_arena *arena);

/* For the `allocator` of a pool that is destroyed before the arena's next reset. Its release does
 * nothing. The arena must stay where it is meanwhile. */
GP_API gp_allocator gp_arena_allocator(gp_arena *arena);

/* Private: the next block, growth and memory checkers. */
GP_API void *gp_private_arena_get(gp_arena *arena, size_t size, size_t alignment);

#ifdef __cplusplus
#define GP_PRIVATE_ALIGNOF(type) alignof(type)
#else
#define GP_PRIVATE_ALIGNOF(type) _Alignof(type)
#endif

static inline size_t gp_private_array_bytes(size_t count, size_t size) {
    return count <= SIZE_MAX / size ? count * size : SIZE_MAX;
}

/* For an alignment that is known to be a power of two. Shaped like gp_stack_get, so that a caller's
 * loop can keep the cursor in a register. */
static inline void *gp_private_arena_bump(gp_arena *arena, size_t size, size_t alignment) {
    uintptr_t cursor = arena->cursor;
    uintptr_t start = (cursor + (alignment - 1)) & ~(uintptr_t)(alignment - 1);
    uintptr_t end = start + size;
    void *block;
    /* The first two tests fail where a sum has wrapped around, and for a size of 0. */
    if (GP_PRIVATE_LIKELY(cursor <= start && start < end && end <= arena->limit)) {
        block = (void *)start;
        GP_PRIVATE_ASSUME(block != NULL);
        GP_PRIVATE_PREFETCH(block);
    } else {
        block = gp_private_arena_get(arena, size, alignment);
        end = *(const volatile uintptr_t *)&arena->cursor;
    }
    arena->cursor = end;
    return block;
}

static inline void *gp_arena_get(gp_arena *arena, size_t size, size_t alignment) {
    if ((alignment & (alignment - 1)) != 0) {
        return NULL;
    }
    return gp_private_arena_bump(arena, size, alignment != 0 ? alignment : 16);
}

#ifdef __cplusplus
}
#endif

#endif
