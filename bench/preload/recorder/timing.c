#include "timing.h"

#include "dotnet/collections.h"
#include "facts.h"
#include "hooking/frames.h"
#include "waits.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

enum {
    READING_NS = 1000 * 1000,
    PROCESS_READING_NS = 10 * 1000 * 1000,
    READINGS_PER_NAME = 256,
    RUN_CALLS = 32,
    EXACT_RUNS = 8, /* after each reading */
    COUNTER_READS = 8,
    AUDITS_AVERAGED = 16,
    LONGEST_QUICK_CALL_TICKS = 250,
    LONGEST_READING_TICKS = 50000,
    LONGEST_AUDIT_TICKS = 10000 /* a longer one was interrupted */
};

static _Atomic uint64_t process_read_ns;

/* Of the four readings in an audited call, two add to the hook's time but not the real one's. */
void pb_audit_call(uint64_t hook_ticks, uint64_t real_ticks) {
    pb_thread *thread = &pb_this_thread;
    /* Rare work is counted by itself, and has restarted the count. */
    if (thread->calls_since_audit >= PB_CALLS_PER_AUDIT &&
        hook_ticks - real_ticks < LONGEST_AUDIT_TICKS) {
        const float ticks = (float)(hook_ticks - real_ticks) - 2 * thread->counter_ticks;
        thread->call_ticks += (ticks - thread->call_ticks) / AUDITS_AVERAGED;
    }
    thread->calls_since_audit = 0;
}

/* Its cost follows the core's speed, so it is measured throughout. */
static void measure_counter(pb_thread *thread) {
    uint64_t first = sc_ticks_in_order();
    uint64_t last = first;
    for (int i = 0; i < COUNTER_READS; i++) {
        last = sc_ticks_in_order();
    }
    float ticks = (float)(last - first) / COUNTER_READS;
    if (thread->readings == 0 || 2 * ticks < thread->counter_ticks) {
        thread->counter_ticks = ticks;
    } else if (ticks < 2 * thread->counter_ticks) {
        thread->counter_ticks += (ticks - thread->counter_ticks) / 8;
    }
}

static void read_thread(pb_thread *thread, double ns_per_tick) {
    struct rusage used = {0};
    getrusage(RUSAGE_THREAD, &used);
    uint64_t *usage = thread->usage;
    /* getrusage's own times move only with the kernel's tick. */
    usage[SC_THREAD_CPU_NS] = sc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    thread->read_ns = sc_clock_ns(CLOCK_MONOTONIC);
    usage[SC_THREAD_RECORDER_NS] = (uint64_t)((double)thread->recorder_ticks * ns_per_tick);
    usage[SC_THREAD_STALLED_NS] = (uint64_t)((double)thread->stalled_ticks * ns_per_tick);
    usage[SC_THREAD_PRESENTING_NS] = thread->presenting_ns;
    usage[SC_THREAD_MINOR_FAULTS] = (uint64_t)used.ru_minflt;
    usage[SC_THREAD_MAJOR_FAULTS] = (uint64_t)used.ru_majflt;
    uint64_t waits = (uint64_t)used.ru_nvcsw;
    usage[SC_THREAD_WAITS] = waits > thread->naps ? waits - thread->naps : 0;
    usage[SC_THREAD_PREEMPTIONS] = (uint64_t)used.ru_nivcsw;
}

/* Counts the recorder's ordinary work in the calls of the run. In a tight loop the hooks overlap,
 * and take less than their audits say. The run must keep its real calls' time, or a burst would
 * vanish from its frame. */
static void end_run(pb_thread *thread, uint64_t now_ticks) {
    const float calls = (float)(thread->run_length - thread->run_calls);
    const float timing_ticks = thread->weight != 0 ? 2 * thread->counter_ticks : 0;
    const float audited_ticks = (thread->call_ticks + timing_ticks) * calls;
    const float passed_ticks = (float)(int64_t)(now_ticks - thread->run_start_ticks);
    const float most_ticks = passed_ticks - thread->real_ticks * calls;
    const float ticks = audited_ticks < most_ticks ? audited_ticks : most_ticks;
    thread->recorder_ticks += ticks > 0 ? (uint64_t)ticks : 0;
    thread->run_length = 0;
    thread->run_calls = 0;
}

static void send_process_usage(pb_connection *connection) {
    struct rusage used = {0};
    getrusage(RUSAGE_SELF, &used);
    pb_send_slot(connection, SC_SLOT_PROCESS_USAGE, sc_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
                 (uint64_t)used.ru_minflt, (uint64_t)used.ru_majflt);
}

