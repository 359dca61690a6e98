#include "replay/plan.h"
#include "sample_traces.h"

#include <scenarios/builder.h>
#include <scenarios/genre.h>

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct model {
    const pb_plan *plan;
    unsigned char *owner; /* by type and slot: 0 when idle, otherwise the lane plus 1 */
    size_t slots;
    uint64_t gets;
    uint64_t live;
    uint64_t bulk_returns;
} model;

static void follow(model *state, pb_span ops, uint32_t lane) {
    for (uint32_t i = ops.first; i < ops.first + ops.count; i++) {
        pb_op op = state->plan->ops[i];
        unsigned char *owners = state->owner + op.type * state->slots;
        if (op.kind == PB_OP_BULK) {
            uint32_t held = 0;
            for (size_t slot = 0; slot < state->slots; slot++) {
                held += owners[slot] == lane + 1;
            }
            assert_int_equal(op.slot, held);
            assert_true(i + op.slot < ops.first + ops.count);
            state->bulk_returns += op.slot;
            continue;
        }
        assert_true(op.slot < state->plan->types[op.type].slots);
        if (op.kind == PB_OP_RETURN) {
            assert_int_equal(owners[op.slot], lane + 1);
            owners[op.slot] = 0;
            state->live--;
        } else {
            assert_int_equal(owners[op.slot], 0);
            owners[op.slot] = (unsigned char)((op.kind == PB_OP_SEND ? 1 - lane : lane) + 1);
            state->gets++;
            state->live++;
        }
    }
}

static void assert_one_kind(const pb_plan *plan, const pb_run *run) {
    assert_true(run->ops.count > 0);
    for (uint32_t i = 0; i < run->ops.count; i++) {
        uint16_t kind = plan->ops[run->ops.first + i].kind;
        assert_int_equal(kind == PB_OP_RETURN || kind == PB_OP_BULK, run->returns);
    }
}

/* Gives the number of objects that were returned in bulk. */
static uint64_t check_script(const sc_trace *trace, const pb_plan *plan, pb_script_kind kind) {
    model state = {.plan = plan, .slots = 1};
    uint64_t spawns = 0;
    for (uint32_t type = 0; type < plan->type_count; type++) {
        state.slots = plan->types[type].slots > state.slots ? plan->types[type].slots : state.slots;
        spawns += trace->outline.types[type].spawns;
    }
    state.owner = calloc(plan->type_count + 1, state.slots);
    for (uint32_t i = 0; i < plan->scripts[kind].steps.count; i++) {
        const pb_step *step = &pb_plan_steps(plan, kind)[i];
        for (uint32_t place = 0; place < plan->lane_count; place++) {
            uint32_t lane = (place + i) % plan->lane_count; /* either may run first */
            for (uint32_t run = 0; run < step->runs[lane].count; run++) {
                follow(&state, plan->runs[step->runs[lane].first + run].ops, lane);
                if (kind == PB_SCRIPT_GROUPED) {
                    assert_one_kind(plan, &plan->runs[step->runs[lane].first + run]);
                }
            }
        }
    }
    for (uint32_t lane = 0; lane < plan->lane_count; lane++) {
        follow(&state, plan->scripts[kind].drain[lane], lane);
    }
    assert_int_equal(state.gets, spawns);
    assert_int_equal(state.live, 0);
    free(state.owner);
    return state.bulk_returns;
}

static void check_plan(sc_trace trace) {
    pb_plan plan;
    pb_plan_compile(&trace, true, false, &plan);
    assert_int_equal(plan.scripts[PB_SCRIPT_FRAMES].steps.count, trace.outline.frame_count);
    uint64_t in_bulk = check_script(&trace, &plan, PB_SCRIPT_FRAMES);
    assert_int_equal(check_script(&trace, &plan, PB_SCRIPT_EVENTS), in_bulk);
    assert_int_equal(check_script(&trace, &plan, PB_SCRIPT_GROUPED), in_bulk);
    pb_plan_free(&plan);
    sc_trace_free(&trace);
}

static void every_script_gets_and_returns_each_object_once(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 5; seed++) {
        check_plan(random_trace(seed));
    }
    for (size_t i = 0; i < sc_genre_count(); i++) {
        check_plan(genre_trace(sc_genre_at(i)->name, 0.2, 8));
    }
}

static void path_nodes_all_go_back_in_bulk(void **state) {
    (void)state;
    sc_trace trace = genre_trace("pathfinding", 1, 2);
    pb_plan plan;
    pb_plan_compile(&trace, false, false, &plan);
    assert_int_equal(check_script(&trace, &plan, PB_SCRIPT_FRAMES),
                     trace.outline.types[0].spawns + trace.outline.types[1].spawns);
    pb_plan_free(&plan);
    sc_trace_free(&trace);
}

static void a_marker_that_does_not_fit_its_events_is_ignored(void **state) {
    (void)state;
    sc_trace trace = random_trace(1);
    trace.outline.markers[0] =
        (sc_marker){.kind = SC_MARKER_BULK_RETURN, .event = 5, .count = UINT32_MAX};
    check_plan(trace);
}

static void frames_with_large_objects_are_not_grouped(void **state) {
    (void)state;
    sc_builder *builder = sc_builder_create("textures", 1.0 / 60);
    uint32_t type = sc_builder_add_type(builder, &(sc_type){.name = "texture", .size = 10000000});
    for (uint32_t frame = 0; frame < 40; frame++) {
        sc_builder_advance(builder, frame > 0);
        sc_builder_despawn(builder, type, sc_builder_spawn(builder, type, 0), 0);
    }
    sc_trace trace;
    sc_error error;
    assert_true(sc_builder_finish(builder, &trace, &error));
    pb_plan plan;
    pb_plan_compile(&trace, true, false, &plan);
    assert_int_equal(plan.types[type].slots, 1);
    assert_true(pb_plan_steps(&plan, PB_SCRIPT_FRAMES)->cost_ns > 100e3F);
    pb_plan_free(&plan);
    sc_trace_free(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_script_gets_and_returns_each_object_once),
        cmocka_unit_test(path_nodes_all_go_back_in_bulk),
        cmocka_unit_test(frames_with_large_objects_are_not_grouped),
        cmocka_unit_test(a_marker_that_does_not_fit_its_events_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
