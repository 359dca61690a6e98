#include "support.h"

#include <gamepool/diagnostics.h>
#include <gamepool/stack.h>

#include <string.h>

/* A pool whose statistics the test sets. */
static gp_stats given_stats(void *pool) {
    return *(gp_stats *)pool;
}

static gp_diagnostics *watch(gp_stats *stats, const gp_diagnostics_desc *desc) {
    gp_diagnostics *diagnostics = NULL;
    assert_int_equal(gp_diagnostics_create(&diagnostics, desc), GP_OK);
    gp_pool_ref ref = {.pool = stats, .stats = given_stats};
    assert_int_equal(gp_diagnostics_register(diagnostics, "given", ref), GP_OK);
    return diagnostics;
}

static unsigned warnings(const gp_diagnostics *diagnostics) {
    gp_snapshot snapshot;
    assert_int_equal(gp_diagnostics_snapshot(diagnostics, &snapshot, 1), 1);
    return snapshot.warnings;
}

static void size_warnings_start_exactly_at_their_thresholds(void **state) {
    (void)state;
    static const struct {
        gp_stats stats;
        unsigned warnings;
    } cases[] = {
        {{0}, 0},
        {{.live = 95, .idle = 5, .peak_live = 95}, 0},
        {{.live = 96, .idle = 4, .peak_live = 96}, GP_WARNING_TOO_SMALL},
        {{.live = 50, .idle = 50, .peak_live = 50, .misses = 1}, GP_WARNING_TOO_SMALL},
        {{.idle = 8, .peak_live = 8, .refusals = 1}, GP_WARNING_TOO_SMALL},
        {{.live = 10, .idle = 90, .peak_live = 10}, 0},
        {{.live = 9, .idle = 91, .peak_live = 9}, GP_WARNING_TOO_LARGE},
        {{.idle = 100, .peak_live = 60}, 0},
        {{.idle = 32}, 0},
        {{.idle = 33}, GP_WARNING_TOO_LARGE},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        gp_stats stats = cases[index].stats;
        gp_diagnostics *diagnostics = watch(&stats, NULL);
        assert_int_equal(warnings(diagnostics), cases[index].warnings);
        assert_int_equal(gp_diagnostics_mute(diagnostics, "given", GP_WARNING_TOO_SMALL), GP_OK);
        assert_int_equal(warnings(diagnostics), cases[index].warnings & GP_WARNING_TOO_LARGE);
        gp_diagnostics_destroy(diagnostics);
    }
}

static void warnings_stay_until_a_reset_forgets_the_past(void **state) {
    (void)state;
    gp_stats stats = {.live = 99, .idle = 1, .peak_live = 99};
    gp_diagnostics *diagnostics = watch(&stats, NULL);
    gp_diagnostics_end_frame(diagnostics);
    stats = (gp_stats){.live = 2, .idle = 98, .peak_live = 99};
    assert_int_equal(warnings(diagnostics), GP_WARNING_TOO_SMALL);
    stats.misses = 3;
    gp_diagnostics_reset(diagnostics);
    assert_int_equal(warnings(diagnostics), GP_WARNING_TOO_LARGE);
    stats.live = stats.idle = 50;
    gp_diagnostics_end_frame(diagnostics);
    stats.live = 0;
    assert_int_equal(warnings(diagnostics), 0);
    stats.misses++;
    assert_int_equal(warnings(diagnostics), GP_WARNING_TOO_SMALL);
    gp_diagnostics_destroy(diagnostics);
}

/* Plays bursts of 40 on a floor that rises every `leak_frames`, if that is not 0, and gives the
 * number of frames with a leak warning. */
static size_t play_bursts(gp_diagnostics *diagnostics, gp_stats *stats, size_t frames,
                          size_t leak_frames) {
    size_t floor = stats->live;
    size_t warned = 0;
    for (size_t frame = 1; frame <= frames; frame++) {
        floor += leak_frames != 0 && frame % leak_frames == 0;
        stats->live = floor + frame % 40;
        gp_diagnostics_end_frame(diagnostics);
        warned += (warnings(diagnostics) & GP_WARNING_LEAKING) != 0;
    }
    return warned;
}

static void a_rising_floor_is_a_leak_and_bursts_or_a_plateau_are_not(void **state) {
    (void)state;
    gp_stats stats = {.idle = 1000};
    gp_diagnostics *diagnostics = watch(&stats, NULL);
    assert_int_equal(play_bursts(diagnostics, &stats, 6000, 0), 0);
    assert_int_equal(play_bursts(diagnostics, &stats, 480, 10), 0);
    assert_true(play_bursts(diagnostics, &stats, 240, 10) > 0);
    assert_int_equal(play_bursts(diagnostics, &stats, 3600, 300), 3600);
    play_bursts(diagnostics, &stats, 720, 0);
    assert_int_equal(play_bursts(diagnostics, &stats, 1200, 0), 0);
    gp_diagnostics_destroy(diagnostics);

    diagnostics = watch(&stats, &(gp_diagnostics_desc){.leak_window_frames = 1, .leak_rises = 3});
    static const size_t lives[] = {5, 6, 7, 6, 7, 8, 9, 8};
    for (size_t frame = 0; frame < COUNT_OF(lives); frame++) {
        stats.live = lives[frame];
        gp_diagnostics_end_frame(diagnostics);
        assert_int_equal((warnings(diagnostics) & GP_WARNING_LEAKING) != 0, frame == 6);
    }
    gp_diagnostics_destroy(diagnostics);
}

