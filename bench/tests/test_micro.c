#include "adapters/loops/batch.h"
#include "micro/contest.h"
#include "micro/order.h"
#include "micro/shim.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    BATCH = 256,
    STEPS = 11 /* enough for a producer to go round its queue */
};

static bool runs_and_verifies(const pb_strategy *strategy, const pb_load *load,
                              uint64_t *checksum) {
    pb_fixture *fixture = pb_fixture_create(strategy, load, NULL);
    if (fixture == NULL) {
        return false;
    }
    const bool verified =
        pb_fixture_run_ns(fixture, STEPS) >= 0 && pb_fixture_verify(fixture, checksum);
    pb_fixture_destroy(fixture);
    return verified;
}

static size_t check_every_strategy(const pb_load *load) {
    uint64_t expected = 0;
    size_t count = 0;
    const pb_strategy *strategy;
    for (size_t i = 0; (strategy = pb_micro_strategy_at(i)) != NULL; i++) {
        uint64_t checksum = 0;
        if (!pb_load_suits(load, strategy)) {
            assert_null(pb_fixture_create(strategy, load, NULL));
            continue;
        }
        if (!runs_and_verifies(strategy, load, &checksum)) {
            fail_msg("%s failed on %s", strategy->name, pb_pattern_name(load->pattern));
        }
        expected = count++ == 0 ? checksum : expected;
        /* What cannot churn iterates over objects that were not aged. */
        if (load->pattern != PB_PATTERN_ITERATE || !(strategy->traits & PB_STRATEGY_ORDERED)) {
            assert_int_equal(checksum, expected);
        }
    }
    return count;
}

static void every_strategy_does_the_same_work(void **state) {
    (void)state;
    static const uint32_t sizes[] = {16, 64, 256};
    for (pb_pattern pattern = 0; pattern < PB_PATTERN_COUNT; pattern++) {
        for (size_t i = 0; i < 3; i++) {
            const size_t alone =
                check_every_strategy(&(pb_load){pattern, sizes[i], BATCH, 1, false});
            assert_true(pattern == PB_PATTERN_HANDOFF ? alone == 0 : alone >= 17);
        }
        const size_t paired = check_every_strategy(&(pb_load){pattern, 64, BATCH, 2, false});
        assert_true(pattern < PB_PATTERN_PAIR ? paired == 0 : paired >= 3);
    }
}

/* A stack of slots that records its calls, and can be made to misbehave. */
static struct {
    pb_head objects[BATCH][4];
    uint32_t idle[BATCH];
    size_t idle_count;
    uint32_t returned[BATCH]; /* the slots in the stamps of the latest returns */
    size_t gets, returns;
    size_t failing_get, refused_return;
    bool shares, skips_iteration;
} spy;

static gp_status spy_open(pb_pool *pool, pb_pool_setup setup) {
    (void)pool, (void)setup;
    for (spy.idle_count = 0; spy.idle_count < BATCH; spy.idle_count++) {
        spy.idle[spy.idle_count] = (uint32_t)spy.idle_count;
    }
    return GP_OK;
}

static void *spy_get(const pb_pool *pool) {
    (void)pool;
    if (++spy.gets == spy.failing_get) {
        return NULL;
    }
    const uint32_t index = spy.idle[--spy.idle_count];
    return spy.objects[spy.shares && index == 9 ? 8 : index];
}

static gp_status spy_return(const pb_pool *pool, void *object) {
    (void)pool;
    const pb_head *head = object;
    spy.returned[spy.returns % BATCH] = (uint32_t)head->stamp;
    spy.idle[spy.idle_count++] = (uint32_t)(head - spy.objects[0]) / 4;
    return ++spy.returns != spy.refused_return ? GP_OK : GP_ERROR_ARGUMENT;
}

static const pb_calls spy_calls = {.get = spy_get, .put = spy_return};

static void spy_run(const pb_pool *pool, pb_live_set *set, pb_batch_kind kind) {
    if (kind != PB_BATCH_ITERATE || !spy.skips_iteration) {
        pb_batch_run(&spy_calls, pool, set, kind);
    }
}

static const pb_head *spy_peek(const pb_pool *pool, pb_ref ref) {
    (void)pool;
    return ref.pointer;
}

static const pb_batch_loop spy_loop = {spy_run, spy_peek};
static const pb_strategy spy_strategy = {.name = "spy", .batches = &spy_loop, .open = spy_open};

static int reset_spy(void **state) {
    (void)state;
    memset(&spy, 0, sizeof spy);
    return 0;
}

