/* Turns a finished measurement into the record that reports are built from. */
#include "measure/measurement.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A total that the clock's cost swallowed, or that covers no work, was not measured. */
static double measured(double total_ns, uint64_t work) {
    return work > 0 && total_ns > 0 ? total_ns : NAN;
}

static void store(rp_round *round, pb_timed pass, pb_totals totals, const rp_scenario *scenario) {
    double whole_ns = totals.first_ns + totals.second_ns;
    switch (pass) {
    case PB_TIMED_FIRST:
        round->play_ns = whole_ns;
        round->disturbed_ns = totals.disturbed_ns;
        round->iterate_ns = measured(totals.second_ns, scenario->play_updates);
        round->loading_ns = measured(totals.loading_ns, 1);
        break;
    case PB_TIMED_WARM:
        round->warm_ns = whole_ns;
        break;
    case PB_TIMED_EVENTS:
        round->events_ns = measured(whole_ns, scenario->play_gets + scenario->play_returns);
        break;
    default:
        round->get_ns = measured(totals.first_ns, scenario->play_gets);
        round->return_ns = measured(totals.second_ns, scenario->play_returns);
        if (scenario->evicted_bytes > 0) {
            round->events_ns = measured(whole_ns, scenario->play_gets + scenario->play_returns);
        }
        break;
    }
}

static void store_worst_frame(const pb_series *frames, const rp_scenario *scenario,
                              rp_run_entrant *record) {
    uint32_t worst = 0;
    double worst_ns = -INFINITY;
    for (uint32_t frame = 0; frame < frames->step_count; frame++) {
        if (!scenario->loading[frame] && record->frame_ns[frame] > worst_ns) {
            worst = frame;
            worst_ns = record->frame_ns[frame];
        }
    }
    for (uint32_t round = 0; round < frames->round_count; round++) {
        record->rounds[round].worst_ns =
            measured(pb_series_step_ns(frames, round, worst, worst_ns), 1);
    }
}

static void summarize_times(const pb_measurement *measurement, const pb_replay_entrant *entrant,
                            const rp_scenario *scenario, rp_run_entrant *record) {
    uint32_t count = measurement->round_count;
    record->rounds = sc_alloc(count, sizeof *record->rounds);
    record->frame_ns = sc_alloc(scenario->frame_count, sizeof *record->frame_ns);
    for (uint32_t round = 0; round < count; round++) {
        record->rounds[round] = (rp_round){
            .setup_ns = record->pooled ? entrant->setup_ns[round] : NAN,
            .warm_ns = NAN,
            .events_ns = NAN,
            .get_ns = NAN,
            .return_ns = NAN,
        };
    }
    pb_totals *totals = sc_alloc(count, sizeof *totals);
    for (pb_timed pass = 0; pass < PB_TIMED_COUNT; pass++) {
        const pb_series *series = &entrant->series[pass];
        pb_series_reduce(series, pb_plan_steps(&measurement->plan, pb_timed_script(pass)), totals,
                         pass == PB_TIMED_FIRST ? record->frame_ns : NULL);
        for (uint32_t round = 0; round < series->round_count; round++) {
            store(&record->rounds[round], pass, totals[round], scenario);
        }
    }
    free(totals);
    store_worst_frame(&entrant->series[PB_TIMED_FIRST], scenario, record);
}

static void summarize_memory(const pb_replay_entrant *entrant, const pb_strategy *strategy,
                             rp_run_entrant *record) {
    const pb_memory_result *result = &entrant->board->memory;
    record->memory = (rp_memory){NAN, NAN, NAN, NAN, NAN, NAN, NULL, 0};
    record->misses = NAN;
    if (!(entrant->passes & PB_PASS_MEMORY)) {
        return;
    }
    if (strategy->traits & PB_STRATEGY_FLOOR) { /* its objects lie in the harness's buffers */
        record->memory.peak_live_bytes = result->memory.peak_live_bytes;
        return;
    }
    record->memory = result->memory;
    record->memory.samples =
        memcpy(sc_alloc(1, sizeof result->samples), result->samples, sizeof result->samples);
    if (strategy->traits & PB_STRATEGY_PLUGIN) { /* it does not say what it reserves */
        record->memory.peak_reserved_bytes = record->memory.mean_idle_bytes =
            record->memory.held_reserved_bytes = NAN;
        record->memory.sample_count = 0;
    }
    if (record->pooled && !(strategy->traits & PB_STRATEGY_NO_MISSES)) {
        record->misses = (double)result->misses;
    }
}

static bool has_stable_type(const rp_scenario *scenario) {
    for (size_t i = 0; i < scenario->type_count; i++) {
        if (scenario->types[i].stable && scenario->types[i].spawns > 0) {
            return true;
        }
    }
    return false;
}

