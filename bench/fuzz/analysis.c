#include "analysis.h"

#include "check/baseline.h"
#include "check/budgets.h"
#include "check/loading_totals.h"
#include "profile/describe.h"

#include <stdlib.h>

enum {
    MOST_FRAMES = 1 << 16 /* a few bytes can claim millions, which would only be slow */
};

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

/* A run is never busier than itself, and its sites add up to its totals. */
static void check_model(const pb_model *model) {
    uint64_t allocations = 0;
    for (size_t i = 0; i < model->site_count; i++) {
        allocations += model->sites[i].play.allocations;
        require(model->sites[i].at_end.blocks >= 0 && model->sites[i].at_end.bytes >= 0);
    }
    require(allocations == model->play.allocations);
    pb_groups groups = pb_group_sites(model, model, 0);
    require(pb_check_baseline(&groups, false).finding_count == 0);
    require(!pb_check_loading(&groups).failed);
    pb_groups_free(&groups);
    free(pb_check_mean_frame(model, 0).findings);
    free(pb_check_busiest_frame(model, 0).findings);
    free(pb_check_growth(model, 0).findings);
}

static void analyse(sc_stream *stream) {
    const pb_phases phases = pb_phases_of(stream);
    pb_model model;
    sc_error error;
    require(pb_model_build(stream, phases, NULL, &model, &error));
    if (phases.play_frames > 0) {
        check_model(&model);
    }
    if (model.game != NULL) {
        rp_profile profile;
        require(pb_describe_recording(stream, phases, phases.first, &profile, &error));
        require(profile.all.allocations == model.all.allocations);
        rp_profile_free(&profile);
    }
    pb_model_free(&model);
}

void fuzz_analysis(const uint8_t *data, size_t size) {
    if (size == 0) {
        return;
    }
    FILE *file = sc_required(fmemopen((void *)data, size, "rb"));
    sc_error error;
    sc_stream *stream = sc_stream_open(file, "fuzz", &(sc_load_options){0}, NULL, &error);
    if (stream != NULL && sc_stream_outline(stream)->frame_count <= MOST_FRAMES) {
        analyse(stream);
    }
    sc_stream_close(stream);
    fclose(file);
}
