#include "record/beats.h"
#include "unit.h"

enum {
    BEATS = 100000,
    BEAT_TICKS = 500000,
    CALLS_PER_BEAT = 1000,
    QUICKEST_TICKS = 10,
    GAME_CORE = 1
};

/* One beat in ten finds the thread in a call, so a call takes 50 ticks. It guesses 80. */
static float excess_after_play(uint32_t call_age, int64_t ticks, int collector_core) {
    sc_call_watch watch = {.thread_count = 1, .threads[0].core = GAME_CORE};
    sc_watched_thread *thread = &watch.threads[0];
    for (uint32_t beat = 1; beat <= BEATS; beat++) {
        thread->guessed_calls += CALLS_PER_BEAT;
        thread->guessed_ticks += INT64_C(80) * CALLS_PER_BEAT;
        thread->call = beat % 10 == 0 ? beat + 1 - call_age : 0;
        pb_sample_calls(&watch, beat, ticks, collector_core, QUICKEST_TICKS);
    }
    return watch.excess_ticks;
}

static void samples_find_the_error_of_a_guess(void **state) {
    (void)state;
    assert_true(fabsf(excess_after_play(0, BEAT_TICKS, 0) - 30) < 0.1F);
}

/* Without samples, the calls are still left the time of the quickest. */
static void a_call_from_an_earlier_beat_is_no_sample(void **state) {
    (void)state;
    assert_true(fabsf(excess_after_play(1, BEAT_TICKS, 0) - (80 - QUICKEST_TICKS)) < 0.2F);
}

static void a_late_beat_or_a_shared_core_corrects_nothing(void **state) {
    (void)state;
    assert_close(excess_after_play(0, 0, 0), 0);
    assert_close(excess_after_play(0, BEAT_TICKS, GAME_CORE), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_find_the_error_of_a_guess),
        cmocka_unit_test(a_call_from_an_earlier_beat_is_no_sample),
        cmocka_unit_test(a_late_beat_or_a_shared_core_corrects_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
