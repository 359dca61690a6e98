/* The arena's blocks. Those of a frame are chained in the order of their use, so a frame that
 * repeats an earlier one's gets finds each block where it needs it. */
#include <gamepool/arena.h>

#include "sanitizer.h"
#include "store.h"

#define ARENA_FIRST_BYTES ((size_t)4096)
/* A warmer's budget is meant for objects, and would make blocks too small to serve a get. */
#define ARENA_WARMER_BYTES ((size_t)65536)
#define ARENA_BUFFER_OVERHEAD_BYTES ((size_t)64)

/* Follows its bytes, which therefore start on a cache line. */
typedef struct gp_private_arena_block {
    unsigned char *bytes;
    size_t size;
    size_t live_before; /* while it is in use: the sizes of the blocks before it */
    struct gp_private_arena_block *next, *previous;
} arena_block;

typedef gp_private_arena_chain arena_chain;

static size_t arena_chain_count(const gp_arena *arena) {
    return arena->desc.double_buffered ? 2 : 1;
}

static size_t arena_live(const gp_arena *arena) {
    const arena_block *block = arena->block;
    return block != NULL ? block->live_before + (arena->cursor - (uintptr_t)block->bytes) : 0;
}

/* Either frame must fit, so the smaller one counts. */
static size_t arena_capacity(const gp_arena *arena) {
    return gp_size_min(arena->chains[0].capacity_bytes,
                       arena->chains[arena_chain_count(arena) - 1].capacity_bytes);
}

static void arena_move_cursor(gp_arena *arena, arena_block *block, size_t offset) {
    arena->block = block;
    arena->cursor = block != NULL ? (uintptr_t)block->bytes + offset : 0;
    arena->limit = block != NULL && !arena->watched ? (uintptr_t)block->bytes + block->size : 0;
}

/* The first of this frame's blocks that hold nothing. The rest follow it. */
static arena_block *arena_first_spare(const gp_arena *arena) {
    return arena->block != NULL ? arena->block->next : arena->chains[0].first;
}

/* Makes the cursor's block a spare one, if nothing was got from it. */
static void arena_leave_unused_block(gp_arena *arena) {
    arena_block *block = arena->block;
    if (block != NULL && block->previous == NULL && arena->cursor == (uintptr_t)block->bytes) {
        arena_move_cursor(arena, NULL, 0);
    }
}

static void arena_link(arena_chain *chain, arena_block *after, arena_block *block) {
    arena_block **link = after != NULL ? &after->next : &chain->first;
    block->previous = after;
    block->next = *link;
    *link = block;
    if (block->next != NULL) {
        block->next->previous = block;
    }
    chain->capacity_bytes += block->size;
}

static void arena_unlink(arena_chain *chain, const arena_block *block) {
    *(block->previous != NULL ? &block->previous->next : &chain->first) = block->next;
    if (block->next != NULL) {
        block->next->previous = block->previous;
    }
    chain->capacity_bytes -= block->size;
}

static size_t arena_block_bytes(size_t size) {
    return gp_size_add(gp_size_align(size, sizeof(void *)), sizeof(arena_block));
}

