/* Is it busier? Each test gives a site's count in each frame of two runs. */
#include "analysis/busier.h"

#include "unit.h"

enum {
    MOST_FRAMES = 1200,
    FRAME_US = 10000
};

typedef struct run {
    uint32_t frames;
    double counts[MOST_FRAMES], lengths_us[MOST_FRAMES];
    bool on_worker;
} run;

static double noise(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

/* Its frames vary by up to `jitter` either way, and allocate `count` each. */
static run timed(uint32_t frames, double slowness, double jitter, double count) {
    run made = {.frames = frames};
    uint64_t state = (uint64_t)(slowness * 1000);
    for (uint32_t frame = 0; frame < frames; frame++) {
        made.lengths_us[frame] = FRAME_US * slowness * (1 + jitter * (2 * noise(&state) - 1));
        made.counts[frame] = count;
    }
    return made;
}

static run even(uint32_t frames, double count) {
    return timed(frames, 1, 0.3, count);
}

static run with_scene(run made, uint32_t first, uint32_t end, double count) {
    for (uint32_t frame = first; frame < end && frame < made.frames; frame++) {
        made.counts[frame] += count;
    }
    return made;
}

/* A tick runs in the frame after the one in which it falls due, and a worker's in that frame. */
static run with_ticks(run made, double tick_us, double count) {
    double debt_us = tick_us / 2;
    for (uint32_t frame = 1; frame < made.frames; frame++) {
        debt_us += made.lengths_us[made.on_worker ? frame : frame - 1];
        made.counts[frame] += count * floor(debt_us / tick_us);
        debt_us = fmod(debt_us, tick_us);
    }
    return made;
}

static run with_random_bursts(run made, uint64_t seed, uint32_t one_in, double count) {
    for (uint32_t frame = 0; frame < made.frames; frame++) {
        made.counts[frame] += noise(&seed) * one_in < 1 ? count : 0;
    }
    return made;
}

static run with_timer(run made, uint32_t period, double count) {
    for (uint32_t frame = period / 2; frame < made.frames; frame += period) {
        made.counts[frame] += count;
    }
    return made;
}

static pb_pace pace_of(run *made, pb_parts *parts) {
    *parts = pb_parts_of_play(made->frames, made->lengths_us);
    pb_pace pace = {.parts = parts};
    pb_pace_trail trail = {0};
    for (uint32_t frame = 0; frame < made->frames; frame++) {
        if (made->counts[frame] > 0) {
            pb_pace_add_frame(&pace, &trail, made->lengths_us, frame, made->counts[frame]);
        }
    }
    pb_pace_finish(&pace, &trail);
    pace.by_workers = made->on_worker ? pb_total_of(&pace) : 0;
    return pace;
}

static pb_change change_at(run now, run before, double tolerance) {
    pb_parts parts[2];
    const pb_pace paces[] = {pace_of(&now, &parts[0]), pace_of(&before, &parts[1])};
    return pb_compare_paces(&paces[0], &paces[1], tolerance);
}

#define assert_change(now, before, expected)                                                       \
    assert_int_equal(change_at(now, before, 0.1).kind, expected)

static void a_rise_must_pass_the_tolerance_and_without_one_any_does(void **state) {
    (void)state;
    assert_change(even(800, 109), even(800, 100), RP_NOT_BUSIER);
    assert_change(even(800, 111), even(800, 100), RP_BUSIER);
    assert_change(even(5, 130), even(3, 100), RP_BUSIER);
    assert_int_equal(change_at(even(803, 8), even(80, 8), 0).kind, RP_NOT_BUSIER);
    assert_int_equal(change_at(even(800, 101), even(800, 100), 0).kind, RP_BUSIER);
}

static void one_burst_is_no_rise_and_neither_is_spreading_one_out(void **state) {
    (void)state;
    const run burst = with_scene(even(800, 10), 300, 302, 4000);
    assert_change(burst, even(800, 10), RP_ONE_BURST);
    assert_change(even(800, 20), burst, RP_NOT_BUSIER);
}

static void a_rise_fails_at_any_size_wherever_it_falls(void **state) {
    (void)state;
    for (uint32_t first = 0; first <= 790; first += 79) {
        for (int power = 3; power < 9; power++) {
            assert_change(with_scene(even(800, 10), first, first + 10, pow(10, power)),
                          even(800, 10), RP_BUSIER);
        }
    }
}

static void a_site_that_goes_by_the_frame_is_not_excused_by_a_slower_machine(void **state) {
    (void)state;
    assert_change(timed(600, 1.3, 0.3, 130), even(600, 100), RP_BUSIER);
    assert_change(timed(600, 0.5, 0.3, 100), even(600, 100), RP_NOT_BUSIER);
}

static void ticks_and_audio_are_judged_by_the_second(void **state) {
    (void)state;
    static const double slownesses[] = {0.5, 0.77, 1.5, 3};
    for (size_t i = 0; i < 4 * SC_COUNT(slownesses); i++) {
        const double tick_us = i % 2 ? 4000 : 16667;
        run before = even(900, 0);
        run now = timed(900, slownesses[i / 4], 0.3, 0);
        before.on_worker = i % 4 >= 2;
        now.on_worker = before.on_worker;
        before = with_ticks(before, tick_us, 100);
        assert_change(with_ticks(now, tick_us, 100), before, RP_NOT_BUSIER);
        const pb_change change = change_at(with_ticks(now, tick_us, 130), before, 0.1);
        assert_int_equal(change.kind, RP_BUSIER);
        assert_int_equal(change.measure, RP_A_SECOND);
    }
}

/* Locked to a display, one tick a frame and then two look just like twice the allocations. */
static void a_rise_that_only_the_frame_rate_may_explain_is_in_doubt(void **state) {
    (void)state;
    assert_change(timed(600, 2, 0, 200), timed(600, 1, 0, 100), RP_BUSIER_OR_SPEED);
    assert_change(timed(600, 2, 0, 130), timed(600, 1, 0, 100), RP_BUSIER);
}

static void random_bursts_may_differ_in_number_but_not_in_size(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        const uint32_t one_in = seed % 2 ? 60 : 300;
        const run before = with_random_bursts(even(1200, 0), seed, one_in, 200);
        const run now = with_random_bursts(even(1200, 0), seed + 1000, one_in, 200);
        assert_true(change_at(now, before, 0.1).kind < RP_BUSIER_LATER);
    }
    const run before = with_random_bursts(even(1200, 0), 1, 60, 200);
    assert_change(with_random_bursts(even(1200, 0), 2, 60, 260), before, RP_BUSIER);
    assert_change(with_random_bursts(even(1200, 0), 2, 15, 200), before, RP_BUSIER);
}

