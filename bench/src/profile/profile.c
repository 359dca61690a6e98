#include "profile/profile.h"

#include "analysis/open.h"
#include "profile/describe.h"
#include "system/message.h"
#include "system/output.h"

#include <reports/profile_files.h>

#include <inttypes.h>

static bool has_asked_frames(const pb_profile_request *request, const pb_workload *recording,
                             const pb_phases *phases) {
    if (request->has_frame && recording->outline->sliced) {
        return pb_error("%s has no frames, so --frame has nothing to show", request->path);
    }
    const bool is_empty = phases->first >= phases->shown_end;
    if (is_empty || (request->has_frame && !pb_is_shown(phases, (uint32_t)request->frame))) {
        return pb_error("%s: no such frame; the profile has frames %" PRIu32 " to %" PRIu32,
                        request->path, is_empty ? 0 : phases->first, phases->shown_end - 1);
    }
    return true;
}

static bool describe(const pb_profile_request *request, const pb_workload *recording,
                     const pb_phases *phases, rp_profile *profile) {
    if (sc_stream_game(recording->stream) == NULL) {
        return pb_error("%s has no stacks or times to profile: give the file that `poolbench "
                        "record` or heaptrack wrote. `poolbench info` and `tune` read this one",
                        request->path);
    }
    if (!has_asked_frames(request, recording, phases)) {
        return false;
    }
    const uint32_t detail_frame = request->has_frame ? (uint32_t)request->frame : RP_NO_INDEX;
    sc_error error;
    if (!pb_describe_recording(recording->stream, *phases, detail_frame, profile, &error)) {
        return pb_error("%s", error.message);
    }
    profile->format = recording->format;
    return true;
}

static bool report(const rp_profile *profile, const pb_profile_request *request) {
    const char *folder = request->folder;
    if (!pb_output_prepare(folder)) {
        return false;
    }
    const bool written = rp_write_profile(profile, PB_DESTINATION(folder));
    if (!pb_output_finish(written)) {
        return false;
    }
    if (request->answer.take != NULL) {
        return request->answer.take(request->answer.user, profile);
    }
    if (!rp_print_profile(stdout, profile) || fflush(stdout) != 0) {
        return false;
    }
    pb_notice("wrote profile.html, profile.md, frames.csv, sites.csv, stacks.folded and "
              "timeline.json in %s",
              folder);
    return true;
}

bool pb_profile(const pb_profile_request *request) {
    pb_workload recording;
    pb_phases phases;
    if (!pb_open_for_model(request->path, &request->workload, &recording, &phases)) {
        return false;
    }
    rp_profile profile = {0};
    bool done = describe(request, &recording, &phases, &profile);
    pb_workload_close(&recording);
    if (done) {
        done = report(&profile, request);
    }
    rp_profile_free(&profile);
    return done;
}