static void summarize_entrant(const pb_measurement *measurement, const pb_replay_entrant *entrant,
                              const rp_scenario *scenario, rp_run_entrant *record) {
    const pb_entrant_request *request = entrant->request;
    const pb_strategy *strategy = pb_strategy_find(request->strategy);
    *record = (rp_run_entrant){
        .strategy = sc_copy_text(strategy->name),
        .allocator = sc_copy_text(request->allocator->name),
        .provider = sc_copy_text(basename(request->allocator->provider.path)),
        .warming = sc_copy_text(pb_warming_name(request->warming)),
        .role = request->role,
        .pooled = strategy->traits & PB_STRATEGY_POOLED,
        .stable = strategy->traits & PB_STRATEGY_STABLE,
        .with_stack = !(strategy->traits & PB_STRATEGY_STABLE) && has_stable_type(scenario),
        .split = strategy->traits & PB_STRATEGY_IN_PARTS,
        .checksum = entrant->checksum,
    };
    summarize_times(measurement, entrant, scenario, record);
    summarize_memory(entrant, strategy, record);
}

static void count_play_work(const sc_trace *trace, rp_scenario *scenario) {
    uint64_t live = 0;
    for (uint32_t frame = 0; frame < trace->outline.frame_count; frame++) {
        uint32_t events = trace->frame_start[frame + 1] - trace->frame_start[frame];
        uint32_t returns = 0;
        for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
            returns += trace->events[i].despawn;
        }
        live = live + (events - returns) - returns;
        if (!scenario->loading[frame]) {
            scenario->play_gets += events - returns;
            scenario->play_returns += returns;
            scenario->play_updates += live;
        }
    }
}

/* What a genre calls a frame that spawns its world's types; otherwise loading is all that we know.
 */
static const char *world_load_in(const sc_trace *trace, uint32_t frame) {
    for (uint32_t i = trace->frame_start[frame]; i < trace->frame_start[frame + 1]; i++) {
        const char *name = trace->outline.types[trace->events[i].type].load_name;
        if (name != NULL && !trace->events[i].despawn) {
            return name;
        }
    }
    return trace->outline.loading[frame] ? "later loading frame" : NULL;
}

static void find_world_loads(const sc_trace *trace, rp_scenario *scenario) {
    const sc_outline *outline = &trace->outline;
    scenario->world_loads = sc_alloc(outline->frame_count, sizeof *scenario->world_loads);
    const char *name = "";
    uint32_t end_of_play = outline->frame_count; /* a recording's shutdown follows it */
    while (end_of_play > 0 && outline->loading[end_of_play - 1]) {
        end_of_play--;
    }
    bool in_play = false;
    for (uint32_t frame = 0; frame < end_of_play; frame++) {
        in_play = in_play || !outline->loading[frame];
        const char *load = in_play ? world_load_in(trace, frame) : NULL;
        if (load != NULL) {
            scenario->world_loads[frame] = true;
            name = load;
        }
    }
    scenario->world_load_name = sc_copy_text(name);
}

static void describe_trace(const sc_trace *trace, rp_scenario *scenario) {
    scenario->name = sc_copy_text(trace->outline.name);
    scenario->workload_hash = sc_trace_hash(trace);
    scenario->frame_seconds = trace->outline.frame_seconds;
    scenario->lower_bound = trace->outline.lower_bound;
    scenario->frame_count = trace->outline.frame_count;
    scenario->loading = sc_alloc(trace->outline.frame_count, sizeof *scenario->loading);
    memcpy(scenario->loading, trace->outline.loading,
           trace->outline.frame_count * sizeof *trace->outline.loading);
    count_play_work(trace, scenario);
    find_world_loads(trace, scenario);

    scenario->type_count = trace->outline.type_count;
    scenario->types = sc_alloc(trace->outline.type_count, sizeof *scenario->types);
    for (uint32_t i = 0; i < trace->outline.type_count; i++) {
        const sc_type *type = &trace->outline.types[i];
        scenario->types[i] = (rp_type){sc_copy_text(type->name), type->size,      type->spawns,
                                       type->despawns,           type->peak_live, type->prewarm,
                                       sc_type_is_stable(type)};
    }
    for (uint32_t i = 0; i < trace->outline.note_count; i++) {
        pb_add_note(scenario, trace->outline.notes[i]);
    }
    if (llabs(trace->outline.first_frame) <= RP_MAX_FIRST_FRAME) {
        scenario->first_frame = trace->outline.first_frame;
    } else {
        pb_add_note(scenario, "The frame numbers are too large to show, so they count from 0.");
    }
}

void pb_add_note(rp_scenario *scenario, const char *note) {
    SC_APPEND(scenario->notes, scenario->note_count) = sc_copy_text(note);
}

void pb_summarize(const pb_measurement *measurement, rp_scenario *scenario) {
    *scenario = (rp_scenario){
        .threads = measurement->plan.lane_count,
        .aged_heap = measurement->settings->aged_heap,
        .evicted_bytes = measurement->settings->evict_bytes,
        .round_count = measurement->round_count,
        .entrants = sc_alloc(measurement->entrant_count, sizeof *scenario->entrants),
        .entrant_count = measurement->entrant_count,
    };
    describe_trace(measurement->trace, scenario);
    for (size_t i = 0; i < measurement->entrant_count; i++) {
        summarize_entrant(measurement, &measurement->entrants[i], scenario, &scenario->entrants[i]);
    }
}
