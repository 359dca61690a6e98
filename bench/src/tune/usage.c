#include "tune/usage.h"

#include "sizing/demand.h"
#include "tune/track.h"
#include "tune/verdict.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_WINDOWS = 3, /* as the adaptive pool needs */
    LEAST_SWINGING_PEAK = 64,
    LEAST_WAVE_SPAWNS = 64
};

typedef struct pass {
    const pb_playthrough *run;
    rp_tuned_scenario *scenario;
    pb_track **tracks;  /* by the run's own types */
    rp_busy_frame busy; /* the current frame, with a borrowed cause */
} pass;

static void rank_frame(const pass *state) {
    rp_tuned_scenario *scenario = state->scenario;
    rp_busy_frame *list = scenario->busy_frames;
    if (state->busy.spawns == 0) {
        return;
    }
    if (scenario->busy_frame_count == RP_BUSY_FRAMES) {
        if (state->busy.spawns <= list[RP_BUSY_FRAMES - 1].spawns) {
            return;
        }
        free(list[RP_BUSY_FRAMES - 1].cause);
        scenario->busy_frame_count--;
    }
    size_t place = scenario->busy_frame_count++;
    for (; place > 0 && list[place - 1].spawns < state->busy.spawns; place--) {
        list[place] = list[place - 1];
    }
    list[place] = state->busy;
    list[place].cause = sc_copy_text(state->busy.cause);
}

/* `spawns` are the type's in this frame so far. */
static void count_in_busy_frame(rp_busy_frame *busy, const sc_type *type, uint32_t spawns) {
    busy->spawns++;
    busy->bytes += type->size;
    if (spawns > busy->cause_spawns) {
        busy->cause = type->name;
        busy->cause_spawns = spawns;
    }
}

static bool follow(void *context, uint32_t frame, const sc_event *events, size_t count) {
    pass *state = context;
    const sc_outline *outline = state->run->workload.outline;
    if (state->busy.frame != outline->first_frame + frame) {
        rank_frame(state);
        state->busy = (rp_busy_frame){state->busy.run, .frame = outline->first_frame + frame};
    }
    const bool is_play = pb_is_play(&state->run->phases, frame);
    for (const sc_event *event = events; event < events + count; event++) {
        const uint32_t spawns = pb_track_event(state->tracks[event->type], frame, *event);
        if (is_play && !event->despawn) {
            count_in_busy_frame(&state->busy, &outline->types[event->type], spawns);
        }
    }
    return true;
}

static bool is_recording(const sc_outline *outline) {
    return outline->type_count > 0 && outline->types[0].origin == SC_ORIGIN_CALL_SITE;
}

/* A recording does not see what a log does, nor the other way round, so neither thins the other's
 * rates. */
static bool could_show(const pb_study *study, const pb_studied_type *type, size_t r) {
    for (size_t other = 0; other < study->run_count; other++) {
        if (type->in_run[other] != PB_ABSENT && is_recording(study->runs[other].workload.outline) ==
                                                    is_recording(study->runs[r].workload.outline)) {
            return true;
        }
    }
    return false;
}

static void take_markers(const sc_outline *outline, pb_type_sums *const *totals) {
    for (uint32_t i = 0; i < outline->marker_count; i++) {
        const sc_marker *marker = &outline->markers[i];
        if (marker->kind == SC_MARKER_BULK_RETURN) {
            totals[marker->type]->bulk_despawns += marker->count;
        } else if (marker->kind == SC_MARKER_WAVE) {
            totals[marker->type]->announced = true;
        }
    }
}

/* Gives a track for each of the run's types. A type that the run lacks has a quiet run. */
static pb_track **begin_tracks(const pb_study *study, size_t r, pb_type_sums *totals) {
    const pb_playthrough *run = &study->runs[r];
    const sc_outline *outline = run->workload.outline;
    pb_track **tracks = sc_alloc(outline->type_count, sizeof(pb_track *));
    pb_type_sums **run_totals = sc_alloc(outline->type_count, sizeof(pb_type_sums *));
    for (size_t t = 0; t < study->type_count; t++) {
        const uint32_t index = study->types[t].in_run[r];
        if (!could_show(study, &study->types[t], r)) {
            continue;
        }
        totals[t].play_frames += run->phases.play_frames;
        if (index != PB_ABSENT) {
            run_totals[index] = &totals[t];
            tracks[index] = pb_track_begin(&totals[t], run, outline->types[index].peak_live);
        } else {
            pb_track *quiet = pb_track_begin(&totals[t], run, 0);
            pb_track_end(quiet);
        }
    }
    take_markers(outline, run_totals);
    free((void *)run_totals);
    return tracks;
}

