/* A round: a fresh worker for every entrant, all replaying the same few milliseconds in turn. */
#include "measure/measurement.h"

#include "measure/worker.h"
#include "system/clock.h"
#include "system/message.h"
#include "system/preload.h"

#include <scenarios/base.h>

#include <inttypes.h>
#include <math.h>

static const double LONGEST_TURN_NS = 2e6;
static const double SHORTEST_TURN_NS = 250e3;
static const double TURNS_A_PASS = 12; /* for a workload too light for the longest turns */
static const double EVICTED_BYTES_A_NS = 16;

/* The crew's user. */
typedef struct round_state {
    pb_measurement *of;
    pb_replay_entrant *entrants; /* the members' */
    pb_timed pass;
    pb_order order;
    const pb_replay_entrant *witness; /* an earlier entrant that had this order, and its answer */
    uint64_t witness_sum;
} round_state;

static bool start_worker(pb_crew *crew, size_t member) {
    const round_state *now = crew->user;
    const pb_replay_entrant *entrant = &now->entrants[member];
    const char *argv[] = {pb_self_path(), "worker", NULL};
    pb_worker_desc desc = {
        .argv = argv,
        .label = entrant->label,
        .allocator = entrant->request->allocator,
        .cores = (int)now->of->plan.lane_count,
        .shared = {now->of->plan_descriptor, entrant->board_descriptor},
        .shared_count = 2,
    };
    return pb_worker_start(&crew->workers[member], &desc);
}

static bool ask(pb_crew *crew, size_t member, pb_order order, uint64_t *reply) {
    return pb_worker_ask(&crew->workers[member], &order, sizeof order, reply, sizeof *reply);
}

static bool takes_part(const pb_replay_entrant *entrant, pb_timed pass) {
    static const uint32_t bits[PB_TIMED_COUNT] = {0, PB_PASS_WARM, PB_PASS_EVENTS, PB_PASS_GROUPED};
    return (entrant->passes & bits[pass]) == bits[pass];
}

/* Gives the worker the order, and checks that it answers with the same checksum as the others. */
static bool give_order(pb_crew *crew, size_t member) {
    round_state *now = crew->user;
    pb_replay_entrant *entrant = &now->entrants[member];
    uint64_t sum = 0;
    if (!takes_part(entrant, now->pass)) {
        return true;
    }
    if (!ask(crew, member, now->order, &sum)) {
        return false;
    }
    if (now->witness && sum != now->witness_sum) {
        return pb_error("the checksums differ, so the two did not do the same work: %016" PRIx64
                        " for %s, %016" PRIx64 " for %s",
                        now->witness_sum, now->witness->label, sum, entrant->label);
    }
    now->witness = entrant;
    now->witness_sum = sum;
    const pb_order_kind whole = entrant->passes & PB_PASS_MEMORY ? PB_ORDER_MEMORY : PB_ORDER_DRAIN;
    if (now->order.kind == whole && now->pass == PB_TIMED_FIRST) {
        entrant->checksum = sum;
    }
    return true;
}

static bool take_turn(pb_crew *crew, pb_order order) {
    round_state *now = crew->user;
    now->order = order;
    now->witness = NULL;
    return pb_crew_turn(crew, give_order);
}

/* A measurement ends at max_rounds, or when both the budget and the least rounds are used up. */
static void show_progress(pb_measurement *measurement, double share_of_round) {
    const pb_measure_settings *settings = measurement->settings;
    double rounds = measurement->round_count + share_of_round;
    double share = rounds / settings->rounds;
    if (settings->max_rounds > settings->rounds) {
        double seconds =
            (double)(measurement->spent_ns + pb_now_ns() - measurement->resumed_ns) / 1e9;
        share =
            fmax(fmin(share, seconds / settings->budget_seconds), rounds / settings->max_rounds);
    }
    share = fmin(fmax(share, measurement->progress_shown), 1);
    pb_progress_advance(settings->progress, share - measurement->progress_shown);
    measurement->progress_shown = share;
}

static bool weigh(pb_crew *crew) {
    return give_order(crew, 0);
}

