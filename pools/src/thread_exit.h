/* Tells pools that a thread is ending.
 *
 * An engine and its plug-ins may each hold a copy of this library, share pools, and be unloaded in
 * any order. So a listener belongs to the home of one copy, whose code makes the calls. A home is
 * on the heap and outlives its copy, silently; the next copy to enrol a thread takes over. */
#ifndef GAMEPOOL_THREAD_EXIT_H
#define GAMEPOOL_THREAD_EXIT_H

#include "platform.h"

typedef struct gp_exit_listener gp_exit_listener;

/* Called on the ending thread with no lock held. Gives whether that thread had anything there. */
typedef bool gp_exit_call(gp_exit_listener *listener);

struct gp_exit_listener {
    gp_exit_call *on_exit;
    struct gp_exit_home *home; /* may be NULL */
    gp_exit_listener *next, *previous;
    size_t calls_running;
};

/* The struct of which a listener is this member. */
#define GP_CONTAINER(listener, type, member)                                                       \
    ((type *)(void *)((char *)(listener)-offsetof(type, member)))

/* The listener must stay where it is until closed. */
void gp_exit_listener_open(gp_exit_listener *listener, gp_exit_call *on_exit);

/* Has the listener told of the calling thread's end, unless the system is out of keys or memory.
 * `on_exit` is the calling copy's. One thread at a time for each listener. */
void gp_exit_listener_enrol(gp_exit_listener *listener, gp_exit_call *on_exit);

/* After this, no call is running or will run. Hold no lock that the call takes. */
void gp_exit_listener_close(gp_exit_listener *listener);

#endif
