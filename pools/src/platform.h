/* Everything that differs between POSIX and Windows, or between compilers. */
#ifndef GAMEPOOL_PLATFORM_H
#define GAMEPOOL_PLATFORM_H

#include <gamepool/seats.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef _WIN32
#include <pthread.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
/* Never initial-exec: that would force all of a plug-in's thread-locals into glibc's small static
 * reserve. Each copy of the library has its own, so none may say who owns an object. */
#define GP_THREAD_LOCAL __thread
/* For a short, hot function, which is slower when it straddles two cache lines. */
#define GP_LINE_ALIGNED __attribute__((aligned(64)))
#define GP_ALWAYS_INLINE inline __attribute__((always_inline))
#else
#include <intrin.h>
#define GP_THREAD_LOCAL __declspec(thread)
#define GP_LINE_ALIGNED
#define GP_ALWAYS_INLINE __forceinline
#endif

#ifdef _MSC_VER
#define GP_MAX_ALIGN ((size_t)16) /* its C library has no max_align_t */
#else
#define GP_MAX_ALIGN _Alignof(max_align_t)
#endif

#define GP_CACHE_LINE ((size_t)64)

/* The C library's heap. The alignment is a power of two. Gives NULL on failure. */
void *gp_aligned_allocate(size_t size, size_t alignment);
void gp_aligned_release(void *block);

typedef enum gp_page_advice {
    GP_PAGES_HUGE, /* the block is about to be written from end to end, and will last */
    GP_PAGES_DONE  /* it is about to be released, and a C heap would keep it resident */
} gp_page_advice;

/* Tells the system about the whole pages inside a block of the C heap, where that is cheap. */
void gp_advise_pages(void *block, size_t size, gp_page_advice advice);

/* Addresses without memory, whose pages are then committed and decommitted. All sizes are whole
 * pages. A reservation gives NULL where the system has none, or where addresses are rationed. */
size_t gp_page_bytes(void);
void *gp_pages_reserve(size_t size);
bool gp_pages_commit(void *start, size_t size);
void gp_pages_decommit(void *start, size_t size);
void gp_pages_release(void *start, size_t size);

/* Nanoseconds from an arbitrary start. Never goes back. */
uint64_t gp_clock_ns(void);

/* Not recursive. Must not be moved once initialised. */
typedef struct gp_private_mutex {
#ifdef _WIN32
    void *native; /* an SRWLOCK, without bringing <windows.h> into every file */
#define GP_MUTEX_INITIALIZER                                                                       \
    { NULL }
#else
    pthread_mutex_t native;
#define GP_MUTEX_INITIALIZER                                                                       \
    { PTHREAD_MUTEX_INITIALIZER }
#endif
} gp_mutex;

bool gp_mutex_init(gp_mutex *mutex);
void gp_mutex_destroy(gp_mutex *mutex);
void gp_mutex_lock(gp_mutex *mutex);
bool gp_mutex_try_lock(gp_mutex *mutex);
void gp_mutex_unlock(gp_mutex *mutex);

void gp_thread_yield(void);

/* Acts as a full fence on every running thread of the process, in a few microseconds. It may be
 * called only if the first has given true. */
bool gp_fence_all_prepare(void);
void gp_fence_all_threads(void);

/* Calls a function as each thread that has set a value ends, however it was started, but not when
 * the whole process ends. Deleting the key on Windows calls it too, once for each value. */
#ifdef _WIN32
typedef unsigned long gp_exit_key;
#define GP_EXIT_CALL __stdcall
#else
typedef pthread_key_t gp_exit_key;
#define GP_EXIT_CALL
#endif
bool gp_exit_key_create(gp_exit_key *key, void(GP_EXIT_CALL *on_exit)(void *value));
void gp_exit_key_delete(gp_exit_key key);
bool gp_exit_key_set(gp_exit_key key, void *value);

/* From within on_exit: asks to be called again with this value, after the game's own keys. */
bool gp_exit_key_defer(gp_exit_key key, void *value);

/* Runs the function when this copy of the library is unloaded, or the process ends. Call it once.
 */
