#include "analysis/pacing.h"

#include <stdlib.h>

/* Of play's time. Above it, the allocator's and the recorder's time move a frame's length. */
static const double pace_setting_share = 0.1;

static double *lengths_of_play_us(const pb_model *model) {
    if (model->facts == NULL || model->facts->frame_source == NULL) {
        return NULL;
    }
    const sc_frame_end *ends = model->facts->frame_ends;
    double *lengths_us = sc_alloc(model->phases.play_frames, sizeof *lengths_us);
    size_t count = 0;
    for (uint32_t frame = model->phases.play_first; frame < model->phases.play_end; frame++) {
        if (pb_is_play(&model->phases, frame)) {
            const uint64_t start_us = frame > 0 ? ends[frame - 1].clock_us : 0;
            lengths_us[count++] = (double)(ends[frame].clock_us - start_us);
        }
    }
    return lengths_us;
}

pb_pacer pb_pacer_create(pb_model *model) {
    pb_pacer pacer = {.model = model,
                      .trails = sc_alloc(model->site_count, sizeof(pb_pace_trail)),
                      .steps = lengths_of_play_us(model)};
    model->parts = sc_alloc(1, sizeof *model->parts);
    *model->parts = sc_stream_outline(model->stream)->sliced
                        ? pb_parts_of_whole_run()
                        : pb_parts_of_play(model->phases.play_frames, pacer.steps);
    for (size_t i = 0; i < model->site_count; i++) {
        model->sites[i].pace.parts = model->parts;
    }
    return pacer;
}

static void add_loading(pb_loading_use *loading, const pb_heap_use *use, uint32_t frame) {
    loading->allocations += use->allocations;
    loading->kept_bytes += pb_growth(use).bytes;
    if (frame > 0) {
        loading->on_screen += use->allocations - use->worker_allocations;
        loading->screen_frames += use->allocations > use->worker_allocations;
        loading->kept_on_screen += pb_growth(use).blocks;
    }
}

void pb_pacer_add_frame(pb_pacer *pacer, const pb_frame *frame) {
    if (pacer->model->parts->play_frames == 0) {
        return;
    }
    for (size_t i = 0; i < frame->site_count; i++) {
        const pb_frame_site *row = &frame->sites[i];
        pb_site *site = &pacer->model->sites[row->site];
        if (!frame->is_play) {
            add_loading(&site->loading, &row->use, frame->number);
        } else if (row->use.allocations > 0) {
            pb_pace_add_frame(&site->pace, &pacer->trails[row->site], pacer->steps,
                              pacer->played_frames, (double)row->use.allocations);
        }
    }
    pacer->played_frames += frame->is_play;
}

void pb_pacer_finish(pb_pacer *pacer) {
    pb_model *model = pacer->model;
    const double allocating_seconds =
        (double)(pb_frame_ns(&model->play) + model->recorder_ns) / 1e9;
    model->parts->allocation_sets_pace =
        allocating_seconds > pace_setting_share * pb_seconds_of(model->parts);
    for (size_t i = 0; i < model->site_count; i++) {
        pb_pace_finish(&model->sites[i].pace, &pacer->trails[i]);
        model->sites[i].pace.by_workers = (double)model->sites[i].play.worker_allocations;
    }
    free(pacer->trails);
    free(pacer->steps);
}
