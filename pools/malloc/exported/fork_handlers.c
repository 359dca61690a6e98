/* pthread_atfork is a call of this function. The heap's handlers must be the first to be
 * registered, so that it takes its locks last: another's handler may wait for a thread that
 * allocates. */
#include "export.h"
#include "locks.h"

#include <dlfcn.h>
#include <errno.h>

typedef void fork_handler(void);
typedef int registrar(fork_handler *before, fork_handler *in_parent, fork_handler *in_child,
                      void *module);

registrar __register_atfork;

GPM_EXPORT int __register_atfork(fork_handler *before, fork_handler *in_parent,
                                 fork_handler *in_child, void *module) {
    gpm_guard_forks();
    /* Kept, since a look-up waits for the loader's lock and clears the program's dlerror. */
    static registrar *known;
    registrar *next = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (next == NULL) {
        next = (registrar *)dlsym(RTLD_NEXT, "__register_atfork");
        __atomic_store_n(&known, next, __ATOMIC_RELAXED);
    }
    return next != NULL ? next(before, in_parent, in_child, module) : ENOMEM;
}
