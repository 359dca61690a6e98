#include "analysis/model.h"

#include "analysis/pass.h"
#include "analysis/site_table.h"

#include <stdlib.h>

static void find_leaks(pb_model *model) {
    if (model->phases.play_frames < PB_LEAK_PARTS) {
        return;
    }
    for (size_t i = 0; i < model->site_count; i++) {
        model->sites[i].leaks = pb_leaks(&model->sites[i].floors);
    }
}

static bool build(pb_model *model, const pb_frame_watcher *watcher, sc_error *error) {
    model->game = sc_stream_game(model->stream);
    if (model->game != NULL) {
        model->facts = sc_game_facts_of(model->game);
    }
    pb_list_sites(model);
    if (!pb_make_pass(model, watcher, error)) {
        return false;
    }
    pb_list_sizes(model);
    find_leaks(model);
    return true;
}

bool pb_model_build(sc_stream *stream, pb_phases phases, const pb_frame_watcher *watcher,
                    pb_model *model, sc_error *error) {
    *model = (pb_model){.stream = stream, .phases = phases};
    return build(model, watcher, error);
}

bool pb_model_build_without_drivers(sc_stream *stream, pb_phases phases, pb_model *model,
                                    sc_error *error) {
    *model = (pb_model){.stream = stream, .phases = phases, .leaves_out_drivers = true};
    return build(model, NULL, error);
}

void pb_model_free(pb_model *model) {
    for (size_t i = 0; i < model->site_count; i++) {
        pb_site_key_free(&model->sites[i].key);
    }
    free(model->parts);
    free(model->sites);
    free(model->stacks);
    free(model->requests);
    free(model->sizes);
    free(model->threads);
    free(model->busiest_frame.sites);
    free(model->memory.points);
    *model = (pb_model){0};
}

uint32_t pb_type_of_request(const pb_model *model, size_t request) {
    return model->game != NULL ? sc_game_type(model->game, (uint32_t)request) : (uint32_t)request;
}
