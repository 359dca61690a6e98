#include "game/frame_times.h"

#include <reports/statistics.h>
#include <scenarios/base.h>
#include <scenarios/game_frames.h>

#include <math.h>

typedef struct marking_process {
    int32_t id;
    uint64_t calls[SC_FRAME_SOURCE_COUNT];
} marking_process;

static marking_process *count_calls(const pb_mark *marks, size_t mark_count, size_t *count) {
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
            processes[index].calls[mark->source]++;
        }
    }
    *count = process_count;
    return processes;
}

/* Gives the process and the source of the marks that end the game's frames. */
static pb_mark choose_loop(const pb_mark *marks, size_t mark_count) {
    size_t process_count = 0;
    marking_process *processes = count_calls(marks, mark_count, &process_count);
    pb_mark loop = {0};
    sc_recorded_totals likeliest = {0};
    for (size_t i = 0; i < process_count; i++) {
        const sc_frame_source source = sc_loop_source(processes[i].calls);
        /* The clock counts no allocations, so frames alone decide. */
        const sc_recorded_totals totals = {.allocations = 1, .frames = processes[i].calls[source]};
        if (sc_is_likelier_game(&totals, &likeliest)) {
            likeliest = totals;
            loop = (pb_mark){.process = processes[i].id, .source = source};
        }
    }
    free(processes);
    return loop;
}

static void describe_lengths(double *lengths_us, size_t count, pb_frame_times *times) {
    times->mean_seconds = times->play_seconds / (double)count;
    times->p50_us = rp_quantile(lengths_us, count, 0.5);
    times->p99_us = rp_quantile(lengths_us, count, 0.99);
    /* rp_quantile has sorted them. */
    const size_t slowest = (count + 99) / 100;
    times->low_1_percent_fps = 1e6 / rp_mean(lengths_us + count - slowest, slowest).value;
}

pb_frame_times pb_frame_times_of(const pb_mark *marks, size_t mark_count) {
    pb_frame_times times = {0, NAN, NAN, NAN, NAN, NAN, NAN};
    const pb_mark loop = choose_loop(marks, mark_count);
    uint64_t first_ns = 0;
    uint64_t last_ns = 0;
    double *lengths_us = sc_alloc(mark_count, sizeof *lengths_us);
    for (const pb_mark *mark = marks; mark < marks + mark_count; mark++) {
        if (mark->process != loop.process || mark->source != loop.source ||
            mark->cpu_ns < last_ns) {
            continue;
        }
        if (times.count == 0) {
            first_ns = mark->cpu_ns;
        } else {
            lengths_us[times.count - 1] = (double)(mark->cpu_ns - last_ns) / 1e3;
        }
        last_ns = mark->cpu_ns;
        times.count++;
    }
    if (times.count >= SC_LEAST_LOOP_FRAMES) {
        times.loading_seconds = (double)first_ns * 1e-9;
        times.play_seconds = (double)(last_ns - first_ns) * 1e-9;
        describe_lengths(lengths_us, times.count - 1, &times);
    }
    free(lengths_us);
    return times;
}
