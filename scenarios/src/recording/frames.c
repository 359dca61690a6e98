#include "recording/frames.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    /* A game outside this range ran unthrottled or in a debugger, not at the rate it is played. */
    SLOWEST_FPS = 10,
    FASTEST_FPS = 250,
    SHUTDOWN_US =
        5000000, /* longer than this after the last frame, the game may still be playing */
    LEAST_UNSEEN_ALLOCATIONS = 1000,
    LEAST_SHUTDOWN_FREES = 100
};

typedef struct frame_times {
    double median_us;
    uint64_t span_us; /* from the first frame's end to the last's */
    uint64_t after_us;
} frame_times;

static int by_value(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

sc_loop sc_loop_of(const sc_heap_process *process) {
    sc_loop loop = {0};
    for (size_t i = 0; i < process->frame_count; i++) {
        sc_loop_present(&loop, process->frames[i].source, process->frames[i].window);
    }
    return loop;
}

static void keep_presents_of(sc_heap_process *process, sc_frame_source source) {
    size_t count = 0;
    for (size_t i = 0; i < process->frame_count; i++) {
        if (process->frames[i].source == source) {
            process->frames[count++] = process->frames[i];
        }
    }
    process->frame_count = count;
}

/* A window that first shows just after another's last present has replaced it, as when the
 * resolution changes. It takes that one's number, so that no frame is lost between them. */
static void join_replaced_windows(sc_frame_end *presents, size_t count) {
    sc_id_map last_presents = {0};
    sc_id_map numbers = {0};
    bool is_new;
    for (size_t i = 0; i < count; i++) {
        sc_id_map_put(&last_presents, presents[i].window, &is_new)->slot = (uint32_t)i;
    }
    bool follows_last = false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t window = presents[i].window;
        sc_object *number = sc_id_map_put(&numbers, window, &is_new);
        if (is_new) {
            number->slot = follows_last ? presents[i - 1].window : window;
        }
        presents[i].window = number->slot;
        follows_last = sc_id_map_find(&last_presents, window)->slot == i;
    }
    sc_id_map_free(&last_presents);
    sc_id_map_free(&numbers);
}

/* Leaves the presents that end frames, and gives for each of the source's whether it does. */
static bool *keep_frames_of(sc_heap_process *process, sc_frame_source source) {
    keep_presents_of(process, source);
    join_replaced_windows(process->frames, process->frame_count);
    bool *ends_frame = sc_alloc(process->frame_count, sizeof *ends_frame);
    sc_presents presents = {0};
    for (size_t i = 0; i < process->frame_count; i++) {
        ends_frame[i] = sc_present_ends_turn(&presents, process->frames[i].window);
        if (ends_frame[i]) {
            process->frames[presents.frames - 1] = process->frames[i];
        }
    }
    process->frame_count = presents.frames;
    return ends_frame;
}

/* The process has at least two frame ends, all of one source. */
static frame_times time_frames(const sc_heap_process *process) {
    const sc_frame_end *ends = process->frames;
    const size_t count = process->frame_count - 1;
    uint64_t *lengths_us = sc_alloc(count, sizeof *lengths_us);
    for (size_t i = 0; i < count; i++) {
        lengths_us[i] = ends[i + 1].clock_us - ends[i].clock_us;
    }
    qsort(lengths_us, count, sizeof *lengths_us, by_value);
    const uint64_t median_us = lengths_us[(count - 1) / 2];
    free(lengths_us);
    return (frame_times){.median_us = (double)median_us,
                         .span_us = ends[count].clock_us - ends[0].clock_us,
                         .after_us = process->clock_us - ends[count].clock_us};
}

static void adopt_frames(const sc_heap_process *process, sc_frame_source source, frame_times times,
                         bool rate_given, sc_builder *builder) {
    sc_outline *outline = sc_builder_outline(builder);
    double fps = 1e6 / fmax(times.median_us, 1);
    bool plausible = fps >= SLOWEST_FPS && fps <= FASTEST_FPS;
    if (plausible && !rate_given) {
        outline->frame_seconds = 1 / fps;
        outline->rate_measured = true;
    }
    sc_string note = {0};
    sc_append(&note, "Frames come from %s: %" PRIu64 " calls", sc_frame_source_function(source),
              process->frame_counts[source]);
    if (process->frame_counts[source] > process->frame_count) {
        sc_append(&note, " for several windows, in %zu frames", process->frame_count);
    }
    const double mean_fps =
        1e6 * (double)(process->frame_count - 1) / fmax((double)times.span_us, 1);
    sc_append(&note, ", %.0f a second", mean_fps);
    if (fabs(fps / mean_fps - 1) > 0.1) {
        sc_append(&note, " on average and %.0f by the median frame", fps);
    }
    sc_builder_note(builder, "%s.%s", note.text,
                    plausible || rate_given ? "" : " A replay assumes 60 a second, or its --fps.");
    sc_string_free(&note);
}

