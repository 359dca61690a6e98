#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif

#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* for madvise */
#endif

#include "platform.h"

#ifndef _WIN32

#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

void *gp_aligned_allocate(size_t size, size_t alignment) {
    if (alignment <= GP_MAX_ALIGN) {
        /* jemalloc, mimalloc and tcmalloc align a small block only to its size. */
        return malloc(size < alignment ? alignment : size);
    }
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

void gp_aligned_release(void *block) {
    free(block);
}

void gp_advise_pages(void *block, size_t size, gp_page_advice advice) {
#if defined(__linux__) && defined(MADV_HUGEPAGE)
    const uintptr_t page = advice == GP_PAGES_HUGE ? (uintptr_t)2 << 20 : gp_page_bytes();
    uintptr_t low = ((uintptr_t)block + page - 1) & ~(page - 1);
    uintptr_t high = ((uintptr_t)block + size) & ~(page - 1);
    if (low < high) {
        (void)madvise((void *)low, high - low,
                      advice == GP_PAGES_HUGE ? MADV_HUGEPAGE : MADV_DONTNEED);
    }
#else
    (void)block;
    (void)size;
    (void)advice;
#endif
}

size_t gp_page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* Pages that cannot be written count against no limit on committed memory, but they do count
 * against one on addresses, which the game may need for itself. */
void *gp_pages_reserve(size_t size) {
#ifdef __linux__
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) {
        return NULL;
    }
    void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    /* This splits the mapping in two, which can fail. Later commits only move the border. */
    if (!gp_pages_commit(start, gp_page_bytes())) {
        gp_pages_release(start, size);
        return NULL;
    }
    return start;
#else
    (void)size;
    return NULL;
#endif
}

bool gp_pages_commit(void *start, size_t size) {
    return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
}

/* The pages stay writable, or each hole would add two mappings. */
void gp_pages_decommit(void *start, size_t size) {
    gp_advise_pages(start, size, GP_PAGES_DONE);
}

void gp_pages_release(void *start, size_t size) {
    (void)munmap(start, size);
}

uint64_t gp_clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

bool gp_mutex_init(gp_mutex *mutex) {
    return pthread_mutex_init(&mutex->native, NULL) == 0;
}

void gp_mutex_destroy(gp_mutex *mutex) {
    pthread_mutex_destroy(&mutex->native);
}

void gp_mutex_lock(gp_mutex *mutex) {
    /* The library holds its locks for less time than it takes to sleep and be woken. */
    for (int attempt = 0; attempt < 32; attempt++) {
        if (pthread_mutex_trylock(&mutex->native) == 0) {
            return;
        }
        for (volatile int delay = 0; delay < 16; delay++) {
        }
    }
    pthread_mutex_lock(&mutex->native);
}

bool gp_mutex_try_lock(gp_mutex *mutex) {
    return pthread_mutex_trylock(&mutex->native) == 0;
}

void gp_mutex_unlock(gp_mutex *mutex) {
    pthread_mutex_unlock(&mutex->native);
}

void gp_thread_yield(void) {
    sched_yield();
}

#ifdef SYS_membarrier
/* From <linux/membarrier.h>, which not every C library installs. */
#define POSIX_FENCE_PROCESS 8
#define POSIX_FENCE_REGISTER 16

bool gp_fence_all_prepare(void) {
    return syscall(SYS_membarrier, POSIX_FENCE_REGISTER, 0, 0) == 0;
}

void gp_fence_all_threads(void) {
    (void)syscall(SYS_membarrier, POSIX_FENCE_PROCESS, 0, 0);
}
#else
bool gp_fence_all_prepare(void) {
    return false;
}

void gp_fence_all_threads(void) {
}
#endif

#ifdef GP_PRIVATE_THREAD_SELF_IS_A_CALL
uintptr_t gp_private_thread_self(void) {
    return (uintptr_t)pthread_self();
}
#endif

bool gp_exit_key_create(gp_exit_key *key, void (*on_exit)(void *value)) {
    return pthread_key_create(key, on_exit) == 0;
}

void gp_exit_key_delete(gp_exit_key key) {
    pthread_key_delete(key);
}

bool gp_exit_key_set(gp_exit_key key, void *value) {
    return pthread_setspecific(key, value) == 0;
}

/* Keys' destructors run in no set order, but a key that is set again waits for the next round. */
bool gp_exit_key_defer(gp_exit_key key, void *value) {
    return gp_exit_key_set(key, value);
}

void gp_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)pthread_atfork(before, in_parent, in_child);
}

static void (*posix_on_unload)(void);

/* Not atexit, whose functions ThreadSanitizer runs at exit even after their library has gone. */
__attribute__((destructor)) static void posix_unload(void) {
    if (posix_on_unload != NULL) {
        posix_on_unload();
    }
}

void gp_at_unload(void (*run)(void)) {
    posix_on_unload = run;
}

#endif
