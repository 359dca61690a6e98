#include "record/beats.h"

#include <scenarios/ticks.h>

#include <signal.h>
#include <sys/time.h>

static _Atomic(sc_beats *) kept_beats;

static void beat(int signal_number) {
    (void)signal_number;
    sc_beats *beats = atomic_load(&kept_beats);
    const uint32_t count = atomic_load(&beats->count) + 1;
    atomic_store(&beats->ticks[count % SC_BEATS_KEPT], sc_ticks());
    atomic_store(&beats->count, count);
}

static void set_period(long us) {
    const struct itimerval timer = {.it_interval.tv_usec = us, .it_value.tv_usec = us};
    setitimer(ITIMER_REAL, &timer, NULL);
}

void pb_beats_start(sc_beats *beats) {
    atomic_store(&kept_beats, beats);
    const struct sigaction action = {.sa_handler = beat, .sa_flags = SA_RESTART};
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
