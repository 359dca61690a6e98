#include "pbt/call_estimate.h"

#include <math.h>
#include <stdbool.h>

enum {
    REMEMBERED_CALLS = 1 << 18,
    /* A mean starts as this many calls of a wider one, so that its first few do not sway it. */
    CALLS_FROM_ALL_STACKS = 4,
    SAMPLES_FROM_HISTORY = 8
};

void sc_tally_add_timed(sc_call_tally *tally, sc_call_history *history, sc_call_timing timing,
                        float ns) {
    const bool is_sample = timing == SC_CALL_SAMPLED;
    const float usual_ns = ns < SC_USUAL_CALL_NS ? ns : SC_USUAL_CALL_NS;
    if (is_sample) {
        tally->sampled_calls++;
        tally->sampled_usual_ns += usual_ns;
    } else {
        tally->exact_calls++;
        tally->exact_usual_ns += usual_ns;
    }
    if (ns > SC_USUAL_CALL_NS) {
        /* An untimed call reports whatever it takes beyond SC_SLOW_CALL_NS itself. */
        const float weight = is_sample ? SC_CALLS_PER_SAMPLE : 1;
        const float rest_ns = (fminf(ns, SC_SLOW_CALL_NS) - SC_USUAL_CALL_NS) * weight;
        history->rest_ns += rest_ns;
        history->largest_rest_ns = fmaxf(history->largest_rest_ns, rest_ns);
    }
}

static void add_calls(sc_call_history *history, float calls, float usual_ns) {
    history->calls += calls;
    history->usual_ns += usual_ns;
    if (history->calls > REMEMBERED_CALLS) {
        history->calls /= 2;
        history->usual_ns /= 2;
        history->rest_ns /= 2;
        history->largest_rest_ns /= 2;
    }
}

void sc_tally_remember(const sc_call_tally *tally, sc_call_history *history,
                       sc_call_history *all_stacks) {
    const float sampled_calls = (float)tally->sampled_calls * SC_CALLS_PER_SAMPLE;
    const float sampled_ns = tally->sampled_usual_ns * SC_CALLS_PER_SAMPLE;
    add_calls(history, (float)tally->exact_calls + sampled_calls,
              tally->exact_usual_ns + sampled_ns);
    add_calls(all_stacks, sampled_calls, sampled_ns);
}

static double mean_from(double start_ns, double start_calls, double ns, double calls) {
    return (start_ns * start_calls + ns) / (start_calls + calls);
}

static double untimed_call_ns(const sc_call_tally *tally, const sc_call_history *history,
                              const sc_call_history *all_stacks) {
    const double any_ns = all_stacks->calls > 0 ? all_stacks->usual_ns / all_stacks->calls : 0;
    const double lately_ns =
        mean_from(any_ns, CALLS_FROM_ALL_STACKS, history->usual_ns, history->calls);
    const double usual_ns =
        mean_from(lately_ns, SAMPLES_FROM_HISTORY, tally->sampled_usual_ns, tally->sampled_calls);
    /* One slow call alone may have been interrupted. */
    const double rest_ns = history->rest_ns - history->largest_rest_ns;
    return usual_ns + mean_from(0, CALLS_FROM_ALL_STACKS, rest_ns, history->calls);
}

double sc_tally_ns(const sc_call_tally *tally, const sc_call_history *history,
                   const sc_call_history *all_stacks, float quickest_ns) {
    double ns = tally->measured_ns;
    if (tally->untimed_calls > 0) {
        ns += tally->untimed_calls * untimed_call_ns(tally, history, all_stacks);
    }
    const double calls = (double)tally->exact_calls + tally->sampled_calls + tally->untimed_calls;
    return fmax(ns, calls * quickest_ns);
}