/* Each in a crew of its measurement, so that only one holds its objects at a time. */
bool pb_run_memory_passes(pb_measurement *measurement) {
    round_state now = {.of = measurement, .order.kind = PB_ORDER_MEMORY};
    bool done = true;
    for (now.entrants = measurement->entrants;
         done && now.entrants < measurement->entrants + measurement->entrant_count;
         now.entrants++) {
        done = !(now.entrants->passes & PB_PASS_MEMORY) ||
               pb_crew_round(&(pb_crew){.count = 1, .user = &now}, start_worker, weigh);
    }
    return done;
}

/* Each turn starts by reading every live object, so a large live set needs longer turns, or the
 * whole would grow with the square of the load. */
static double longest_turn_ns(const sc_trace *trace) {
    double reading_ns = 0;
    for (uint32_t t = 0; t < trace->outline.type_count; t++) {
        reading_ns +=
            100 + trace->outline.types[t].peak_live * (5 + trace->outline.types[t].size / 8.0);
    }
    return fmax(LONGEST_TURN_NS, 8 * reading_ns);
}

static bool run_pass(pb_crew *crew, pb_measurement *measurement, pb_timed pass) {
    pb_script_kind script = pb_timed_script(pass);
    const pb_step *steps = pb_plan_steps(&measurement->plan, script);
    uint32_t step_count = measurement->plan.scripts[script].steps.count;
    const double evict_ns = (double)measurement->settings->evict_bytes / EVICTED_BYTES_A_NS;
    double total_ns = 0;
    for (uint32_t step = 0; step < step_count; step++) {
        total_ns += steps[step].cost_ns + evict_ns;
    }
    double turn_ns =
        fmin(fmax(total_ns / TURNS_A_PASS, SHORTEST_TURN_NS), longest_turn_ns(measurement->trace));
    /* A turn's first frame is a little cold. Cutting the turns elsewhere in each round keeps that
     * out of the frames' medians, where it would pass for a spike. */
    double left_ns = turn_ns * (1 - fmod(measurement->round_count * 0.618034, 1));

    for (uint32_t step = 0; step < step_count; left_ns = turn_ns) {
        pb_order order = {PB_ORDER_TURN, script, {step, 0}};
        for (; step < step_count && left_ns > 0; step++) {
            left_ns -= steps[step].cost_ns + evict_ns;
        }
        order.steps.count = step - order.steps.first;
        if (!take_turn(crew, order)) {
            return false;
        }
        show_progress(measurement, ((double)pass + (double)step / step_count) / PB_TIMED_COUNT);
    }
    for (pb_replay_entrant *entrant = measurement->entrants;
         entrant < measurement->entrants + measurement->entrant_count; entrant++) {
        if (takes_part(entrant, pass)) {
            pb_series_add_round(&entrant->series[pass], pb_board_samples(entrant->board),
                                step_count);
        }
    }
    return take_turn(crew, (pb_order){.kind = PB_ORDER_DRAIN, .script = script});
}

static bool set_up(pb_crew *crew, size_t member) {
    const round_state *now = crew->user;
    uint64_t reply = 0;
    const bool ready = start_worker(crew, member) &&
                       ask(crew, member, (pb_order){.kind = PB_ORDER_READY}, &reply) &&
                       ask(crew, member, (pb_order){.kind = PB_ORDER_OPEN}, &reply);
    size_t rounds = now->of->round_count;
    SC_APPEND(now->entrants[member].setup_ns, rounds) = (double)reply;
    return ready;
}

static bool run_passes(pb_crew *crew) {
    round_state *now = crew->user;
    bool done = true;
    for (now->pass = 0; done && now->pass < PB_TIMED_COUNT; now->pass++) {
        done = run_pass(crew, now->of, now->pass);
    }
    return done;
}

bool pb_run_round(pb_measurement *measurement) {
    measurement->resumed_ns = pb_now_ns();
    round_state now = {.of = measurement, .entrants = measurement->entrants};
    pb_crew crew = {
        .count = measurement->entrant_count, .turn = measurement->round_count, .user = &now};
    const bool done = pb_crew_round(&crew, set_up, run_passes);
    measurement->round_count += done;
    measurement->last_round_ns = pb_now_ns() - measurement->resumed_ns;
    measurement->spent_ns += measurement->last_round_ns;
    return done;
}
