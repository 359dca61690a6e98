/* Takes what a game reports of its own heaps, through poolbench_heap.h and poolbench_pool.h. The
 * collector matches frees to objects, so nothing here takes a lock or keeps an object. */
#include "heaps.h"

#include "hooking/hook.h"
#include "stacks.h"

#include <gamepool/common.h>

#include <string.h>

enum {
    SENT_NAMES = 1 << 12,
    MOST_POOLS = 1 << 14,
    /* Linux puts no object below this, so a pool whose first key is lower numbers its objects. */
    LOWEST_ADDRESS = 1 << 22,
    ROW_BITS = 40
};

typedef struct reported_pool {
    gp_observer observer;
    _Atomic(const void *) pool; /* set last */
    size_t size;
    _Atomic sc_heap_kind kind; /* SC_HEAP_ENGINE until its first event */
    char type[PB_NAME_BYTES];
} reported_pool;

/* Each key with the channel's serial added, since a forked child must tell its names again. */
static _Atomic uint64_t sent_names[SENT_NAMES];

static reported_pool pools[MOST_POOLS];
static _Atomic size_t pool_count;

__attribute__((noinline)) void pb_send_name(pb_connection *connection, sc_slot_kind kind,
                                            uint64_t first, uint64_t second, const char *name) {
    uint64_t words[2 + PB_NAME_BYTES / 8] = {first, second};
    const size_t length = strnlen(name, PB_NAME_BYTES - 1);
    memcpy(&words[2], name, length);
    pb_send_message(connection, kind, words, 2 + length / 8 + 1);
}

/* Tells the collector a name that is new, and gives the key that stands for it, which is not 0. */
static uint64_t name_key(pb_connection *connection, sc_slot_kind slot, sc_heap_kind kind,
                         const char *name) {
    const uint64_t key = pb_key_of_name((uint64_t)slot << 8 | kind, name);
    _Atomic uint64_t *sent = &sent_names[(key >> 48) % SENT_NAMES];
    if (atomic_load_explicit(sent, memory_order_acquire) != key + connection->serial) {
        pb_send_name(connection, slot, key, kind, name);
        atomic_store(sent, key + connection->serial);
    }
    return key;
}

/* One report, from its start to its end. */
typedef struct report {
    pb_call call;
    uint64_t heap_key;
} report;

/* Gives false, and needs no pb_call_end, if the game is not being recorded. The engine's own work
 * is over, so the call has no time of its own. */
static bool begin_report(report *made, sc_heap_kind kind, const char *heap) {
    if (!pb_call_begin(&made->call)) {
        return false;
    }
    pb_call_start(&made->call);
    pb_call_stop(&made->call);
    const char *name = heap != NULL && heap[0] != '\0' ? heap : "unnamed";
    made->heap_key = name_key(made->call.connection, SC_SLOT_HEAP, kind, name);
    return true;
}

static void end_with_object(report *made, uintptr_t address, size_t size, const char *type,
                            pb_caller caller) {
    pb_connection *connection = made->call.connection;
    uint64_t words[] = {address, made->heap_key, pb_stack_key(connection, caller), size, 0};
    if (type != NULL && type[0] != '\0') {
        words[4] = name_key(connection, SC_SLOT_TYPE, SC_HEAP_ENGINE, type);
    }
    pb_send_message(connection, SC_SLOT_OBJECT, words, sizeof words / sizeof *words);
    pb_call_end(&made->call);
}

static void end_with_slot(report *made, sc_slot_kind kind, uint64_t first, uint64_t last) {
    pb_send_slot(made->call.connection, kind, first, made->heap_key, last);
    pb_call_end(&made->call);
}

/* Its stack is for naming the free if it matches nothing. */
static void end_with_free(report *made, uintptr_t address, pb_caller caller) {
    end_with_slot(made, SC_SLOT_OBJECT_FREE, address, pb_stack_key(made->call.connection, caller));
}

