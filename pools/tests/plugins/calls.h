/* One copy's calls. The engine and the plug-in each fill this in from their own. */
#ifndef GAMEPOOL_TESTS_CALLS_H
#define GAMEPOOL_TESTS_CALLS_H

#include <gamepool/gamepool.h>

typedef struct calls {
    gp_status (*concurrent_create)(gp_concurrent **pool, const gp_pool_desc *desc);
    size_t (*concurrent_destroy)(gp_concurrent *pool);
    void *(*concurrent_get)(gp_concurrent *pool);
    gp_status (*concurrent_return)(gp_concurrent *pool, void *object);
    gp_status (*local_create)(gp_thread_local **pool, const gp_pool_desc *desc);
    size_t (*local_destroy)(gp_thread_local *pool);
    void *(*local_get)(gp_thread_local *pool);
    gp_status (*local_return)(gp_thread_local *pool, void *object);
    gp_status (*local_set_hooks)(gp_thread_local *pool, const gp_hooks *hooks);
    void (*count)(void *object, void *counter);
    char *(*thread_scratch)(void);
} calls;

static void calls_count(void *object, void *counter) {
    (void)object;
    __atomic_fetch_add((size_t *)counter, 1, __ATOMIC_RELAXED);
}

/* Far more than glibc keeps in reserve for plug-ins with initial-exec thread-locals. */
static char *calls_thread_scratch(void) {
    static _Thread_local char scratch[16384];
    return scratch;
}

#define OWN_CALLS                                                                                  \
    {                                                                                              \
        gp_concurrent_create, gp_concurrent_destroy, gp_concurrent_get, gp_concurrent_return,      \
            gp_thread_local_create, gp_thread_local_destroy, gp_thread_local_get,                  \
            gp_thread_local_return, gp_thread_local_set_hooks, calls_count, calls_thread_scratch   \
    }

#endif
