#include "recording/frames.h"

#include <scenarios/game_frames.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    /* A game outside this range ran unthrottled or in a debugger, not at the rate it is played. */
    SLOWEST_FPS = 10,
    FASTEST_FPS = 250,
    SHUTDOWN_US =
        5000000, /* longer than this after the last frame, the game may still be playing */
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

static void keep_frames_of(sc_heap_process *process, sc_frame_source source) {
    size_t count = 0;
    for (size_t i = 0; i < process->frame_count; i++) {
        if (process->frames[i].source == source) {
            process->frames[count++] = process->frames[i];
        }
    }
    process->frame_count = count;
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

static void adopt_frames(const sc_heap_process *process, sc_frame_source source, double median_us,
                         bool rate_given, sc_builder *builder) {
    sc_outline *outline = sc_builder_outline(builder);
    double fps = 1e6 / (median_us > 1 ? median_us : 1);
    bool plausible = fps >= SLOWEST_FPS && fps <= FASTEST_FPS;
    if (plausible && !rate_given) {
        outline->frame_seconds = 1 / fps;
        outline->rate_measured = true;
    }
    sc_builder_note(builder, "Frames come from %s: %" PRIu64 " calls, about %.0f a second.%s",
                    sc_frame_source_function(source), process->frame_counts[source], fps,
                    plausible || rate_given ? "" : " A replay assumes 60 a second, or its --fps.");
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
    return (sc_framing){SC_FRAME_SOURCE_COUNT, slice_us, (uint32_t)slices + 1};
}

sc_framing sc_choose_framing(sc_heap_process *process, const sc_load_options *options,
                             sc_builder *builder) {
    const sc_frame_source source = sc_loop_source(process->frame_counts);
    if (process->frame_counts[source] < SC_LEAST_LOOP_FRAMES) {
        return cut_into_slices(process, "The game presented and marked no frames", builder);
    }
    keep_frames_of(process, source);
    const frame_times times = time_frames(process);
    const bool went_on_unseen = times.after_us >= SHUTDOWN_US && times.after_us >= times.span_us;
    if (source != SC_FRAME_MARKER && went_on_unseen) {
        return cut_into_slices(process, "The game presented frames only at its start", builder);
    }
    adopt_frames(process, source, times.median_us, options->fps > 0, builder);
    return (sc_framing){.source = source, .frame_count = (uint32_t)process->frame_count + 1};
}

/* The closing frames that free far more than they allocate, if they free much of what was live. */
static uint32_t first_shutdown_frame(const sc_outline *outline, const sc_frame_counts *counts) {
    int64_t live = 0;
    for (uint32_t type = 0; type < outline->type_count; type++) {
        live += (int64_t)(outline->types[type].spawns - outline->types[type].despawns);
    }
    uint32_t first = outline->frame_count;
    int64_t freed = 0;
    for (uint32_t frame = first - 1; frame > outline->frame_count / 4 * 3; frame--) {
        const int64_t spawns = (int64_t)counts->spawns[frame];
        const int64_t despawns = (int64_t)counts->despawns[frame];
        if (spawns > 0 && 2 * despawns < 3 * spawns && freed >= live) {
            break;
        }
        first = despawns > spawns ? frame : first;
        freed += despawns - spawns;
    }
    return freed >= LEAST_SHUTDOWN_FREES && freed >= live ? first : outline->frame_count;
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
