#include "support.h"

#include <gamepool/gamepool.h>

#include <string.h>

static gp_arena make_arena(gp_arena_desc desc) {
    gp_arena arena;
    assert_int_equal(gp_arena_init(&arena, &desc), GP_OK);
    return arena;
}

typedef struct piece {
    unsigned char *bytes;
    size_t size;
    unsigned char fill;
} piece;

static piece get_piece(gp_arena *arena, test_random *random) {
    size_t size = test_random_below(random, test_random_below(random, 50) == 0 ? 20000 : 200);
    size_t alignment = (size_t)1 << test_random_below(random, 10);
    piece got = {gp_arena_get(arena, size, alignment), size,
                 (unsigned char)test_random_next(random)};
    assert_non_null(got.bytes);
    assert_int_equal((uintptr_t)got.bytes % alignment, 0);
    for (size_t i = 0; got.bytes != NULL && i < size; i++) {
        got.bytes[i] = got.fill;
    }
    return got;
}

static void assert_intact(const piece *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (same < pieces[i].size && pieces[i].bytes[same] == pieces[i].fill) {
            same++;
        }
        assert_int_equal(same, pieces[i].size);
    }
}

/* Gets, marks, rewinds, prewarms and trims at random, and gives the number of pieces left. */
static size_t play_frame(gp_arena *arena, test_random *random, piece *pieces, size_t most) {
    size_t count = 0;
    size_t marked_count = 0;
    gp_arena_position mark = gp_arena_mark(arena);
    size_t marked_live = 0;
    for (size_t step = test_random_below(random, most); step > 0; step--) {
        switch (test_random_below(random, 40)) {
        case 0:
            mark = gp_arena_mark(arena);
            marked_count = count;
            marked_live = gp_arena_stats(arena).live;
            break;
        case 1:
            assert_int_equal(gp_arena_rewind(arena, mark), GP_OK);
            assert_int_equal(gp_arena_stats(arena).live, marked_live);
            count = marked_count;
            break;
        case 2:
            gp_arena_trim(arena, test_random_below(random, 30000));
            break;
        case 3:
            assert_int_equal(gp_arena_prewarm(arena, test_random_below(random, 60000)), GP_OK);
            break;
        default:
            pieces[count++] = get_piece(arena, random);
        }
    }
    return count;
}

static void no_two_gets_overlap_whatever_happens_between(void **state) {
    (void)state;
    for (unsigned variant = 0; variant < 4; variant++) {
        test_heap heap = {0};
        test_random random = {variant};
        bool doubled = variant % 2 != 0;
        gp_arena arena = make_arena((gp_arena_desc){.growth_bytes = variant / 2 * 333,
                                                    .double_buffered = doubled,
                                                    .allocator = test_heap_allocator(&heap)});
        piece pieces[2][300];
        size_t counts[2] = {0, 0};
        for (size_t frame = 0; frame < 200; frame++) {
            size_t now = frame % 2;
            counts[now] = play_frame(&arena, &random, pieces[now], COUNT_OF(pieces[now]));
            assert_intact(pieces[now], counts[now]);
            assert_intact(pieces[1 - now], doubled ? counts[1 - now] : 0);
            assert_int_equal(gp_arena_stats(&arena).reserved_bytes, heap.bytes);
            gp_arena_reset(&arena);
        }
        assert_int_equal(gp_arena_destroy(&arena), 0);
        assert_int_equal(heap.blocks, 0);
    }
}

static void a_frame_that_repeats_allocates_nothing(void **state) {
    (void)state;
    for (size_t frames_to_warm = 1; frames_to_warm <= 2; frames_to_warm++) {
        test_heap heap = {0};
        gp_arena arena = make_arena((gp_arena_desc){.double_buffered = frames_to_warm == 2,
                                                    .allocator = test_heap_allocator(&heap)});
        size_t calls = 0;
        for (size_t frame = 0; frame < 10; frame++) {
            test_random random = {7};
            for (size_t i = 0; i < 1000; i++) {
                get_piece(&arena, &random);
            }
            gp_arena_reset(&arena);
            calls = frame < frames_to_warm ? heap.calls : calls;
        }
        assert_int_equal(heap.calls, calls);
        assert_int_equal(gp_arena_stats(&arena).misses, calls);
        gp_arena_destroy(&arena);
    }
}

