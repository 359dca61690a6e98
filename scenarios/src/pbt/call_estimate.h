/* Gives a time to the calls that the recorder did not time, from those of the same stack that it
 * did. The number of calls is exact, so only their mean is estimated. Multiplying each sample
 * instead would give a rare site nothing in most frames, and a frame far too much for one
 * interrupted call. */
#ifndef SCENARIOS_PBT_CALL_ESTIMATE_H
#define SCENARIOS_PBT_CALL_ESTIMATE_H

#include <scenarios/channel.h>

/* The usual part of a call's time is its first SC_USUAL_CALL_NS, which holds a page fault. The
 * rest comes too seldom for one frame's samples to say how often. */
#define SC_USUAL_CALL_NS 5000.0F

/* One stack's allocations or frees on one thread, since the ledger was last written. */
typedef struct sc_call_tally {
    double measured_ns;
    uint32_t exact_calls, sampled_calls, untimed_calls;
    float exact_usual_ns, sampled_usual_ns;
} sc_call_tally;

/* What timed calls have shown lately. A sample counts once for each call that it stands for. */
typedef struct sc_call_history {
    float calls;
    float usual_ns;
    float rest_ns, largest_rest_ns;
} sc_call_history;

/* The slow path of the next. */
void sc_tally_add_timed(sc_call_tally *tally, sc_call_history *history, sc_call_timing timing,
                        float ns);

static inline void sc_tally_add(sc_call_tally *tally, sc_call_history *history,
                                sc_call_timing timing, float ns) {
    tally->measured_ns += ns;
    if (timing == SC_CALL_UNTIMED) {
        tally->untimed_calls++;
    } else {
        sc_tally_add_timed(tally, history, timing, ns);
    }
}

/* Adds the tally to its stack's history, and its samples to that of all stacks. */
void sc_tally_remember(const sc_call_tally *tally, sc_call_history *history,
                       sc_call_history *all_stacks);

/* The time of all the tally's calls, once it is remembered. Their mean is at least `quickest_ns`:
 * the counter's error is as large as a quick call, and could otherwise leave nothing. */
double sc_tally_ns(const sc_call_tally *tally, const sc_call_history *history,
                   const sc_call_history *all_stacks, float quickest_ns);

#endif
