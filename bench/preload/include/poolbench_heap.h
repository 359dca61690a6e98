/* Tells `poolbench record` of the objects in an engine's own arenas, zones and pools:
 *
 *     poolbench_alloc("frame", pointer, size, "Bullet");    after allocating; the type may be NULL
 *     poolbench_free("frame", pointer);                     before the memory can be used again
 *     poolbench_free_range("frame", begin, end);            the objects that start in [begin, end)
 *     poolbench_free_all("frame");
 *
 * Names are compared by content and need not outlive the call. Any thread may call, with no lock
 * of ours. A NULL pointer is ignored. A heap whose name is NULL or empty is called "unnamed".
 *
 * There is nothing to link (before glibc 2.34, -ldl). Without the recorder a call costs one branch,
 * and on other systems than Linux nothing. Copy this file freely. */
#ifndef POOLBENCH_HEAP_H
#define POOLBENCH_HEAP_H

#include <stddef.h>

#if defined(__linux__) && defined(__GNUC__)
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
#define POOLBENCH_CAST(type, value) reinterpret_cast<type>(value)
#else
#define POOLBENCH_CAST(type, value) ((type)(value))
#endif
#define POOLBENCH_INLINE static inline __attribute__((always_inline))

/* Private. A later recorder only adds to the end. */
typedef struct poolbench_heap_calls {
    void (*add)(const char *heap, uintptr_t address, size_t size, const char *type);
    void (*end)(const char *heap, uintptr_t address);
    void (*end_range)(const char *heap, uintptr_t begin, uintptr_t end);
    const void *(*pool_observer)(const void *pool, size_t size, const char *type);
} poolbench_heap_calls;

/* Private: 1 until the look-up, and then the address of the calls, or 0. */
static uintptr_t poolbench_heap_state = 1;

/* Private. dlsym takes a lock and may allocate, which a game that is inside its allocator cannot
 * afford. So it is called as the module loads, and only under the recorder. */
static __attribute__((constructor, noinline)) void poolbench_heap_look_up(void) {
    uintptr_t found = 0;
    if (getenv("POOLBENCH_RECORD")) {
        found = POOLBENCH_CAST(uintptr_t, dlsym(NULL, "poolbench_recorder_heaps"));
        if (!found) {
            dlerror();
        }
    }
    __atomic_store_n(&poolbench_heap_state, found, __ATOMIC_RELAXED);
}

/* Private. Another file's constructor may report before this file's has run. */
POOLBENCH_INLINE const poolbench_heap_calls *poolbench_heap_recorder(void) {
    uintptr_t state = __atomic_load_n(&poolbench_heap_state, __ATOMIC_RELAXED);
    if (__builtin_expect(state != 0, 0) && state == 1) {
        poolbench_heap_look_up();
        state = __atomic_load_n(&poolbench_heap_state, __ATOMIC_RELAXED);
    }
    return POOLBENCH_CAST(const poolbench_heap_calls *, state);
}

/* The empty asm keeps each call from becoming a jump, which would take its site off the stack. */
#define POOLBENCH_REPORT(call)                                                                     \
    do {                                                                                           \
        const poolbench_heap_calls *recorder = poolbench_heap_recorder();                          \
        if (__builtin_expect(!!recorder, 0)) {                                                     \
            recorder->call;                                                                        \
            __asm__ __volatile__("");                                                              \
        }                                                                                          \
    } while (0)
#else
#define POOLBENCH_INLINE static inline
#define POOLBENCH_REPORT(call) (void)0
#endif

POOLBENCH_INLINE void poolbench_alloc(const char *heap, const void *pointer, size_t size,
                                      const char *type) {
    (void)heap, (void)pointer, (void)size, (void)type;
    POOLBENCH_REPORT(add(heap, POOLBENCH_CAST(uintptr_t, pointer), size, type));
}

POOLBENCH_INLINE void poolbench_free(const char *heap, const void *pointer) {
    (void)heap, (void)pointer;
    POOLBENCH_REPORT(end(heap, POOLBENCH_CAST(uintptr_t, pointer)));
}

POOLBENCH_INLINE void poolbench_free_range(const char *heap, const void *begin, const void *end) {
    (void)heap, (void)begin, (void)end;
    POOLBENCH_REPORT(
        end_range(heap, POOLBENCH_CAST(uintptr_t, begin), POOLBENCH_CAST(uintptr_t, end)));
}

POOLBENCH_INLINE void poolbench_free_all(const char *heap) {
    (void)heap;
    POOLBENCH_REPORT(end_range(heap, 0, UINTPTR_MAX));
}

#endif