static sc_framing cut_into_slices(const sc_heap_process *process, const char *reason,
                                  sc_builder *builder) {
    sc_outline *outline = sc_builder_outline(builder);
    const double slice_us = outline->frame_seconds * 1e6;
    const double slices = fmin((double)process->last_call_us / slice_us, SC_MAX_FRAMES);
    outline->sliced = true;
    sc_builder_note(builder,
                    "%s, so its time is cut into slices, %.0f a second (--fps), which --frames and "
                    "--loading count. poolbench_frame() marks true frames.",
                    reason, 1e6 / slice_us);
    return (sc_framing){
        .source = SC_FRAME_SOURCE_COUNT, .frame_us = slice_us, .frame_count = (uint32_t)slices + 1};
}

/* Whether what follows the last frame is too long, or too busy, to be a shutdown. */
static bool went_on_unseen(const sc_heap_process *process, frame_times times) {
    const uint64_t by_last_frame = process->frames[process->frame_count - 1].allocations;
    const uint64_t in_frames = by_last_frame - process->frames[0].allocations;
    const uint64_t after = process->allocations - by_last_frame;
    const bool is_busy = after >= LEAST_UNSEEN_ALLOCATIONS && after >= 2 * in_frames;
    return times.after_us >= times.span_us && (times.after_us >= SHUTDOWN_US || is_busy);
}

sc_framing sc_choose_framing(sc_heap_process *process, const sc_load_options *options,
                             sc_builder *builder) {
    const sc_loop loop = sc_loop_of(process);
    const sc_frame_source source = loop.source;
    if (sc_frames_of_loop(&loop) < SC_LEAST_LOOP_FRAMES) {
        return cut_into_slices(process, "The game presented and marked no frames", builder);
    }
    bool *ends_frame = keep_frames_of(process, source);
    const frame_times times = time_frames(process);
    if (source != SC_FRAME_MARKER && went_on_unseen(process, times)) {
        free(ends_frame);
        return cut_into_slices(process, "The game presented frames only at its start", builder);
    }
    adopt_frames(process, source, times, options->fps > 0, builder);
    return (sc_framing){.source = source,
                        .frame_count = (uint32_t)process->frame_count + 1,
                        .ends_frame = ends_frame,
                        .present_count = process->frame_counts[source]};
}

typedef struct tally {
    int64_t spawns, despawns;
} tally;

static int64_t lead_of_frees(tally calls) {
    return 2 * calls.despawns - 3 * calls.spawns;
}

/* The closing slices that free far more than they allocate, if they free much of what was live. A
 * shutdown may pass through a menu, so the search ends only at more work than it has undone. */
static uint32_t first_shutdown_frame(const sc_outline *outline, const sc_frame_counts *counts) {
    int64_t live = 0;
    for (uint32_t type = 0; type < outline->type_count; type++) {
        live += (int64_t)(outline->types[type].spawns - outline->types[type].despawns);
    }
    uint32_t first = outline->frame_count;
    tally since = {0};
    tally shutdown = {0};
    for (uint32_t frame = first - 1; frame > outline->frame_count / 3 * 2; frame--) {
        since.spawns += (int64_t)counts->spawns[frame];
        since.despawns += (int64_t)counts->despawns[frame];
        if (first == outline->frame_count || lead_of_frees(since) > lead_of_frees(shutdown)) {
            first = frame;
            shutdown = since;
        }
        if (since.spawns - shutdown.spawns > MAX(shutdown.despawns - shutdown.spawns, live)) {
            break;
        }
    }
    const int64_t freed = shutdown.despawns - shutdown.spawns;
    if (freed < LEAST_SHUTDOWN_FREES || freed < live) {
        return outline->frame_count;
    }
    /* It may have begun within the slice before. */
    const int64_t freed_before = (int64_t)(counts->despawns[first - 1] - counts->spawns[first - 1]);
    return first > 1 && freed_before > freed / 1000 ? first - 1 : first;
}

void sc_mark_start_and_end(sc_framing framing, const sc_frame_counts *counts, sc_builder *builder) {
    const sc_outline *outline = sc_builder_outline(builder);
    uint32_t first = outline->frame_count - 1;
    if (framing.source == SC_FRAME_SOURCE_COUNT) {
        first = first_shutdown_frame(outline, counts);
    } else {
        sc_builder_add_marker(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
    }
    if (first == outline->frame_count) {
        return;
    }
    sc_builder_add_marker(builder, (sc_marker){.kind = SC_MARKER_LOADING,
                                               .frame = first,
                                               .frames = outline->frame_count - first});
    if (framing.source == SC_FRAME_SOURCE_COUNT) {
        sc_builder_note(builder,
                        "From slice %" PRIu32 " on the game shuts down, which is not "
                        "taken as play.",
                        first);
    } else {
        sc_builder_note(builder, "What comes before the first frame is shown, and after the last, "
                                 "is taken as loading, not play.");
    }
}