static void on_alloc(const char *heap, uintptr_t address, size_t size, const char *type) {
    report made;
    if (address != 0 && begin_report(&made, SC_HEAP_ENGINE, heap)) {
        end_with_object(&made, address, size, type, PB_CALLER());
    }
}

static void on_free(const char *heap, uintptr_t address) {
    report made;
    if (address != 0 && begin_report(&made, SC_HEAP_ENGINE, heap)) {
        end_with_free(&made, address, PB_CALLER());
    }
}

static void on_free_range(const char *heap, uintptr_t begin, uintptr_t end) {
    report made;
    if (begin_report(&made, SC_HEAP_ENGINE, heap)) {
        end_with_slot(&made, SC_SLOT_RANGE_FREE, begin, end);
    }
}

static bool begin_pool_report(report *made, reported_pool *pool, uint64_t key) {
    sc_heap_kind kind = atomic_load_explicit(&pool->kind, memory_order_relaxed);
    if (kind == SC_HEAP_ENGINE) {
        kind = key < LOWEST_ADDRESS ? SC_HEAP_ROWS : SC_HEAP_POOLS;
        atomic_store(&pool->kind, kind);
    }
    return begin_report(made, kind, kind == SC_HEAP_ROWS ? "gamepool rows" : "gamepool");
}

/* All pools with rows share a heap, in which each has a range. */
static uint64_t address_in(const reported_pool *pool, uint64_t key) {
    const bool has_rows = atomic_load_explicit(&pool->kind, memory_order_relaxed) == SC_HEAP_ROWS;
    return has_rows ? (uint64_t)(pool - pools) << ROW_BITS | key : key;
}

static void on_get(uint64_t key, void *user) {
    reported_pool *pool = user;
    report made;
    if (begin_pool_report(&made, pool, key)) {
        end_with_object(&made, address_in(pool, key), pool->size, pool->type, PB_CALLER());
    }
}

static void on_return(uint64_t key, void *pool) {
    report made;
    if (begin_pool_report(&made, pool, key)) {
        end_with_free(&made, address_in(pool, key), PB_CALLER());
    }
}

static void on_move(size_t from_row, size_t to_row, void *pool) {
    report made;
    if (begin_pool_report(&made, pool, from_row)) {
        end_with_slot(&made, SC_SLOT_OBJECT_MOVE, address_in(pool, from_row),
                      address_in(pool, to_row));
    }
}

/* We are not told of a pool's end, so one that is made again in its place takes its observer. */
static const void *pool_observer(const void *pool, size_t size, const char *type) {
    type = type != NULL ? type : "";
    const size_t count = atomic_load(&pool_count);
    for (size_t i = 0; i < count && i < MOST_POOLS; i++) {
        reported_pool *known = &pools[i];
        if (atomic_load(&known->pool) == pool && known->size == size &&
            strncmp(known->type, type, PB_NAME_BYTES - 1) == 0) {
            atomic_store(&known->kind, SC_HEAP_ENGINE);
            return &known->observer;
        }
    }
    const size_t index = count < MOST_POOLS ? atomic_fetch_add(&pool_count, 1) : count;
    if (index >= MOST_POOLS) {
        return NULL;
    }
    reported_pool *made = &pools[index];
    made->observer = (gp_observer){on_get, on_return, on_move, made};
    made->size = size;
    memcpy(made->type, type, strnlen(type, PB_NAME_BYTES - 1));
    atomic_store(&made->pool, pool);
    return &made->observer;
}

/* What poolbench_heap.h looks up. Games keep their copies of it, so add only to the end. */
typedef struct poolbench_heap_calls {
    void (*add)(const char *heap, uintptr_t address, size_t size, const char *type);
    void (*end)(const char *heap, uintptr_t address);
    void (*end_range)(const char *heap, uintptr_t begin, uintptr_t end);
    const void *(*pool_observer)(const void *pool, size_t size, const char *type);
} poolbench_heap_calls;

PB_EXPORT extern const poolbench_heap_calls poolbench_recorder_heaps;
const poolbench_heap_calls poolbench_recorder_heaps = {on_alloc, on_free, on_free_range,
                                                       pool_observer};
