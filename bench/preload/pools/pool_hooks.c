/* Serves the pooled sizes, and passes the rest on. Blocks are aligned to 16, so the calls that name
 * an alignment are left alone; every call that can be given a block is taken. */
#include "hooking/hook.h"
#include "pools.h"

#include <string.h>

static void *get(size_t pool) {
    void *block = pb_pool_get_quickly(pool);
    return block != NULL || pool == 0 ? block : pb_pool_get_slowly(pool);
}

/* A second argument, such as std::nothrow, passes through in its register. */
typedef void *allocation(size_t, size_t);

static __attribute__((noinline)) void *allocate_slowly(size_t bytes, size_t more,
                                                       allocation *real) {
    void *block = get(pb_pool_for(bytes));
    return block != NULL ? block : real(bytes, more);
}

static inline void *allocate(allocation *real, size_t bytes, size_t more) {
    const size_t pool = pb_pool_for(bytes);
    if (pool == 0) {
        return real(bytes, more);
    }
    void *block = pb_pool_get_quickly(pool);
    return block != NULL ? block : allocate_slowly(bytes, more, real);
}

static inline void release(void (*real)(void *, size_t, size_t), void *block, size_t a, size_t b) {
    const size_t pool = pb_pool_of(block);
    if (pool == 0) {
        real(block, a, b);
    } else {
        pb_pool_put(pool, block);
    }
}

static __attribute__((noinline)) void *allocate_zeroed(allocation *real, size_t count,
                                                       size_t size) {
    size_t bytes;
    void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : get(pb_pool_for(bytes));
    return block != NULL ? memset(block, 0, bytes) : real(count, size);
}

typedef void *resizing(void *, size_t, size_t);

/* `a` and `b` are the real call's own arguments, which come to `bytes`. */
static __attribute__((noinline)) void *resize(resizing *real, void *old, size_t a, size_t b,
                                              size_t bytes) {
    const size_t from = pb_pool_of(old);
    const size_t to = pb_pool_for(bytes);
    if (from == 0 && old != NULL) {
        return real(old, a, b);
    }
    if (from != 0 && bytes == 0) {
        pb_pool_put(from, old);
        return NULL;
    }
    if (from != 0 && from == to) {
        return old;
    }
    void *block = get(to);
    block = block != NULL ? block : real(NULL, a, b);
    if (block != NULL && old != NULL) {
        memcpy(block, old, bytes < pb_pools.bytes[from] ? bytes : pb_pools.bytes[from]);
        pb_pool_put(from, old);
    }
    return block;
}

static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

static size_t usable_size(size_t (*real)(void *), void *block) {
    const size_t pool = pb_pool_of(block);
    return pool != 0 ? pb_pools.bytes[pool] : real(block);
}

#define ALLOCATE(name, filter)                                                                     \
    PB_HOOK(name, allocate, filter, void *, (size_t bytes, size_t more), (bytes, more))
#define RELEASE(name, filter)                                                                      \
    PB_HOOK_VOID(name, release, filter, (void *block, size_t a, size_t b), (block, a, b))

ALLOCATE(malloc, NULL)
PB_HOOK(calloc, allocate_zeroed, NULL, void *, (size_t count, size_t size), (count, size))
PB_HOOK(realloc, resize, NULL, void *, (void *old, size_t a, size_t b), (old, a, b, a))
PB_HOOK(reallocarray, resize, NULL, void *, (void *old, size_t a, size_t b),
        (old, a, b, product(a, b)))
PB_HOOK(malloc_usable_size, usable_size, NULL, size_t, (void *block), (block))
RELEASE(free, NULL)
RELEASE(cfree, NULL)
RELEASE(__libc_free, NULL)
RELEASE(free_sized, NULL)
RELEASE(dallocx, pb_replaces_malloc)
RELEASE(sdallocx, pb_replaces_malloc)

/* The C++ runtime's operators call malloc and free. Other mallocs' do not. */
#define OPERATORS(new_, delete_)                                                                   \
    ALLOCATE(new_, pb_replaces_malloc)                                                             \
    ALLOCATE(new_##RKSt9nothrow_t, pb_replaces_malloc)                                             \
    RELEASE(delete_, pb_replaces_malloc)                                                           \
    RELEASE(delete_##m, pb_replaces_malloc)                                                        \
    RELEASE(delete_##RKSt9nothrow_t, pb_replaces_malloc)

OPERATORS(_Znwm, _ZdlPv)
OPERATORS(_Znam, _ZdaPv)
