/* The same calls give the same objects in the same order, wherever an allocator puts them. */
#include "support.h"

#include <stdlib.h>

#include "any_pool.h"

#define CELLS ((size_t)1024)
#define CELL_BYTES ((size_t)64 << 10)
#define MOST_LIVE ((size_t)1500)

typedef enum placing {
    DEFAULT_HEAP,
    RISING,
    FALLING,
    SHUFFLED,
    PLACING_COUNT
} placing;

/* Gives each block a cell: the lowest that is free, the highest, or any. */
typedef struct cell_heap {
    placing placing;
    unsigned char *start;
    bool taken[CELLS];
    test_random random;
} cell_heap;

static void *cell_allocate(void *user, size_t size, size_t alignment) {
    cell_heap *heap = user;
    assert_true(size <= CELL_BYTES && alignment <= 64);
    size_t first = heap->placing == SHUFFLED ? test_random_below(&heap->random, CELLS) : 0;
    for (size_t i = 0; i < CELLS; i++) {
        size_t cell = heap->placing == FALLING ? CELLS - 1 - i : (first + i) % CELLS;
        if (!heap->taken[cell]) {
            heap->taken[cell] = true;
            return heap->start + cell * CELL_BYTES;
        }
    }
    abort();
}

static void cell_release(void *user, void *block, size_t size, size_t alignment) {
    (void)size;
    (void)alignment;
    cell_heap *heap = user;
    heap->taken[(size_t)((unsigned char *)block - heap->start) / CELL_BYTES] = false;
}

typedef struct unit {
    size_t birth; /* set by the construct hook, where there is one */
    size_t use, place;
    char rest[16];
} unit;

/* `story` is a hash of all that the game could see of order. */
typedef struct game {
    any_pool pool;
    any_object live[MOST_LIVE];
    size_t live_count, births, uses;
    uint64_t story;
    test_random random;
} game;

static void tell(game *play, size_t fact) {
    play->story = (play->story ^ fact ^ play->story >> 32) * UINT64_C(0x100000001b3);
}

static bool construct(void *object, void *user) {
    ((unit *)object)->birth = ++((game *)user)->births;
    return true;
}

static void tell_birth(void *object, void *user) {
    tell(user, ((unit *)object)->birth);
}

static void tell_use(void *object, void *user) {
    tell(user, ((unit *)object)->use);
}

static void spawn(game *play) {
    if (play->live_count == MOST_LIVE) {
        return;
    }
    any_object got = any_get(&play->pool);
    unit *object = got.pointer;
    assert_non_null(object);
    object->use = ++play->uses;
    object->place = play->live_count;
    play->live[play->live_count++] = got;
    tell(play, play->births != 0 ? object->birth : 0);
    tell(play, (size_t)gp_handle_pack(got.handle));
}

static void despawn(game *play, size_t place) {
    any_object ending = play->live[place];
    play->live[place] = play->live[--play->live_count];
    ((unit *)play->live[place].pointer)->place = place;
    assert_int_equal(any_return(&play->pool, ending), GP_OK);
}

/* Gets, returns and trims on the way. Ends most objects of a run, so that whole chunks are idle. */
static void update(game *play) {
    any_cursor at = {0};
    size_t first_ended = test_random_below(&play->random, play->live_count + 1);
    size_t visits = 0;
    for (unit *each; (each = any_next(&play->pool, &at).pointer) != NULL; visits++) {
        tell(play, each->use);
        size_t dice = test_random_below(&play->random, 400);
        if (visits - first_ended < 600 ? dice != 0 : dice < 40) {
            despawn(play, each->place);
        } else if (dice < 100) {
            spawn(play);
            spawn(play);
        }
        if (dice % 100 == 7) {
            tell(play, any_trim(&play->pool, dice));
        }
    }
}

