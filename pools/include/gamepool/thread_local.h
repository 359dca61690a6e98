/* The thread-local pool: each thread that uses it gets a checked stack pool of its own, and
 * objects never pass between threads. To hand objects over, use the concurrent pool.
 *
 * When a thread ends, its idle chunks are released. Objects that it never returned stay valid, and
 * count as live, until the pool is destroyed. Hooks and the allocator are called on several threads
 * at once.
 *
 * A pthread_key_create destructor may still return objects. On Windows, return them before the
 * thread's function ends. A forked child keeps the forking thread's objects. Those of the other
 * threads stay valid there, but their memory is never released. */
#ifndef GAMEPOOL_THREAD_LOCAL_H
#define GAMEPOOL_THREAD_LOCAL_H

#include <gamepool/seats.h>
#include <gamepool/stack.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gp_thread_local gp_thread_local;

/* The description applies to each thread: its capacity is made ready at that thread's first get,
 * and its limits are that thread's. A buffer gives GP_ERROR_ARGUMENT. Sets *pool to NULL on
 * failure. */
GP_API gp_status gp_thread_local_create(gp_thread_local **pool, const gp_pool_desc *desc);

/* Releases every thread's objects, and gives the number that were never returned. Threads that
 * have used the pool may live on, or be ending, but must not call it again. */
GP_API size_t gp_thread_local_destroy(gp_thread_local *pool);

/* As gp_stack_get. Takes no lock after the thread's first. */
static inline void *gp_thread_local_get(gp_thread_local *pool);

/* As gp_stack_return on a checked pool. An object of another thread is refused with
 * GP_ERROR_THREAD and stays live. Other threads' objects are not searched, so while there are any,
 * a foreign pointer gets that answer too. */
static inline gp_status gp_thread_local_return(gp_thread_local *pool, void *object);

/* As the stack pool's calls, on the calling thread's objects. */
GP_API size_t gp_thread_local_get_many(gp_thread_local *pool, void **objects, size_t count);
GP_API gp_status gp_thread_local_return_many(gp_thread_local *pool, void *const *objects,
                                             size_t count);
GP_API gp_status gp_thread_local_prewarm(gp_thread_local *pool, size_t capacity);
GP_API size_t gp_thread_local_trim(gp_thread_local *pool, size_t keep_idle);

/* As gp_stack_set_hooks, for all threads. No other thread may be using the pool, or ending. */
GP_API gp_status gp_thread_local_set_hooks(gp_thread_local *pool, const gp_hooks *hooks);

/* Summed over the threads, in O(threads), and exact once they are quiet; peak_live sums their
 * peaks, so it is an upper bound. */
GP_API gp_stats gp_thread_local_stats(gp_thread_local *pool);

/* Its statistics are those of all threads; its prewarm gives the calling thread what all of them
 * together are short of. */
GP_API gp_pool_ref gp_thread_local_ref(gp_thread_local *pool);

/* Private: the start of one thread's pool. */
typedef struct gp_private_local {
    size_t published_count; /* the stack's, for other threads to read */
    gp_stack stack;
} gp_private_local;

/* Private: a thread's first call, growth, hooks and refusals. */
GP_API void *gp_private_thread_local_get(gp_thread_local *pool);
GP_API gp_status gp_private_thread_local_return(gp_thread_local *pool, void *object);

/* The inline paths, which do nothing where `local` is NULL or they are closed. */
static inline void *gp_private_local_pop(gp_private_local *local) {
    if (GP_PRIVATE_LIKELY(local != NULL && local->stack.count > local->stack.checked_floor)) {
        size_t count = local->stack.count - 1;
        void *object = gp_private_stack_unlist(&local->stack, count, GP_PRIVATE_MARK_LIVE);
        local->stack.count = count;
        GP_PRIVATE_STORE(size_t, &local->published_count, count);
        return object;
    }
    return NULL;
}

static inline bool gp_private_local_push(gp_private_local *local, void *object) {
    size_t slot;
    if (GP_PRIVATE_LIKELY(local != NULL &&
                          gp_private_stack_accepts(&local->stack, object, &slot))) {
        size_t count = gp_private_stack_list(&local->stack, object, slot);
        local->stack.count = count;
        GP_PRIVATE_STORE(size_t, &local->published_count, count);
        return true;
    }
    return false;
}

static inline void *gp_thread_local_get(gp_thread_local *pool) {
    void *object = gp_private_local_pop((gp_private_local *)gp_private_own_entry(pool));
    return GP_PRIVATE_LIKELY(object != NULL) ? object : gp_private_thread_local_get(pool);
}

static inline gp_status gp_thread_local_return(gp_thread_local *pool, void *object) {
    return gp_private_local_push((gp_private_local *)gp_private_own_entry(pool), object)
               ? GP_OK
               : gp_private_thread_local_return(pool, object);
}

#ifdef __cplusplus
}
#endif

#endif
