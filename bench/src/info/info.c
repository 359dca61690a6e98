#include "info/info.h"

#include "analysis/phases.h"
#include "system/message.h"

#include <reports/info.h>

#include <stdlib.h>

/* Ties keep the workload's own order. */
static int most_spawned_first(const void *left, const void *right) {
    const sc_type *a = *(const sc_type *const *)left;
    const sc_type *b = *(const sc_type *const *)right;
    if (a->spawns != b->spawns) {
        return a->spawns > b->spawns ? -1 : 1;
    }
    return a < b ? -1 : 1;
}

static rp_info describe(const pb_workload *workload) {
    const sc_outline *outline = workload->outline;
    const sc_stream *stream = workload->stream;
    rp_info info = {.outline = outline,
                    .game = sc_stream_game(workload->stream),
                    .types = sc_alloc(outline->type_count, sizeof(const sc_type *)),
                    .events = sc_stream_events_before(stream, outline->frame_count),
                    .peak_live_bytes = sc_stream_peak_live_bytes(stream)};
    info.frames = pb_phases_of(workload->stream).shown_end;
    info.closing_events = info.events - sc_stream_events_before(stream, info.frames);
    for (uint32_t frame = 0; frame < info.frames; frame++) {
        if (outline->loading[frame]) {
            info.loading_frames++;
            info.loading_events +=
                sc_stream_events_before(stream, frame + 1) - sc_stream_events_before(stream, frame);
        }
    }
    for (uint32_t t = 0; t < outline->type_count; t++) {
        info.types[t] = &outline->types[t];
    }
    qsort(info.types, outline->type_count, sizeof(const sc_type *), most_spawned_first);
    return info;
}

pb_exit pb_info(const char *workload, pb_workload_request request, bool as_csv) {
    request.shows_notes = !as_csv;
    pb_workload opened;
    if (!pb_workload_open(workload, &request, &opened)) {
        return PB_EXIT_FAILED;
    }
    const rp_info info = describe(&opened);
    const bool written = (as_csv ? rp_write_info_csv : rp_write_info)(stdout, &info) ||
                         pb_error("cannot write the summary");
    free(info.types);
    pb_workload_close(&opened);
    return written ? PB_EXIT_OK : PB_EXIT_FAILED;
}
