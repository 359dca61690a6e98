#include "pools.h"

#include <gamepool/stack.h>

#include <errno.h>
#include <pthread.h>

enum {
    MOST_BATCH = 128,
    BATCH_BYTES = 32 << 10,
    BATCHES_KEPT = 8 /* by a thread, for each pool */
};

typedef struct pool_depot {
    pthread_mutex_t lock;
    gp_stack stack;
    uintptr_t next, end; /* the unused part of its range */
    size_t batch;
} pool_depot;

pb_pool_map pb_pools;
_Thread_local pb_idle_list pb_idle[PB_MOST_POOLS + 1];

static pool_depot depots[PB_MOST_POOLS + 1];
static pb_scoreboard *board;
static pthread_key_t thread_end;
static _Thread_local enum {
    THREAD_NEW,
    THREAD_KEEPS,
    THREAD_ENDED
} thread_state;

static void *take_from_range(void *user, size_t bytes, size_t alignment) {
    pool_depot *depot = user;
    const uintptr_t start = (depot->next + alignment - 1) & ~(alignment - 1);
    if (start > depot->end || bytes > depot->end - start) {
        return NULL;
    }
    depot->next = start + bytes;
    return (void *)start;
}

/* Only outgrown bookkeeping comes back, which doubles, so its addresses need no reuse. */
static void release_pages(void *user, void *block, size_t bytes, size_t alignment) {
    (void)user, (void)alignment;
    const uintptr_t page = (uintptr_t)getpagesize();
    const uintptr_t start = ((uintptr_t)block + page - 1) / page * page;
    const uintptr_t end = ((uintptr_t)block + bytes) / page * page;
    if (start < end) {
        madvise((void *)start, end - start, MADV_DONTNEED);
    }
}

static void hand_back(size_t pool, size_t most) {
    pool_depot *depot = &depots[pool];
    pthread_mutex_lock(&depot->lock);
    for (void *block; most > 0 && (block = pb_pool_get_quickly(pool)) != NULL; most--) {
        gp_stack_return(&depot->stack, block);
    }
    pthread_mutex_unlock(&depot->lock);
}

/* Later calls of this thread, as from other destructors, go straight to the stacks. */
static void end_thread(void *unused) {
    (void)unused;
    thread_state = THREAD_ENDED;
    for (size_t pool = 1; pool < pb_pools.count; pool++) {
        hand_back(pool, SIZE_MAX);
        pb_idle[pool].room = 0;
    }
}

static bool thread_keeps_blocks(void) {
    if (thread_state == THREAD_NEW) {
        thread_state = THREAD_KEEPS;
        for (size_t pool = 1; pool < pb_pools.count; pool++) {
            pb_idle[pool].room = BATCHES_KEPT * depots[pool].batch;
        }
        pthread_setspecific(thread_end, &thread_end);
        if (board != NULL) {
            board->pools_served = true;
        }
    }
    return thread_state == THREAD_KEEPS;
}

void *pb_pool_get_slowly(size_t pool) {
    const int saved_errno = errno;
    pool_depot *depot = &depots[pool];
    void *blocks[MOST_BATCH];
    const size_t wanted = thread_keeps_blocks() ? depot->batch : 1;
    pthread_mutex_lock(&depot->lock);
    size_t count = gp_stack_get_many(&depot->stack, blocks, wanted);
    pthread_mutex_unlock(&depot->lock);
    errno = saved_errno;
    for (; count > 1; count--) {
        pb_pool_put(pool, blocks[count - 1]);
    }
    return count > 0 ? blocks[0] : NULL;
}

void pb_pool_put_slowly(size_t pool, void *block) {
    const bool keeps = thread_keeps_blocks();
    pb_idle_list *idle = &pb_idle[pool];
    *(void **)block = idle->first;
    idle->first = block;
    if (idle->room-- == 0) {
        hand_back(pool, keeps ? depots[pool].batch : 1);
    }
}

static void lock_all(void) {
    for (size_t pool = 1; pool < pb_pools.count; pool++) {
        pthread_mutex_lock(&depots[pool].lock);
    }
}

static void unlock_all(void) {
    for (size_t pool = 1; pool < pb_pools.count; pool++) {
        pthread_mutex_unlock(&depots[pool].lock);
    }
}

static bool open_pool(size_t pool, uintptr_t start, size_t bytes, size_t capacity) {
    pool_depot *depot = &depots[pool];
    const size_t batch = BATCH_BYTES / bytes;
    *depot = (pool_depot){.lock = PTHREAD_MUTEX_INITIALIZER,
                          /* Ranges that started alike would share the same sets of the caches. */
                          .next = start + pool * 4544,
                          .end = start + ((size_t)1 << PB_RANGE_SHIFT),
                          .batch = batch < MOST_BATCH ? batch : MOST_BATCH};
    const gp_pool_desc desc = {.object_size = bytes,
                               .capacity = capacity,
                               .allocator = {take_from_range, release_pages, depot}};
    pb_pools.bytes[pool] = (uint32_t)bytes;
    return gp_stack_init(&depot->stack, &desc) == GP_OK;
}

static size_t count_items(const char *list) {
    size_t count = 1;
    for (; *list != '\0' && count < PB_MOST_POOLS; list++) {
        if (*list == ',') {
            count++;
        }
    }
    return count;
}

/* Gives the number of pools, pool 0 included. */
static size_t open_listed_pools(char *list, size_t item_count) {
    size_t count = 1;
    for (size_t i = 0; i < item_count; i++) {
        const size_t size_class = pb_size_class(strtoull(list, &list, 10));
        const size_t capacity = *list == ':' ? strtoull(list + 1, &list, 10) : 0;
        if (*list == ',') {
            list++;
        }
        const uintptr_t start = pb_pools.start + (count << PB_RANGE_SHIFT);
        if (size_class < PB_SIZE_CLASSES &&
            open_pool(count, start, (size_class + 1) * PB_SIZE_STEP, capacity)) {
            count++;
        }
    }
    return count;
}

/* Without the addresses, as under a limit on them, every call is passed on. */
__attribute__((constructor)) static void open_pools(void) {
    char *list = getenv(PB_POOLS_VARIABLE);
    if (list == NULL) {
        return;
    }
    const size_t wanted = count_items(list);
    char *ranges = mmap(NULL, wanted << PB_RANGE_SHIFT, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (ranges == MAP_FAILED || pthread_key_create(&thread_end, end_thread) != 0) {
        return;
    }
    board = pb_scoreboard_find();
    pthread_atfork(lock_all, unlock_all, unlock_all);
    pb_pools.start = (uintptr_t)ranges - ((size_t)1 << PB_RANGE_SHIFT);
    pb_pools.count = open_listed_pools(list, wanted);
    for (size_t pool = 1; pool < pb_pools.count; pool++) {
        pb_pools.of_class[pb_size_class(pb_pools.bytes[pool])] = (uint8_t)pool;
    }
}