static void a_timer_may_not_fire_more_often_but_may_batch(void **state) {
    (void)state;
    const run before = with_timer(even(1200, 0), 60, 200);
    assert_change(with_timer(even(1200, 0), 46, 200), before, RP_BUSIER);
    assert_change(with_timer(even(1200, 0), 120, 400), before, RP_NOT_BUSIER);
}

static void variation_that_both_runs_share_is_not_chance(void **state) {
    (void)state;
    const run before = with_scene(even(800, 10), 200, 300, 1000);
    assert_change(with_scene(even(800, 12), 200, 300, 1200), before, RP_BUSIER);
    assert_change(with_scene(even(800, 0), 500, 600, 130), with_scene(even(800, 0), 200, 300, 100),
                  RP_BUSIER);
}

static void a_run_is_compared_with_as_much_as_the_other_has(void **state) {
    (void)state;
    const run early = with_scene(even(1200, 10), 0, 200, 100);
    assert_change(with_scene(even(600, 10), 0, 200, 100), early, RP_NOT_BUSIER);
    assert_change(with_scene(even(1200, 13), 0, 200, 130), with_scene(even(600, 10), 0, 200, 100),
                  RP_BUSIER);
    assert_change(with_scene(even(1200, 10), 900, 1200, 100), even(600, 10), RP_BUSIER_LATER);
}

static run filling_cache(uint32_t frames, uint64_t seed) {
    run made = even(frames, 0);
    for (uint32_t i = 0; i < 3 * frames; i++) {
        made.counts[i / 3] += noise(&seed) < exp(i / -3000.0);
    }
    return made;
}

static void a_shorter_run_of_a_filling_cache_is_not_busier(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        assert_change(filling_cache(800, seed), filling_cache(1200, 1000 + seed), RP_NOT_BUSIER);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rise_must_pass_the_tolerance_and_without_one_any_does),
        cmocka_unit_test(one_burst_is_no_rise_and_neither_is_spreading_one_out),
        cmocka_unit_test(a_rise_fails_at_any_size_wherever_it_falls),
        cmocka_unit_test(a_site_that_goes_by_the_frame_is_not_excused_by_a_slower_machine),
        cmocka_unit_test(ticks_and_audio_are_judged_by_the_second),
        cmocka_unit_test(a_rise_that_only_the_frame_rate_may_explain_is_in_doubt),
        cmocka_unit_test(random_bursts_may_differ_in_number_but_not_in_size),
        cmocka_unit_test(a_timer_may_not_fire_more_often_but_may_batch),
        cmocka_unit_test(variation_that_both_runs_share_is_not_chance),
        cmocka_unit_test(a_shorter_run_of_a_filling_cache_is_not_busier),
        cmocka_unit_test(a_run_is_compared_with_as_much_as_the_other_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