static void a_step_makes_as_many_calls_as_its_time_is_divided_by(void **state) {
    for (pb_pattern pattern = 0; pattern < PB_PATTERN_HANDOFF; pattern++) {
        reset_spy(state);
        const pb_load load = {pattern, 64, BATCH, 1, false};
        pb_fixture *fixture = pb_fixture_create(&spy_strategy, &load, NULL);
        spy.gets = spy.returns = 0;
        assert_true(pb_fixture_run_ns(fixture, STEPS) >= 0);
        const size_t calls =
            pattern == PB_PATTERN_ITERATE ? 0 : STEPS * pb_load_step_operations(&load);
        assert_int_equal(spy.gets, calls);
        assert_int_equal(spy.returns, calls);

        size_t rising = 0;
        for (size_t i = 1; i < BATCH; i++) {
            rising += spy.returned[i] > spy.returned[i - 1];
        }
        assert_true(pattern != PB_PATTERN_LIFO || rising == 0);
        assert_true(pattern != PB_PATTERN_FIFO || rising == BATCH - 1);
        assert_true(pattern < PB_PATTERN_RANDOM || (rising > BATCH / 3 && rising < BATCH * 2 / 3));
        pb_fixture_destroy(fixture);
    }
}

static void churn_writes_every_byte(void **state) {
    (void)state;
    pb_fixture *fixture =
        pb_fixture_create(&spy_strategy, &(pb_load){PB_PATTERN_CHURN, 64, BATCH, 1, false}, NULL);
    memset(spy.objects, 0xff, sizeof spy.objects);
    assert_true(pb_fixture_run_ns(fixture, 1) >= 0);
    size_t written = 0;
    for (size_t i = 0; i < BATCH; i++) {
        for (size_t piece = 0; piece < 4; piece++) {
            written += spy.objects[i][piece].position == 0 && spy.objects[i][piece].velocity == 1;
        }
    }
    assert_int_equal(written, PB_BURST * 4);
    pb_fixture_destroy(fixture);
}

static void a_pool_that_cheats_is_caught(void **state) {
    const pb_load batches = {PB_PATTERN_FIFO, 64, BATCH, 1, false};
    uint64_t checksum = 0;
    assert_true(runs_and_verifies(&spy_strategy, &batches, &checksum));
    reset_spy(state);
    spy.shares = true;
    assert_false(runs_and_verifies(&spy_strategy, &batches, &checksum));
    reset_spy(state);
    spy.failing_get = 3 * BATCH;
    assert_false(runs_and_verifies(&spy_strategy, &batches, &checksum));
    reset_spy(state);
    spy.refused_return = 5;
    assert_false(runs_and_verifies(&spy_strategy, &batches, &checksum));
    reset_spy(state);
    spy.skips_iteration = true;
    assert_false(runs_and_verifies(&spy_strategy,
                                   &(pb_load){PB_PATTERN_ITERATE, 64, BATCH, 1, false}, &checksum));
}

static void a_burst_never_names_a_slot_twice(void **state) {
    (void)state;
    const uint32_t *order = pb_order_bursts(50, BATCH);
    for (size_t burst = 0; burst < 50; burst++) {
        bool seen[BATCH] = {false};
        for (size_t i = burst * PB_BURST; i < (burst + 1) * PB_BURST; i++) {
            assert_true(order[i] < BATCH && !seen[order[i]]);
            seen[order[i]] = true;
        }
    }
}

static double planted_ns(void *user) {
    return *(const double *)user;
}

static void google_benchmark_reports_the_time_of_one_operation(void **state) {
    (void)state;
    double batch_ns = 7000;
    const pb_benchmark benchmark = {2000, 0.001, planted_ns, &batch_ns};
    pb_turn turn;
    assert_true(pb_benchmark_run(&benchmark, &turn.operation_ns, turn.report, sizeof turn.report));
    assert_true(fabs(turn.operation_ns - 3.5) < 1e-6);

    json_t *report = json_loads(turn.report, 0, NULL);
    double reported_ns = 0;
    assert_int_equal(json_unpack(report, "{s:[{s:F}!]}", "benchmarks", "real_time", &reported_ns),
                     0);
    assert_true(fabs(reported_ns - 3.5) < 1e-6);
    json_decref(report);

    assert_false(pb_benchmark_run(&benchmark, &turn.operation_ns, turn.report, 10));
    batch_ns = -1;
    assert_false(pb_benchmark_run(&benchmark, &turn.operation_ns, turn.report, sizeof turn.report));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_does_the_same_work),
        cmocka_unit_test(a_step_makes_as_many_calls_as_its_time_is_divided_by),
        cmocka_unit_test_setup(churn_writes_every_byte, reset_spy),
        cmocka_unit_test_setup(a_pool_that_cheats_is_caught, reset_spy),
        cmocka_unit_test(a_burst_never_names_a_slot_twice),
        cmocka_unit_test(google_benchmark_reports_the_time_of_one_operation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
