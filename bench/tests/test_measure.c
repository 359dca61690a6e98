#include "adapters/loops/object.h"
#include "cli/commands.h"
#include "measure/measure.h"
#include "replay/stage.h"
#include "sample_traces.h"

#include <scenarios/builder.h>
#include <scenarios/genre.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static pb_allocators allocators;

static rp_scenario measure(const sc_trace *trace, pb_entrant_request *entrants, size_t count) {
    for (size_t i = 0; i < count; i++) {
        entrants[i].allocator = &allocators.items[0];
    }
    rp_scenario scenario;
    pb_measure_settings settings = {.rounds = 1, .passes = PB_PASS_ALL};
    assert_true(pb_measure(trace, entrants, count, &settings, &scenario));
    return scenario;
}

static rp_scenario measure_every_strategy(const sc_trace *trace) {
    pb_entrant_request entrants[32] = {0};
    size_t count = 0;
    for (size_t i = 0; pb_strategy_name(i); i++) {
        if (!pb_measure_obstacle(trace, pb_strategy_name(i))) {
            entrants[count++].strategy = pb_strategy_name(i);
        }
    }
    return measure(trace, entrants, count);
}

typedef struct answer {
    uint64_t checksum;
    uint64_t peak_live_bytes;
    uint64_t play_updates;
} answer;

/* Straight from the trace, with none of the plan, the loop or the pools. */
static answer work_out(const sc_trace *trace) {
    enum {
        SLOTS = 200
    };
    answer result = {0};
    void **objects = calloc((size_t)trace->outline.type_count * SLOTS, sizeof *objects);
    uint32_t serial = 0;
    uint64_t bytes = 0;
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
            size_t size = trace->outline.types[trace->events[i].type].size;
            void **object = &objects[trace->events[i].type * SLOTS + trace->events[i].slot];
            if (*object) {
                pb_object_hash(*object, size, &result.checksum);
                free(*object);
                *object = NULL;
                bytes -= size;
            } else {
                pb_object_init(*object = malloc(size), size, serial++);
                bytes += size;
            }
            result.peak_live_bytes =
                bytes > result.peak_live_bytes ? bytes : result.peak_live_bytes;
        }
        for (size_t i = 0; i < (size_t)trace->outline.type_count * SLOTS; i++) {
            if (objects[i]) {
                pb_object_update(objects[i], trace->outline.types[i / SLOTS].size);
                result.play_updates += frame > 0;
            }
        }
    }
    for (size_t i = 0; i < (size_t)trace->outline.type_count * SLOTS; i++) {
        if (objects[i]) {
            pb_object_hash(objects[i], trace->outline.types[i / SLOTS].size, &result.checksum);
        }
        free(objects[i]);
    }
    free(objects);
    return result;
}

static void every_strategy_reaches_the_answer_worked_out_directly(void **state) {
    (void)state;
    sc_trace trace = random_trace(7);
    answer expected = work_out(&trace);
    rp_scenario scenario = measure_every_strategy(&trace);
    assert_int_equal(scenario.entrant_count,
                     17); /* all but the ring, the arena and the scoped pool */
    assert_int_equal(scenario.play_updates, expected.play_updates);
    assert_int_equal(scenario.play_gets + scenario.play_returns,
                     trace.event_count - trace.frame_start[1]);
    for (const rp_run_entrant *entrant = scenario.entrants;
         entrant < scenario.entrants + scenario.entrant_count; entrant++) {
        assert_int_equal(entrant->checksum, expected.checksum);
        assert_true(entrant->memory.peak_live_bytes == (double)expected.peak_live_bytes);
        if (strcmp(entrant->strategy, "noop") == 0) {
            assert_true(isnan(entrant->memory.peak_reserved_bytes));
            continue;
        }
        assert_true(entrant->memory.peak_reserved_bytes >= entrant->memory.peak_live_bytes);
        assert_true(entrant->pooled ? entrant->memory.held_reserved_bytes > 0
                                    : entrant->memory.held_reserved_bytes == 0);
    }
    rp_scenario_free(&scenario);
    sc_trace_free(&trace);
}

