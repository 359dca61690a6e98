/* A game written against what gamepool 1.2 promises of its C pools, in what C11 and C++17 share.
 *
 * NEVER EDIT THIS FILE. If it stops building or passing, the library has broken its users: fix the
 * library. Names that a later release adds go in a file of their own. */
#include <gamepool/gamepool.h>
#include <gamepool/sizes.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == GP_OK)
#define ZERO(type, name)                                                                           \
    type name;                                                                                     \
    memset(&(name), 0, sizeof(name))

enum {
    BULLETS = 3000
};

/* Gives a hash of the order of a walk after a trim, with this much else on the heap. */
static uint32_t order_of_a_level(size_t clutter_bytes) {
    static uint32_t *bullets[BULLETS];
    static void *clutter[BULLETS];
    const gp_pool_desc desc = {GP_OBJECT_TYPE(uint32_t)};
    gp_stack pool;
    OK(gp_stack_init(&pool, &desc));
    for (uint32_t i = 0; i < BULLETS; i++) {
        clutter[i] = malloc(clutter_bytes);
        bullets[i] = (uint32_t *)gp_stack_get(&pool);
        CHECK(bullets[i] != NULL);
        *bullets[i] = i;
    }
    for (uint32_t i = 0; i < BULLETS; i++) {
        free(clutter[i]);
        if (i % 3 == 0 || i > BULLETS / 4) {
            OK(gp_stack_return(&pool, bullets[i]));
        }
    }
    gp_stack_trim(&pool, 0);
    for (uint32_t i = 0; i < BULLETS; i++) {
        *(uint32_t *)gp_stack_get(&pool) = BULLETS + i;
    }
    uint32_t hash = 0;
    ZERO(gp_walk, walk);
    for (void *bullet; (bullet = gp_stack_next(&pool, &walk)) != NULL;) {
        hash = hash * 31 + *(uint32_t *)bullet;
        OK(gp_stack_return(&pool, bullet));
    }
    CHECK(gp_stack_destroy(&pool) == 0);
    return hash;
}

static void empty_blocks_have_addresses_of_their_own(void) {
    gp_arena arena;
    OK(gp_arena_init(&arena, NULL));
    const void *first = gp_arena_get(&arena, 0, 1);
    CHECK(first != NULL && first != gp_arena_get(&arena, 0, 1));
    gp_arena_destroy(&arena);
}

static void tuned_sizes_suit_columns(void) {
    ZERO(gp_columns_desc, desc);
    GP_APPLY_SIZES(&desc, 64, 256, 32, 500);
    CHECK(desc.capacity == 64 && desc.growth_step == 32 && desc.max_live == 500);
}

int main(void) {
    CHECK(order_of_a_level(8) == order_of_a_level(2000));
    empty_blocks_have_addresses_of_their_own();
    tuned_sizes_suit_columns();
    return 0;
}