static void end_tracks(const pb_study *study, size_t r, pb_track **tracks,
                       pb_notable_runs *notable) {
    for (size_t t = 0; t < study->type_count; t++) {
        const uint32_t index = study->types[t].in_run[r];
        if (index == PB_ABSENT) {
            continue;
        }
        const uint64_t spawns = pb_track_end(tracks[index]);
        if (spawns >= notable[t].play_spawns) {
            notable[t].play_spawns = spawns;
            notable[t].most_play_spawns = r;
        }
    }
    free((void *)tracks);
}

static bool add_demands(const pb_study *study, size_t r, pb_notable_runs *notable) {
    pb_demand *demands = pb_find_demands(&study->runs[r].workload, NULL);
    if (demands == NULL) {
        return false;
    }
    for (size_t t = 0; t < study->type_count; t++) {
        const uint32_t index = study->types[t].in_run[r];
        if (index != PB_ABSENT && demands[index].objects >= notable[t].demand) {
            notable[t].demand = demands[index].objects;
            notable[t].highest_demand = r;
        }
    }
    free(demands);
    return true;
}

static bool add_run(const pb_study *study, size_t r, pb_type_sums *totals,
                    rp_tuned_scenario *scenario, pb_notable_runs *notable) {
    pass state = {.run = &study->runs[r], .scenario = scenario, .busy.run = r};
    state.tracks = begin_tracks(study, r, totals);
    const bool played = pb_workload_play(&state.run->workload, follow, &state);
    rank_frame(&state);
    end_tracks(study, r, state.tracks, notable);
    if (!played) {
        return false;
    }
    return add_demands(study, r, notable);
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static rp_usage conclude(pb_type_sums *total, const rp_tuned_scenario *scenario,
                         const pb_studied_type *type) {
    const bool lower_bound = type->lower_bound;
    rp_usage usage = total->usage;
    const double spawns = (double)usage.play_spawns;
    usage.spawns_per_second = ratio(spawns, (double)total->play_frames * scenario->frame_seconds);
    usage.spawns_per_frame = ratio(spawns, (double)total->play_frames);
    usage.steady_per_second = ratio((double)total->steady_spawns, total->steady_seconds);
    usage.lopsided = usage.steady_per_second < usage.spawns_per_second / 2;
    usage.p99_live = pb_distribution_percentile(&total->live, 99);
    usage.mean_live = ratio(total->updates, (double)total->play_frames);

    /* Live counts do not say which object went, or how many came and went between two counts. */
    const double known = lower_bound ? NAN : 1;
    usage.lifetime_p50_frames = known * pb_distribution_percentile(&total->lifetimes, 50);
    usage.lifetime_p99_frames = known * pb_distribution_percentile(&total->lifetimes, 99);
    usage.same_frame_share = known * ratio((double)total->same_frame_despawns, spawns);
    usage.reuse_share = known * ratio((double)total->reuses, spawns);

    const bool long_enough = total->windows >= LEAST_WINDOWS;
    /* A short run shows growth only if it returns nothing at all. */
    const bool rises = long_enough
                           ? total->rising_windows * 2 >= total->windows
                           : type->merged.despawns == 0 && usage.play_spawns > usage.largest_burst;
    usage.only_grows = rises && !pb_is_recycled(&usage);
    usage.swings = long_enough && !usage.only_grows && usage.peak_live >= LEAST_SWINGING_PEAK &&
                   total->quiet_windows * 3 >= total->windows;
    const uint64_t despawns = type->merged.despawns;
    usage.oldest_first = despawns > 0 && !lower_bound && !total->out_of_order;
    usage.in_bulk = despawns > 0 && total->bulk_despawns == despawns;
    usage.in_waves = total->announced || (usage.largest_burst >= LEAST_WAVE_SPAWNS &&
                                          total->steady_spawns >= usage.largest_burst);
    usage.game_us = NAN;
    return usage;
}

bool pb_find_usage(const pb_study *study, rp_tuned_scenario *scenario, pb_notable_runs *notable) {
    pb_type_sums *totals = sc_alloc(study->type_count, sizeof *totals);
    for (size_t t = 0; t < study->type_count; t++) {
        totals[t].usage.spawns = study->types[t].merged.spawns;
        totals[t].usage.peak_live = study->types[t].merged.peak_live;
    }
    bool played = true;
    for (size_t r = 0; played && r < study->run_count; r++) {
        played = add_run(study, r, totals, scenario, notable);
    }
    for (size_t t = 0; t < study->type_count; t++) {
        scenario->types[t].usage = conclude(&totals[t], scenario, &study->types[t]);
        pb_distribution_destroy(&totals[t].live);
        pb_distribution_destroy(&totals[t].lifetimes);
    }
    free(totals);
    return played;
}