void pb_send_usage(pb_connection *connection, bool with_process) {
    pb_thread *thread = &pb_this_thread;
    uint64_t start_ticks = sc_ticks();
    uint64_t stalled_ticks = thread->stalled_ticks;
    int saved_errno = errno;
    if (thread->free_cost != 0) {
        pb_send_free(connection, NULL);
    }
    end_run(thread, start_ticks);
    measure_counter(thread);
    read_thread(thread, connection->ns_per_tick);
    pb_send_message(connection, SC_SLOT_THREAD_USAGE, thread->usage, SC_THREAD_USAGE_COUNT);
    pb_send_core_wait(connection);
    if (with_process ||
        (int64_t)(thread->read_ns - atomic_load(&process_read_ns)) > PROCESS_READING_NS) {
        atomic_store(&process_read_ns, thread->read_ns);
        send_process_usage(connection);
        pb_send_resident(connection, thread->read_ns);
    }
    pb_send_slot(connection, SC_SLOT_CLOCK, thread->read_ns, 0, 0);
    pb_be_joinable();
    /* Threads are mostly named just after they start. */
    uint64_t readings = ++thread->readings;
    uint64_t name[2] = {0};
    if (((readings & (readings - 1)) == 0 || readings % READINGS_PER_NAME == 0) &&
        prctl(PR_GET_NAME, name) == 0) {
        pb_send_slot(connection, SC_SLOT_THREAD_NAME, name[0], name[1], 0);
    }
    errno = saved_errno;
    thread->exact_runs = EXACT_RUNS;
    thread->next_reading_ticks = start_ticks + (uint64_t)(READING_NS / connection->ns_per_tick);
    /* The kernel takes a core away at a system call by choice, and that wait is not our work. */
    const uint64_t most_ticks = thread->recorder_ticks + LONGEST_READING_TICKS;
    pb_count_recorder_work(start_ticks, stalled_ticks);
    thread->recorder_ticks =
        thread->recorder_ticks < most_ticks ? thread->recorder_ticks : most_ticks;
}

void pb_send_usage_if_older(pb_connection *connection, uint64_t age_ns) {
    const float left_ns =
        (float)(int64_t)(pb_this_thread.next_reading_ticks - sc_ticks()) * connection->ns_per_tick;
    if (READING_NS - left_ns > (float)age_ns) {
        pb_send_usage(connection, false);
    }
}

/* Beats that are late, or that need this thread's core, might miss a slow call. */
static bool beats_are_steady(const pb_connection *connection, uint64_t now_ticks, int core) {
    const sc_beats *beats = connection->beats;
    const uint64_t last_ticks = atomic_load(&beats->ticks[pb_beat(connection) % SC_BEATS_KEPT]);
    return atomic_load(&beats->core) != core &&
           (float)(int64_t)(now_ticks - last_ticks) * connection->ns_per_tick < SC_LATE_BEAT_NS;
}

/* A thread that comes too late for a place writes where nobody looks. */
static void be_watched(pb_thread *thread, const pb_connection *connection) {
    static _Thread_local sc_watched_thread unwatched;
    if (thread->watched_serial != connection->serial) {
        const uint32_t place = atomic_fetch_add(&connection->watch->thread_count, 1);
        thread->watched =
            place < SC_WATCHED_THREADS ? &connection->watch->threads[place] : &unwatched;
        thread->watched_serial = connection->serial;
    }
}

static uint32_t next_weight(pb_thread *thread, const pb_connection *connection,
                            uint64_t now_ticks) {
    if (thread->exact_runs > 0) {
        thread->exact_runs--;
        return 1;
    }
    const int saved_errno = errno;
    const int core = sched_getcpu();
    errno = saved_errno;
    if (!beats_are_steady(connection, now_ticks, core)) {
        return 1;
    }
    be_watched(thread, connection);
    atomic_store_explicit(&thread->watched->core, core, memory_order_relaxed);
    thread->random = thread->random * UINT64_C(6364136223846793005) + 1;
    return (thread->random >> 40) % SC_CALLS_PER_SAMPLE == 0 ? SC_CALLS_PER_SAMPLE : 0;
}

/* A timed call holds one reading of the counter, and cannot overlap with the game's work as the
 * others do. The collector's samples show what that adds, up to a reading's cost either way. */
static float added_ticks(const pb_thread *thread, const sc_call_watch *watch) {
    const float guess = thread->counter_ticks;
    const float excess = atomic_load_explicit(&watch->excess_ticks, memory_order_relaxed);
    if (excess < -guess) {
        return 0;
    }
    return guess + (excess < guess ? excess : guess);
}

void pb_plan_calls(pb_connection *connection) {
    pb_thread *thread = &pb_this_thread;
    thread->beat = pb_beat(connection);
    const uint64_t now_ticks = sc_ticks();
    if (now_ticks >= thread->next_reading_ticks) {
        pb_send_usage(connection, false);
    }
    if (thread->run_calls != 0) {
        return;
    }
    end_run(thread, now_ticks);
    thread->run_start_ticks = now_ticks;
    thread->run_calls = RUN_CALLS;
    thread->run_length = RUN_CALLS;
    thread->weight = next_weight(thread, connection, now_ticks);
    if (thread->weight != 0) {
        thread->added_ticks = added_ticks(thread, connection->watch);
    }
}

