/* Stands in for the C allocator, and passes each call to the one that the game would have used. */
#include "events.h"
#include "hooks.h"
#include "next.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    void *(*memalign)(size_t, size_t);
    void *(*valloc)(size_t);
    void *(*pvalloc)(size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
} real;

/* Before glibc 2.34 dlsym itself allocates, and copes with being refused. Creating a thread
 * allocates, so there is only one when this runs. */
static __attribute__((noinline)) bool find_allocator(void) {
    static volatile bool searching;
    if (searching) {
        return false;
    }
    searching = true;
    real.malloc = (void *(*)(size_t))sc_next_at_start("malloc");
    real.calloc = (void *(*)(size_t, size_t))sc_next_at_start("calloc");
    real.realloc = (void *(*)(void *, size_t))sc_next_at_start("realloc");
    real.aligned_alloc = (void *(*)(size_t, size_t))sc_next_at_start("aligned_alloc");
    real.memalign = (void *(*)(size_t, size_t))sc_next_at_start("memalign");
    real.valloc = (void *(*)(size_t))sc_next_at_start("valloc");
    real.pvalloc = (void *(*)(size_t))sc_next_at_start("pvalloc");
    real.posix_memalign = (int (*)(void **, size_t, size_t))sc_next_at_start("posix_memalign");
    real.free = (void (*)(void *))sc_next_at_start("free");
    return true;
}

static inline bool have_allocator(void) {
    return __builtin_expect(real.free != NULL, 1) || find_allocator();
}

/* Ends a call for which sc_enter gave `entered`. */
static inline __attribute__((always_inline)) void *allocated(bool entered, void *block,
                                                             size_t bytes, sc_caller caller) {
    if (entered) {
        if (sc_this_thread.new_caller != NULL) {
            caller = sc_this_thread.new_caller;
            sc_this_thread.new_caller = NULL;
        }
        if (block != NULL) {
            sc_send_block(SC_SLOT_ALLOCATE, block, bytes, caller);
        }
        sc_leave();
    }
    return block;
}

#define ALLOCATE(call, bytes)                                                                      \
    bool entered = sc_enter();                                                                     \
    return allocated(entered, have_allocator() ? real.call : NULL, bytes, SC_CALLER())

SC_EXPORT void *malloc(size_t size) {
    ALLOCATE(malloc(size), size);
}

SC_EXPORT void *calloc(size_t nmemb, size_t size) {
    ALLOCATE(calloc(nmemb, size), nmemb * size);
}

SC_EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    ALLOCATE(aligned_alloc(alignment, size), size);
}

SC_EXPORT void *memalign(size_t alignment, size_t size) {
    ALLOCATE(memalign(alignment, size), size);
}

SC_EXPORT void *valloc(size_t size) {
    ALLOCATE(valloc(size), size);
}

SC_EXPORT void *pvalloc(size_t size) {
    ALLOCATE(pvalloc(size), size);
}

SC_EXPORT int posix_memalign(void **memptr, size_t alignment, size_t size) {
    bool entered = sc_enter();
    int result = have_allocator() ? real.posix_memalign(memptr, alignment, size) : ENOMEM;
    allocated(entered, result == 0 ? *memptr : NULL, size, SC_CALLER());
    return result;
}

/* The old address needs its ticket before the call and the new one after, so this takes two. */
static inline __attribute__((always_inline)) void *resize(void *old, size_t bytes,
                                                          sc_caller caller) {
    if (!have_allocator()) {
        return NULL;
    }
    bool entered = sc_enter();
    if (!entered || old == NULL) {
        return allocated(entered, real.realloc(old, bytes), bytes, caller);
    }
    uintptr_t old_address = (uintptr_t)old;
    sc_send_address(SC_SLOT_RESIZE_BEGIN, old);
    void *block = real.realloc(old, bytes);
    if (block == NULL && bytes != 0) {
        sc_send_address(SC_SLOT_RESIZE_FAILED, (void *)old_address);
    } else {
        sc_send_block(SC_SLOT_RESIZE_END, block, bytes, caller);
    }
    sc_leave();
    return block;
}

SC_EXPORT void *realloc(void *ptr, size_t size) {
    return resize(ptr, size, SC_CALLER());
}

SC_EXPORT void *reallocarray(void *ptr, size_t nmemb, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(nmemb, size, &bytes)) {
        errno = ENOMEM;
        return NULL;
    }
    return resize(ptr, bytes, SC_CALLER());
}

SC_EXPORT void free(void *ptr) {
    if (ptr == NULL || !have_allocator()) {
        return;
    }
    if (ptr == sc_this_thread.deleted || !sc_enter()) {
        real.free(ptr);
        return;
    }
    sc_send_address(SC_SLOT_FREE, ptr);
    real.free(ptr);
    sc_leave();
}