static uint64_t story_of(any_kind kind, gp_pool_desc desc, uint64_t seed) {
    static game play;
    play = (game){.random = {seed}};
    desc.hooks.user = &play;
    desc.hooks.on_leak = tell_use;
    assert_int_equal(any_init(&play.pool, kind, &desc), GP_OK);
    for (int frame = 0; frame < 24; frame++) {
        for (size_t count = test_random_below(&play.random, 900); count > 0; count--) {
            spawn(&play);
        }
        /* An unchecked pool stays so until its first walk. */
        if (frame >= 8 && kind != ANY_THREAD_LOCAL) {
            update(&play);
        }
        for (size_t count = test_random_below(&play.random, play.live_count + 1); count > 0;
             count--) {
            despawn(&play, frame % 2 == 0 ? play.live_count - 1
                                          : test_random_below(&play.random, play.live_count));
        }
        tell(&play, any_trim(&play.pool, test_random_below(&play.random, 100)));
        if (kind == ANY_ADAPTIVE) {
            assert_int_equal(gp_adaptive_update(&play.pool.as.adaptive, 30), GP_OK);
        }
        tell(&play, any_stats(&play.pool).idle);
    }
    assert_int_equal(any_destroy(&play.pool), play.live_count);
    return play.story;
}

static uint64_t scoped_story_of(gp_pool_desc desc, uint64_t seed) {
    static game play;
    play = (game){.random = {seed}};
    desc.hooks.user = &play;
    gp_scoped pool;
    assert_int_equal(gp_scoped_init(&pool, &desc), GP_OK);
    for (int frame = 0; frame < 24; frame++) {
        for (size_t count = test_random_below(&play.random, 900); count > 0; count--) {
            tell_birth(gp_scoped_get(&pool), &play);
        }
        assert_int_equal(gp_scoped_return_all(&pool), GP_OK);
        tell(&play, gp_scoped_trim(&pool, test_random_below(&play.random, 500)));
    }
    gp_scoped_destroy(&pool);
    return play.story;
}

static gp_pool_desc placed(gp_pool_desc desc, placing placing) {
    static unsigned char *block;
    static cell_heap heap;
    block = block != NULL ? block : malloc(CELLS * CELL_BYTES + 64);
    heap = (cell_heap){.placing = placing, .start = block + (0 - (uintptr_t)block) % 64};
    if (placing != DEFAULT_HEAP) {
        desc.allocator = (gp_allocator){cell_allocate, cell_release, &heap};
    }
    return desc;
}

static const gp_pool_desc descs[] = {
    {GP_OBJECT_TYPE(unit), .hooks = {.construct = construct, .destruct = tell_birth}},
    {GP_OBJECT_TYPE(unit), .checked = true, .hooks = {.construct = construct}},
    {GP_OBJECT_TYPE(unit)},
    {GP_OBJECT_TYPE(unit), .checked = true},
    {GP_OBJECT_TYPE(unit), .checked = true, .capacity = 300, .growth_step = 150},
    {GP_OBJECT_TYPE(unit), .max_idle = 1000, .hooks = {.on_return = tell_use}}};

static void no_order_depends_on_addresses(void **state) {
    (void)state;
    const any_kind kinds[] = {ANY_STACK, ANY_HANDLE, ANY_KEYED, ANY_ADAPTIVE, ANY_THREAD_LOCAL};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        for (size_t d = 0; d < COUNT_OF(descs); d++) {
            if (!any_supports(kinds[k], &descs[d])) {
                continue;
            }
            uint64_t story = story_of(kinds[k], descs[d], k + d);
            for (placing each = RISING; each < PLACING_COUNT; each++) {
                assert_int_equal(story_of(kinds[k], placed(descs[d], each), k + d), story);
            }
        }
    }
}

static void nor_does_a_scoped_pools(void **state) {
    (void)state;
    for (placing each = RISING; each < PLACING_COUNT; each++) {
        assert_int_equal(scoped_story_of(placed(descs[0], each), 1), scoped_story_of(descs[0], 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_order_depends_on_addresses),
        cmocka_unit_test(nor_does_a_scoped_pools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