void gp_at_unload(void (*run)(void));

/* Runs the functions around each fork, until this copy of the library is unloaded. Call it once. */
void gp_at_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Atomic access to plain, naturally aligned words. Loads acquire and stores release, except the
 * relaxed ones, which only promise not to tear. gp_atomic_add and gp_atomic_change_8 give the
 * value before; the second stores only over `from`. */
static inline size_t gp_atomic_load_relaxed(const size_t *word) {
    return GP_PRIVATE_LOAD(size_t, word);
}
static inline void gp_atomic_store_relaxed(size_t *word, size_t value) {
    GP_PRIVATE_STORE(size_t, word, value);
}

#if defined(__GNUC__) || defined(__clang__)

static inline size_t gp_atomic_load(const size_t *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}
static inline void gp_atomic_compiler_fence(void) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
static inline void gp_atomic_full_fence(void) {
#ifdef __x86_64__
    /* Some compilers would use mfence, which is slower. */
    __asm__ volatile("lock {orq $0, (%%rsp)|or QWORD PTR [rsp], 0}" : : : "memory", "cc");
#else
    __sync_synchronize();
#endif
}
static inline unsigned char gp_atomic_change_8(unsigned char *byte, unsigned char from,
                                               unsigned char to) {
    __atomic_compare_exchange_n(byte, &from, to, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    return from;
}
static inline void gp_atomic_store_8(unsigned char *byte, unsigned char value) {
    __atomic_store_n(byte, value, __ATOMIC_RELEASE);
}
static inline uint32_t gp_atomic_load_32(const uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}
static inline void gp_atomic_store_32(uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}
static inline size_t gp_atomic_add(size_t *word, size_t amount) {
    return __atomic_fetch_add(word, amount, __ATOMIC_ACQ_REL);
}
static inline void *gp_atomic_load_pointer(void *const *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}
static inline void gp_atomic_store_pointer(void **word, void *value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

#else

static inline void gp_atomic_fence(void) {
#if defined(_M_ARM64) || defined(_M_ARM64EC)
    __dmb(_ARM64_BARRIER_ISH);
#else
    _ReadWriteBarrier(); /* x86 orders plain accesses by itself; this stops the compiler */
#endif
}
static inline void gp_atomic_compiler_fence(void) {
    _ReadWriteBarrier();
}
static inline void gp_atomic_full_fence(void) {
    volatile long word = 0;
    _InterlockedOr(&word, 0);
    gp_atomic_fence();
}
static inline unsigned char gp_atomic_change_8(unsigned char *byte, unsigned char from,
                                               unsigned char to) {
    return (unsigned char)_InterlockedCompareExchange8((volatile char *)byte, (char)to, (char)from);
}
static inline void gp_atomic_store_8(unsigned char *byte, unsigned char value) {
    gp_atomic_fence();
    *(volatile unsigned char *)byte = value;
}
static inline uint32_t gp_atomic_load_32(const uint32_t *word) {
    uint32_t value = *(const volatile uint32_t *)word;
    gp_atomic_fence();
    return value;
}
static inline void gp_atomic_store_32(uint32_t *word, uint32_t value) {
    gp_atomic_fence();
    *(volatile uint32_t *)word = value;
}
static inline size_t gp_atomic_load(const size_t *word) {
    size_t value = gp_atomic_load_relaxed(word);
    gp_atomic_fence();
    return value;
}
static inline size_t gp_atomic_add(size_t *word, size_t amount) {
#ifdef _WIN64
    return (size_t)_InterlockedExchangeAdd64((volatile __int64 *)word, (__int64)amount);
#else
    return (size_t)_InterlockedExchangeAdd((volatile long *)word, (long)amount);
#endif
}
static inline void *gp_atomic_load_pointer(void *const *word) {
    void *value = *(void *const volatile *)word;
    gp_atomic_fence();
    return value;
}
static inline void gp_atomic_store_pointer(void **word, void *value) {
    gp_atomic_fence();
    *(void *volatile *)word = value;
}

#endif

#endif
