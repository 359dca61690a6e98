/* What holds for every genre. */
#include "genre_facts.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TYPES = 8,
    THREADS = 2
};

static void the_table_finds_each_genre_by_name(void **state) {
    (void)state;
    assert_int_equal(sc_genre_count(), 7);
    for (size_t index = 0; index < sc_genre_count(); index++) {
        assert_ptr_equal(sc_genre_find(sc_genre_at(index)->name), sc_genre_at(index));
    }
    assert_null(sc_genre_find("racing"));
    assert_null(sc_genre_at(sc_genre_count()));
}

/* A change to a genre changes its hash, and every published figure for it. */
static void a_seed_gives_the_same_trace_on_every_compiler(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint64_t by_default;
        uint64_t scaled;
    } golden[] = {
        {"bullet_hell", 0xfc6726cf97f8d44a, 0x032196b7787cd590},
        {"survival", 0xdceb099f9440afde, 0x25c1fa117b976238},
        {"roguelike", 0xb3f5eb3bf45dd405, 0x446c5bf73dac1071},
        {"tower_defense", 0xcd29dc2ce9c44689, 0xd05d055e01e4a950},
        {"pathfinding", 0x8f9268ad212cfd1a, 0x8f7d0cb1290c874c},
        {"network", 0x3551c30b0ef60e27, 0xa1eaae6515cc58df},
        {"ui_list", 0x1c6d5933783b42bc, 0xa1215d506027ef04},
    };
    for (size_t index = 0; index < sizeof golden / sizeof golden[0]; index++) {
        sc_trace trace = simulate_genre(golden[index].name, 0, 0, 1);
        assert_int_equal(sc_trace_hash(&trace), golden[index].by_default);
        sc_trace_free(&trace);
        trace = simulate_genre(golden[index].name, 2.5, 10, 1);
        assert_int_equal(sc_trace_hash(&trace), golden[index].scaled);
        sc_trace_free(&trace);
    }
}

static double mean_live(const sc_trace *trace) {
    uint32_t live[MAX_TYPES] = {0};
    double sum = 0;
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        count_live(trace, frame, live);
        for (uint32_t type = 0; type < trace->outline.type_count; type++) {
            sum += live[type];
        }
    }
    return sum / trace->outline.frame_count;
}

static void the_default_is_a_minute_within_the_budget_and_seeds_move_the_peaks(void **state) {
    (void)state;
    for (size_t index = 0; index < sc_genre_count(); index++) {
        sc_trace trace = simulate_genre(sc_genre_at(index)->name, 0, 0, 1);
        sc_trace other = simulate_genre(sc_genre_at(index)->name, 0, 0, 2);
        assert_int_equal(trace.outline.frame_count, 3600);
        assert_true(trace.outline.frame_seconds == 1.0 / 60);
        assert_between(trace.event_count, 5e4, 1e6);
        assert_between(mean_live(&trace), 200, 1e4);
        bool peaks_differ = false;
        for (uint32_t type = 0; type < trace.outline.type_count; type++) {
            const sc_type *counted = &trace.outline.types[type];
            assert_true(counted->spawns > 0);
            peaks_differ |= counted->peak_live != other.outline.types[type].peak_live;
            if (counted->traits & SC_TRAIT_ENTITY) {
                assert_between(counted->size, 128, 256);
            } else if (strstr(counted->name, "particle") != NULL) {
                assert_between(counted->size, 32, 64);
            }
        }
        assert_true(peaks_differ);
        sc_trace_free(&trace);
        sc_trace_free(&other);
    }
}

static void the_scale_multiplies_load_prewarms_and_caps(void **state) {
    (void)state;
    for (size_t index = 0; index < sc_genre_count(); index++) {
        sc_trace one = simulate_genre(sc_genre_at(index)->name, 1, 15, 3);
        sc_trace more = simulate_genre(sc_genre_at(index)->name, 4.5, 15, 3);
        assert_between((double)more.event_count / one.event_count, 3, 6.5);
        assert_between(mean_live(&more) / mean_live(&one), 3, 6.5);
        for (uint32_t type = 0; type < one.outline.type_count; type++) {
            assert_int_equal(more.outline.types[type].prewarm,
                             one.outline.types[type].prewarm * 9 / 2);
            assert_int_equal(more.outline.types[type].cap, one.outline.types[type].cap * 9 / 2);
        }
        sc_trace_free(&one);
        sc_trace_free(&more);
    }
}

