#include "check/runs.h"

#include "analysis/open.h"
#include "system/message.h"

#include <string.h>

static bool can_be_judged(const char *path, const pb_workload *workload, const pb_phases *phases) {
    if (workload->outline->lower_bound) {
        return pb_error("%s has only live counts, which hide an object that replaces another, so "
                        "nothing can be judged; check an event log or a recording",
                        path);
    }
    if (sc_stream_events_before(workload->stream, workload->outline->frame_count) == 0) {
        return pb_error("%s has no events, so nothing can be judged", path);
    }
    if (phases->play_frames == 0) {
        return pb_error(
            "%s has only loading, so nothing can be judged; --loading 0 takes it as play", path);
    }
    return true;
}

static bool open_run(const char *path, const pb_check_request *request, sc_site_detail detail,
                     pb_checked_run *run) {
    pb_workload_request workload = request->workload;
    workload.detail = detail;
    return pb_open_for_model(path, &workload, &run->workload, &run->phases);
}

static bool is_in_driver(const pb_model *model, const pb_site *site) {
    (void)model;
    return site->is_system;
}

/* .NET calls malloc whenever it compiles a method, at moments that differ from run to run. */
static bool is_beneath_dotnet(const pb_model *model, const pb_site *site) {
    return pb_has_collected_heap(model) && site->is_system && site->form == SC_FORM_NONE;
}

static bool is_unmanaged(const pb_model *model, const pb_site *site) {
    (void)model;
    return site->form == SC_FORM_NONE;
}

static bool is_unmanaged_or_in_framework(const pb_model *model, const pb_site *site) {
    return is_unmanaged(model, site) || site->is_system;
}

static bool build_without(pb_site_filter *is_left_out, const pb_checked_run *run, pb_phases phases,
                          pb_model *model) {
    sc_error error;
    const bool built =
        pb_model_build_without(is_left_out, run->workload.stream, phases, model, &error);
    return built || pb_error("%s", error.message);
}

bool pb_model_run(const pb_check_request *request, const pb_checked_run *run, pb_phases phases,
                  pb_model *model) {
    return build_without(request->leaves_out_drivers ? is_in_driver : is_beneath_dotnet, run,
                         phases, model);
}

bool pb_model_managed_objects(const pb_check_request *request, const pb_checked_run *run,
                              pb_phases phases, pb_model *model) {
    return build_without(request->leaves_out_drivers ? is_unmanaged_or_in_framework : is_unmanaged,
                         run, phases, model);
}

static bool model_run(const char *path, const pb_check_request *request, pb_checked_run *run) {
    const sc_outline *outline = run->workload.outline;
    for (uint32_t i = 0; i < outline->note_count; i++) {
        pb_notice("%s: %s", path, outline->notes[i]);
    }
    const sc_recorded_game *game = sc_stream_game(run->workload.stream);
    if (game != NULL && sc_game_facts_of(game)->coverage.has_collected_heap) {
        pb_notice("%s: A frame's budgets count only managed objects, and no rule counts the "
                  "mallocs of .NET itself, drivers or system libraries.",
                  path);
    }
    if (!can_be_judged(path, &run->workload, &run->phases)) {
        return false;
    }
    return pb_model_run(request, run, run->phases, &run->model);
}

static sc_site_detail detail_of(const pb_checked_run *run) {
    const sc_recorded_game *game = sc_stream_game(run->workload.stream);
    return game != NULL ? sc_game_facts_of(game)->detail : (sc_site_detail){0};
}

/* Sites are found in both runs by what both have, or else a deeper stack would make a new site. */
static bool open_both(const pb_check_request *request, pb_checked_run *now,
                      pb_checked_run *before) {
    const char *baseline = request->baseline_path;
    if (!open_run(baseline, request, (sc_site_detail){0}, before)) {
        return false;
    }
    const sc_site_detail old = detail_of(before);
    if (!open_run(request->path, request, old, now)) {
        return false;
    }
    const sc_site_detail fresh = detail_of(now);
    if (old.depth > 0 && old.lacks_rust_hashes && fresh.depth > 0 && !fresh.lacks_rust_hashes) {
        pb_warning("%s does not tell the instances of a Rust function apart, so they are judged "
                   "together; record the baseline again",
                   baseline);
    }
    if (fresh.depth == 0 || fresh.depth >= old.depth || strcmp(baseline, "-") == 0) {
        return true;
    }
    pb_workload_close(&before->workload);
    return open_run(baseline, request, (sc_site_detail){.depth = fresh.depth}, before);
}

void pb_close_run(pb_checked_run *run) {
    pb_model_free(&run->model);
    pb_workload_close(&run->workload);
}

bool pb_open_runs(const pb_check_request *request, pb_checked_run *now, pb_checked_run *before) {
    if (request->baseline_path == NULL) {
        return open_run(request->path, request, (sc_site_detail){0}, now) &&
               model_run(request->path, request, now);
    }
    if (!open_both(request, now, before)) {
        return false;
    }
    sc_recorded_game *new_game = sc_stream_game(now->workload.stream);
    sc_recorded_game *old_game = sc_stream_game(before->workload.stream);
    if (new_game != NULL && old_game != NULL) {
        sc_share_wrappers(new_game, old_game);
    }
    if (!model_run(request->path, request, now)) {
        return false;
    }
    return model_run(request->baseline_path, request, before);
}
