#include "next_malloc.h"

#include "classes.h"
#include "fatal.h"
#include "range.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

typedef enum next_call {
    MALLOC,
    CALLOC,
    MEMALIGN,
    REALLOC,
    FREE,
    USABLE_SIZE,
    TRIM,
    CALL_COUNT
} next_call;

static void *function_for(next_call call) {
    static const char *const names[CALL_COUNT] = {
        "malloc", "calloc", "memalign", "realloc", "free", "malloc_usable_size", "malloc_trim"};
    static void *functions[CALL_COUNT];
    void *function = __atomic_load_n(&functions[call], __ATOMIC_RELAXED);
    if (function != NULL) {
        return function;
    }
    function = dlsym(RTLD_NEXT, names[call]);
    if (function == NULL) {
        /* The C library comes first when only a library of the program's links this one. */
        function = dlsym(RTLD_DEFAULT, names[call]);
    }
    if (function == NULL) {
        gpm_fatal("cannot find the C library's malloc");
    }
    __atomic_store_n(&functions[call], function, __ATOMIC_RELAXED);
    return function;
}

void gpm_next_prepare(void) {
    for (next_call call = 0; call < CALL_COUNT; call++) {
        function_for(call);
    }
}

size_t gpm_next_usable_size(void *block) {
    return ((size_t(*)(void *))function_for(USABLE_SIZE))(block);
}

/* The advice covers the block's whole mapping. Advice for a part would split the mapping in two,
 * and realloc could then only copy it. */
static void *on_huge_pages(void *block, size_t bytes) {
    if (block != NULL && bytes >= 16 * GPM_HUGE_PAGE_BYTES) {
        const uintptr_t start = (uintptr_t)block & ~((uintptr_t)getpagesize() - 1);
        const uintptr_t end = (uintptr_t)block + gpm_next_usable_size(block);
        gpm_advise((void *)start, end - start, GPM_PAGING_HUGE);
    }
    return block;
}

void *gpm_next_allocate(size_t bytes, size_t alignment, bool zeroed) {
    void *block;
    if (alignment > GPM_STEP_BYTES) {
        block = ((void *(*)(size_t, size_t))function_for(MEMALIGN))(alignment, bytes);
    } else if (zeroed) {
        block = ((void *(*)(size_t, size_t))function_for(CALLOC))(1, bytes);
    } else {
        block = ((void *(*)(size_t))function_for(MALLOC))(bytes);
    }
    return on_huge_pages(block, bytes);
}

void *gpm_next_resize(void *block, size_t bytes) {
    return on_huge_pages(((void *(*)(void *, size_t))function_for(REALLOC))(block, bytes), bytes);
}

void gpm_next_free(void *block) {
    const int saved_errno = errno;
    ((void (*)(void *))function_for(FREE))(block);
    errno = saved_errno;
}

bool gpm_next_trim(void) {
    return ((int (*)(size_t))function_for(TRIM))(0) != 0;
}
