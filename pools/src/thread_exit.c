#include "thread_exit.h"

#include <string.h>

#define EXIT_LOCK_ATTEMPTS 64

/* One key serves all of a copy's pools, because a process has only about a thousand. */
typedef struct gp_exit_home {
    gp_mutex lock; /* a pool's lock may be held when this is taken, never the other way round */
    gp_exit_listener *listeners;
    size_t holders; /* the listeners, the copy, and threads that are ending */
    gp_exit_key key;
    bool has_key; /* false once the copy has let go */
} exit_home;

/* This copy's own state. Its lock comes before a home's. */
static gp_mutex exit_copy_lock = GP_MUTEX_INITIALIZER;
static exit_home *exit_own_home;
static bool exit_hears_unload, exit_is_unloading;

/* Needs the home's lock, and ends it. */
static void exit_let_go(exit_home *home) {
    bool last = --home->holders == 0;
    gp_mutex_unlock(&home->lock);
    if (last) {
        gp_mutex_destroy(&home->lock);
        gp_aligned_release(home);
    }
}

/* Needs the home's lock, and lets go of it for each call, which may run hooks. */
static bool exit_tell_listeners(exit_home *home) {
    bool found = false;
    for (gp_exit_listener *each = home->listeners; each != NULL; each = each->next) {
        each->calls_running++;
        gp_mutex_unlock(&home->lock);
        found |= each->calls->on_exit(each);
        gp_mutex_lock(&home->lock);
        each->calls_running -= each->calls_running != 0; /* a hook may have forked */
    }
    return found;
}

/* The value is the home, or its second byte after the wait for the game's own keys, whose
 * destructors may still return objects. It may be a home that has gone. */
static void GP_EXIT_CALL exit_thread_ends(void *value) {
    gp_mutex_lock(&exit_copy_lock);
    exit_home *home = exit_own_home;
    if (home == NULL || (uintptr_t)value - (uintptr_t)home > 1 ||
        (value == home && gp_exit_key_defer(home->key, (char *)home + 1))) {
        gp_mutex_unlock(&exit_copy_lock);
        return;
    }
    gp_mutex_lock(&home->lock);
    gp_mutex_unlock(&exit_copy_lock);
    home->holders++;
    while (exit_tell_listeners(home)) {
        /* A hook may have used a pool that was told before. */
    }
    if (home->has_key) { /* and set the key again, for a further round with nothing to do */
        (void)gp_exit_key_set(home->key, NULL);
    }
    exit_let_go(home);
}

/* Deletes the key, so that no thread's end calls into this copy. */
static void exit_retire_own_home(bool unloading) {
    gp_mutex_lock(&exit_copy_lock);
    exit_is_unloading |= unloading;
    exit_home *home = exit_own_home;
    bool retires = false;
    if (home != NULL) {
        gp_mutex_lock(&home->lock);
        retires = unloading || home->listeners == NULL;
        home->has_key = !retires;
        exit_own_home = retires ? NULL : home;
        gp_mutex_unlock(&home->lock);
    }
    gp_mutex_unlock(&exit_copy_lock);
    if (retires) {
        gp_exit_key_delete(home->key);
        gp_mutex_lock(&home->lock);
        exit_let_go(home);
    }
}

static void exit_unload(void) {
    exit_retire_own_home(true);
}

/* Lets go of the locks of the listeners before `end`, of the home and of the copy. */
static void exit_unlock_all(const gp_exit_listener *end) {
    exit_home *home = exit_own_home;
    if (home != NULL) {
        for (gp_exit_listener *each = home->listeners; each != end; each = each->next) {
            gp_mutex_unlock(each->lock);
        }
        gp_mutex_unlock(&home->lock);
    }
    gp_mutex_unlock(&exit_copy_lock);
}

static bool exit_try_for_a_while(gp_mutex *lock) {
    for (int attempt = 0; attempt < EXIT_LOCK_ATTEMPTS; attempt++) {
        if (gp_mutex_try_lock(lock)) {
            return true;
        }
        gp_thread_yield();
    }
    return false;
}

/* Takes every lock or none. A thread that holds a pool's lock may be waiting for the home's, or,
 * through an allocator, for another pool's. */
