/* Each genre plays as it was designed to. Every test runs on several seeds. */
#include "genre_facts.h"

enum {
    MAX_TYPES = 8,
    SEEDS = 3
};

static sc_trace play(const char *name, void **state) {
    return simulate_genre(name, 1, 60, *(const uint64_t *)*state);
}

static void assert_declared(const sc_trace *trace, const char *name, uint32_t prewarm,
                            uint32_t cap) {
    assert_int_equal(type_named(trace, name)->prewarm, prewarm);
    assert_int_equal(type_named(trace, name)->cap, cap);
}

static bool is_loading(const sc_trace *trace, uint32_t frame) {
    return marker_in_frame(trace, frame, SC_MARKER_LOADING, 0) != NULL;
}

static void bullet_hell(void **state) {
    sc_trace trace = play("bullet_hell", state);
    assert_declared(&trace, "player_bullet", 128, 0);
    assert_declared(&trace, "enemy_bullet", 2048, 0);
    assert_declared(&trace, "hit_particle", 0, 8192);
    assert_between(type_named(&trace, "player_bullet")->peak_live, 48, 128);
    assert_between(type_named(&trace, "hit_particle")->peak_live, 6000, 8192);
    static const char *const voices[] = {"shot_voice", "hit_voice", "blast_voice"};
    for (size_t voice = 0; voice < 3; voice++) {
        assert_declared(&trace, voices[voice], 4, 4);
        assert_int_equal(type_named(&trace, voices[voice])->peak_live, 4);
    }
    const uint32_t hostile = type_index(&trace, "enemy_bullet");
    uint32_t live[MAX_TYPES] = {0};
    uint32_t crowded_frames = 0;
    for (uint32_t frame = 0; frame < trace.outline.frame_count; frame++) {
        count_live(&trace, frame, live);
        const uint32_t bullets = live[hostile] + live[type_index(&trace, "player_bullet")];
        assert_between(live[type_index(&trace, "trail_point")], 10 * bullets, 20 * bullets);
        crowded_frames += live[hostile] > 1500;
    }
    assert_true(crowded_frames > 5 * 60);
    assert_non_null(marker_in_frame(&trace, 1, SC_MARKER_WAVE, hostile));
    sc_trace_free(&trace);
}

/* The type fills its cap, and then each spawn directly follows the despawn of the oldest. */
static void assert_oldest_goes_first(const sc_trace *trace, const char *name, uint32_t cap) {
    assert_declared(trace, name, 0, cap);
    const uint32_t type = type_index(trace, name);
    uint32_t *order = test_calloc(trace->outline.types[type].spawns, sizeof *order);
    uint32_t spawned = 0;
    uint32_t despawned = 0;
    for (uint32_t at = 0; at < trace->event_count; at++) {
        const sc_event event = trace->events[at];
        if (event.type == type && event.despawn) {
            assert_int_equal(spawned - despawned, cap);
            assert_int_equal(event.slot, order[despawned++]);
            assert_true(trace->events[at + 1].type == type && !trace->events[at + 1].despawn);
        } else if (event.type == type) {
            order[spawned++] = event.slot;
        }
    }
    assert_true(despawned > 100);
    test_free(order);
}

static void survival(void **state) {
    sc_trace trace = play("survival", state);
    assert_declared(&trace, "tree", 128, 0);
    assert_declared(&trace, "rock", 64, 0);
    assert_declared(&trace, "projectile", 64, 0);
    assert_declared(&trace, "harvest_particle", 1024, 0);
    assert_oldest_goes_first(&trace, "dropped_item", 256);
    assert_oldest_goes_first(&trace, "decal", 128);
    assert_true(is_loading(&trace, 0));
    const uint32_t tree = type_index(&trace, "tree");
    const uint32_t rock = type_index(&trace, "rock");
    uint32_t loads = 0;
    for (uint32_t frame = 1; frame < trace.outline.frame_count; frame++) {
        const uint32_t props =
            spawns_in_frame(&trace, frame, tree) + spawns_in_frame(&trace, frame, rock);
        if (props > 0) {
            loads++;
            assert_between(props, 50, 100);
            assert_between(despawns_in_frame(&trace, frame, tree) +
                               despawns_in_frame(&trace, frame, rock),
                           40, 100);
        }
    }
    assert_true(loads > 50);
    sc_trace_free(&trace);
}

static void roguelike(void **state) {
    sc_trace trace = play("roguelike", state);
    assert_declared(&trace, "projectile", 64, 128);
    assert_between(type_named(&trace, "projectile")->peak_live, 64, 128);
    const uint32_t prop = type_index(&trace, "prop");
    uint32_t live[MAX_TYPES] = {0};
    uint32_t warmed[MAX_TYPES] = {0};
    uint32_t floors = 0;
    for (uint32_t frame = 0; frame < trace.outline.frame_count; frame++) {
        const bool changes_floor = spawns_in_frame(&trace, frame, prop) > 0;
        floors += changes_floor;
        assert_int_equal(is_loading(&trace, frame), frame == 0);
        for (uint32_t type = 0; type < trace.outline.type_count && changes_floor; type++) {
            const sc_marker *bulk = marker_in_frame(&trace, frame, SC_MARKER_BULK_RETURN, type);
            const sc_marker *scene = marker_in_frame(&trace, frame, SC_MARKER_SCENE, type);
            assert_int_equal(bulk == NULL ? 0 : bulk->count, live[type]);
            warmed[type] = scene == NULL ? 0 : scene->count;
        }
        count_live(&trace, frame, live);
        /* The three kinds of enemy come before the props. */
        for (uint32_t type = 0; type <= prop; type++) {
            assert_true(live[type] <= warmed[type]);
        }
        const uint32_t loot = spawns_in_frame(&trace, frame, type_index(&trace, "loot"));
        assert_true(loot == 0 || (loot >= 10 && loot <= 20));
    }
    assert_true(floors >= 3);
    sc_trace_free(&trace);
}