static void ever_larger_gets_leave_no_trail_of_blocks(void **state) {
    (void)state;
    test_heap heap = {0};
    gp_arena arena =
        make_arena((gp_arena_desc){.growth_bytes = 64, .allocator = test_heap_allocator(&heap)});
    for (size_t size = 1000; size <= 100000; size += 1000) {
        assert_non_null(gp_arena_get(&arena, size, 1));
        gp_arena_reset(&arena);
    }
    assert_int_equal(heap.blocks, 1);
    assert_int_equal(gp_arena_stats(&arena).idle, 100000);
    assert_int_equal(gp_arena_stats(&arena).peak_live, 100000);
    gp_arena_destroy(&arena);
}

static void statistics_count_bytes(void **state) {
    (void)state;
    gp_arena arena = make_arena((gp_arena_desc){.capacity_bytes = 1000});
    char *text = gp_arena_get(&arena, 3, 1);
    gp_arena_position mark = gp_arena_mark(&arena);
    assert_ptr_equal(GP_ARENA_GET(&arena, uint32_t, 10), text + 4);
    assert_ptr_equal(gp_arena_get(&arena, 2, 0), text + 48);
    assert_int_equal(gp_arena_rewind(&arena, mark), GP_OK);
    gp_stats stats = gp_arena_stats(&arena);
    assert_int_equal(stats.live, 3);
    assert_int_equal(stats.idle, 997);
    assert_int_equal(stats.peak_live, 50);
    assert_int_equal(stats.created, 1000);
    assert_non_null(gp_arena_get(&arena, 996, 1));
    assert_ptr_equal(gp_arena_get(&arena, 0, 1), text + 999);
    assert_int_equal(gp_arena_stats(&arena).misses, 0);
    assert_non_null(gp_arena_get(&arena, 1, 1));
    assert_int_equal(gp_arena_stats(&arena).misses, 1);
    assert_int_equal(gp_arena_trim(&arena, 0), 0);
    gp_arena_reset(&arena);
    assert_int_equal(gp_arena_trim(&arena, 2000), 1000);
    assert_int_equal(gp_arena_trim(&arena, 0), 4096);
    assert_int_equal(gp_arena_stats(&arena).reserved_bytes, 0);
    assert_non_null(gp_arena_get(&arena, 5, 1));
    assert_int_equal(gp_arena_destroy(&arena), 5);
}

static void stale_marks_are_refused(void **state) {
    (void)state;
    gp_arena arena = make_arena((gp_arena_desc){0});
    assert_int_equal(gp_arena_rewind(&arena, (gp_arena_position){0}), GP_ERROR_STALE);
    gp_arena_position outer = gp_arena_mark(&arena);
    gp_arena_get(&arena, 16, 0);
    gp_arena_position inner = gp_arena_mark(&arena);
    assert_int_equal(gp_arena_rewind(&arena, outer), GP_OK);
    assert_int_equal(gp_arena_rewind(&arena, inner), GP_ERROR_STALE);
    gp_arena_reset(&arena);
    gp_arena_get(&arena, 32, 0);
    assert_int_equal(gp_arena_rewind(&arena, inner), GP_ERROR_STALE);
    assert_int_equal(gp_arena_destroy(&arena), 32);
}

