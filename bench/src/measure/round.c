/* A round: a fresh worker for every cell, all replaying the same few milliseconds in turn. */
#include "measure/session.h"

#include "measure/worker.h"
#include "system/clock.h"
#include "system/memory.h"
#include "system/message.h"
#include "system/preload.h"

#include <inttypes.h>
#include <math.h>

static const double LONGEST_TURN_NS = 2e6;
static const double SHORTEST_TURN_NS = 250e3;
static const double TURNS_A_PASS = 12; /* for a workload too light for the longest turns */
static const double EVICTED_BYTES_A_NS = 16;

static bool start_worker(pb_session *session, pb_cell *cell) {
    const char *argv[] = {pb_self_path(), "worker", NULL};
    pb_worker_desc desc = {
        .argv = argv,
        .label = cell->label,
        .allocator = cell->request->allocator,
        .cores = (int)session->plan.lane_count,
        .shared = {session->plan_descriptor, cell->board_descriptor},
        .shared_count = 2,
    };
    return pb_worker_start(&cell->worker, &desc);
}

static bool ask(pb_cell *cell, pb_order order, uint64_t *reply) {
    return pb_worker_ask(&cell->worker, &order, sizeof order, reply, sizeof *reply);
}

static bool agree(const pb_cell *one, uint64_t one_sum, const pb_cell *other, uint64_t other_sum) {
    return one_sum == other_sum ||
           pb_error("the checksums differ, so the two did not do the same work: %016" PRIx64
                    " for %s, %016" PRIx64 " for %s",
                    one_sum, one->label, other_sum, other->label);
}

/* A session ends at max_rounds, or when both the budget and the least rounds are used up. */
static void show_progress(pb_session *session, double share_of_round) {
    const pb_measure_settings *settings = session->settings;
    double rounds = session->round_count + share_of_round;
    double share = rounds / settings->rounds;
    if (settings->max_rounds > settings->rounds) {
        double seconds = (double)(session->spent_ns + pb_now_ns() - session->resumed_ns) / 1e9;
        share =
            fmax(fmin(share, seconds / settings->budget_seconds), rounds / settings->max_rounds);
    }
    share = fmin(fmax(share, session->progress_shown), 1);
    pb_progress_advance(settings->progress, share - session->progress_shown);
    session->progress_shown = share;
}

bool pb_run_memory_passes(pb_session *session) {
    const pb_cell *first = NULL;
    for (pb_cell *cell = session->cells; cell < session->cells + session->cell_count; cell++) {
        if (!(cell->passes & PB_PASS_MEMORY)) {
            continue;
        }
        bool done = start_worker(session, cell) &&
                    ask(cell, (pb_order){.kind = PB_ORDER_MEMORY}, &cell->checksum);
        first = first ? first : cell;
        if (!pb_worker_stop(&cell->worker) || !done ||
            !agree(first, first->checksum, cell, cell->checksum)) {
            return false;
        }
    }
    return true;
}

static bool takes_part(const pb_cell *cell, pb_timed pass) {
    static const uint32_t bits[PB_TIMED_COUNT] = {0, PB_PASS_WARM, PB_PASS_EVENTS, PB_PASS_GROUPED};
    return (cell->passes & bits[pass]) == bits[pass];
}

/* Gives each of the pass's workers the order, and checks that all answer with one checksum. */
static bool take_turn(pb_session *session, pb_timed pass, size_t turn, pb_order order) {
    const pb_cell *first = NULL;
    uint64_t first_sum = 0;
    for (size_t place = 0; place < session->cell_count; place++) {
        pb_cell *cell = &session->cells[pb_crew_order(session->cell_count, turn, place)];
        uint64_t sum = 0;
        if (!takes_part(cell, pass)) {
            continue;
        }
        if (!ask(cell, order, &sum) || (first && !agree(first, first_sum, cell, sum))) {
            return false;
        }
        first = cell;
        first_sum = sum;
        if (order.kind == PB_ORDER_DRAIN && pass == PB_TIMED_FIRST &&
            !(cell->passes & PB_PASS_MEMORY)) {
            cell->checksum = sum;
        }
    }
    return true;
}

static bool run_pass(pb_session *session, pb_timed pass, size_t *turn) {
    pb_script_kind script = pb_timed_script(pass);
    const pb_step *steps = pb_plan_steps(&session->plan, script);
    uint32_t step_count = session->plan.scripts[script].steps.count;
    double evict_ns = script == PB_SCRIPT_FRAMES
                          ? (double)session->settings->evict_bytes / EVICTED_BYTES_A_NS
                          : 0;
    double total_ns = 0;
    for (uint32_t step = 0; step < step_count; step++) {
        total_ns += steps[step].cost_ns + evict_ns;
    }
    double turn_ns = fmin(fmax(total_ns / TURNS_A_PASS, SHORTEST_TURN_NS), LONGEST_TURN_NS);
    /* A turn's first frame is a little cold. Cutting the turns elsewhere in each round keeps that
     * out of the frames' medians, where it would pass for a spike. */
    double left_ns = turn_ns * (1 - fmod(session->round_count * 0.618034, 1));

    for (uint32_t step = 0; step < step_count; left_ns = turn_ns) {
        pb_order order = {PB_ORDER_TURN, script, {step, 0}};
        for (; step < step_count && left_ns > 0; step++) {
            left_ns -= steps[step].cost_ns + evict_ns;
        }
        order.steps.count = step - order.steps.first;
        if (!take_turn(session, pass, (*turn)++, order)) {
            return false;
        }
        show_progress(session, ((double)pass + (double)step / step_count) / PB_TIMED_COUNT);
    }
    for (pb_cell *cell = session->cells; cell < session->cells + session->cell_count; cell++) {
        if (takes_part(cell, pass)) {
            pb_series_add_round(&cell->series[pass], pb_board_samples(cell->board), step_count);
        }
    }
    return take_turn(session, pass, *turn, (pb_order){.kind = PB_ORDER_DRAIN, .script = script});
}

static bool set_up(pb_session *session) {
    size_t count = session->cell_count;
    uint64_t reply = 0;
    for (size_t place = 0; place < count; place++) {
        pb_cell *cell = &session->cells[pb_crew_order(count, session->round_count, place)];
        if (!start_worker(session, cell) ||
            !ask(cell, (pb_order){.kind = PB_ORDER_READY}, &reply) ||
            !ask(cell, (pb_order){.kind = PB_ORDER_OPEN}, &reply)) {
            return false;
        }
        cell->setup_ns = pb_resize(cell->setup_ns, session->round_count + 1, sizeof(double));
        cell->setup_ns[session->round_count] = (double)reply;
    }
    return true;
}

bool pb_run_round(pb_session *session) {
    session->resumed_ns = pb_now_ns();
    bool done = set_up(session);
    size_t turn = session->round_count;
    for (pb_timed pass = 0; done && pass < PB_TIMED_COUNT; pass++) {
        done = run_pass(session, pass, &turn);
    }
    for (size_t i = 0; i < session->cell_count; i++) {
        if (done) {
            done = pb_worker_stop(&session->cells[i].worker);
        } else {
            pb_worker_abandon(&session->cells[i].worker);
        }
    }
    session->round_count += done;
    session->last_round_ns = pb_now_ns() - session->resumed_ns;
    session->spent_ns += session->last_round_ns;
    return done;
}
