#include "locks.h"

#include "classes.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct padded_mutex {
    _Alignas(64) pthread_mutex_t mutex;
} padded_mutex;

/* An adaptive mutex spins briefly before it sleeps, and these are held briefly. */
static padded_mutex locks[GPM_CLASSES] = {
    [0 ... GPM_CLASSES - 1] = {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP}};

/* The C library's fork may allocate while this thread holds every lock. */
static _Thread_local bool forking;

void gpm_lock(size_t lock) {
    if (!forking) {
        pthread_mutex_lock(&locks[lock].mutex);
    }
}

void gpm_unlock(size_t lock) {
    if (!forking) {
        pthread_mutex_unlock(&locks[lock].mutex);
    }
}

/* glibc's recursive lock on its list of streams. It exports these, but no header declares them. */
void _IO_list_lock(void);
void _IO_list_unlock(void);
void _IO_list_resetlock(void);

/* Fork takes the list's lock after the handlers have run. Its holder may be waiting for a stream
 * whose holder allocates, so it must come before the heap's, as it does before glibc's malloc's. */
static void lock_all(void) {
    _IO_list_lock();
    for (size_t lock = 0; lock < GPM_CLASSES; lock++) {
        gpm_lock(lock);
    }
    forking = true;
}

static void unlock_all(void) {
    forking = false;
    for (size_t lock = 0; lock < GPM_CLASSES; lock++) {
        gpm_unlock(lock);
    }
}

static void unlock_in_parent(void) {
    unlock_all();
    _IO_list_unlock();
}

static void unlock_in_child(void) {
    unlock_all();
    _IO_list_resetlock();
}

void gpm_guard_forks(void) {
    static bool guarded;
    if (!__atomic_load_n(&guarded, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&guarded, true, __ATOMIC_RELAXED)) {
        pthread_atfork(lock_all, unlock_in_parent, unlock_in_child);
    }
}
