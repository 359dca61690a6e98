/* The calls by which one thread waits for another. Mutexes are left out: they are too frequent,
 * and say only that two threads share something. */
#include "hooking/hook.h"
#include "waits.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <time.h>

typedef const struct timespec *deadline;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK_WAIT(name, parameters, arguments)                                                     \
    static int on_##name(int(*real) parameters, PB_HOOK_LIST parameters) {                         \
        const uint64_t start_ticks = pb_wait_begins((uintptr_t)object);                            \
        const int result = real arguments;                                                         \
        if (result == 0) {                                                                         \
            pb_wait_ended((uintptr_t)object, start_ticks);                                         \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    PB_HOOK(name, on_##name, is_threads_library, int, parameters, arguments)

#define HOOK_WAKE(name)                                                                            \
    static int on_##name(int (*real)(void *), void *object) {                                      \
        pb_will_wake((uintptr_t)object);                                                           \
        return real(object);                                                                       \
    }                                                                                              \
    PB_HOOK(name, on_##name, is_threads_library, int, (void *object), (object))
// NOLINTEND(bugprone-macro-parentheses)

/* libc, or libpthread before glibc 2.34. Other libraries may have a `cnd_wait` of their own. */
static bool is_threads_library(const pb_image *definer) {
    return pb_image_function(definer, "gnu_get_libc_version", NULL) != NULL ||
           pb_image_function(definer, "__pthread_register_cancel", NULL) != NULL;
}

HOOK_WAIT(sem_wait, (void *object), (object))
HOOK_WAIT(sem_timedwait, (void *object, deadline end), (object, end))
HOOK_WAIT(sem_clockwait, (void *object, clockid_t clock, deadline end), (object, clock, end))
HOOK_WAKE(sem_post)

HOOK_WAIT(pthread_cond_wait, (void *object, void *mutex), (object, mutex))
HOOK_WAIT(pthread_cond_timedwait, (void *object, void *mutex, deadline end), (object, mutex, end))
HOOK_WAIT(pthread_cond_clockwait, (void *object, void *mutex, clockid_t clock, deadline end),
          (object, mutex, clock, end))
HOOK_WAKE(pthread_cond_signal)
HOOK_WAKE(pthread_cond_broadcast)

HOOK_WAIT(cnd_wait, (void *object, void *mutex), (object, mutex))
HOOK_WAIT(cnd_timedwait, (void *object, void *mutex, deadline end), (object, mutex, end))
HOOK_WAKE(cnd_signal)
HOOK_WAKE(cnd_broadcast)

HOOK_WAIT(pthread_join, (pthread_t object, void **value), (object, value))
HOOK_WAIT(thrd_join, (pthread_t object, int *value), (object, value))

/* The last thread to arrive wakes the others. */
static int on_barrier(int (*real)(void *), void *object) {
    const uint64_t start_ticks = pb_wait_begins((uintptr_t)object);
    pb_will_wake((uintptr_t)object);
    const int result = real(object);
    pb_wait_ended((uintptr_t)object, start_ticks);
    return result;
}

PB_HOOK(pthread_barrier_wait, on_barrier, is_threads_library, int, (void *object), (object))

#define SYSCALL_PARAMETERS long number, long object, long operation, long c, long d, long e, long f
#define SYSCALL_ARGUMENTS number, object, operation, c, d, e, f

/* C++'s futures, semaphores and atomic waits, and all of Rust's, make the system call themselves.
 * libc's own `syscall` also reads six arguments, however many were given. */
static inline long on_syscall(long (*real)(SYSCALL_PARAMETERS), SYSCALL_PARAMETERS) {
    const int command = number == SYS_futex ? (int)operation & FUTEX_CMD_MASK : -1;
    if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
        pb_will_wake((uintptr_t)object);
    }
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) {
        return real(SYSCALL_ARGUMENTS);
    }
    const uint64_t start_ticks = pb_wait_begins((uintptr_t)object);
    const long result = real(SYSCALL_ARGUMENTS);
    if (result == 0) {
        pb_wait_ended((uintptr_t)object, start_ticks);
    }
    return result;
}

PB_HOOK(syscall, on_syscall, is_threads_library, long, (SYSCALL_PARAMETERS), (SYSCALL_ARGUMENTS))
