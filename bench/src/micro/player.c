/* The worker of `poolbench micro`: each turn is one run of Google Benchmark. */
#include "micro/shim.h"
#include "micro/suite.h"

typedef struct timed_batch {
    pb_fixture *fixture;
    uint32_t steps;
} timed_batch;

static double batch_ns(void *user) {
    const timed_batch *batch = user;
    return pb_fixture_run_ns(batch->fixture, batch->steps);
}

static void *prepare(const pb_task *task) {
    const pb_strategy *strategy = pb_micro_strategy_find(task->strategy);
    return strategy != NULL ? pb_fixture_create(strategy, &task->load, NULL) : NULL;
}

static bool play(void *state, const pb_task *task, pb_turn *turn) {
    timed_batch batch = {state, task->steps};
    const pb_benchmark benchmark = {.batch_operations = (uint64_t)task->steps *
                                                        pb_load_step_operations(&task->load),
                                    .min_seconds = task->min_seconds,
                                    .batch_ns = batch_ns,
                                    .user = &batch};
    /* The first batch takes the caches back from the other workers. */
    if (batch_ns(&batch) < 0) {
        return false;
    }
    return pb_benchmark_run(&benchmark, &turn->operation_ns, turn->report, sizeof turn->report);
}

static bool finish(void *state, uint64_t *checksum) {
    const bool intact = pb_fixture_verify(state, checksum);
    pb_fixture_destroy(state);
    return intact;
}

const pb_player pb_micro_player = {prepare, play, finish};