static void a_type_that_needs_stable_addresses_never_lies_in_a_pool_that_moves_it(void **state) {
    (void)state;
    sc_trace trace = random_trace(7);
    const answer expected = work_out(&trace);
    for (uint32_t type = 0; type < trace.outline.type_count; type += 2) {
        trace.outline.types[type].traits |= SC_TRAIT_STABLE;
    }
    rp_scenario scenario = measure_every_strategy(&trace);
    assert_int_equal(scenario.entrant_count, 17);
    for (size_t i = 0; i < scenario.entrant_count; i++) {
        assert_int_equal(scenario.entrants[i].checksum, expected.checksum);
    }
    rp_scenario_free(&scenario);

    pb_plan plan;
    pb_plan_compile(&trace, false, false, &plan);
    const pb_stage *stage = pb_stage_create(&plan, &pb_array_strategy);
    for (uint32_t type = 0; type < trace.outline.type_count; type++) {
        assert_int_equal(stage->lanes[0].shelves[type].in_stack, type % 2 == 0);
        trace.outline.types[type].traits |= SC_TRAIT_STABLE;
    }
    assert_non_null(pb_measure_obstacle(&trace, "array"));
    assert_non_null(pb_measure_obstacle(&trace, "ecs_tag"));
    assert_null(pb_measure_obstacle(&trace, "handle"));
    pb_plan_free(&plan);
    sc_trace_free(&trace);
}

static void an_object_is_written_whole_and_moves(void **state) {
    (void)state;
    for (size_t size = 1; size <= 130; size++) {
        unsigned char over_zeros[132] = {0};
        unsigned char over_ones[132];
        memset(over_ones, 0xff, sizeof over_ones);
        pb_object_init(over_zeros + 1, size, 9);
        pb_object_init(over_ones + 1, size, 9);
        assert_memory_equal(over_zeros + 1, over_ones + 1, size);
        assert_int_equal(over_zeros[0] | over_zeros[size + 1], 0);
    }
    pb_body body = pb_body_make(0);
    pb_object_update(&body, sizeof body);
    assert_true(fabsf(body.value[0] - 1) < 1e-6F && fabsf(body.value[3] - 4) < 1e-6F);
}

static bool measured(const rp_scenario *scenario, const char *strategy) {
    for (size_t i = 0; i < scenario->entrant_count; i++) {
        if (strcmp(scenario->entrants[i].strategy, strategy) == 0) {
            return true;
        }
    }
    return false;
}

static void every_genre_runs_on_the_strategies_that_fit_it(void **state) {
    (void)state;
    for (size_t i = 0; i < sc_genre_count(); i++) {
        sc_trace trace = genre_trace(sc_genre_at(i)->name, 0.3, 6);
        rp_scenario scenario = measure_every_strategy(&trace);
        bool network = strcmp(trace.outline.name, "network") == 0;
        bool pathfinding = strcmp(trace.outline.name, "pathfinding") == 0;
        assert_int_equal(scenario.threads, network || pathfinding ? 2 : 1);
        assert_true(measured(&scenario, "concurrent"));
        assert_int_equal(measured(&scenario, "stack"), !network && !pathfinding);
        assert_int_equal(measured(&scenario, "thread_local"), !network);
        assert_int_equal(measured(&scenario, "scoped"), pathfinding);
        rp_scenario_free(&scenario);
        sc_trace_free(&trace);
    }
}

/* A scene that needs 100 objects, then a wave of 1,000 more, announced 10 frames ahead. */
static sc_trace scene_and_wave(void) {
    sc_builder *builder = sc_builder_create("waves", 1.0 / 60);
    sc_builder_add_type(builder, &(sc_type){.name = "enemy", .size = 4096, .prewarm = 1200});
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_SCENE, .count = 100});
    for (int i = 0; i < 100; i++) {
        sc_builder_spawn(builder, 0, 0);
    }
    sc_builder_advance(builder, 70);
    sc_builder_mark(builder, (sc_marker){.kind = SC_MARKER_WAVE, .frames = 10, .count = 1000});
    sc_builder_advance(builder, 10);
    for (int i = 0; i < 1000; i++) {
        sc_builder_spawn(builder, 0, 0);
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    return trace;
}

