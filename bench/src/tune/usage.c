#include "tune/usage.h"

#include "sizing/demand.h"
#include "tune/track.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_WINDOWS = 3, /* as the adaptive pool needs */
    LEAST_SWINGING_PEAK = 64,
    LEAST_WAVE_SPAWNS = 64
};

/* A type under this share of reuse is not being recycled. */
static const double least_reuse_share = 0.05;

typedef struct pass {
    const sc_outline *outline;
    rp_tuned_scenario *scenario;
    pb_track **tracks;  /* by the run's own types */
    rp_busy_frame busy; /* the current frame, with a borrowed cause */
} pass;

static void rank_frame(pass *own) {
    rp_busy_frame *list = own->scenario->busy_frames;
    size_t *count = &own->scenario->busy_frame_count;
    if (own->busy.spawns == 0 ||
        (*count == RP_BUSY_FRAMES && own->busy.spawns <= list[*count - 1].spawns)) {
        return;
    }
    if (*count == RP_BUSY_FRAMES) {
        free(list[--*count].cause);
    }
    size_t place = (*count)++;
    for (; place > 0 && list[place - 1].spawns < own->busy.spawns; place--) {
        list[place] = list[place - 1];
    }
    list[place] = own->busy;
    list[place].cause = sc_copy_text(own->busy.cause);
}

static bool follow(void *context, uint32_t frame, const sc_event *events, size_t count) {
    pass *own = context;
    if (own->busy.frame != own->outline->first_frame + frame) {
        rank_frame(own);
        own->busy = (rp_busy_frame){own->busy.run, .frame = own->outline->first_frame + frame};
    }
    for (const sc_event *event = events; event < events + count; event++) {
        const uint32_t spawns = pb_track_event(own->tracks[event->type], frame, *event);
        if (spawns > 0 && !own->outline->loading[frame]) {
            const sc_type *type = &own->outline->types[event->type];
            own->busy.spawns++;
            own->busy.bytes += type->size;
            own->busy.cause = spawns > own->busy.cause_spawns ? type->name : own->busy.cause;
            own->busy.cause_spawns += spawns > own->busy.cause_spawns;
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

static void take_markers(const sc_outline *outline, pb_tally *const *totals) {
    for (uint32_t i = 0; i < outline->marker_count; i++) {
        const sc_marker *marker = &outline->markers[i];
        if (marker->kind == SC_MARKER_BULK_RETURN) {
            totals[marker->type]->bulk_despawns += marker->count;
        } else if (marker->kind == SC_MARKER_WAVE) {
            totals[marker->type]->announced = true;
        }
    }
}

static bool add_run(const pb_study *study, size_t r, pb_tally *totals, rp_tuned_scenario *scenario,
                    pb_notable_runs *notable) {
    const pb_playthrough *run = &study->runs[r];
    const sc_outline *outline = run->workload.outline;
    pass own = {outline, scenario, sc_alloc(outline->type_count, sizeof(pb_track *)), {.run = r}};
    pb_tally **own_totals = sc_alloc(outline->type_count, sizeof(pb_tally *));
    for (size_t t = 0; t < study->type_count; t++) {
        const uint32_t index = study->types[t].in_run[r];
        if (!could_show(study, &study->types[t], r)) {
            continue;
        }
        totals[t].play_frames += pb_play_frames(run);
        if (index != PB_ABSENT) {
            own_totals[index] = &totals[t];
            own.tracks[index] = pb_track_begin(&totals[t], run, outline->types[index].peak_live);
        } else {
            pb_track_end(pb_track_begin(&totals[t], run, 0));
        }
    }
    take_markers(outline, own_totals);
    free((void *)own_totals);
    pb_demand *demands = pb_workload_play(&run->workload, follow, &own)
                             ? pb_find_demands(&run->workload, NULL)
                             : NULL;
    rank_frame(&own);
    for (size_t t = 0; t < study->type_count; t++) {
        const uint32_t index = study->types[t].in_run[r];
        const uint64_t spawns = index != PB_ABSENT ? pb_track_end(own.tracks[index]) : 0;
        if (index != PB_ABSENT && spawns >= notable[t].play_spawns) {
            notable[t].play_spawns = spawns;
            notable[t].most_play_spawns = r;
        }
        if (index != PB_ABSENT && demands != NULL && demands[index].objects >= notable[t].demand) {
            notable[t].demand = demands[index].objects;
            notable[t].highest_demand = r;
        }
    }
    const bool played = demands != NULL;
    free(demands);
    free((void *)own.tracks);
    return played;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static rp_usage conclude(pb_tally *total, const rp_tuned_scenario *scenario,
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
    usage.only_grows = long_enough && usage.reuse_share < least_reuse_share &&
                       total->rising_windows * 2 >= total->windows;
    usage.swings = long_enough && !usage.only_grows && usage.peak_live >= LEAST_SWINGING_PEAK &&
                   total->quiet_windows * 3 >= total->windows;
    const uint64_t despawns = type->merged.despawns;
    usage.leaks = type->merged.origin == SC_ORIGIN_CALL_SITE && usage.leaks;
    usage.oldest_first = despawns > 0 && !lower_bound && !total->out_of_order;
    usage.in_bulk = despawns > 0 && total->bulk_despawns == despawns;
    usage.in_waves = total->announced || (usage.largest_burst >= LEAST_WAVE_SPAWNS &&
                                          total->steady_spawns >= usage.largest_burst);
    usage.game_us = NAN;
    return usage;
}

bool pb_find_usage(const pb_study *study, rp_tuned_scenario *scenario, pb_notable_runs *notable) {
    pb_tally *totals = sc_alloc(study->type_count, sizeof *totals);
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