static void impossible_gets_change_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    gp_arena arena =
        make_arena((gp_arena_desc){.max_bytes = 1 << 20, .allocator = test_heap_allocator(&heap)});
    char *first = gp_arena_get(&arena, 16, 0);
    assert_null(gp_arena_get(&arena, 8, 24));
    assert_null(gp_arena_get(&arena, SIZE_MAX, 1));
    assert_null(gp_arena_get(&arena, SIZE_MAX - 8, 16));
    assert_null(gp_arena_get(&arena, 8, SIZE_MAX / 2 + 1));
    assert_null(GP_ARENA_GET(&arena, uint64_t, SIZE_MAX / 8 + 2));
    assert_ptr_equal(gp_arena_get(&arena, 16, 0), first + 16);
    assert_int_equal(heap.calls, 1);
    gp_arena_destroy(&arena);
    assert_null(gp_arena_get(&arena, 1, 1));
    gp_arena_reset(&arena);
    assert_null(gp_arena_get(&arena, 0, 1));
}

static void the_limit_is_exact(void **state) {
    (void)state;
    gp_arena arena = make_arena((gp_arena_desc){.max_bytes = 10000});
    size_t count = 0;
    while (gp_arena_get(&arena, 16, 16) != NULL) {
        count++;
    }
    assert_int_equal(count, 625);
    assert_int_equal(gp_arena_stats(&arena).refusals, 1);
    assert_int_equal(gp_arena_prewarm(&arena, 10001), GP_ERROR_LIMIT);
    gp_arena_reset(&arena);
    assert_non_null(gp_arena_get(&arena, 10000, 1)); /* though no block was that large */
    gp_arena_destroy(&arena);
}

static void a_buffer_is_all_that_it_uses(void **state) {
    (void)state;
    static unsigned char memory[2 * (1000 + 64) + 16];
    for (size_t skew = 0; skew < 16; skew++) {
        gp_arena arena = make_arena((gp_arena_desc){
            .double_buffered = true, .buffer = memory + skew, .buffer_size = sizeof memory - 16});
        piece frames[2];
        for (unsigned char frame = 0; frame < 2; frame++) {
            gp_arena_reset(&arena);
            frames[frame] = (piece){gp_arena_get(&arena, 1000, 16), 1000, frame};
            const uintptr_t offset = (uintptr_t)frames[frame].bytes - (uintptr_t)memory;
            assert_true(offset >= skew && offset <= sizeof memory - 1000);
            memset(frames[frame].bytes, frame, 1000);
            assert_null(gp_arena_get(&arena, 1, 1));
        }
        assert_intact(frames, 2);
        assert_null(gp_arena_ref(&arena).prewarm);
        gp_arena_destroy(&arena);
        memset(memory, 0, sizeof memory); /* a memory checker must let go of it */
    }
}

