#include "support.h"

#include "bits.h"
#include "heap.h"
#include "stamp.h"
#include "unit_map.h"
#include "warm.h"
#include "watch.h"

enum {
    SLOTS = 3000,
    STEPS = 60000
};

typedef struct slot {
    unsigned char *block;
    size_t bytes; /* all that is usable */
    unsigned char value;
} slot;

static size_t random_size(test_random *random) {
    const size_t kind = test_random_below(random, 1000);
    const size_t most = kind < 700   ? 256
                        : kind < 900 ? 4 * KIB
                        : kind < 980 ? 70 * KIB
                        : kind < 999 ? 600 * KIB
                                     : 9 * MIB;
    return test_random_below(random, most);
}

static void hold(slot *held, void *block, size_t bytes, test_random *random) {
    assert_non_null(block);
    assert_int_equal((uintptr_t)block % 16, 0);
    *held = (slot){block, gpm_usable_size(block), (unsigned char)(test_random_next(random) | 1)};
    assert_true(held->bytes >= bytes);
    stamp_write(held->block, held->bytes, held->value);
}

static void step(slot *held, test_random *random) {
    assert_true(stamp_holds(held->block, held->bytes, held->bytes, held->value));
    const size_t bytes = random_size(random);
    const size_t choice = test_random_below(random, 10);
    if (choice < 3) {
        const size_t resized_bytes = 1 + (choice == 0 ? held->bytes + bytes / 8 : bytes);
        unsigned char *resized = gpm_resize(held->block, resized_bytes);
        assert_true(stamp_holds(resized, held->bytes, resized_bytes, held->value));
        hold(held, resized, resized_bytes, random);
        return;
    }
    gpm_free(held->block);
    if (choice < 5) {
        unsigned char *zeroed = gpm_allocate_zeroed(bytes);
        assert_true(bytes == 0 || (zeroed[0] == 0 && memcmp(zeroed, zeroed + 1, bytes - 1) == 0));
        hold(held, zeroed, bytes, random);
    } else if (choice < 6) {
        const size_t alignment = (size_t)1 << test_random_below(random, 19);
        hold(held, gpm_allocate_aligned(bytes, alignment), bytes, random);
        assert_int_equal((uintptr_t)held->block % alignment, 0);
    } else {
        hold(held, gpm_allocate(bytes), bytes, random);
    }
}

static size_t find_plainly(size_t count) {
    size_t row = 0;
    for (size_t unit = 0; unit < gpm_unit_count(); unit++) {
        row = gpm_bits_count(gpm_units.free, unit, 1) != 0 ? row + 1 : 0;
        if (row == count) {
            return unit + 1 - count;
        }
    }
    return GPM_NO_UNIT;
}

static void check_units(test_random *random) {
    assert_int_equal(gpm_units.idle_count, gpm_bits_count(gpm_units.idle, 0, gpm_unit_count()));
    const size_t count = 1 + test_random_below(random, (size_t)1 << test_random_below(random, 11));
    assert_int_equal(gpm_map_find(count), find_plainly(count));
}

static void free_some(slot *slots, size_t in_hundred, test_random *random) {
    for (slot *held = slots; held < slots + SLOTS; held++) {
        if (test_random_below(random, 100) < in_hundred) {
            assert_true(stamp_holds(held->block, held->bytes, held->bytes, held->value));
            gpm_free(held->block);
            *held = (slot){0};
        }
    }
}

static void blocks_keep_their_contents_and_all_come_back(void **state) {
    (void)state;
    static slot slots[SLOTS];
    for (uint64_t seed = 1; seed <= 3; seed++) {
        test_random random = {seed};
        for (size_t i = 1; i <= STEPS; i++) {
            step(&slots[test_random_below(&random, SLOTS)], &random);
            if (i % 100 == 0) {
                check_units(&random);
                watch_pass_time(40);
            }
            if (i % 12000 == 0) {
                watch_refuse_discards(seed == 2);
                free_some(slots, 95, &random);
            }
        }
        watch_refuse_discards(false);
        free_some(slots, 100, &random);
        gpm_trim();
        assert_int_equal(watch_used_bytes(), 0);
        assert_int_equal(gpm_unit_count(), GPM_HUGE_PAGE_UNITS);
    }
}

static void each_size_has_the_least_class_that_holds_it(void **state) {
    (void)state;
    for (size_t bytes = 1; bytes <= GPM_POOLED_BYTES; bytes++) {
        const size_t size_class = gpm_class_for(bytes);
        assert_true(size_class >= 1 && size_class < GPM_CLASSES);
        assert_true(gpm_class_bytes(size_class) >= bytes);
        assert_true(size_class == 1 || gpm_class_bytes(size_class - 1) < bytes);
    }
}

static void a_large_block_grows_and_shrinks_in_place(void **state) {
    (void)state;
    gpm_trim();
    void *block = gpm_allocate(100 * KIB);
    assert_ptr_equal(gpm_resize(block, 20 * MIB), block);
    assert_ptr_equal(gpm_resize(block, 128 * KIB), block);
    assert_int_equal(watch_used_bytes(), 128 * KIB);
    gpm_free(block);
}

static void warming_takes_only_a_whole_list(void **state) {
    (void)state;
    const char *const wrong[] = {"",
                                 "64",
                                 "64:",
                                 ":5",
                                 "64:5,",
                                 "64:5 ",
                                 "64:-5",
                                 "64:5,x",
                                 "64:9999999999",
                                 "65536:999999999"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(gpm_warm(wrong[i]));
    }
    assert_int_equal(watch_used_bytes(), 0);
    assert_true(gpm_warm("60:1000,64:24,70000:3,32:0"));
    assert_int_equal(watch_used_bytes(), 64 * KIB);
    for (size_t i = 0; i < 1024; i++) {
        assert_non_null(gpm_allocate(64));
    }
    assert_int_equal(watch_used_bytes(), 64 * KIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_contents_and_all_come_back),
        cmocka_unit_test(each_size_has_the_least_class_that_holds_it),
        cmocka_unit_test(a_large_block_grows_and_shrinks_in_place),
        cmocka_unit_test(warming_takes_only_a_whole_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
