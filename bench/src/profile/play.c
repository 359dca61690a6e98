#include "profile/play.h"

#include "analysis/shares.h"
#include "profile/units.h"

#include <reports/statistics.h>

#include <stdlib.h>

/* Workers matter from this much of the frame, if that is also more than the frame's own part. */
static const double least_worker_share = 0.01;

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static int shortest_first(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void describe_frame_times(const rp_profile_frame *frames, size_t count, rp_play *play) {
    double *times_us = sc_alloc(count, sizeof *times_us);
    size_t slowest = 0;
    for (size_t i = 0; i < count; i++) {
        times_us[i] = frames[i].frame_us;
        slowest = times_us[i] > times_us[slowest] ? i : slowest;
    }
    qsort(times_us, count, sizeof *times_us, shortest_first);
    const size_t slow_count = (count + 99) / 100;
    double slow_us = 0;
    for (size_t i = count - slow_count; i < count; i++) {
        slow_us += times_us[i];
    }
    play->low_1_percent_fps = ratio(1e6 * (double)slow_count, slow_us);
    play->slowest_frame = frames[slowest].number;
    play->slowest_frame_us = times_us[count - 1];
    play->median_frame_us = rp_quantile(times_us, count, 0.5);
    play->p99_frame_us = rp_quantile(times_us, count, 0.99);
    free(times_us);
}

rp_play pb_describe_frames(const rp_profile_frame *frames, size_t count) {
    rp_profile_frame sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.allocations += frames[i].allocations;
        sum.frame_us += frames[i].frame_us;
        sum.allocator_us += frames[i].allocator_us;
        sum.worker_allocator_us += frames[i].worker_allocator_us;
        sum.page_faults += frames[i].page_faults;
        sum.worker_page_faults += frames[i].worker_page_faults;
        sum.gc_pause_us += frames[i].gc_pause_us;
        sum.recorder_us += frames[i].recorder_us;
    }
    rp_play play = {.frame_count = (uint32_t)count,
                    .seconds = sum.frame_us / 1e6,
                    .allocations_per_frame = ratio((double)sum.allocations, (double)count),
                    .mean_frame_us = ratio(sum.frame_us, (double)count),
                    .start_resident_bytes = NAN,
                    .end_resident_bytes = NAN,
                    .median_frame_us = NAN,
                    .p99_frame_us = NAN,
                    .slowest_frame_us = NAN,
                    .low_1_percent_fps = NAN,
                    .allocator_us_per_frame = ratio(sum.allocator_us, (double)count),
                    .worker_allocator_us_per_frame = ratio(sum.worker_allocator_us, (double)count),
                    .share_of_measured_frame = ratio(sum.allocator_us, sum.frame_us),
                    .page_faults_per_frame = ratio(sum.page_faults, (double)count),
                    .worker_page_faults_per_frame = ratio(sum.worker_page_faults, (double)count),
                    .gc_pause_us_per_frame = ratio(sum.gc_pause_us, (double)count),
                    .workers_matter = sum.worker_allocator_us >
                                      fmax(sum.allocator_us, least_worker_share * sum.frame_us),
                    .recorder_us_per_frame = ratio(sum.recorder_us, (double)count)};
    if (count > 0) {
        play.first_frame = frames[0].number;
        play.last_frame = frames[count - 1].number;
        describe_frame_times(frames, count, &play);
    }
    return play;
}

static void add_up_sites(const pb_model *model, rp_play *play) {
    for (size_t i = 0; i < model->site_count; i++) {
        const pb_site *site = &model->sites[i];
        if (sc_role_counts_bytes(site->role)) {
            play->start_live_bytes += (uint64_t)site->at_start.bytes;
            play->end_live_bytes += (uint64_t)site->at_end.bytes;
        }
        if (sc_role_is_reported(site->role) && site->form == SC_FORM_NONE) {
            play->reported_allocations += site->play.allocations;
        }
        if (site->is_system && site->form == SC_FORM_NONE && sc_role_counts_blocks(site->role)) {
            play->system_allocations += site->play.allocations;
        }
    }
}

static void find_resident(const pb_model *model, rp_play *play) {
    if (model->footprint_at_start.resident_bytes > 0) {
        play->start_resident_bytes = (double)model->footprint_at_start.resident_bytes;
        play->end_resident_bytes = (double)model->footprint_at_end.resident_bytes;
    }
}

static void find_rates(const pb_model *model, bool timed, rp_play *play) {
    const uint64_t *used = model->process_usage;
    const double faults = (double)(used[SC_PROCESS_MINOR_FAULTS] + used[SC_PROCESS_MAJOR_FAULTS]);
    play->allocations_per_second = ratio((double)play->use.allocations, play->seconds);
    play->page_faults_per_second = pb_if_timed(timed, ratio(faults, play->seconds));
    play->share_of_cpu_time = pb_share_of_cpu(model, (double)model->play.allocator_ns);
    play->awaited_us_per_frame = ratio(pb_timed_us(timed, model->awaited_ns), play->frame_count);
    play->core_wait_share = pb_core_wait_share(model);
    play->page_fault_us_per_frame =
        play->page_faults_per_frame * (double)model->facts->fault_ns / 1e3;
    play->can_show_leaks = model->phases.play_frames >= PB_LEAK_PARTS;
}

/* A game may load in the middle of play. */
static rp_play describe_played_frames(const rp_profile *profile) {
    rp_profile_frame *played = sc_alloc(profile->frame_count, sizeof *played);
    size_t count = 0;
    for (size_t i = 0; i < profile->frame_count; i++) {
        if (!profile->frames[i].loading) {
            played[count++] = profile->frames[i];
        }
    }
    const rp_play play = pb_describe_frames(played, count);
    free(played);
    return play;
}

void pb_describe_play(const pb_model *model, rp_profile *profile) {
    const pb_phases *phases = &model->phases;
    const double end_seconds = model->memory.points[model->memory.count - 1].seconds;
    if (profile->frame_count > 0) {
        profile->play = describe_played_frames(profile);
        profile->seconds = fmax(0, end_seconds - profile->frames[0].start_us / 1e6);
    } else {
        const double slice_seconds = sc_stream_outline(model->stream)->frame_seconds;
        const double play_end_seconds = fmin(phases->play_end * slice_seconds, end_seconds);
        profile->play = pb_describe_frames(NULL, 0);
        const uint32_t loading_slices = phases->play_end - phases->play_frames;
        profile->play.seconds = play_end_seconds - loading_slices * slice_seconds;
        profile->seconds = fmax(0, end_seconds - phases->first * slice_seconds);
    }
    profile->all = pb_reported_use(profile->timed, &model->all);
    profile->peak_live_bytes = pb_peak_live_bytes(&model->memory);
    profile->play.use = pb_reported_use(profile->timed, &model->play);
    add_up_sites(model, &profile->play);
    find_resident(model, &profile->play);
    find_rates(model, profile->timed, &profile->play);
}
