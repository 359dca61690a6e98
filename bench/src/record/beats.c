#include "record/beats.h"

#include <scenarios/ticks.h>

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    /* The guess counts as this many calls that were right, so that the first samples do not sway
     * the correction. That is about ten samples' worth of quick calls. */
    TRUSTED_CALLS = 150 * 1000
};

static _Atomic(sc_channels *) channels;
static _Atomic float quickest_call_ticks;

/* Another core hardly sees a call that is over before its mark has left the processor. Samples that
 * leave less than the quickest call have missed such calls, and must not shorten the slower ones.
 */
static float excess_ticks(const sc_call_watch *watch, float quickest_ticks) {
    const double calls = (double)watch->compared_calls;
    const double true_ticks = fmax((double)watch->sampled_ticks, calls * quickest_ticks);
    return (float)(((double)watch->guessed_ticks - true_ticks) / (calls + TRUSTED_CALLS));
}

void pb_sample_calls(sc_call_watch *watch, uint32_t beat, int64_t ticks, int core,
                     float quickest_ticks) {
    const uint32_t count = atomic_load(&watch->thread_count);
    for (uint32_t i = 0; i < count && i < SC_WATCHED_THREADS; i++) {
        sc_watched_thread *thread = &watch->threads[i];
        /* A call from an earlier beat is slow, or its thread has lost its core. */
        const bool in_call = atomic_load(&thread->call) == beat + 1;
        const int64_t calls = atomic_load(&thread->guessed_calls);
        const int64_t guessed_ticks = atomic_load(&thread->guessed_ticks);
        /* A thread on the collector's own core has been standing still. */
        if (ticks > 0 && atomic_load(&thread->core) != core) {
            watch->compared_calls += calls - thread->seen_calls;
            watch->guessed_ticks += guessed_ticks - thread->seen_ticks;
            watch->sampled_ticks += in_call ? ticks : 0;
        }
        thread->seen_calls = calls;
        thread->seen_ticks = guessed_ticks;
    }
    if (count > 0) {
        atomic_store(&watch->excess_ticks, excess_ticks(watch, quickest_ticks));
    }
}

/* The samples come first, since a new count sends each thread into the recorder. */
static void on_beat(int signal_number) {
    (void)signal_number;
    const int saved_errno = errno;
    sc_channels *shared = atomic_load(&channels);
    sc_beats *beats = &shared->beats;
    const uint32_t beat = atomic_load(&beats->count);
    const int64_t ticks = (int64_t)(sc_ticks() - atomic_load(&beats->ticks[beat % SC_BEATS_KEPT]));
    const bool on_time = (float)ticks * shared->ns_per_tick < SC_LATE_BEAT_NS;
    const int core = sched_getcpu();
    for (size_t i = 0; i < SC_CHANNEL_COUNT; i++) {
        pb_sample_calls(&shared->watches[i], beat, on_time ? ticks : 0, core, quickest_call_ticks);
    }
    atomic_store(&beats->ticks[(beat + 1) % SC_BEATS_KEPT], sc_ticks());
    atomic_store(&beats->core, core);
    atomic_store(&beats->count, beat + 1);
    errno = saved_errno;
}

static void set_period(long us) {
    const struct itimerval timer = {.it_interval.tv_usec = us, .it_value.tv_usec = us};
    setitimer(ITIMER_REAL, &timer, NULL);
}

void pb_beats_start(sc_channels *shared, float quickest_call_ns) {
    atomic_store(&quickest_call_ticks, quickest_call_ns / shared->ns_per_tick);
    atomic_store(&channels, shared);
    const struct sigaction action = {.sa_handler = on_beat, .sa_flags = SA_RESTART};
    sigaction(SIGALRM, &action, NULL);
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    set_period(SC_BEAT_NS / 1000);
}

void pb_beats_stop(void) {
    set_period(0);
}

void pb_beats_sleep(uint32_t beats) {
    for (uint32_t i = 0; i < beats; i++) {
        usleep(2 * SC_BEAT_NS / 1000);
    }
}
