#include "tune/track.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_WINDOWS = 120,
    /* The adaptive pool judges six windows of 10 s, needs three, and keeps 16 objects anyway. */
    WANTED_WINDOWS = 6,
    WINDOW_SECONDS = 10,
    /* The busiest second is set aside only where it is a small part of the run. */
    LEAST_SECONDS_AROUND_BURST = 5,
    /* A second that makes this many of a type, and a quarter of what loading made, reloads it. */
    LEAST_RELOAD_SPAWNS = 100,
    RELOAD_DIVISOR = 4
};

typedef struct burst {
    uint32_t frame, spawns;
} burst;

struct pb_track {
    pb_type_sums *total;
    const pb_playthrough *run;
    struct birth {
        uint32_t frame, thread, number;
    } * births;            /* by slot */
    uint32_t first_thread; /* + 1 */
    uint32_t live, peak_live, spawned;
    uint32_t frame, frame_spawns, frame_peak; /* of its latest event */
    uint64_t loading_spawns, play_spawns;

    uint32_t window_peaks[MOST_WINDOWS];
    uint32_t window_count, window_frames; /* of play, in each */

    uint32_t second; /* in frames */
    burst *bursts;   /* from `oldest` on: the play frames with spawns in the last second */
    size_t oldest, burst_count;
    uint64_t recent_spawns, busiest_spawns;
    struct {
        uint64_t spawns;
        uint32_t frames, count, end;
    } reloads; /* the stretches of play that look like the run's loading again */
};

pb_track *pb_track_begin(pb_type_sums *total, const pb_playthrough *run, uint32_t peak_live) {
    const sc_outline *outline = run->workload.outline;
    const double play_frames = run->phases.play_frames;
    const double second = 1 / outline->frame_seconds;
    double frames = fmin(fmax(play_frames / WANTED_WINDOWS, second), WINDOW_SECONDS * second);
    frames = fmax(floor(frames), ceil((play_frames + 1) / MOST_WINDOWS));
    pb_track *track = sc_alloc(1, sizeof *track);
    *track = (pb_track){total,
                        run,
                        sc_alloc(peak_live, sizeof *track->births),
                        .window_count = (uint32_t)(play_frames / frames),
                        .window_frames = (uint32_t)frames,
                        .second = (uint32_t)fmax(1, round(second))};
    return track;
}

/* Counts `live` for the play frames among `first` up to `end`. */
static void hold_level(pb_track *track, uint32_t first, uint32_t end, uint32_t live) {
    const uint32_t from = track->run->play_before[first];
    const uint32_t to = track->run->play_before[end];
    if (from == to) {
        return;
    }
    pb_distribution_add(&track->total->live, live, to - from);
    const uint32_t last = (to - 1) / track->window_frames;
    for (uint32_t w = from / track->window_frames; w <= last && w < track->window_count; w++) {
        track->window_peaks[w] = MAX(track->window_peaks[w], live);
    }
}

static void add_reload(pb_track *track) {
    const uint32_t *play_before = track->run->play_before;
    const uint32_t first = track->bursts[track->oldest].frame;
    const uint32_t end = track->reloads.end;
    for (size_t i = track->burst_count; i > track->oldest && track->bursts[i - 1].frame >= end;
         i--) {
        track->reloads.spawns += track->bursts[i - 1].spawns;
    }
    track->reloads.count += first >= end;
    track->reloads.frames += play_before[track->frame + 1] - play_before[MAX(first, end)];
    track->reloads.end = track->frame + 1;
}

static void add_burst(pb_track *track) {
    pb_type_sums *total = track->total;
    if (track->oldest > track->burst_count / 2) {
        track->burst_count -= track->oldest;
        memmove(track->bursts, track->bursts + track->oldest, track->burst_count * sizeof(burst));
        track->oldest = 0;
    }
    SC_APPEND(track->bursts, track->burst_count) = (burst){track->frame, track->frame_spawns};
    track->recent_spawns += track->frame_spawns;
    while (track->frame - track->bursts[track->oldest].frame >= track->second) {
        track->recent_spawns -= track->bursts[track->oldest].spawns;
        track->oldest++;
    }
    /* What loading did not make comes in waves, which are play. */
    if (!track->run->has_scenes && track->loading_spawns >= LEAST_RELOAD_SPAWNS &&
        track->recent_spawns >= MAX(track->loading_spawns / RELOAD_DIVISOR, LEAST_RELOAD_SPAWNS)) {
        add_reload(track);
    }
    track->busiest_spawns = MAX(track->busiest_spawns, track->recent_spawns);
    total->usage.largest_burst = MAX(total->usage.largest_burst, track->frame_spawns);
    if (track->recent_spawns > total->busiest_spawns) {
        total->busiest_spawns = track->recent_spawns;
        total->usage.busiest_frame =
            track->run->workload.outline->first_frame + track->bursts[track->oldest].frame;
    }
}