static void each_way_of_warming_misses_what_it_should(void **state) {
    (void)state;
    sc_trace trace = scene_and_wave();
    const pb_pool_size one_by_one = {.capacity = 1200, .growth_step = 1};
    const double misses[PB_WARMING_COUNT] = {
        [PB_WARMING_STARTUP] = 0,    [PB_WARMING_NONE] = 1100, [PB_WARMING_SCENE] = 1000,
        [PB_WARMING_STAGGERED] = 80, /* 20 of the 1,200 are ready in frame 0 */
        [PB_WARMING_WAVE] = 100,
    };
    pb_entrant_request entrants[PB_WARMING_COUNT];
    for (pb_warming way = 0; way < PB_WARMING_COUNT; way++) {
        entrants[way] =
            (pb_entrant_request){.strategy = "stack", .warming = way, .sizes = &one_by_one};
    }
    rp_scenario scenario = measure(&trace, entrants, PB_WARMING_COUNT);
    for (pb_warming way = 0; way < PB_WARMING_COUNT; way++) {
        assert_int_equal((long)scenario.entrants[way].misses, (long)misses[way]);
    }
    assert_true(scenario.entrants[PB_WARMING_STARTUP].memory.mean_idle_bytes >
                5 * scenario.entrants[PB_WARMING_WAVE].memory.mean_idle_bytes);
    rp_scenario_free(&scenario);
    sc_trace_free(&trace);
}

static void resident_bytes_are_the_objects_and_not_the_harness(void **state) {
    (void)state;
    if (!strstr(allocators.items[0].provider.version, "glibc")) {
        skip(); /* a sanitizer's shadow memory is resident too */
    }
    sc_trace trace = scene_and_wave();
    pb_entrant_request entrants[] = {{.strategy = "malloc"}, {.strategy = "ring"}};
    rp_scenario scenario = measure(&trace, entrants, 2);
    for (size_t i = 0; i < 2; i++) {
        const rp_memory *memory = &scenario.entrants[i].memory;
        assert_true(memory->peak_live_bytes == 1100 * 4096.0);
        assert_true(memory->peak_rss_bytes > 0.97 * memory->peak_live_bytes);
        assert_true(memory->peak_rss_bytes < 1.5 * memory->peak_live_bytes); /* a huge page more */
    }
    rp_scenario_free(&scenario);
    sc_trace_free(&trace);
}

static void objects_in_an_aged_heaps_holes_still_have_resident_bytes(void **state) {
    (void)state;
    if (!strstr(allocators.items[0].provider.version, "glibc")) {
        skip();
    }
    sc_trace trace = genre_trace("roguelike", 1, 2);
    const pb_entrant_request request = {.strategy = "malloc", .allocator = &allocators.items[0]};
    const pb_measure_settings aged = {.passes = PB_PASS_MEMORY, .aged_heap = true};
    rp_scenario scenario;
    assert_true(pb_measure(&trace, &request, 1, &aged, &scenario));
    /* Ageing holds 65,536 blocks of about 250 bytes at once. */
    assert_true(scenario.entrants[0].memory.peak_rss_bytes > 65536 * 200.0);
    assert_true(scenario.entrants[0].memory.peak_rss_bytes < 65536 * 500.0);
    rp_scenario_free(&scenario);
    sc_trace_free(&trace);
}

static void a_worker_on_the_wrong_malloc_fails_the_measurement(void **state) {
    (void)state;
    sc_trace trace = random_trace(1);
    pb_allocator impostor = allocators.items[0];
    snprintf(impostor.provider.path, sizeof impostor.provider.path, "/lib/libother.so");
    pb_entrant_request entrant = {.strategy = "malloc", .allocator = &impostor};
    rp_scenario scenario;
    assert_false(pb_measure(&trace, &entrant, 1, &(pb_measure_settings){.rounds = 1}, &scenario));
    assert_int_equal(scenario.entrant_count, 0);
    sc_trace_free(&trace);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return pb_main(argc, argv); /* as a probe or a worker */
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_reaches_the_answer_worked_out_directly),
        cmocka_unit_test(a_type_that_needs_stable_addresses_never_lies_in_a_pool_that_moves_it),
        cmocka_unit_test(an_object_is_written_whole_and_moves),
        cmocka_unit_test(every_genre_runs_on_the_strategies_that_fit_it),
        cmocka_unit_test(each_way_of_warming_misses_what_it_should),
        cmocka_unit_test(resident_bytes_are_the_objects_and_not_the_harness),
        cmocka_unit_test(objects_in_an_aged_heaps_holes_still_have_resident_bytes),
        cmocka_unit_test(a_worker_on_the_wrong_malloc_fails_the_measurement),
    };
    int failures = pb_allocators_find("system", &allocators) != PB_ALLOCATOR_OK ||
                   cmocka_run_group_tests(tests, NULL, NULL);
    pb_allocators_free(&allocators);
    return failures;
}
