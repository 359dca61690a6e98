#include "profile/describe.h"

#include "analysis/coverage.h"
#include "analysis/garbage.h"
#include "profile/calls.h"
#include "profile/hitches.h"
#include "profile/play.h"
#include "profile/sites.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_note(rp_profile *profile, char *note) {
    SC_APPEND(profile->notes, profile->note_count) = note;
}

static void suggest_wrappers(rp_profile *profile) {
    for (size_t i = 0; i < profile->site_count; i++) {
        const rp_site *site = &profile->sites[i];
        if (profile->places[site->place].form == SC_FORM_NONE &&
            pb_looks_like_wrapper(site, &profile->play)) {
            const char *name = profile->places[site->place].name;
            add_note(profile, sc_format("Most calls come from %s, in %" PRIu32 " sizes. If it "
                                        "allocates for its callers, --wrapper '%s' shows those.",
                                        name, site->distinct_sizes, name));
        }
    }
}

/* An exit status changes none of a profile's figures, so it stays among the notes. */
static void describe_coverage(const pb_model *model, rp_profile *profile) {
    const rp_coverage coverage = pb_coverage_of(model);
    profile->saw_the_heap = rp_saw_the_heap(&coverage);
    for (rp_blind_spot spot = 0; spot < RP_BLIND_SPOT_COUNT; spot++) {
        if (coverage.spots[spot] && spot != RP_BLIND_STATUS) {
            SC_APPEND(profile->unseen, profile->unseen_count) =
                rp_describe_blind_spot(&coverage, spot);
        }
    }
    profile->is_sizing_run = model->facts->coverage.is_sizing_run;
    if (profile->is_sizing_run) {
        SC_APPEND(profile->unseen, profile->unseen_count) =
            sc_copy_text("This run's collections were forced, so its times and shares are not the "
                         "game's. Record without --lifetimes for those.");
    }
}

static void describe_garbage(const pb_model *model, rp_profile *profile) {
    pb_garbage_tally tally = {0};
    pb_tally_garbage(&tally, model, NULL, profile->play.seconds);
    profile->garbage = pb_finish_garbage(&tally);
}

static bool is_said_as_unseen(const rp_profile *profile, const char *note) {
    bool is_said = false;
    for (size_t i = 0; i < profile->unseen_count; i++) {
        is_said |= strcmp(profile->unseen[i], note) == 0;
    }
    return is_said;
}

static void copy_notes(const sc_outline *outline, rp_profile *profile) {
    for (uint32_t i = 0; i < outline->note_count; i++) {
        if (!is_said_as_unseen(profile, outline->notes[i])) {
            add_note(profile, sc_copy_text(outline->notes[i]));
        }
    }
}

/* Takes the model's memory curve over. */
static void fill(pb_model *model, const pb_frame_clues *clues, rp_profile *profile) {
    pb_place_copier places = {.game = model->game, .profile = profile};
    uint32_t *ranks = pb_rank_sites(model, &places, profile);
    pb_renumber_frame_sites(profile, ranks);
    pb_trace_calls(model, ranks, &places, profile);
    pb_rank_threads(model, profile);
    pb_describe_play(model, profile);
    describe_garbage(model, profile);
    describe_coverage(model, profile);
    copy_notes(sc_stream_outline(model->stream), profile);
    pb_find_hitches(profile, clues, (double)model->facts->fault_ns / 1e3);
    suggest_wrappers(profile);
    profile->memory = model->memory.points;
    profile->memory_count = model->memory.count;
    model->memory = (pb_memory_curve){0};
    free(ranks);
    free(places.numbers);
    pb_mark_namesakes(profile);
}

bool pb_describe_recording(sc_stream *stream, pb_phases phases, uint32_t detail_frame,
                           rp_profile *profile, sc_error *error) {
    const sc_outline *outline = sc_stream_outline(stream);
    const sc_game_facts *facts = sc_game_facts_of(sc_stream_game(stream));
    *profile = (rp_profile){.name = sc_copy_text(outline->name),
                            .frame_source = facts->frame_source,
                            .timed = facts->timed};
    if (phases.play_frames == 0) {
        pb_take_loading_as_play(&phases);
        profile->has_only_loading = true;
    }
    pb_model model;
    pb_frame_list frames = {
        .facts = facts, .model = &model, .profile = profile, .detail_frame = detail_frame};
    const pb_frame_watcher watcher = pb_watch_frames(&frames, &phases);
    const bool built = pb_model_build(stream, phases, &watcher, &model, error);
    if (built) {
        fill(&model, frames.clues, profile);
    }
    pb_model_free(&model);
    free(frames.clues);
    pb_garbage_since_free(&frames.garbage);
    return built;
}
