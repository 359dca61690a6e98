/* Is it busier? */
#include "analysis/busier.h"

#include "unit.h"

static pb_pace even(const pb_parts *parts, uint64_t in_each_part) {
    pb_pace pace = {.parts = parts};
    for (size_t part = 0; part < parts->count; part++) {
        pace.allocations[part] = in_each_part;
    }
    return pace;
}

static bool is_busier(uint64_t now, uint64_t before, double tolerance) {
    const pb_parts parts = pb_parts_of_play(800);
    const pb_pace paces[] = {even(&parts, now), even(&parts, before)};
    return pb_is_busier(&paces[0], &paces[1], tolerance);
}

static void parts_share_out_every_frame(void **state) {
    (void)state;
    const pb_parts parts = pb_parts_of_play(803);
    double frames = 0;
    for (size_t part = 0; part < parts.count; part++) {
        assert_true(parts.frames[part] == 100 || parts.frames[part] == 101);
        frames += parts.frames[part];
    }
    assert_close(frames, 803);
    assert_int_equal(pb_parts_of_play(3).count, 3);
}

static void the_steady_rate_leaves_out_the_busiest_part(void **state) {
    (void)state;
    const pb_parts parts = pb_parts_of_play(800);
    pb_pace pace = even(&parts, 200);
    pace.allocations[5] += 8000;
    assert_close(pb_mean_rate(&pace), 12);
    assert_close(pb_steady_rate(&pace), 2);
}

static void without_frames_a_rate_is_the_whole_count(void **state) {
    (void)state;
    const pb_parts parts = pb_parts_of_whole_run();
    const pb_pace pace = even(&parts, 50);
    assert_close(pb_mean_rate(&pace), 400);
}

static void steady_is_three_parts_or_all_of_fewer(void **state) {
    (void)state;
    const pb_parts parts = pb_parts_of_play(800);
    const pb_parts two = pb_parts_of_play(2);
    assert_false(pb_is_steady(&(pb_pace){&parts, {900, 0, 0, 900}}));
    assert_true(pb_is_steady(&(pb_pace){&parts, {1, 0, 0, 1, 1}}));
    assert_true(pb_is_steady(&(pb_pace){&two, {1, 1}}));
    assert_false(pb_is_steady(&(pb_pace){&two, {1, 0}}));
}

static void a_rise_must_pass_the_tolerance(void **state) {
    (void)state;
    assert_false(is_busier(109000, 100000, 0.1));
    assert_true(is_busier(111000, 100000, 0.1));
    assert_false(is_busier(10, 100000, 0.1));
}

/* 8 parts of 8 expect 64, and may have 70.4 + 3 * 8 + 3. */
static void small_counts_get_room_for_chance(void **state) {
    (void)state;
    assert_false(is_busier(12, 8, 0.1));
    assert_true(is_busier(13, 8, 0.1));
}

static void no_tolerance_is_exact(void **state) {
    (void)state;
    assert_false(is_busier(8, 8, 0));
    assert_true(is_busier(9, 8, 0));
}

static void one_burst_is_no_rise_and_neither_is_spreading_one_out(void **state) {
    (void)state;
    const pb_parts parts = pb_parts_of_play(800);
    const pb_pace calm = even(&parts, 1000);
    const pb_pace spread = even(&parts, 2000);
    pb_pace burst = calm;
    burst.allocations[2] += 8000;
    assert_false(pb_is_busier(&burst, &calm, 0.1));
    assert_false(pb_is_busier(&spread, &burst, 0.1));
}

static void runs_of_different_lengths_compare_by_the_frame(void **state) {
    (void)state;
    const pb_parts brief = pb_parts_of_play(80);
    const pb_parts lengthy = pb_parts_of_play(800);
    const pb_pace paces[] = {even(&lengthy, 10000), even(&brief, 1000), even(&brief, 1300)};
    assert_false(pb_is_busier(&paces[0], &paces[1], 0));
    assert_true(pb_is_busier(&paces[2], &paces[0], 0.1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_share_out_every_frame),
        cmocka_unit_test(the_steady_rate_leaves_out_the_busiest_part),
        cmocka_unit_test(without_frames_a_rate_is_the_whole_count),
        cmocka_unit_test(steady_is_three_parts_or_all_of_fewer),
        cmocka_unit_test(a_rise_must_pass_the_tolerance),
        cmocka_unit_test(small_counts_get_room_for_chance),
        cmocka_unit_test(no_tolerance_is_exact),
        cmocka_unit_test(one_burst_is_no_rise_and_neither_is_spreading_one_out),
        cmocka_unit_test(runs_of_different_lengths_compare_by_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
