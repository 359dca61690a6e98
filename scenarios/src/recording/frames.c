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

/* The source has at least two frames. Keeps only those. */
static bool time_frames(sc_heap_process *process, sc_frame_source source, frame_times *times) {
    uint64_t *lengths_us = calloc(process->frame_counts[source], sizeof *lengths_us);
    if (lengths_us == NULL) {
        return false;
    }
    sc_frame_end *ends = process->frames;
    size_t count = 0;
    for (size_t i = 0; i < process->frame_count; i++) {
        if (ends[i].source == source) {
            lengths_us[count] = ends[i].clock_us - (count > 0 ? ends[count - 1].clock_us : 0);
            ends[count++] = ends[i];
        }
    }
    process->frame_count = count;
    times->span_us = ends[count - 1].clock_us - ends[0].clock_us;
    times->after_us = process->clock_us - ends[count - 1].clock_us;
    qsort(lengths_us + 1, count - 1, sizeof *lengths_us, by_value);
    uint64_t median_us = lengths_us[count / 2];
    times->median_us = (double)median_us;
    free(lengths_us);
    return true;
}

static void adopt_frames(const sc_heap_process *process, sc_frame_source source, double median_us,
                         bool rate_given, sc_builder *builder) {
    sc_outline *trace = sc_builder_outline(builder);
    double fps = 1e6 / (median_us > 1 ? median_us : 1);
    bool plausible = fps >= SLOWEST_FPS && fps <= FASTEST_FPS;
    if (plausible && !rate_given) {
        trace->frame_seconds = 1 / fps;
        trace->rate_measured = true;
    }
    sc_builder_note(builder, "Frames come from %s: %" PRIu64 " calls, about %.0f a second.%s",
                    sc_frame_source_function(source), process->frame_counts[source], fps,
                    plausible || rate_given ? "" : " A replay assumes 60 a second, or its --fps.");
}

bool sc_choose_framing(sc_heap_process *process, const sc_load_options *options,
                       sc_builder *builder, sc_framing *framing) {
    const double slice_us = sc_builder_outline(builder)->frame_seconds * 1e6;
    const double slices = fmin((double)process->last_call_us / slice_us, SC_MAX_FRAMES);
    *framing = (sc_framing){SC_FRAME_SOURCE_COUNT, slice_us, (uint32_t)slices + 1};
    sc_frame_source source = sc_loop_source(process->frame_counts);
    const char *reason = "The game presented and marked no frames";
    if (process->frame_counts[source] >= SC_LEAST_LOOP_FRAMES) {
        frame_times times = {0};
        if (!time_frames(process, source, &times)) {
            return false;
        }
        if (source == SC_FRAME_MARKER || times.after_us < SHUTDOWN_US ||
            times.after_us < times.span_us) {
            framing->source = source;
            framing->frame_count = (uint32_t)process->frame_counts[source] + 1;
            adopt_frames(process, source, times.median_us, options->fps > 0, builder);
            return true;
        }
        reason = "The game presented frames only at its start";
    }
    sc_builder_outline(builder)->sliced = true;
    sc_builder_note(builder,
                    "%s, so its time is cut into slices, %.0f a second (--fps), which --frames and "
                    "--loading count. poolbench_frame() marks true frames.",
                    reason, 1e6 / slice_us);
    return true;
}

/* The closing frames that free far more than they allocate, if they free much of what was live. */
static uint32_t first_shutdown_frame(const sc_outline *trace, const sc_frame_counts *counts) {
    int64_t live = 0;
    for (uint32_t type = 0; type < trace->type_count; type++) {
        live += (int64_t)(trace->types[type].spawns - trace->types[type].despawns);
    }
    uint32_t first = trace->frame_count;
    int64_t freed = 0;
    for (uint32_t frame = first - 1; frame > trace->frame_count / 4 * 3; frame--) {
        const int64_t spawns = (int64_t)counts->spawns[frame];
        const int64_t despawns = (int64_t)counts->despawns[frame];
        if (spawns > 0 && 2 * despawns < 3 * spawns && freed >= live) {
            break;
        }
        first = despawns > spawns ? frame : first;
        freed += despawns - spawns;
    }
    return freed >= LEAST_SHUTDOWN_FREES && freed >= live ? first : trace->frame_count;
}

void sc_mark_start_and_end(sc_framing framing, const sc_frame_counts *counts, sc_builder *builder) {
    const sc_outline *trace = sc_builder_outline(builder);
    uint32_t first = trace->frame_count - 1;
    if (framing.source == SC_FRAME_SOURCE_COUNT) {
        first = first_shutdown_frame(trace, counts);
    } else {
        sc_builder_add_marker(builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
    }
    if (first == trace->frame_count) {
        return;
    }
    sc_builder_add_marker(builder, (sc_marker){.kind = SC_MARKER_LOADING,
                                               .frame = first,
                                               .frames = trace->frame_count - first});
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
