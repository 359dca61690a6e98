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

/* Others' fork handlers may allocate while this thread holds every lock. */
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

static void lock_all(void) {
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

void gpm_guard_forks(void) {
    static bool guarded;
    if (!__atomic_load_n(&guarded, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&guarded, true, __ATOMIC_RELAXED)) {
        pthread_atfork(lock_all, unlock_all, unlock_all);
    }
}