/* Only this thread writes the total, so adding to it needs no lock. */
static void add_to(_Atomic int64_t *total, int64_t amount) {
    const int64_t sum = atomic_load_explicit(total, memory_order_relaxed) + amount;
    atomic_store_explicit(total, sum, memory_order_relaxed);
}

/* Takes the time for which the thread had lost its core out of a slow call's. The last reading was
 * at most READING_NS and a beat before the call, which bounds the error. A wait of the thread's
 * own, as for the allocator's lock, is the allocator's cost and stays. */
static float without_preemption(pb_connection *connection, float call_ns) {
    const pb_thread before = pb_this_thread;
    pb_send_usage(connection, false);
    const uint64_t *usage = pb_this_thread.usage;
    float passed_ns = (float)(pb_this_thread.read_ns - before.read_ns);
    float ran_ns = (float)(usage[SC_THREAD_CPU_NS] - before.usage[SC_THREAD_CPU_NS]);
    bool only_waited = usage[SC_THREAD_WAITS] != before.usage[SC_THREAD_WAITS] &&
                       usage[SC_THREAD_PREEMPTIONS] == before.usage[SC_THREAD_PREEMPTIONS];
    /* Two cores' counters can differ. */
    call_ns = call_ns < passed_ns ? call_ns : passed_ns;
    if (!only_waited && ran_ns < passed_ns) {
        call_ns -= passed_ns - ran_ns;
    }
    return call_ns > 0 ? call_ns : 0;
}

float pb_timed_call_ns(pb_connection *connection, int64_t ticks, uint32_t weight) {
    pb_thread *thread = &pb_this_thread;
    const float others = (float)(weight - 1);
    const float real_ticks = (float)ticks - thread->added_ticks;
    const float ns = real_ticks * connection->ns_per_tick;
    if (__builtin_expect(__builtin_fabsf(ns) >= SC_SLOW_CALL_NS, 0)) {
        return without_preemption(connection, ns);
    }
    if (real_ticks < LONGEST_QUICK_CALL_TICKS) {
        thread->real_ticks += (real_ticks - thread->real_ticks) / RUN_CALLS;
    }
    if (weight > 1) {
        const float guessed_ticks = ((float)ticks - thread->counter_ticks) * others;
        add_to(&thread->watched->guessed_ticks, (int64_t)guessed_ticks);
        add_to(&thread->watched->guessed_calls, weight - 1);
    }
    return ns;
}

/* The call has lasted since the first beat in it, and on average half a beat longer. */
float pb_untimed_call_ns(pb_connection *connection, uint32_t start_beat, uint32_t end_beat) {
    const uint32_t beats = end_beat - start_beat;
    /* The collector is overwriting the oldest times. */
    const uint32_t lost = beats > SC_BEATS_KEPT / 2 ? beats - SC_BEATS_KEPT / 2 : 0;
    const uint64_t beat_ticks =
        atomic_load(&connection->beats->ticks[(start_beat + 1 + lost) % SC_BEATS_KEPT]);
    float ns = (float)(int64_t)(sc_ticks() - beat_ticks) * connection->ns_per_tick;
    ns += (float)lost * SC_BEAT_NS;
    if (ns >= SC_SLOW_CALL_NS) {
        ns = without_preemption(connection, ns);
    }
    if (ns < SC_SLOW_CALL_NS) {
        return 0;
    }
    /* The collector has sampled it, but it says nothing of quick calls. */
    add_to(&pb_this_thread.watched->guessed_ticks, (int64_t)(SC_BEAT_NS / connection->ns_per_tick));
    return ns - SC_SLOW_CALL_NS + SC_BEAT_NS / 2.0F;
}

static pb_connection *send_all_usage(void) {
    pb_connection *connection = pb_connected();
    if (connection != NULL) {
        pb_send_usage(connection, true);
    }
    return connection;
}

void pb_frame_ended(sc_frame_source source, uint64_t presenting_ns, uintptr_t target) {
    pb_collect_if_due();
    if (pb_recorder_enter()) {
        pb_this_thread.presenting_ns += presenting_ns;
        pb_connection *connection = send_all_usage();
        if (connection != NULL) {
            pb_send_slot(connection, SC_SLOT_FRAME, pb_this_thread.read_ns, source,
                         pb_recorded_window(source, target));
        }
        pb_recorder_leave();
    }
}

/* Even a program that never allocates shows that the recorder reached it. */
__attribute__((constructor, destructor)) static void at_start_and_end(void) {
    if (pb_recorder_enter()) {
        send_all_usage();
        pb_recorder_leave();
    }
}
