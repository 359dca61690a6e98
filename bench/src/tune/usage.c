#include "tune/usage.h"

#include "tune/history.h"

#include <math.h>

enum {
    MOST_WINDOWS = 120,
    /* The adaptive pool judges six windows of 10 s, needs three, and keeps 16 objects anyway. */
    WANTED_WINDOWS = 6,
    LEAST_WINDOWS = 3,
    WINDOW_SECONDS = 10,
    LEAST_SWINGING_PEAK = 64,
    /* The busiest second is set aside only where it is a small part of the run. */
    LEAST_SECONDS_AROUND_BURST = 5,
    /* A second that makes this many of a type, and a quarter of what loading made, reloads it. */
    LEAST_RELOAD_SPAWNS = 100,
    RELOAD_DIVISOR = 4
};

/* A type under this share of reuse is not being recycled. */
static const double least_reuse_share = 0.05;

typedef struct tally {
    rp_usage usage;
    pb_distribution live;
    pb_distribution lifetimes;
    double updates;
    double play_seconds;
    double steady_seconds;
    uint64_t play_frames;
    uint64_t steady_spawns;
    uint64_t busiest_spawns;
    uint64_t reuses;
    uint64_t same_frame_despawns;
    uint32_t windows;
    uint32_t quiet_windows;  /* whose peak is under a quarter of the type's */
    uint32_t rising_windows; /* whose peak is above the one before */
} tally;

typedef struct windows {
    uint32_t peaks[MOST_WINDOWS];
    uint32_t count;
    uint32_t frames; /* of play, in each */
} windows;

static windows plan_windows(const pb_playthrough *run) {
    const double play_frames = pb_play_frames(run);
    const double second = 1 / run->trace.frame_seconds;
    double frames = fmin(fmax(play_frames / WANTED_WINDOWS, second), WINDOW_SECONDS * second);
    frames = fmax(floor(frames), ceil((play_frames + 1) / MOST_WINDOWS));
    return (windows){.count = (uint32_t)(play_frames / frames), .frames = (uint32_t)frames};
}

/* Counts `live` for the play frames among `first` up to `end`. */
static void hold_level(tally *total, windows *spans, const pb_playthrough *run, uint32_t first,
                       uint32_t end, uint32_t live) {
    const uint32_t from = run->play_before[first];
    const uint32_t to = run->play_before[end];
    if (from == to) {
        return;
    }
    pb_distribution_add(&total->live, live, to - from);
    const uint32_t last = (to - 1) / spans->frames;
    for (uint32_t w = from / spans->frames; w <= last && w < spans->count; w++) {
        spans->peaks[w] = live > spans->peaks[w] ? live : spans->peaks[w];
    }
}

static void add_live_counts(tally *total, const pb_playthrough *run, const pb_history *history) {
    windows spans = plan_windows(run);
    uint32_t next = 0;
    uint32_t live = 0;
    for (size_t i = 0; i < history->frame_count; i++) {
        const pb_active_frame *now = &history->frames[i];
        hold_level(total, &spans, run, next, now->frame, live);
        hold_level(total, &spans, run, now->frame, now->frame + 1, now->highest_live);
        next = now->frame + 1;
        live = now->final_live;
        const uint32_t until = i + 1 < history->frame_count ? now[1].frame : run->trace.frame_count;
        total->updates += (double)live * (run->play_before[until] - run->play_before[now->frame]);
    }
    hold_level(total, &spans, run, next, run->trace.frame_count, live);

    total->windows += spans.count;
    for (uint32_t w = 0; w < spans.count; w++) {
        total->quiet_windows += (uint64_t)spans.peaks[w] * 4 < total->usage.peak_live;
        total->rising_windows += w > 0 && spans.peaks[w] > spans.peaks[w - 1];
    }
}

/* The stretches of play that look like the run's loading again. */
typedef struct reloads {
    uint64_t least_spawns; /* in one second */
    uint64_t spawns;
    uint32_t frames;
    uint32_t count;
    uint32_t end; /* the frame after the last one counted */
} reloads;

/* What loading did not make comes in waves, which are play. A workload with scenes or waves has
 * marked its loading itself. */
static reloads expect_reloads(const pb_playthrough *run, uint64_t loading_spawns) {
    bool expected = loading_spawns >= LEAST_RELOAD_SPAWNS;
    for (uint32_t i = 0; expected && i < run->trace.marker_count; i++) {
        const sc_marker_kind kind = run->trace.markers[i].kind;
        expected = kind != SC_MARKER_SCENE && kind != SC_MARKER_WAVE;
    }
    const uint64_t share = loading_spawns / RELOAD_DIVISOR;
    const uint64_t least = share > LEAST_RELOAD_SPAWNS ? share : LEAST_RELOAD_SPAWNS;
    return (reloads){.least_spawns = expected ? least : UINT64_MAX};
}

