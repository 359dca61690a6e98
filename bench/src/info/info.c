#include "info/info.h"

#include "system/message.h"

#include <reports/info.h>
#include <scenarios/words.h>

#include <stdlib.h>

/* Ties keep the workload's own order. */
static int most_spawned_first(const void *left, const void *right) {
    const rp_info_type *a = left;
    const rp_info_type *b = right;
    if (a->spawns != b->spawns) {
        return a->spawns > b->spawns ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

static rp_info describe(const pb_workload *workload) {
    const sc_outline *trace = workload->outline;
    const sc_stream *stream = workload->stream;
    rp_info info = {.name = trace->name,
                    .first_frame = trace->first_frame,
                    .frames = trace->frame_count,
                    .frame_seconds = trace->frame_seconds,
                    .events = sc_stream_events_before(stream, trace->frame_count),
                    .sliced = trace->sliced,
                    .threads = trace->thread_count,
                    .lower_bound = trace->lower_bound,
                    .peak_live_bytes = sc_stream_peak_live_bytes(stream),
                    .types = sc_alloc(trace->type_count, sizeof *info.types),
                    .type_count = trace->type_count,
                    .trait_words = sc_trait_words,
                    .notes = trace->notes,
                    .note_count = trace->note_count};
    for (uint32_t frame = 0; frame < trace->frame_count; frame++) {
        if (trace->loading[frame]) {
            info.loading_frames++;
            info.loading_events +=
                sc_stream_events_before(stream, frame + 1) - sc_stream_events_before(stream, frame);
        }
    }
    for (uint32_t t = 0; t < trace->type_count; t++) {
        const sc_type *type = &trace->types[t];
        info.types[t] = (rp_info_type){.name = type->name,
                                       .site = type->site,
                                       .index = t,
                                       .size = type->size,
                                       .prewarm = type->prewarm,
                                       .cap = type->cap,
                                       .traits = type->traits,
                                       .engine = type->origin == SC_ORIGIN_ENGINE,
                                       .cost_ns = type->cost_ns,
                                       .spawns = type->spawns,
                                       .despawns = type->despawns,
                                       .peak_live = type->peak_live};
    }
    qsort(info.types, info.type_count, sizeof *info.types, most_spawned_first);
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