static void tower_defense(void **state) {
    sc_trace trace = play("tower_defense", state);
    assert_int_equal(type_named(&trace, "tower")->peak_live, 20);
    uint32_t waves = 0;
    for (uint32_t index = 0; index < trace.outline.marker_count; index++) {
        const sc_marker *wave = &trace.outline.markers[index];
        if (wave->kind == SC_MARKER_WAVE &&
            wave->frame + wave->frames < trace.outline.frame_count) {
            assert_between(wave->frames, 3 * 60, 5 * 60);
            assert_int_equal(spawns_in_frame(&trace, wave->frame + wave->frames, wave->type),
                             wave->count);
            waves += wave->type == type_index(&trace, "runner");
        }
    }
    assert_true(waves >= 4);
    const uint32_t shell = type_index(&trace, "shell");
    uint32_t live[MAX_TYPES] = {0};
    uint32_t shots_by_second[60] = {0};
    for (uint32_t frame = 0; frame < trace.outline.frame_count; frame++) {
        count_live(&trace, frame, live);
        assert_int_equal(live[type_index(&trace, "health_bar")],
                         live[type_index(&trace, "runner")] + live[type_index(&trace, "brute")]);
        shots_by_second[frame / 60] += spawns_in_frame(&trace, frame, shell);
        const uint32_t landed = despawns_in_frame(&trace, frame, shell);
        assert_between(spawns_in_frame(&trace, frame, type_index(&trace, "splash_particle")),
                       30 * landed, 60 * landed);
    }
    uint32_t busy_seconds = 0;
    for (uint32_t second = 0; second < 60; second++) {
        assert_true(shots_by_second[second] <= 40);
        busy_seconds += shots_by_second[second] == 40;
    }
    assert_true(busy_seconds >= 20);
    sc_trace_free(&trace);
}

static void ui_list(void **state) {
    sc_trace trace = play("ui_list", state);
    const uint32_t row = type_index(&trace, "row");
    assert_true(is_loading(&trace, 0));
    assert_true(trace.outline.types[row].spawns > 1000);
    uint32_t live[MAX_TYPES] = {0};
    for (uint32_t frame = 0; frame < trace.outline.frame_count; frame++) {
        count_live(&trace, frame, live);
        assert_between(live[row], 30, 31);
    }
    assert_int_equal(trace.outline.types[row].peak_live, 31);
    sc_trace_free(&trace);
}

static void pathfinding(void **state) {
    sc_trace trace = play("pathfinding", state);
    uint64_t in_bulk[MAX_TYPES] = {0};
    uint32_t jobs[2] = {0};
    for (uint32_t index = 0; index < trace.outline.marker_count; index++) {
        const sc_marker *bulk = &trace.outline.markers[index];
        assert_int_equal(bulk->kind, SC_MARKER_BULK_RETURN);
        in_bulk[bulk->type] += bulk->count;
        jobs[trace.events[bulk->event].thread] += bulk->type == type_index(&trace, "path_node");
    }
    for (uint32_t type = 0; type < trace.outline.type_count; type++) {
        assert_int_equal(in_bulk[type], trace.outline.types[type].despawns);
    }
    assert_true(jobs[0] > 200 && jobs[1] > 200);
    /* Two random cells of a 96 by 96 grid are 64 steps apart, and walls add a little. */
    assert_between((double)type_named(&trace, "waypoint")->spawns / (jobs[0] + jobs[1]), 55, 80);
    sc_trace_free(&trace);
}

static void network(void **state) {
    sc_trace trace = play("network", state);
    for (uint32_t at = 0; at < trace.event_count; at++) {
        assert_int_equal(trace.events[at].thread, trace.events[at].despawn);
    }
    for (uint32_t type = 0; type < trace.outline.type_count; type++) {
        assert_true(trace.outline.types[type].traits & SC_TRAIT_CROSSES_THREADS);
    }
    assert_between((double)type_named(&trace, "input_packet")->spawns / trace.outline.frame_count,
                   55, 64);
    sc_trace_free(&trace);
}

int main(void) {
    int failures = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(bullet_hell, &seed),
            cmocka_unit_test_prestate(survival, &seed),
            cmocka_unit_test_prestate(roguelike, &seed),
            cmocka_unit_test_prestate(tower_defense, &seed),
            cmocka_unit_test_prestate(ui_list, &seed),
            cmocka_unit_test_prestate(pathfinding, &seed),
            cmocka_unit_test_prestate(network, &seed),
        };
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