static bool exit_try_lock_all(void) {
    gp_mutex_lock(&exit_copy_lock);
    if (exit_own_home == NULL) {
        return true;
    }
    gp_mutex_lock(&exit_own_home->lock);
    for (gp_exit_listener *each = exit_own_home->listeners; each != NULL; each = each->next) {
        if (!exit_try_for_a_while(each->lock)) {
            exit_unlock_all(each);
            return false;
        }
    }
    return true;
}

static gp_exit_listener *exit_first_listener(void) {
    return exit_own_home != NULL ? exit_own_home->listeners : NULL;
}

static void exit_before_fork(void) {
    while (!exit_try_lock_all()) {
        gp_thread_yield();
    }
    for (gp_exit_listener *each = exit_first_listener(); each != NULL; each = each->next) {
        if (each->calls->before_fork != NULL) {
            each->calls->before_fork(each);
        }
    }
}

static void exit_after_fork(void) {
    exit_unlock_all(NULL);
}

static void exit_in_child(void) {
    for (gp_exit_listener *each = exit_first_listener(); each != NULL; each = each->next) {
        each->calls_running = 0;
        each->calls->in_child(each);
    }
    exit_unlock_all(NULL);
}

static exit_home *exit_make_home(void) {
    exit_home *home = gp_aligned_allocate(sizeof *home, GP_MAX_ALIGN);
    if (home == NULL || !gp_mutex_init(&((exit_home *)memset(home, 0, sizeof *home))->lock)) {
        gp_aligned_release(home);
        return NULL;
    }
    home->holders = 1;
    home->has_key = gp_exit_key_create(&home->key, exit_thread_ends);
    if (!home->has_key) {
        gp_mutex_lock(&home->lock);
        exit_let_go(home);
        return NULL;
    }
    if (!exit_hears_unload) {
        exit_hears_unload = true;
        gp_at_unload(exit_unload);
        gp_at_fork(exit_before_fork, exit_after_fork, exit_in_child);
    }
    return home;
}

void gp_exit_listener_open(gp_exit_listener *listener, gp_mutex *lock, const gp_exit_calls *calls) {
    gp_mutex_lock(&exit_copy_lock);
    if (exit_own_home == NULL && !exit_is_unloading) {
        exit_own_home = exit_make_home();
    }
    exit_home *home = exit_own_home;
    *listener = (gp_exit_listener){.calls = calls, .lock = lock, .home = home};
    if (home != NULL) {
        gp_mutex_lock(&home->lock);
        listener->next = home->listeners;
        if (listener->next != NULL) {
            listener->next->previous = listener;
        }
        home->listeners = listener;
        home->holders++;
        gp_mutex_unlock(&home->lock);
    }
    gp_mutex_unlock(&exit_copy_lock);
}

/* Needs the home's lock, and ends it. */
static void exit_leave_home(gp_exit_listener *listener) {
    exit_home *home = listener->home;
    *(listener->previous != NULL ? &listener->previous->next : &home->listeners) = listener->next;
    if (listener->next != NULL) {
        listener->next->previous = listener->previous;
    }
    listener->home = NULL;
    exit_let_go(home);
}

/* False if the listener has no home that could hear the thread's end, and has left any other. */
static bool exit_try_to_enrol(gp_exit_listener *listener) {
    exit_home *home = listener->home;
    if (home == NULL) {
        return false;
    }
    gp_mutex_lock(&home->lock);
    if (home->has_key) {
        (void)gp_exit_key_set(home->key, home);
    } else if (listener->calls_running == 0) {
        exit_leave_home(listener);
        return false;
    }
    gp_mutex_unlock(&home->lock);
    return true;
}

void gp_exit_listener_enrol(gp_exit_listener *listener, const gp_exit_calls *calls) {
    if (!exit_try_to_enrol(listener)) {
        gp_exit_listener_open(listener, listener->lock, calls);
        (void)exit_try_to_enrol(listener);
    }
}

void gp_exit_listener_close(gp_exit_listener *listener) {
    exit_home *home = listener->home;
    if (home == NULL) {
        return;
    }
    gp_mutex_lock(&home->lock);
    while (listener->calls_running != 0) {
        gp_mutex_unlock(&home->lock);
        gp_thread_yield();
        gp_mutex_lock(&home->lock);
    }
    exit_leave_home(listener);
    exit_retire_own_home(false);
}