static void bad_descriptions_are_refused(void **state) {
    (void)state;
    char memory[128];
    test_heap heap = {0};
    const struct {
        gp_arena_desc desc;
        gp_status status;
    } cases[] = {
        {{.capacity_bytes = 2, .max_bytes = 1}, GP_ERROR_ARGUMENT},
        {{.buffer_size = 128}, GP_ERROR_ARGUMENT},
        {{.buffer = memory, .buffer_size = 128, .allocator = test_heap_allocator(&heap)},
         GP_ERROR_ARGUMENT},
        {{.buffer = memory, .buffer_size = 64}, GP_ERROR_MEMORY},
        {{.buffer = memory, .buffer_size = 128, .capacity_bytes = 65}, GP_ERROR_MEMORY},
        {{.capacity_bytes = SIZE_MAX - 3}, GP_ERROR_SIZE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gp_arena arena;
        assert_int_equal(gp_arena_init(&arena, &cases[i].desc), cases[i].status);
        assert_null(gp_arena_get(&arena, 1, 1));
        assert_int_equal(gp_arena_destroy(&arena), 0);
    }
}

static void use_while_memory_fails(test_heap *heap, void *user) {
    (void)user;
    gp_arena arena;
    const gp_arena_desc desc = {
        .capacity_bytes = 100, .double_buffered = true, .allocator = test_heap_allocator(heap)};
    if (gp_arena_init(&arena, &desc) != GP_OK) {
        return;
    }
    for (size_t size = 60; size < 100000; size *= 3) {
        gp_stats before = gp_arena_stats(&arena);
        if (gp_arena_get(&arena, size, 1) == NULL) {
            gp_stats after = gp_arena_stats(&arena);
            assert_memory_equal(&before, &after, sizeof before);
            assert_non_null(gp_arena_get(&arena, size, 1));
        }
    }
    gp_arena_prewarm(&arena, 500000);
    assert_int_equal(gp_arena_stats(&arena).reserved_bytes, heap->bytes);
    gp_arena_destroy(&arena);
}

static void running_out_of_memory_loses_nothing(void **state) {
    (void)state;
    test_fail_each_allocation(use_while_memory_fails, NULL);
}

static bool discard(const char *bytes, size_t size, void *user) {
    (void)bytes;
    (void)size;
    (void)user;
    return true;
}

static void the_warmer_and_the_diagnostics_take_it(void **state) {
    (void)state;
    gp_arena arena = make_arena((gp_arena_desc){.max_bytes = 300000, .double_buffered = true});
    gp_warmer *warmer;
    assert_int_equal(gp_warmer_create(&warmer, NULL), GP_OK);
    assert_int_equal(gp_warmer_register(warmer, "scratch", gp_arena_ref(&arena)), GP_OK);
    assert_int_equal(gp_warmer_begin(warmer, &(gp_warm_hint){"scratch", 300000}, 1), GP_OK);
    size_t steps = 0;
    for (; !gp_warmer_done(warmer); steps++) {
        assert_int_equal(gp_warmer_step(warmer, 100), GP_OK);
    }
    assert_int_equal(steps, 5);
    gp_warmer_destroy(warmer);

    gp_diagnostics *diagnostics;
    assert_int_equal(gp_diagnostics_create(&diagnostics, NULL), GP_OK);
    assert_int_equal(gp_diagnostics_register(diagnostics, "scratch", gp_arena_ref(&arena)), GP_OK);
    assert_int_equal(gp_diagnostics_start_log(diagnostics, discard, NULL), GP_OK);
    gp_snapshot snapshot;
    gp_diagnostics_snapshot(diagnostics, &snapshot, 1);
    assert_int_equal(snapshot.warnings, GP_WARNING_TOO_LARGE);
    for (size_t i = 0; i < 4000; i++) {
        gp_arena_get(&arena, 100, 1);
        if (i % 2000 == 1999) {
            gp_diagnostics_end_frame(diagnostics);
            gp_arena_reset(&arena);
        }
    }
    gp_diagnostics_snapshot(diagnostics, &snapshot, 1);
    assert_int_equal(snapshot.warnings, 0);
    gp_diagnostics_destroy(diagnostics);
    gp_arena_destroy(&arena);
}

static void a_pool_can_live_in_it(void **state) {
    (void)state;
    gp_arena arena = make_arena((gp_arena_desc){.capacity_bytes = 1 << 16});
    gp_stack stack;
    const gp_pool_desc desc = {
        .object_size = 48, .capacity = 100, .allocator = gp_arena_allocator(&arena)};
    assert_int_equal(gp_stack_init(&stack, &desc), GP_OK);
    memset(gp_stack_get(&stack), 1, 48);
    assert_true(gp_arena_stats(&arena).live >= gp_stack_stats(&stack).reserved_bytes);
    gp_stack_destroy(&stack);
    gp_arena_destroy(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_gets_overlap_whatever_happens_between),
        cmocka_unit_test(a_frame_that_repeats_allocates_nothing),
        cmocka_unit_test(ever_larger_gets_leave_no_trail_of_blocks),
        cmocka_unit_test(statistics_count_bytes),
        cmocka_unit_test(stale_marks_are_refused),
        cmocka_unit_test(impossible_gets_change_nothing),
        cmocka_unit_test(the_limit_is_exact),
        cmocka_unit_test(a_buffer_is_all_that_it_uses),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(running_out_of_memory_loses_nothing),
        cmocka_unit_test(the_warmer_and_the_diagnostics_take_it),
        cmocka_unit_test(a_pool_can_live_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
