#include "hooking/module_list.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

enum {
    /* A visit may be waiting, through the loader, for a lock that the forking thread holds. */
    LONGEST_WAIT_SECONDS = 1
};

extern char __libc_single_threaded __attribute__((weak)); /* from glibc 2.32 */

/* Visits read and fork writes. Readers go first, so a visit may start inside another. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local bool closed_gate;
static _Thread_local bool had_threads;

static _Atomic uintptr_t inherited_list; /* its digest; 0 if the lock is known to be usable */

static uintptr_t digest_list(void) {
    uintptr_t digest = 0;
    for (const struct link_map *module = _r_debug.r_map; module != NULL; module = module->l_next) {
        digest = digest * 31 + (uintptr_t)module->l_ld;
    }
    return digest | 1;
}

static void before_fork(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LONGEST_WAIT_SECONDS;
    closed_gate = pthread_rwlock_timedwrlock(&gate, &deadline) == 0;
    had_threads = &__libc_single_threaded == NULL || !__libc_single_threaded;
}

static void in_parent(void) {
    if (closed_gate) {
        pthread_rwlock_unlock(&gate);
    }
}

static void in_child(void) {
    pthread_rwlock_init(&gate, NULL);
    if (had_threads) {
        atomic_store(&inherited_list, digest_list());
    }
}

void pb_guard_module_visits(void) {
    pthread_atfork(before_fork, in_parent, in_child);
}

int pb_visit_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context) {
    /* This fails in another fork handler of the thread that has closed the gate. */
    const bool entered = pthread_rwlock_rdlock(&gate) == 0;
    const int result = dl_iterate_phdr(visit, context);
    if (entered) {
        pthread_rwlock_unlock(&gate);
    }
    return result;
}

bool pb_modules_may_be_locked(void) {
    const uintptr_t inherited = atomic_load(&inherited_list);
    if (inherited == 0) {
        return false;
    }
    if (inherited == digest_list()) {
        return true;
    }
    atomic_store(&inherited_list, 0);
    return false;
}
