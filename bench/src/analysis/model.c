#include "analysis/model.h"

#include "analysis/pass.h"
#include "analysis/site_table.h"

#include <scenarios/module_owner.h>

#include <stdlib.h>
#include <sys/param.h>

/* .NET keeps some memory for each method that it compiles, and each collection that is forced. */
static bool is_of_dotnet(const pb_model *model, const pb_site *site) {
    return model->game != NULL && site->form == SC_FORM_NONE &&
           sc_is_dotnet_library(sc_game_place(model->game, site->place)->module);
}

/* Between two collections, garbage piles up as a leak does. */
static bool may_be_garbage(const pb_site *site) {
    return site->form != SC_FORM_NONE && pb_site_growth(site).bytes <= 0;
}

static void find_leaks(pb_model *model) {
    if (model->phases.play_frames < PB_LEAK_PARTS) {
        return;
    }
    for (size_t i = 0; i < model->site_count; i++) {
        pb_site *site = &model->sites[i];
        site->leaks = !is_of_dotnet(model, site) && !may_be_garbage(site) &&
                      pb_leaks(&site->floors) &&
                      !pb_is_full(&site->summit, site->at_end, model->phases.play_frames);
    }
}

static bool build(pb_model *model, pb_site_filter *is_left_out, const pb_frame_watcher *watcher,
                  sc_error *error) {
    model->game = sc_stream_game(model->stream);
    if (model->game != NULL) {
        model->facts = sc_game_facts_of(model->game);
    }
    pb_list_sites(model);
    for (size_t i = 0; is_left_out != NULL && i < model->site_count; i++) {
        model->sites[i].is_left_out = is_left_out(model, &model->sites[i]);
    }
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
    return build(model, NULL, watcher, error);
}

bool pb_model_build_without(pb_site_filter *is_left_out, sc_stream *stream, pb_phases phases,
                            pb_model *model, sc_error *error) {
    *model = (pb_model){.stream = stream, .phases = phases};
    return build(model, is_left_out, NULL, error);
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

uint64_t pb_wait_ns(const pb_frame *frame) {
    const uint64_t *used = frame->thread_usage;
    const uint64_t ran_ns = used[SC_THREAD_CPU_NS] + used[SC_THREAD_STALLED_NS];
    return frame->length_ns - MIN(frame->length_ns, ran_ns);
}

/* Not every recording holds the waits for a core, but a thread that never slept had no other. */
uint64_t pb_core_wait_ns(const pb_frame *frame) {
    const uint64_t *used = frame->thread_usage;
    const bool never_slept = used[SC_THREAD_PREEMPTIONS] > 0 && used[SC_THREAD_WAITS] == 0;
    const uint64_t wait_ns = pb_wait_ns(frame);
    return never_slept ? wait_ns : MIN(wait_ns, frame->core_wait_ns);
}

uint32_t pb_type_of_request(const pb_model *model, size_t request) {
    return model->game != NULL ? sc_game_type(model->game, (uint32_t)request) : (uint32_t)request;
}