static void add_reload(reloads *found, const pb_playthrough *run, const pb_active_frame *first,
                       const pb_active_frame *last) {
    const bool continues = first->frame < found->end;
    for (size_t i = (size_t)(last - first) + 1; i-- > 0 && first[i].frame >= found->end;) {
        found->spawns += pb_is_play_frame(run, first[i].frame) ? first[i].spawns : 0;
    }
    found->count += !continues;
    found->frames +=
        run->play_before[last->frame + 1] - run->play_before[continues ? found->end : first->frame];
    found->end = last->frame + 1;
}

/* A level that loads in mid-game is rarely marked, so the steady rate leaves out the reloads, if
 * they are rare, or else the second with the most spawns. */
static void add_steady_play(tally *total, const pb_playthrough *run, uint64_t play_spawns,
                            const reloads *found, uint64_t busiest, uint32_t second) {
    const uint32_t frames = pb_play_frames(run);
    const uint32_t most_bursts = frames / second / LEAST_SECONDS_AROUND_BURST;
    uint64_t spawns_aside = most_bursts > 0 ? busiest : 0;
    uint32_t frames_aside = most_bursts > 0 ? second : 0;
    if (found->spawns > busiest && found->count <= most_bursts &&
        found->frames <= frames / RELOAD_DIVISOR) {
        spawns_aside = found->spawns;
        frames_aside = found->frames;
    }
    total->steady_spawns += play_spawns - spawns_aside;
    total->steady_seconds += (frames - frames_aside) * run->trace.frame_seconds;
}

static void add_bursts(tally *total, const pb_playthrough *run, const pb_history *history,
                       uint64_t loading_spawns) {
    reloads found = expect_reloads(run, loading_spawns);
    const double frame_seconds = run->trace.frame_seconds;
    const uint32_t second = (uint32_t)fmax(1, round(1 / frame_seconds));
    const pb_active_frame *oldest = history->frames;
    uint64_t recent = 0;
    uint64_t busiest = 0;
    for (size_t i = 0; i < history->frame_count; i++) {
        const pb_active_frame *now = &history->frames[i];
        if (!pb_is_play_frame(run, now->frame)) {
            continue;
        }
        if (now->spawns > total->usage.largest_burst) {
            total->usage.largest_burst = now->spawns;
        }
        recent += now->spawns;
        for (; oldest < now && (now->frame - oldest->frame >= second || oldest->spawns == 0 ||
                                !pb_is_play_frame(run, oldest->frame));
             oldest++) {
            recent -= pb_is_play_frame(run, oldest->frame) ? oldest->spawns : 0;
        }
        if (recent >= found.least_spawns && now->spawns > 0) {
            add_reload(&found, run, oldest, now);
        }
        busiest = recent > busiest ? recent : busiest;
        if (recent > total->busiest_spawns) {
            total->busiest_spawns = recent;
            total->usage.busiest_frame = run->trace.first_frame + oldest->frame;
        }
    }
    add_steady_play(total, run, history->play_spawns, &found, busiest, second);
}

/* Gives the run's spawns in play. */
static uint64_t add_run(tally *total, const pb_playthrough *run, uint32_t type) {
    pb_history history = {0};
    if (type != PB_ABSENT) {
        pb_history_init(&history, run, type, &total->lifetimes);
    }
    add_live_counts(total, run, &history);
    add_bursts(total, run, &history,
               type != PB_ABSENT ? run->trace.types[type].spawns - history.play_spawns : 0);
    total->play_frames += pb_play_frames(run);
    total->play_seconds += pb_play_frames(run) * run->trace.frame_seconds;
    total->usage.play_spawns += history.play_spawns;
    total->usage.several_threads |= history.several_threads;
    total->usage.changes_thread |= history.changes_thread;
    total->reuses += history.reuses;
    total->same_frame_despawns += history.same_frame_despawns;
    pb_history_destroy(&history);
    return history.play_spawns;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static rp_usage conclude(tally *total, bool lower_bound) {
    rp_usage usage = total->usage;
    const double spawns = (double)usage.play_spawns;
    usage.spawns_per_second = ratio(spawns, total->play_seconds);
    usage.spawns_per_frame = ratio(spawns, (double)total->play_frames);
    usage.steady_per_second = ratio((double)total->steady_spawns, total->steady_seconds);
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
    return usage;
}

rp_usage pb_usage_of(const pb_game *game, const pb_game_type *type, pb_notable_runs *notable) {
    tally total = {.usage = {.spawns = type->merged.spawns, .peak_live = type->merged.peak_live}};
    uint64_t most_spawns = 0;
    *notable = (pb_notable_runs){0};
    for (size_t r = 0; r < game->run_count; r++) {
        const uint32_t index = type->in_run[r];
        const uint64_t spawns = add_run(&total, &game->runs[r], index);
        if (index == PB_ABSENT) {
            continue;
        }
        if (spawns >= most_spawns) {
            most_spawns = spawns;
            notable->most_play_spawns = r;
        }
        if (game->runs[r].demands[index].objects == type->demand) {
            notable->highest_peak = r;
        }
    }
    const rp_usage usage = conclude(&total, type->lower_bound);
    pb_distribution_destroy(&total.live);
    pb_distribution_destroy(&total.lifetimes);
    return usage;
}