static arena_block *arena_format(const gp_arena *arena, unsigned char *bytes, size_t size) {
    uintptr_t header = ((uintptr_t)bytes + size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    arena_block *block = (arena_block *)header;
    *block = (arena_block){.bytes = bytes, .size = size};
    if (arena->watched) {
        gp_sanitizer_forbid(bytes, header - (uintptr_t)bytes);
    }
    return block;
}

static arena_block *arena_make_block(gp_arena *arena, size_t size, bool resident) {
    size_t bytes = arena_block_bytes(size);
    unsigned char *memory = gp_allocate(&arena->desc.allocator, bytes, GP_CACHE_LINE);
    if (memory == NULL) {
        return NULL;
    }
    if (resident) {
        gp_advise(&arena->desc.allocator, memory, bytes, GP_PAGES_HUGE);
        gp_store_touch(memory, bytes);
    }
    arena->reserved_bytes += bytes;
    return arena_format(arena, memory, size);
}

static void arena_release_block(gp_arena *arena, const arena_block *block) {
    if (arena->watched) {
        gp_sanitizer_allow(block->bytes, (uintptr_t)block - (uintptr_t)block->bytes);
    }
    if (arena->desc.buffer == NULL) {
        size_t bytes = arena_block_bytes(block->size);
        arena->reserved_bytes -= bytes;
        gp_release(&arena->desc.allocator, block->bytes, bytes, GP_CACHE_LINE);
    }
}

/* Releases a block and all that follow it. */
static void arena_release_from(gp_arena *arena, arena_chain *chain, arena_block *block) {
    for (arena_block *next; block != NULL; block = next) {
        next = block->next;
        arena_unlink(chain, block);
        arena_release_block(arena, block);
    }
}

static size_t arena_padding(uintptr_t address, size_t alignment) {
    return (0 - address) & (alignment - 1);
}

static bool arena_fits(const arena_block *block, uintptr_t from, size_t size, size_t alignment) {
    size_t room = (uintptr_t)block->bytes + block->size - from;
    return gp_size_add(arena_padding(from, alignment), size) <= room;
}

/* An allocator with a budget may refuse a doubling and still have room for the get. */
static arena_block *arena_make_largest_block(gp_arena *arena, size_t needed, size_t wanted) {
    arena_block *block = arena_make_block(arena, wanted, false);
    while (block == NULL && wanted > needed) {
        wanted = gp_size_max(wanted / 2, needed);
        block = arena_make_block(arena, wanted, false);
    }
    return block;
}

/* The new block replaces the spare ones, of which none was large enough. Gets that keep getting
 * larger therefore leave no trail of useless blocks. */
static arena_block *arena_grow(gp_arena *arena, size_t size, size_t alignment) {
    const gp_arena_desc *desc = &arena->desc;
    arena_chain *chain = &arena->chains[0];
    size_t kept = arena->block != NULL ? arena->block->live_before + arena->block->size : 0;
    size_t needed = gp_size_add(size, alignment - gp_size_min(alignment, GP_CACHE_LINE));
    size_t room = desc->max_bytes != 0 ? desc->max_bytes - kept : SIZE_MAX;
    if (desc->buffer != NULL || needed > room || room == 0) {
        arena->refusals++;
        return NULL;
    }
    size_t step = desc->growth_bytes != 0 ? desc->growth_bytes
                                          : gp_size_max(chain->capacity_bytes, ARENA_FIRST_BYTES);
    size_t wanted = gp_size_max(needed, gp_size_add(chain->capacity_bytes - kept, step));
    arena_block *block = arena_make_largest_block(arena, needed, gp_size_min(wanted, room));
    if (block == NULL) {
        return NULL;
    }
    arena->misses++;
    size_t capacity = arena_capacity(arena);
    arena_release_from(arena, chain, arena_first_spare(arena));
    arena_link(chain, arena->block, block);
    arena->created_bytes += gp_size_max(arena_capacity(arena), capacity) - capacity;
    return block;
}

static bool arena_enter_next_block(gp_arena *arena, size_t size, size_t alignment) {
    arena_leave_unused_block(arena);
    arena_block *block = arena_first_spare(arena);
    while (block != NULL && !arena_fits(block, (uintptr_t)block->bytes, size, alignment)) {
        block = block->next;
    }
    if (block != NULL) {
        arena_unlink(&arena->chains[0], block);
        arena_link(&arena->chains[0], arena->block, block);
    } else if (arena->frame == 0 || (block = arena_grow(arena, size, alignment)) == NULL) {
        return false;
    }
    block->live_before = arena->block != NULL ? arena->block->live_before + arena->block->size : 0;
    arena_move_cursor(arena, block, 0);
    return true;
}

void *gp_private_arena_get(gp_arena *arena, size_t size, size_t alignment) {
    size = gp_size_max(size, 1);
    if ((arena->block == NULL || !arena_fits(arena->block, arena->cursor, size, alignment)) &&
        !arena_enter_next_block(arena, size, alignment)) {
        return NULL;
    }
    uintptr_t start = arena->cursor + arena_padding(arena->cursor, alignment);
    arena->cursor = start + size;
    if (arena->watched) {
        gp_sanitizer_allow((void *)start, size);
    }
    return (void *)start;
}

static void arena_forbid_from(const arena_block *block, size_t offset) {
    for (; block != NULL; block = block->next, offset = 0) {
        gp_sanitizer_forbid(block->bytes + offset,
                            (uintptr_t)block - (uintptr_t)block->bytes - offset);
    }
}

void gp_arena_reset(gp_arena *arena) {
    arena->peak_bytes = gp_size_max(arena->peak_bytes, arena_live(arena));
    arena->frame += arena->frame != 0;
    if (arena->desc.double_buffered) {
        arena_chain ended = arena->chains[0];
        arena->chains[0] = arena->chains[1];
        arena->chains[1] = ended;
    }
    arena_block *first = arena->chains[0].first;
    if (first != NULL) {
        first->live_before = 0;
    }
    arena_move_cursor(arena, first, 0);
    if (arena->watched) {
        arena_forbid_from(first, 0);
    }
}

gp_arena_position gp_arena_mark(const gp_arena *arena) {
    return (gp_arena_position){arena_live(arena), arena->frame};
}

gp_status gp_arena_rewind(gp_arena *arena, gp_arena_position mark) {
    size_t live = arena_live(arena);
    if (mark.frame != arena->frame || mark.live_bytes > live) {
        return GP_ERROR_STALE;
    }
    arena->peak_bytes = gp_size_max(arena->peak_bytes, live);
    arena_block *block = arena->block;
    if (block == NULL) {
        return GP_OK;
    }
    while (block->previous != NULL && block->live_before >= mark.live_bytes) {
        block = block->previous;
    }
    arena_move_cursor(arena, block, mark.live_bytes - block->live_before);
    if (arena->watched) {
        arena_forbid_from(block, mark.live_bytes - block->live_before);
    }
    return GP_OK;
}

static void arena_append(arena_chain *chain, arena_block *block) {
    arena_block *last = chain->first;
    while (last != NULL && last->next != NULL) {
        last = last->next;
    }
    arena_link(chain, last, block);
}

gp_status gp_arena_prewarm(gp_arena *arena, size_t capacity_bytes) {
    const gp_arena_desc *desc = &arena->desc;
    size_t capacity = arena_capacity(arena);
    if (capacity_bytes <= capacity) {
        return GP_OK;
    }
    if (arena->frame == 0) {
        return GP_ERROR_BUSY;
    }
    if (desc->buffer != NULL || (desc->max_bytes != 0 && capacity_bytes > desc->max_bytes)) {
        return GP_ERROR_LIMIT;
    }
    if (!gp_size_fits(arena_block_bytes(capacity_bytes))) {
        return GP_ERROR_SIZE;
    }
    arena_block *added[2] = {NULL, NULL};
    for (size_t i = 0; i < arena_chain_count(arena); i++) {
        size_t has = arena->chains[i].capacity_bytes;
        if (has < capacity_bytes &&
            (added[i] = arena_make_block(arena, capacity_bytes - has, true)) == NULL) {
            if (added[0] != NULL) {
                arena_release_block(arena, added[0]);
            }
            return GP_ERROR_MEMORY;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (added[i] != NULL) {
            arena_append(&arena->chains[i], added[i]);
        }
    }
    arena->created_bytes += capacity_bytes - capacity;
    return GP_OK;
}

size_t gp_arena_trim(gp_arena *arena, size_t keep_idle_bytes) {
    if (arena->desc.buffer != NULL) {
        return 0;
    }
    arena_leave_unused_block(arena);
    arena_chain *chain = &arena->chains[0];
    size_t least = gp_size_add(arena_live(arena), keep_idle_bytes);
    size_t capacity = chain->capacity_bytes;
    for (arena_block *block = arena_first_spare(arena), *next; block != NULL; block = next) {
        next = block->next;
        if (chain->capacity_bytes - block->size >= least) {
            arena_unlink(chain, block);
            arena_release_block(arena, block);
        }
    }
    return capacity - chain->capacity_bytes;
}

static gp_status arena_divide_buffer(gp_arena *arena) {
    const gp_arena_desc *desc = &arena->desc;
    size_t share = desc->buffer_size / arena_chain_count(arena);
    if (share <= ARENA_BUFFER_OVERHEAD_BYTES) {
        return GP_ERROR_MEMORY;
    }
    size_t size = share - ARENA_BUFFER_OVERHEAD_BYTES;
    size = desc->max_bytes != 0 ? gp_size_min(size, desc->max_bytes) : size;
    if (size < desc->capacity_bytes) {
        return GP_ERROR_MEMORY;
    }
    for (size_t i = 0; i < arena_chain_count(arena); i++) {
        unsigned char *bytes = (unsigned char *)desc->buffer + i * share;
        bytes += arena_padding((uintptr_t)bytes, 16);
        arena_link(&arena->chains[i], NULL, arena_format(arena, bytes, size));
    }
    arena->created_bytes = size;
    arena->reserved_bytes = desc->buffer_size;
    return GP_OK;
}

static bool arena_desc_contradicts(const gp_arena_desc *desc) {
    return !gp_allocator_is_valid(&desc->allocator) ||
           (desc->buffer != NULL ? desc->allocator.allocate != NULL : desc->buffer_size != 0) ||
           (desc->max_bytes != 0 && desc->capacity_bytes > desc->max_bytes);
}

gp_status gp_arena_init(gp_arena *arena, const gp_arena_desc *desc) {
    if (arena == NULL) {
        return GP_ERROR_ARGUMENT;
    }
    *arena = (gp_arena){0};
    gp_arena made = {.frame = 1, .watched = gp_sanitizer_is_watching()};
    if (desc != NULL) {
        made.desc = *desc;
    }
    if (arena_desc_contradicts(&made.desc)) {
        return GP_ERROR_ARGUMENT;
    }
    gp_status status = made.desc.buffer != NULL ? arena_divide_buffer(&made)
                                                : gp_arena_prewarm(&made, made.desc.capacity_bytes);
    if (status == GP_OK) {
        *arena = made;
    }
    return status;
}

size_t gp_arena_destroy(gp_arena *arena) {
    if (arena == NULL) {
        return 0;
    }
    size_t live = arena_live(arena);
    for (size_t i = 0; i < 2; i++) {
        arena_release_from(arena, &arena->chains[i], arena->chains[i].first);
    }
    *arena = (gp_arena){0};
    return live;
}

gp_stats gp_arena_stats(const gp_arena *arena) {
    size_t live = arena_live(arena);
    return (gp_stats){.live = live,
                      .idle = gp_size_max(arena_capacity(arena), live) - live,
                      .peak_live = gp_size_max(arena->peak_bytes, live),
                      .created = arena->created_bytes,
                      .misses = arena->misses,
                      .refusals = arena->refusals,
                      .reserved_bytes = arena->reserved_bytes};
}

static gp_stats arena_ref_stats(void *arena) {
    return gp_arena_stats(arena);
}

static gp_status arena_ref_prewarm(void *user, size_t capacity_bytes) {
    gp_arena *arena = user;
    size_t capacity = arena_capacity(arena);
    size_t ample = gp_size_add(capacity, ARENA_WARMER_BYTES);
    ample = arena->desc.max_bytes != 0 ? gp_size_min(ample, arena->desc.max_bytes) : ample;
    return capacity_bytes > capacity ? gp_arena_prewarm(arena, gp_size_max(capacity_bytes, ample))
                                     : GP_OK;
}

/* The log's rows are objects with a life each, of which an arena knows nothing. Refusing to join
 * would stop the log for the other pools too. */
static gp_status arena_ref_observe(void *arena, const gp_observer *observer) {
    (void)arena;
    (void)observer;
    return GP_OK;
}

gp_pool_ref gp_arena_ref(gp_arena *arena) {
    return (gp_pool_ref){.pool = arena,
                         .stats = arena_ref_stats,
                         .prewarm = arena->desc.buffer == NULL ? arena_ref_prewarm : NULL,
                         .observe = arena_ref_observe};
}

static void *arena_allocate(void *arena, size_t size, size_t alignment) {
    return gp_arena_get(arena, size, alignment);
}

static void arena_ignore_release(void *arena, void *block, size_t size, size_t alignment) {
    (void)arena;
    (void)block;
    (void)size;
    (void)alignment;
}

gp_allocator gp_arena_allocator(gp_arena *arena) {
    return (gp_allocator){arena_allocate, arena_ignore_release, arena};
}
