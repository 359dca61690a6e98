/* Private: how a thread finds its own entry in a concurrent or thread-local pool, with no
 * thread-local variable. It is here so that their gets and returns can be inline. */
#ifndef GAMEPOOL_SEATS_H
#define GAMEPOOL_SEATS_H

#include <gamepool/pool_desc.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GP_PRIVATE_FIRST_SEATS ((size_t)32)

/* Both are 0 while it is vacant. Otherwise only its thread writes it. Such a pool starts with
 * GP_PRIVATE_FIRST_SEATS of these. */
typedef struct gp_private_seat {
    uintptr_t thread;
    void *entry;
} gp_private_seat;

/* Names the calling thread, alike in every copy of the library in the process. Never 0. A thread
 * that starts after another has ended may get its name. It is read anew each time, since a fibre
 * may have moved to another thread. */
#if defined(__linux__) && defined(__x86_64__)
static inline uintptr_t gp_private_thread_self(void) {
    uintptr_t thread_pointer;
    __asm__ volatile("mov {%%fs:0, %0|%0, QWORD PTR fs:0}" : "=r"(thread_pointer));
    return thread_pointer;
}
#elif defined(__linux__) && defined(__aarch64__)
static inline uintptr_t gp_private_thread_self(void) {
    uintptr_t thread_pointer;
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(thread_pointer));
    return thread_pointer;
}
#else
#define GP_PRIVATE_THREAD_SELF_IS_A_CALL
GP_API uintptr_t gp_private_thread_self(void);
#endif

/* Access to a word that another thread may be using. These only promise not to tear. */
#if defined(__GNUC__) || defined(__clang__)
#define GP_PRIVATE_LOAD(type, word) __atomic_load_n((word), __ATOMIC_RELAXED)
#define GP_PRIVATE_STORE(type, word, value) __atomic_store_n((word), (value), __ATOMIC_RELAXED)
#else
#define GP_PRIVATE_LOAD(type, word) (*(const volatile type *)(word))
#define GP_PRIVATE_STORE(type, word, value) ((void)(*(volatile type *)(word) = (value)))
#endif

static inline size_t gp_private_seat_place(uintptr_t thread, size_t seat_count) {
    return (size_t)(((uint64_t)thread * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & (seat_count - 1);
}

/* The calling thread's entry if it has one of the pool's first seats, as most do; or NULL. */
static inline void *gp_private_own_entry(const void *pool) {
    uintptr_t self = gp_private_thread_self();
    const gp_private_seat *seat =
        (const gp_private_seat *)pool + gp_private_seat_place(self, GP_PRIVATE_FIRST_SEATS);
    if (GP_PRIVATE_LIKELY(GP_PRIVATE_LOAD(uintptr_t, &seat->thread) == self)) {
        void *entry = seat->entry;
        GP_PRIVATE_ASSUME(entry != NULL);
        return entry;
    }
    return NULL;
}

#ifdef __cplusplus
}
#endif

#endif
