/* Tells pools that a thread is ending, or that a fork has left all threads but one behind.
 *
 * An engine and its plug-ins may each hold a copy of this library, share pools, and be unloaded in
 * any order. So a listener belongs to the home of one copy, whose code makes the calls. A home is
 * on the heap and outlives its copy, silently; the next copy to enrol a thread takes over. */
#ifndef GAMEPOOL_THREAD_EXIT_H
#define GAMEPOOL_THREAD_EXIT_H

#include "platform.h"

typedef struct gp_exit_listener gp_exit_listener;

typedef struct gp_exit_calls {
    /* On the ending thread with no lock held. Gives whether that thread had anything there. */
    bool (*on_exit)(gp_exit_listener *listener);
    /* Both with the listener's lock held, and they must not allocate. The first may be NULL. */
    void (*before_fork)(gp_exit_listener *listener);
    void (*in_child)(gp_exit_listener *listener);
} gp_exit_calls;

struct gp_exit_listener {
    const gp_exit_calls *calls;
    gp_mutex *lock;            /* the pool's, which is held across a fork */
    struct gp_exit_home *home; /* may be NULL */
    gp_exit_listener *next, *previous;
    size_t calls_running;
};

/* The struct of which a listener is this member. */
#define GP_CONTAINER(listener, type, member)                                                       \
    ((type *)(void *)((char *)(listener)-offsetof(type, member)))

/* The listener must stay where it is until closed. */
void gp_exit_listener_open(gp_exit_listener *listener, gp_mutex *lock, const gp_exit_calls *calls);

/* Has the listener told of the calling thread's end, unless the system is out of keys or memory.
 * `calls` are the calling copy's. One thread at a time for each listener. */
void gp_exit_listener_enrol(gp_exit_listener *listener, const gp_exit_calls *calls);

/* After this, no call is running or will run. Hold no lock that the call takes. */
void gp_exit_listener_close(gp_exit_listener *listener);

#endif