static void snapshots_and_the_overlay_show_a_real_pool(void **state) {
    (void)state;
    gp_stack pool;
    void *objects[3];
    assert_int_equal(gp_stack_init(&pool, &(gp_pool_desc){.object_size = 8, .capacity = 8}), GP_OK);
    assert_int_equal(gp_stack_get_many(&pool, objects, 3), 3);
    assert_int_equal(gp_stack_return(&pool, objects[0]), GP_OK);
    gp_stats stats = {.live = 999, .idle = 1, .peak_live = 999, .created = 1000, .misses = 4};
    gp_diagnostics *diagnostics = watch(&stats, NULL);
    char name[] = "\xc3\xa9p\xc3\xa9\x65\n%s";
    assert_int_equal(gp_diagnostics_register(diagnostics, name, gp_stack_ref(&pool)), GP_OK);
    name[0] = '\0';

    gp_snapshot snapshots[2];
    assert_int_equal(gp_diagnostics_snapshot(diagnostics, NULL, 0), 2);
    assert_int_equal(gp_diagnostics_snapshot(diagnostics, snapshots, 2), 2);
    assert_true(snapshots[1].stats.peak_live == 3 && snapshots[1].use == 0.25F);

    static const char expected[] =
        "pool       live    idle    peak created  misses refused  use\n"
        "given       999       1     999    1000       4       0  99%  too small\n"
        "\xc3\xa9p\xc3\xa9\x65?%s       2       6       3       8       0       0  25%\n";
    assert_int_equal(gp_diagnostics_overlay(diagnostics, NULL, 0), strlen(expected));
    for (size_t size = 1; size <= sizeof expected; size++) {
        char *text = test_malloc(size);
        assert_int_equal(gp_diagnostics_overlay(diagnostics, text, size), strlen(expected));
        size_t whole_lines = size - 1;
        while (whole_lines > 0 && expected[whole_lines - 1] != '\n') {
            whole_lines--;
        }
        assert_int_equal(strlen(text), whole_lines);
        assert_true(strncmp(text, expected, whole_lines) == 0);
        test_free(text);
    }
    gp_diagnostics_destroy(diagnostics);
    gp_stack_destroy(&pool);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    gp_stats stats = {0};
    gp_diagnostics *diagnostics = watch(&stats, NULL);
    gp_pool_ref ref = {.pool = &stats, .stats = given_stats};
    assert_int_equal(gp_diagnostics_register(diagnostics, "given", ref), GP_ERROR_EXISTS);
    assert_int_equal(gp_diagnostics_register(diagnostics, "", ref), GP_ERROR_ARGUMENT);
    assert_int_equal(gp_diagnostics_mute(diagnostics, "other", 0), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_diagnostics_unregister(diagnostics, NULL), GP_ERROR_NOT_FOUND);
    assert_int_equal(gp_diagnostics_unregister(diagnostics, "given"), GP_OK);
    assert_int_equal(gp_diagnostics_snapshot(diagnostics, NULL, 0), 0);
    assert_int_equal(gp_diagnostics_create(NULL, NULL), GP_ERROR_ARGUMENT);
    gp_diagnostics_destroy(diagnostics);
    gp_diagnostics_destroy(NULL);
}

static void the_overlay_prints_the_peak_that_it_judges(void **state) {
    (void)state;
    gp_stack pool;
    gp_diagnostics *diagnostics;
    void *held[777];
    assert_int_equal(gp_stack_init(&pool, &(gp_pool_desc){.object_size = 8, .capacity = 1000}),
                     GP_OK);
    assert_int_equal(gp_diagnostics_create(&diagnostics, NULL), GP_OK);
    assert_int_equal(gp_diagnostics_register(diagnostics, "sparks", gp_stack_ref(&pool)), GP_OK);
    gp_stack_return_many(&pool, held, gp_stack_get_many(&pool, held, COUNT_OF(held)));
    gp_diagnostics_reset(diagnostics);
    gp_stack_get_many(&pool, held, 13);
    gp_diagnostics_end_frame(diagnostics);
    gp_stack_return_many(&pool, held, 13);
    gp_snapshot snapshot;
    gp_diagnostics_snapshot(diagnostics, &snapshot, 1);
    assert_int_equal(snapshot.stats.peak_live, 777);
    assert_int_equal(snapshot.recent_peak, 13);
    char text[512];
    gp_diagnostics_overlay(diagnostics, text, sizeof text);
    assert_non_null(strstr(text, " 13 "));
    assert_null(strstr(text, "777"));
    gp_diagnostics_destroy(diagnostics);
    gp_stack_destroy(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overlay_prints_the_peak_that_it_judges),
        cmocka_unit_test(size_warnings_start_exactly_at_their_thresholds),
        cmocka_unit_test(warnings_stay_until_a_reset_forgets_the_past),
        cmocka_unit_test(a_rising_floor_is_a_leak_and_bursts_or_a_plateau_are_not),
        cmocka_unit_test(snapshots_and_the_overlay_show_a_real_pool),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
