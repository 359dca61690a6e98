/* A game without a mistake, of which no sanitizer may report anything. */
#include <gamepool/gamepool.h>

#include <pthread.h>
#include <stdlib.h>

typedef struct path {
    char *steps;
} path;

/* Never destroyed, as many games leave their pools. */
static gp_stack constructed, filled_by_hand, grown;

static bool construct(void *object, void *user) {
    (void)user;
    char *block = malloc(100);
    ((path *)object)->steps = block + 8; /* as new[] gives, past its count */
    return true;
}

static bool keep_buffers_in_pools(void) {
    const gp_pool_desc plain = {GP_OBJECT_TYPE(path), .checked = true};
    gp_pool_desc hooked = plain;
    hooked.hooks.construct = construct;
    if (gp_stack_init(&constructed, &hooked) != GP_OK ||
        gp_stack_init(&filled_by_hand, &plain) != GP_OK || gp_stack_init(&grown, &plain) != GP_OK) {
        return false;
    }
    for (int i = 0; i < 2001; i++) {
        gp_stack_get(&constructed);
        ((path *)gp_stack_get(&filled_by_hand))->steps = malloc(100);
        ((path *)gp_stack_get(&grown))->steps = malloc(100);
    }
    return gp_stack_return_all(&constructed) == GP_OK &&
           gp_stack_return_all(&filled_by_hand) == GP_OK;
}

/* The limit makes each thread take objects from the other's cache. */
static void *work(void *pool) {
    for (long round = 0; round < 5000; round++) {
        void *held[40];
        size_t count = gp_concurrent_get_many(pool, held, 40);
        for (size_t i = 0; i < count; i++) {
            *(long *)held[i] = round;
            gp_concurrent_return(pool, held[i]);
        }
    }
    return NULL;
}

static bool share_a_limited_pool(bool checked) {
    const gp_pool_desc desc = {GP_OBJECT_TYPE(long), .max_live = 64, .checked = checked};
    gp_concurrent *pool;
    pthread_t worker;
    if (gp_concurrent_create(&pool, &desc) != GP_OK ||
        pthread_create(&worker, NULL, work, pool) != 0) {
        return false;
    }
    work(pool);
    pthread_join(worker, NULL);
    return gp_concurrent_destroy(pool) == 0;
}

int main(void) {
    return keep_buffers_in_pools() && share_a_limited_pool(false) && share_a_limited_pool(true) ? 0
                                                                                                : 1;
}
