/* The stack pool: plain, checked, and with a hook on each get and return. */
#include "micro/loops.h"

#include <gamepool/stack.h>

#include <stdlib.h>

typedef struct hooked_stack {
    gp_stack stack;
    size_t in_use; /* by the hooks' count */
} hooked_stack;

static void count_get(void *object, void *user) {
    (void)object;
    ((hooked_stack *)user)->in_use++;
}

static void count_return(void *object, void *user) {
    (void)object;
    ((hooked_stack *)user)->in_use--;
}

static void *create_as(const pb_subject_setup *setup, bool checked, bool hooked) {
    hooked_stack *pool = calloc(1, sizeof *pool);
    gp_pool_desc desc = pb_subject_desc(setup);
    desc.checked = checked;
    if (hooked) {
        desc.hooks = (gp_hooks){.on_get = count_get, .on_return = count_return, .user = pool};
    }
    if (pool != NULL && gp_stack_init(&pool->stack, &desc) != GP_OK) {
        free(pool);
        return NULL;
    }
    return pool;
}

static void *create(const pb_subject_setup *setup) {
    return create_as(setup, false, false);
}

static void *create_checked(const pb_subject_setup *setup) {
    return create_as(setup, true, false);
}

static void *create_hooked(const pb_subject_setup *setup) {
    return create_as(setup, false, true);
}

static void destroy(void *pool) {
    gp_stack_destroy(pool);
    free(pool);
}

PB_LOOP_INLINE void *get(void *pool, pb_ref *ref) {
    return *pb_pointer_in(ref) = gp_stack_get(pool);
}

PB_LOOP_INLINE bool put(void *pool, pb_ref *ref) {
    return gp_stack_return(pool, *pb_pointer_in(ref)) == GP_OK;
}

static void run(void *pool, pb_live_set *set, pb_batch_loop loop) {
    pb_run_loop(pool, set, loop, get, put, pb_iterate_pointers);
}

static gp_stats stats(void *pool) {
    return gp_stack_stats(pool);
}

/* The live count is verified after the timing, which so proves that the hooks ran. */
static gp_stats stats_hooked(void *pool) {
    gp_stats counted = gp_stack_stats(pool);
    counted.live = ((const hooked_stack *)pool)->in_use;
    return counted;
}

const pb_subject pb_stack_subject = {"stack", PB_SHARING_NONE, PB_RETURNS_ANY, create, destroy,
                                     run,     pb_peek_pointer, stats};
const pb_subject pb_stack_checked_subject = {"stack_checked", PB_SHARING_NONE,
                                             PB_RETURNS_ANY,  create_checked,
                                             destroy,         run,
                                             pb_peek_pointer, stats};
const pb_subject pb_stack_hooked_subject = {"stack_hooked",  PB_SHARING_NONE, PB_RETURNS_ANY,
                                            create_hooked,   destroy,         run,
                                            pb_peek_pointer, stats_hooked};
