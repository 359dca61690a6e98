#include "profile/profile.h"

#include "profile/tally.h"
#include "system/message.h"
#include "system/output.h"
#include "workload/select.h"

#include <reports/profile_files.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    WRAPPER_SIZES = 4 /* a site with fewer makes its own objects */
};

static void add_note(rp_profile *profile, char *note) {
    SC_APPEND(profile->notes, profile->note_count) = note;
}

/* Play is the covered frames less the loading at their ends, or all of them if that leaves none. */
static bool choose_frames(pb_tally *tally, const pb_profile_request *request) {
    const sc_outline *outline = tally->outline;
    const uint32_t last = outline->sliced ? outline->frame_count : tally->facts->frame_end_count;
    sc_selection part;
    if (!pb_select_frames(request->path, &request->workload, outline, &part)) {
        return false;
    }
    if (request->has_frame && outline->sliced) {
        return pb_error("%s has no frames, so --frame has nothing to show", request->path);
    }
    if (part.first >= last || (request->has_frame && (request->frame < part.first ||
                                                      request->frame >= MIN(part.end, last)))) {
        return pb_error("%s: no such frame; the profile has frames %" PRIu32 " to %" PRIu32,
                        request->path, part.first < last ? part.first : 0, MIN(part.end, last) - 1);
    }
    tally->first = tally->play_first = part.first;
    tally->end = part.end;
    tally->play_end = MIN(part.end, last);
    while (tally->play_first < tally->play_end && outline->loading[tally->play_first]) {
        tally->play_first++;
    }
    while (tally->play_end > tally->play_first && outline->loading[tally->play_end - 1]) {
        tally->play_end--;
    }
    if (tally->play_first == tally->play_end) {
        tally->play_first = part.first;
        tally->play_end = MIN(part.end, last);
        add_note(tally->profile, sc_copy_text("All of this is loading, and is profiled as play."));
    }
    return true;
}

static void add_up(pb_tally *tally) {
    rp_profile *profile = tally->profile;
    rp_play *play = &profile->play;
    for (const pb_origin *origin = tally->origins;
         origin < tally->origins + tally->facts->origin_count; origin++) {
        if (origin->site != RP_NO_INDEX) {
            rp_site *site = &profile->sites[origin->site];
            pb_use_add(&site->all, origin->all);
            pb_use_add(&site->play, origin->play);
            pb_use_add(&profile->all, origin->all);
            pb_use_add(&play->use, origin->play);
            play->system_allocations +=
                profile->places[site->place].is_system ? origin->play.allocations : 0;
        }
    }
    const double slice_seconds = tally->outline->frame_seconds;
    const double end_seconds = profile->memory[profile->memory_count - 1].seconds;
    const double start_seconds =
        profile->frame_count > 0 ? profile->frames[0].start_us / 1e6 : tally->first * slice_seconds;
    profile->seconds = fmax(0, end_seconds - start_seconds);
    play->seconds =
        fmin(tally->play_end * slice_seconds, end_seconds) - tally->play_first * slice_seconds;
}

static void find_rates(const pb_tally *tally) {
    rp_play *play = &tally->profile->play;
    const double seconds = play->seconds > 0 ? play->seconds : NAN;
    const double cpu_us = tally->cpu_us - tally->recorder_us;
    play->allocations_per_second = (double)play->use.allocations / seconds;
    play->page_faults_per_second = tally->profile->timed ? tally->faults / seconds : NAN;
    play->share_of_cpu_time =
        cpu_us > play->use.allocator_us ? play->use.allocator_us / cpu_us : NAN;
}

static int by_importance(const void *left, const void *right) {
    const rp_profile_thread *a = left;
    const rp_profile_thread *b = right;
    if (a->ends_frames != b->ends_frames) {
        return a->ends_frames ? -1 : 1;
    }
    if (a->play.allocations != b->play.allocations) {
        return a->play.allocations > b->play.allocations ? -1 : 1;
    }
    return a->number < b->number ? -1 : 1;
}

static void rank_threads(const pb_tally *tally) {
    rp_profile *profile = tally->profile;
    size_t kept = 0;
    for (size_t i = 0; i < profile->thread_count; i++) {
        const rp_profile_thread *thread = &profile->threads[i];
        if (tally->facts->has_threads &&
            (thread->ends_frames || thread->play.allocations + thread->play.frees > 0)) {
            profile->threads[kept++] = *thread;
        } else {
            free(thread->name);
        }
    }
    profile->thread_count = kept;
    if (kept > 0) {
        qsort(profile->threads, kept, sizeof *profile->threads, by_importance);
    }
}