/* Ends the latest frame with events, and those without up to `next`. */
static void move_on(pb_track *track, uint32_t next) {
    const uint32_t *play_before = track->run->play_before;
    hold_level(track, track->frame, track->frame + 1, track->frame_peak);
    hold_level(track, track->frame + 1, next, track->live);
    track->total->updates += (double)track->live * (play_before[next] - play_before[track->frame]);
    if (!pb_is_play(&track->run->phases, track->frame)) {
        track->loading_spawns += track->frame_spawns;
    } else if (track->frame_spawns > 0) {
        track->play_spawns += track->frame_spawns;
        add_burst(track);
    }
    track->frame = next;
    track->frame_spawns = 0;
    track->frame_peak = track->live;
}

uint32_t pb_track_event(pb_track *track, uint32_t frame, sc_event event) {
    const pb_phases *phases = &track->run->phases;
    pb_type_sums *total = track->total;
    struct birth *born = &track->births[event.slot];
    if (frame != track->frame) {
        move_on(track, frame);
    }
    track->first_thread = track->first_thread != 0 ? track->first_thread : event.thread + 1U;
    total->usage.several_threads |= event.thread + 1U != track->first_thread;
    if (event.despawn) {
        total->out_of_order |= born->number != track->spawned - track->live;
        track->live--;
        total->usage.changes_thread |= born->thread != event.thread;
        if (pb_is_play(phases, born->frame)) {
            pb_distribution_add(&total->lifetimes, frame - born->frame, 1);
            total->same_frame_despawns += frame == born->frame;
        }
        return 0;
    }
    *born = (struct birth){frame, event.thread, track->spawned};
    track->spawned++;
    total->reuses += pb_is_play(phases, frame) && track->live < track->peak_live;
    track->live++;
    track->frame_peak = MAX(track->frame_peak, track->live);
    track->peak_live = MAX(track->peak_live, track->live);
    track->frame_spawns++;
    return track->frame_spawns;
}

/* A level that loads in mid-game is rarely marked, so the steady rate leaves out the reloads, if
 * they are rare, or else the second with the most spawns. */
static void add_steady_play(const pb_track *track) {
    const uint32_t frames = track->run->phases.play_frames;
    const uint32_t most_bursts = frames / track->second / LEAST_SECONDS_AROUND_BURST;
    uint64_t spawns_aside = most_bursts > 0 ? track->busiest_spawns : 0;
    uint32_t frames_aside = most_bursts > 0 ? track->second : 0;
    if (track->reloads.spawns > track->busiest_spawns && track->reloads.count <= most_bursts &&
        track->reloads.frames <= frames / RELOAD_DIVISOR) {
        spawns_aside = track->reloads.spawns;
        frames_aside = track->reloads.frames;
    }
    track->total->steady_spawns += track->play_spawns - spawns_aside;
    track->total->steady_seconds +=
        (frames - frames_aside) * track->run->workload.outline->frame_seconds;
}

uint64_t pb_track_end(pb_track *track) {
    pb_type_sums *total = track->total;
    move_on(track, track->run->workload.outline->frame_count);
    add_steady_play(track);
    total->windows += track->window_count;
    for (uint32_t w = 0; w < track->window_count; w++) {
        total->quiet_windows += (uint64_t)track->window_peaks[w] * 4 < total->usage.peak_live;
        total->rising_windows += w > 0 && track->window_peaks[w] > track->window_peaks[w - 1];
    }
    const uint64_t play_spawns = track->play_spawns;
    total->usage.play_spawns += play_spawns;
    free(track->births);
    free(track->bursts);
    free(track);
    return play_spawns;
}
