/* Finds the definition that a hooked function would have had without the recorder. */
#ifndef RECORDER_NEXT_H
#define RECORDER_NEXT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef void (*sc_function)(void);

/* A function that the program may lack at start-up and load later. Give it static storage. */
typedef struct sc_next {
    const char *name;
    _Atomic(sc_function) function;
    _Atomic bool listed;
    struct sc_next *older; /* in the list of those that dlclose can take away */
} sc_next;

/* Among the libraries loaded at start-up; NULL if none has it. */
sc_function sc_next_at_start(const char *name);

/* Call from a constructor: a look-up in mid-game would overwrite a pending dlerror(). */
void sc_next_prepare(sc_next *next);

/* Searches libraries from dlopen too. Gives NULL if none has it. */
sc_function sc_next_search(sc_next *next);

static inline sc_function sc_next_get(sc_next *next) {
    sc_function function = atomic_load_explicit(&next->function, memory_order_relaxed);
    return function != NULL ? function : sc_next_search(next);
}

#endif