static void extreme_settings_still_hold_play(void **state) {
    (void)state;
    static const double settings[][2] = {{0.01, 0.1}, {0.01, 60}, {1e-9, 1e-9}, {100, 0.1}};
    for (size_t index = 0; index < sc_genre_count(); index++) {
        for (uint32_t run = 0; run < 12; run++) {
            const double *setting = settings[run % 4];
            sc_trace trace = simulate_genre(sc_genre_at(index)->name, setting[0], setting[1], run);
            assert_true(trace.outline.frame_count >= 2);
            assert_true(trace.event_count > trace.frame_start[1]);
            sc_trace_free(&trace);
        }
    }
}

static void bad_settings_are_refused_by_name(void **state) {
    (void)state;
    const double bad[] = {-1, NAN, INFINITY, 1e6};
    for (size_t index = 0; index < sizeof bad / sizeof bad[0]; index++) {
        sc_trace trace = {0};
        sc_error error;
        assert_false(
            sc_genre_at(0)->simulate(&(sc_simulation){.scale = bad[index]}, &trace, &error));
        assert_non_null(strstr(error.message, "scale"));
        assert_false(
            sc_genre_at(0)->simulate(&(sc_simulation){.seconds = bad[index]}, &trace, &error));
        assert_non_null(strstr(error.message, "seconds"));
    }
}

/* The builder checks that a marker's events are despawns; this checks that they are all of them. */
static void a_bulk_return_leaves_its_thread_nothing_of_the_type(void **state) {
    (void)state;
    static const char *const names[] = {"roguelike", "ui_list", "pathfinding"};
    for (size_t index = 0; index < 3; index++) {
        sc_trace trace = simulate_genre(names[index], 2, 30, 4);
        uint32_t live[THREADS][MAX_TYPES] = {{0}};
        uint32_t done = 0;
        for (uint32_t number = 0; number < trace.outline.marker_count; number++) {
            const sc_marker *marker = &trace.outline.markers[number];
            for (; marker->kind == SC_MARKER_BULK_RETURN && done < marker->event; done++) {
                const sc_event event = trace.events[done];
                live[event.thread][event.type] += event.despawn ? UINT32_MAX : 1;
            }
            if (marker->kind == SC_MARKER_BULK_RETURN) {
                assert_int_equal(live[trace.events[done].thread][marker->type], marker->count);
            }
        }
        assert_true(done > 0);
        sc_trace_free(&trace);
    }
}

/* Otherwise two replaying threads would race for the slot. */
static void no_slot_changes_threads_within_a_frame(void **state) {
    (void)state;
    for (size_t index = 0; index < sc_genre_count(); index++) {
        const char *name = sc_genre_at(index)->name;
        sc_trace trace = simulate_genre(name, 1, 20, 5);
        const bool parallel = strcmp(name, "pathfinding") == 0 || strcmp(name, "network") == 0;
        assert_int_equal(trace.outline.parallel, parallel);
        assert_int_equal(trace.outline.thread_count, parallel ? THREADS : 1);
        for (uint32_t type = 0; parallel && type < trace.outline.type_count; type++) {
            /* For each slot and thread, one more than the last frame that used it. */
            uint32_t(*used)[THREADS] =
                test_calloc(trace.outline.types[type].peak_live, sizeof *used);
            for (uint32_t frame = 0, at = 0; frame < trace.outline.frame_count; frame++) {
                for (; at < trace.frame_start[frame + 1]; at++) {
                    const sc_event event = trace.events[at];
                    if (event.type == type) {
                        assert_int_not_equal(used[event.slot][!event.thread], frame + 1);
                        used[event.slot][event.thread] = frame + 1;
                    }
                }
            }
            test_free(used);
        }
        sc_trace_free(&trace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_finds_each_genre_by_name),
        cmocka_unit_test(a_seed_gives_the_same_trace_on_every_compiler),
        cmocka_unit_test(the_default_is_a_minute_within_the_budget_and_seeds_move_the_peaks),
        cmocka_unit_test(the_scale_multiplies_load_prewarms_and_caps),
        cmocka_unit_test(extreme_settings_still_hold_play),
        cmocka_unit_test(bad_settings_are_refused_by_name),
        cmocka_unit_test(a_bulk_return_leaves_its_thread_nothing_of_the_type),
        cmocka_unit_test(no_slot_changes_threads_within_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
