/* Stands in for the C allocator, and passes each call to the one that the game would have used. */
#include "blocks.h"

#include <string.h>

PB_HOOK_INLINE bool begin_allocation(pb_call *call) {
    if (!pb_call_begin(call)) {
        return false;
    }
    pb_call_start(call);
    return true;
}

PB_HOOK_INLINE void end_allocation(pb_call *call, const void *block, size_t bytes,
                                   pb_caller caller) {
    if (pb_this_thread.new_caller != NULL) {
        caller = pb_this_thread.new_caller;
        pb_this_thread.new_caller = NULL;
    }
    if (block != NULL) {
        pb_end_allocation(call, SC_SLOT_ALLOCATE, block, bytes, caller);
    } else {
        pb_call_end(call);
    }
}

/* Defines the hook of a function that gives a block of `bytes`, an expression that may use `block`.
 * `parameters` and `arguments` are lists in parentheses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK_ALLOCATE(name, filter, parameters, arguments, bytes)                                  \
    static __attribute__((noinline)) void *on_##name(void *(*real)parameters,                      \
                                                     PB_HOOK_LIST parameters) {                    \
        pb_call call;                                                                              \
        if (!begin_allocation(&call)) {                                                            \
            return real arguments;                                                                 \
        }                                                                                          \
        void *block = real arguments;                                                              \
        pb_call_stop(&call);                                                                       \
        end_allocation(&call, block, block != NULL ? bytes : 0, PB_CALLER());                      \
        return block;                                                                              \
    }                                                                                              \
    PB_HOOK(name, on_##name, filter, void *, parameters, arguments)

/* The same for one that gives `old` a new size. */
#define HOOK_RESIZE(name, parameters, arguments, bytes)                                            \
    static __attribute__((noinline)) void *on_##name(void *(*real)parameters,                      \
                                                     PB_HOOK_LIST parameters) {                    \
        pb_call call;                                                                              \
        if (!begin_resize(&call, old)) {                                                           \
            return real arguments;                                                                 \
        }                                                                                          \
        void *block = real arguments;                                                              \
        pb_call_stop(&call);                                                                       \
        end_resize(&call, old, block, bytes, PB_CALLER());                                         \
        return block;                                                                              \
    }                                                                                              \
    PB_HOOK(name, on_##name, NULL, void *, parameters, arguments)
// NOLINTEND(bugprone-macro-parentheses)

/* The old address needs its ticket before the call and the new one after, so this takes two. */
PB_HOOK_INLINE bool begin_resize(pb_call *call, const void *old) {
    if (!pb_call_begin(call)) {
        return false;
    }
    if (old != NULL) {
        pb_send_slot(call->connection, SC_SLOT_RESIZE_BEGIN, (uintptr_t)old, 0, 0);
    }
    pb_call_start(call);
    return true;
}

PB_HOOK_INLINE void end_resize(pb_call *call, const void *old, const void *block, size_t bytes,
                               pb_caller caller) {
    if (old == NULL) {
        end_allocation(call, block, bytes, caller);
    } else if (block == NULL && bytes != 0) {
        pb_send_slot(call->connection, SC_SLOT_RESIZE_FAILED, (uintptr_t)old, 0, 0);
        pb_call_end(call);
    } else {
        pb_end_allocation(call, SC_SLOT_RESIZE_END, block, bytes, caller);
    }
}

static size_t product(size_t count, size_t size) {
    size_t bytes;
    return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

HOOK_ALLOCATE(malloc, NULL, (size_t size), (size), size)
HOOK_ALLOCATE(calloc, NULL, (size_t count, size_t size), (count, size), product(count, size))
HOOK_ALLOCATE(aligned_alloc, NULL, (size_t align, size_t size), (align, size), size)
HOOK_ALLOCATE(memalign, NULL, (size_t align, size_t size), (align, size), size)
HOOK_ALLOCATE(valloc, NULL, (size_t size), (size), size)
HOOK_ALLOCATE(pvalloc, NULL, (size_t size), (size), size)
HOOK_RESIZE(realloc, (void *old, size_t size), (old, size), size)
HOOK_RESIZE(reallocarray, (void *old, size_t count, size_t size), (old, count, size),
            product(count, size))
PB_HOOK_FREE(free, NULL, (void *block), (block))
PB_HOOK_FREE(cfree, NULL, (void *block), (block))
PB_HOOK_FREE(free_sized, NULL, (void *block, size_t size), (block, size))
PB_HOOK_FREE(free_aligned_sized, NULL, (void *block, size_t align, size_t size),
             (block, align, size))

/* mimalloc's do not call malloc. */
HOOK_ALLOCATE(strdup, pb_replaces_malloc, (const char *text), (text), strlen(block) + 1)
HOOK_ALLOCATE(strndup, pb_replaces_malloc, (const char *text, size_t most), (text, most),
              strlen(block) + 1)

/* jemalloc's own calls, whose blocks may also go to free and come from malloc. */
HOOK_ALLOCATE(mallocx, pb_replaces_malloc, (size_t size, int flags), (size, flags), size)
HOOK_RESIZE(rallocx, (void *old, size_t size, int flags), (old, size, flags), size)
PB_HOOK_FREE(dallocx, pb_replaces_malloc, (void *block, int flags), (block, flags))
PB_HOOK_FREE(sdallocx, pb_replaces_malloc, (void *block, size_t size, int flags),
             (block, size, flags))

static __attribute__((noinline)) int on_posix_memalign(int (*real)(void **, size_t, size_t),
                                                       void **block, size_t align, size_t size) {
    pb_call call;
    if (!begin_allocation(&call)) {
        return real(block, align, size);
    }
    int error = real(block, align, size);
    pb_call_stop(&call);
    end_allocation(&call, error == 0 ? *block : NULL, size, PB_CALLER());
    return error;
}

PB_HOOK(posix_memalign, on_posix_memalign, NULL, int, (void **block, size_t align, size_t size),
        (block, align, size))

/* mimalloc's again. Its time is the file system's, so none is counted. */
static __attribute__((noinline)) char *on_realpath(char *(*real)(const char *, char *),
                                                   const char *path, char *buffer) {
    pb_call call;
    if (buffer != NULL || !pb_call_begin(&call)) {
        return real(path, buffer);
    }
    char *block = real(path, NULL);
    pb_call_start(&call);
    pb_call_stop(&call);
    end_allocation(&call, block, block != NULL ? strlen(block) + 1 : 0, PB_CALLER());
    return block;
}

PB_HOOK(realpath, on_realpath, pb_replaces_malloc, char *, (const char *path, char *buffer),
        (path, buffer))