static void suggest_wrapper(rp_profile *profile) {
    for (const rp_site *site = profile->sites; site < profile->sites + profile->site_count;
         site++) {
        const char *name = profile->places[site->place].name;
        if (2 * site->play.allocations > profile->play.use.allocations && site->caller_count > 0 &&
            site->distinct_sizes >= WRAPPER_SIZES &&
            (!site->growing_buffer || site->caller_count > 1)) {
            add_note(profile, sc_format("Most calls come from %s, in %" PRIu32 " sizes. If it "
                                        "allocates for its callers, --wrapper '%s' shows those.",
                                        name, site->distinct_sizes, name));
        }
    }
}

static rp_profile blank_profile(const pb_workload *recording, const sc_game_facts *facts) {
    const double none = facts->timed ? 0 : NAN;
    rp_profile profile = {.name = sc_copy_text(recording->outline->name),
                          .format = recording->format,
                          .frame_source = facts->frame_source,
                          .timed = facts->timed,
                          .all.allocator_us = none,
                          .play = {.use.allocator_us = none,
                                   .allocations_per_frame = NAN,
                                   .mean_frame_us = NAN,
                                   .median_frame_us = NAN,
                                   .p99_frame_us = NAN,
                                   .slowest_frame_us = NAN,
                                   .low_1_percent_fps = NAN,
                                   .allocator_us_per_frame = NAN,
                                   .worker_allocator_us_per_frame = NAN,
                                   .share_of_measured_frame = NAN,
                                   .page_faults_per_frame = NAN,
                                   .recorder_us_per_frame = NAN}};
    for (uint32_t i = 0; i < recording->outline->note_count; i++) {
        add_note(&profile, sc_copy_text(recording->outline->notes[i]));
    }
    return profile;
}

bool pb_profile_analyse(const pb_workload *recording, const pb_profile_request *request,
                        rp_profile *profile) {
    sc_recorded_game *game = sc_stream_game(recording->stream);
    *profile = (rp_profile){0};
    if (game == NULL) {
        return pb_error("%s has no stacks or times to profile: give the file that `poolbench "
                        "record` or heaptrack wrote. `poolbench info` and `tune` read this one",
                        request->path);
    }
    pb_tally tally = {game, sc_game_facts_of(game), recording->outline, .profile = profile};
    *profile = blank_profile(recording, tally.facts);
    if (!choose_frames(&tally, request)) {
        return false;
    }
    if (request->has_frame) {
        profile->detail = sc_alloc(1, sizeof *profile->detail);
        profile->detail->verdict.frame = (uint32_t)request->frame - tally.first;
    }
    tally.request_allocations = sc_alloc(tally.facts->request_count, sizeof(uint64_t));
    tally.origins = sc_alloc(tally.facts->origin_count, sizeof *tally.origins);
    for (uint32_t i = 0; i < tally.facts->origin_count; i++) {
        tally.origins[i].site = RP_NO_INDEX;
    }
    const bool played =
        pb_tally_play(&tally, request->has_frame ? (uint32_t)request->frame : RP_NO_INDEX);
    if (played) {
        add_up(&tally);
        pb_judge_frames(&tally);
        find_rates(&tally);
        pb_trace_calls(&tally);
        pb_rank_sites(&tally);
        rank_threads(&tally);
        suggest_wrapper(profile);
    }
    free(tally.origins);
    free(tally.request_allocations);
    free(tally.states);
    free(tally.usage);
    free(tally.place_numbers);
    free(tally.site_numbers);
    return played;
}

bool pb_profile(const pb_profile_request *request) {
    pb_workload_request whole = request->workload;
    whole.has_frames = false;
    whole.shows_notes = true;
    pb_workload recording;
    rp_profile profile = {0};
    bool done = pb_workload_open(request->path, &whole, &recording) &&
                pb_profile_analyse(&recording, request, &profile);
    pb_workload_close(&recording);
    done = done && pb_output_prepare(request->folder) &&
           pb_output_finish(rp_write_profile(&profile, PB_DESTINATION(request->folder))) &&
           rp_print_profile(stdout, &profile) && fflush(stdout) == 0;
    if (done) {
        pb_notice("wrote profile.html, profile.md, frames.csv, sites.csv, stacks.folded and "
                  "timeline.json in %s",
                  request->folder);
    }
    rp_profile_free(&profile);
    return done;
}
