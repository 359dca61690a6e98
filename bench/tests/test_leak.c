/* Does it leak? Each curve gives what a site holds at a moment of play, from 0 to 1. */
#include "analysis/leak.h"

#include "unit.h"

typedef double curve(double time, double parameter);

static pb_floors floors_in_blocks(curve *held, double parameter) {
    pb_floors floors = {0};
    for (size_t part = 0; part < PB_LEAK_PARTS; part++) {
        floors.blocks[part] = (int64_t)held((double)part / PB_LEAK_PARTS, parameter);
    }
    return floors;
}

static bool leaks(curve *held, double parameter) {
    const pb_floors floors = floors_in_blocks(held, parameter);
    return pb_leaks(&floors);
}

static double line_above(double time, double loaded) {
    return loaded + 1000 * time;
}

static void steady_growth_leaks_whatever_was_loaded_before(void **state) {
    (void)state;
    assert_true(leaks(line_above, 0));
    assert_true(leaks(line_above, 1e7));
}

static double line_of(double time, double gain) {
    return gain * time;
}

static void a_few_blocks_leak_only_if_they_are_large(void **state) {
    (void)state;
    assert_false(leaks(line_of, 0));
    assert_false(leaks(line_of, -1000));
    pb_floors floors = floors_in_blocks(line_of, 8);
    assert_false(pb_leaks(&floors));
    for (size_t part = 0; part < PB_LEAK_PARTS; part++) {
        floors.bytes[part] = floors.blocks[part] * 1024;
    }
    assert_true(pb_leaks(&floors));
}

static void a_vector_that_doubles_leaks_wherever_its_steps_fall(void **state) {
    (void)state;
    for (int64_t entries = 1 << 16; entries < 1 << 17; entries += 97) {
        pb_floors floors = {0};
        for (int64_t part = 1; part < PB_LEAK_PARTS; part++) {
            floors.blocks[part] = 1;
            floors.bytes[part] = 1;
            while (floors.bytes[part] < entries * part / PB_LEAK_PARTS) {
                floors.bytes[part] *= 2;
            }
        }
        assert_true(pb_leaks(&floors));
    }
}

static double cache(double time, double turnovers) {
    return 2000 * (1 - exp(-time * turnovers));
}

static void a_cache_that_fills_ever_more_slowly_does_not_leak(void **state) {
    (void)state;
    for (int turnovers = 2; turnovers < 50; turnovers++) {
        assert_false(leaks(cache, turnovers));
    }
}

static double full_at(double time, double end) {
    return 1000 * fmin(time, end);
}

static void growth_that_has_stopped_does_not_leak(void **state) {
    (void)state;
    assert_false(leaks(full_at, 0.3));
    assert_false(leaks(full_at, 0.75));
    assert_true(leaks(full_at, 0.95));
}

static double starting_at(double time, double start) {
    return 1000 * fmax(time - start, 0);
}

static double flood_at(double time, double start) {
    return 100 * starting_at(time, start);
}

static void growth_must_have_lasted_for_half_of_play_or_be_large(void **state) {
    (void)state;
    assert_true(leaks(starting_at, 0.4));
    assert_false(leaks(starting_at, 0.7));
    assert_true(leaks(flood_at, 0.6));
    assert_false(leaks(flood_at, 0.9));
}

/* It gains a block every `gap` frames of 600, until `end`. */
static bool is_full(uint32_t gap, uint32_t end) {
    pb_summit summit = {0};
    pb_live held = {0};
    for (uint32_t frame = 0; frame < end; frame += gap) {
        held = (pb_live){held.blocks + 1, held.bytes + 64};
        pb_summit_add(&summit, held, frame);
    }
    return pb_is_full(&summit, held, 600);
}

static void a_cache_is_full_once_it_has_rested_for_long(void **state) {
    (void)state;
    assert_true(is_full(1, 560));
    assert_false(is_full(1, 595));
    assert_false(is_full(30, 560));
}

static double levels(double time, double count) {
    return 5000 * floor(time * (count + 1));
}

static void a_few_levels_that_are_kept_do_not_leak_but_many_do(void **state) {
    (void)state;
    assert_false(leaks(levels, 1));
    assert_false(leaks(levels, 3));
    assert_true(leaks(levels, 6));
}

static double level_and_line(double time, double gain) {
    return (time > 0.3 ? 1e6 : 0) + gain * time;
}

static void a_kept_level_does_not_hide_a_leak(void **state) {
    (void)state;
    assert_false(leaks(level_and_line, 0));
    assert_true(leaks(level_and_line, 1000));
}

static double swinging_line(double time, double swing) {
    return 5000 + 1000 * time + swing * sin(time * 30);
}

static void a_leak_shows_through_noise_but_a_wide_swing_is_none(void **state) {
    (void)state;
    assert_true(leaks(swinging_line, 60));
    assert_false(leaks(swinging_line, 600));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_growth_leaks_whatever_was_loaded_before),
        cmocka_unit_test(a_few_blocks_leak_only_if_they_are_large),
        cmocka_unit_test(a_vector_that_doubles_leaks_wherever_its_steps_fall),
        cmocka_unit_test(a_cache_that_fills_ever_more_slowly_does_not_leak),
        cmocka_unit_test(growth_that_has_stopped_does_not_leak),
        cmocka_unit_test(growth_must_have_lasted_for_half_of_play_or_be_large),
        cmocka_unit_test(a_cache_is_full_once_it_has_rested_for_long),
        cmocka_unit_test(a_few_levels_that_are_kept_do_not_leak_but_many_do),
        cmocka_unit_test(a_kept_level_does_not_hide_a_leak),
        cmocka_unit_test(a_leak_shows_through_noise_but_a_wide_swing_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
