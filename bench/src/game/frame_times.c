#include "game/frame_times.h"

#include "game/waiting.h"

#include <reports/statistics.h>
#include <scenarios/base.h>
#include <scenarios/game_frames.h>

#include <math.h>

typedef struct marking_process {
    int32_t id;
    sc_loop loop;
} marking_process;

/* The clock marks only the presents that end a turn, so their windows no longer matter. */
static marking_process *follow_loops(const pb_mark *marks, size_t mark_count, size_t *count) {
    marking_process *processes = NULL;
    size_t process_count = 0;
    for (const pb_mark *mark = marks; mark < marks + mark_count; mark++) {
        size_t index = 0;
        while (index < process_count && processes[index].id != mark->process) {
            index++;
        }
        if (index == process_count) {
            SC_APPEND(processes, process_count) = (marking_process){.id = mark->process};
        }
        if (mark->source < SC_FRAME_SOURCE_COUNT) { /* the game can write over its marks */
            sc_loop_present(&processes[index].loop, mark->source, 0);
        }
    }
    *count = process_count;
    return processes;
}

static marking_process choose_game(const pb_mark *marks, size_t mark_count) {
    size_t process_count = 0;
    marking_process *processes = follow_loops(marks, mark_count, &process_count);
    marking_process game = {0};
    sc_recorded_totals likeliest = {0};
    for (size_t i = 0; i < process_count; i++) {
        /* The clock counts no allocations, so frames alone decide. */
        const sc_recorded_totals totals = {.allocations = 1,
                                           .frames = sc_frames_of_loop(&processes[i].loop)};
        if (sc_is_likelier_game(&totals, &likeliest)) {
            likeliest = totals;
            game = processes[i];
        }
    }
    free(processes);
    return game;
}

static uint32_t splash_calls(const sc_loop *loop) {
    uint32_t calls = 0;
    for (uint32_t source = 0; source < SC_FRAME_SOURCE_COUNT; source++) {
        if (source != loop->source && loop->by_source[source].was_a_phase) {
            calls |= 1U << source;
        }
    }
    return calls;
}

static void describe_play(double *lengths_us, double budget_us, pb_frame_times *times) {
    const size_t count = times->play_count;
    times->over_budget = 0;
    for (size_t i = 0; i < count; i++) {
        times->over_budget += lengths_us[i] > budget_us;
    }
    times->mean_seconds = rp_mean(lengths_us, count).value * 1e-6;
    times->play_seconds = times->mean_seconds * (double)count;
    times->p50_us = rp_quantile(lengths_us, count, 0.5);
    times->p99_us = rp_quantile(lengths_us, count, 0.99);
    /* rp_quantile has sorted them. */
    times->worst_us = lengths_us[count - 1];
    const size_t slowest = (count + 99) / 100;
    times->low_1_percent_fps = 1e6 / rp_mean(lengths_us + count - slowest, slowest).value;
}

typedef struct frame_walk {
    pb_frame_times times;
    uint64_t loading_frames;
    bool is_loading;  /* by the game's word */
    bool was_loading; /* at any time in this frame */
    pb_mark latest;
    uint64_t loading_ns;
    double *lengths_us, *wall_us; /* of play */
} frame_walk;

static void take_frame(frame_walk *walk, const pb_mark *mark) {
    const uint64_t length_ns = mark->cpu_ns - walk->latest.cpu_ns;
    const uint64_t frame = walk->times.count++;
    if (frame == 0 || frame < walk->loading_frames || walk->was_loading) {
        walk->loading_ns += length_ns;
    } else {
        walk->wall_us[walk->times.play_count] =
            (double)(mark->wall_ns - walk->latest.wall_ns) / 1e3;
        walk->lengths_us[walk->times.play_count++] = (double)length_ns / 1e3;
        walk->times.polling_seconds += (double)(mark->polling_ns - walk->latest.polling_ns) * 1e-9;
    }
    walk->was_loading = walk->is_loading;
    walk->latest = *mark;
}

pb_frame_times pb_frame_times_of(const pb_mark *marks, size_t mark_count, uint64_t loading_frames,
                                 double budget_us) {
    frame_walk walk = {
        .times = {0, 0, false, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0, false, 0},
        .loading_frames = loading_frames,
        .lengths_us = sc_alloc(mark_count, sizeof *walk.lengths_us),
        .wall_us = sc_alloc(mark_count, sizeof *walk.wall_us)};
    const marking_process game = choose_game(marks, mark_count);
    walk.times.splash_calls = splash_calls(&game.loop);
    for (const pb_mark *mark = marks; mark < marks + mark_count; mark++) {
        if (mark->process != game.id) {
            continue;
        }
        if (mark->source == PB_MARK_LOADING_BEGINS || mark->source == PB_MARK_LOADING_ENDS) {
            walk.times.marks_loading = true;
            walk.is_loading = mark->source == PB_MARK_LOADING_BEGINS;
            walk.was_loading |= walk.is_loading;
        } else if (mark->source == game.loop.source && mark->cpu_ns >= walk.latest.cpu_ns) {
            take_frame(&walk, mark);
        }
    }
    if (walk.times.count >= SC_LEAST_LOOP_FRAMES) {
        walk.times.loading_seconds = (double)walk.loading_ns * 1e-9;
    }
    if (walk.times.play_count > 0) {
        walk.times.keeps_time =
            pb_frames_keep_time(walk.lengths_us, walk.wall_us, walk.times.play_count);
        describe_play(walk.lengths_us, budget_us, &walk.times);
        walk.times.mean_wall_seconds = rp_mean(walk.wall_us, walk.times.play_count).value * 1e-6;
    }
    free(walk.wall_us);
    free(walk.lengths_us);
    return walk.times;
}
