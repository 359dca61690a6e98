/* The time that a frame's calls get when only some of them were timed. */
#include "genre_facts.h"

#include "pbt/call_estimate.h"

typedef struct made_stack {
    sc_call_tally tally;
    sc_call_history history;
} made_stack;

static void add(made_stack *stack, int calls, sc_call_timing timing, float ns) {
    for (int i = 0; i < calls; i++) {
        sc_tally_add(&stack->tally, &stack->history, timing, ns);
    }
}

/* Calls that are all alike, of which a sixteenth are timed. */
static void add_dense(made_stack *stack, int calls, float ns) {
    add(stack, calls / SC_CALLS_PER_SAMPLE, SC_CALL_SAMPLED, ns);
    add(stack, calls - calls / SC_CALLS_PER_SAMPLE, SC_CALL_UNTIMED, 0);
}

static uint64_t end_frame(made_stack *stack, sc_call_history *all_stacks) {
    sc_tally_remember(&stack->tally, &stack->history, all_stacks);
    const double ns = sc_tally_ns(&stack->tally, &stack->history, all_stacks, 4);
    stack->tally = (sc_call_tally){0};
    return (uint64_t)(ns + 0.5);
}

static void assert_near(uint64_t ns, uint64_t expected_ns, uint64_t percent) {
    assert_true(ns * 100 >= expected_ns * (100 - percent));
    assert_true(ns * 100 <= expected_ns * (100 + percent));
}

static void gives_equal_bursts_equal_times_however_many_were_sampled(void **state) {
    (void)state;
    made_stack burst = {0};
    sc_call_history all_stacks = {0};
    const int samples[] = {500, 64, 1500, 0};
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        add(&burst, samples[i], SC_CALL_SAMPLED, 20);
        add(&burst, 8000 - samples[i], SC_CALL_UNTIMED, 0);
        assert_int_equal(end_frame(&burst, &all_stacks), 160000);
    }
}

static void prices_a_stack_without_samples_as_the_others(void **state) {
    (void)state;
    made_stack dense = {0};
    made_stack rare = {0};
    sc_call_history all_stacks = {0};
    add_dense(&dense, 1600, 30);
    end_frame(&dense, &all_stacks);
    add(&rare, 10, SC_CALL_UNTIMED, 0);
    assert_int_equal(end_frame(&rare, &all_stacks), 300);
}

static void follows_a_frame_whose_calls_are_all_slower(void **state) {
    (void)state;
    made_stack stack = {0};
    sc_call_history all_stacks = {0};
    add_dense(&stack, 160000, 10);
    end_frame(&stack, &all_stacks);
    add_dense(&stack, 8000, 200);
    assert_near(end_frame(&stack, &all_stacks), 1600000, 2);
}

static void does_not_multiply_one_interrupted_call(void **state) {
    (void)state;
    made_stack stack = {0};
    sc_call_history all_stacks = {0};
    add_dense(&stack, 8000, 20);
    add(&stack, 1, SC_CALL_SAMPLED, 45000);
    assert_near(end_frame(&stack, &all_stacks), 160000 + 45000 + 15 * 5000, 2);
}

static void learns_that_a_rare_call_is_always_slow(void **state) {
    (void)state;
    made_stack stack = {0};
    sc_call_history all_stacks = {0};
    uint64_t ns = 0;
    for (int frame = 0; frame < 400; frame++) {
        const bool is_timed = frame % SC_CALLS_PER_SAMPLE == 0;
        add(&stack, 1, is_timed ? SC_CALL_SAMPLED : SC_CALL_UNTIMED, is_timed ? 30000 : 0);
        ns = end_frame(&stack, &all_stacks);
    }
    assert_near(ns, 30000, 10);
}

static void keeps_a_long_call_whole_and_in_its_frame(void **state) {
    (void)state;
    made_stack stack = {0};
    sc_call_history all_stacks = {0};
    add_dense(&stack, 1600, 10);
    add(&stack, 1, SC_CALL_UNTIMED, 3000000);
    assert_int_equal(end_frame(&stack, &all_stacks), 3000000 + 16010);
    add_dense(&stack, 1600, 10);
    assert_int_equal(end_frame(&stack, &all_stacks), 16000);
}

static void never_gives_calls_less_than_the_quickest_takes(void **state) {
    (void)state;
    made_stack stack = {0};
    sc_call_history all_stacks = {0};
    add(&stack, 400, SC_CALL_EXACT, -3);
    add_dense(&stack, 1600, -3);
    assert_int_equal(end_frame(&stack, &all_stacks), 2000 * 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_equal_bursts_equal_times_however_many_were_sampled),
        cmocka_unit_test(prices_a_stack_without_samples_as_the_others),
        cmocka_unit_test(follows_a_frame_whose_calls_are_all_slower),
        cmocka_unit_test(does_not_multiply_one_interrupted_call),
        cmocka_unit_test(learns_that_a_rare_call_is_always_slow),
        cmocka_unit_test(keeps_a_long_call_whole_and_in_its_frame),
        cmocka_unit_test(never_gives_calls_less_than_the_quickest_takes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
