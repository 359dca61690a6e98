/* The worker of `poolbench micro`: each turn is one run of Google Benchmark. */
#include "micro/shim.h"
#include "micro/suite.h"

typedef struct batch {
    pb_fixture *fixture;
    uint32_t steps;
} batch;

static double batch_ns(void *user) {
    const batch *own = user;
    return pb_fixture_run_ns(own->fixture, own->steps);
}

static void *prepare(const pb_task *task) {
    const pb_strategy *subject = pb_micro_strategy_find(task->subject);
    return subject != NULL ? pb_fixture_create(subject, &task->load, NULL) : NULL;
}

static bool play(void *state, const pb_task *task, pb_turn *turn) {
    batch own = {state, task->steps};
    const pb_benchmark benchmark = {.batch_operations = (uint64_t)task->steps *
                                                        pb_load_step_operations(&task->load),
                                    .min_seconds = task->min_seconds,
                                    .batch_ns = batch_ns,
                                    .user = &own};
    /* The first batch takes the caches back from the other workers. */
    return batch_ns(&own) >= 0 &&
           pb_benchmark_run(&benchmark, &turn->operation_ns, turn->report, sizeof turn->report);
}

static bool finish(void *state, uint64_t *checksum) {
    const bool sound = pb_fixture_verify(state, checksum);
    pb_fixture_destroy(state);
    return sound;
}

const pb_player pb_micro_player = {prepare, play, finish};
