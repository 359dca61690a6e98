/* Follows a recording's entries, frame by frame. */
#include "profile/tally.h"

#include "system/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct follower {
    pb_tally *tally;
    rp_profile *profile;
    uint32_t detail_frame;
    double untimed; /* 0, or NAN if calls were not timed: what each time starts from */

    uint32_t frame;
    uint32_t own_thread;
    bool covered, in_play;
    rp_profile_frame now;
    uint64_t own_usage[SC_THREAD_USAGE_COUNT];
    uint32_t *touched; /* the sites of this frame */
    size_t touched_count;
    rp_frame_site *ranked;
    size_t ranked_room;

    uint64_t live_bytes, recent_peak_bytes;
    double clock_us, next_point_us, point_step_us;
} follower;

int pb_by_frame_cost(const void *left, const void *right) {
    const rp_frame_site *a = left;
    const rp_frame_site *b = right;
    const double a_us = a->allocator_us + a->worker_allocator_us;
    const double b_us = b->allocator_us + b->worker_allocator_us;
    if (a_us > b_us || a_us < b_us) {
        return a_us > b_us ? -1 : 1;
    }
    if (a->allocations != b->allocations) {
        return a->allocations > b->allocations ? -1 : 1;
    }
    return (a->site > b->site) - (a->site < b->site);
}

/* When the points run out, every other one goes, and they come half as often. */
static void add_memory_point(follower *f) {
    rp_profile *profile = f->profile;
    if (profile->memory_count == RP_MEMORY_POINTS) {
        profile->memory_count /= 2;
        for (size_t i = 0; i < profile->memory_count; i++) {
            const uint64_t earlier_peak = profile->memory[2 * i].peak_bytes;
            profile->memory[i] = profile->memory[2 * i + 1];
            profile->memory[i].peak_bytes = MAX(earlier_peak, profile->memory[i].peak_bytes);
        }
        f->point_step_us *= 2;
    }
    const uint32_t last = f->tally->facts->frame_end_count - 1;
    profile->memory[profile->memory_count++] = (rp_memory_point){
        f->clock_us / 1e6, profile->frame_source != NULL ? MIN(f->frame, last) : RP_NO_INDEX,
        f->live_bytes, f->recent_peak_bytes};
    profile->peak_live_bytes = MAX(profile->peak_live_bytes, f->recent_peak_bytes);
    f->recent_peak_bytes = f->live_bytes;
    f->next_point_us = f->clock_us + f->point_step_us;
}

/* Notes each site's live bytes where play starts and where each part of it ends. */
static void weigh_sites(follower *f) {
    const pb_tally *tally = f->tally;
    const uint64_t frames = tally->play_end - tally->play_first;
    for (size_t part = 0; part <= PB_GROWTH_PARTS; part++) {
        if (f->frame != tally->play_first + frames * part / PB_GROWTH_PARTS) {
            continue;
        }
        for (size_t i = 0; i < f->profile->site_count; i++) {
            pb_site_state *state = &tally->states[i];
            state->bytes_at[part] = state->live_bytes;
            state->blocks_at_start = part == 0 ? state->live_blocks : state->blocks_at_start;
            f->profile->sites[i].growth_blocks = state->live_blocks - state->blocks_at_start;
        }
        *(part == 0 ? &f->profile->play.start_live_bytes : &f->profile->play.end_live_bytes) =
            f->live_bytes;
    }
}

static void begin_frame(follower *f) {
    const pb_tally *tally = f->tally;
    f->covered = f->frame >= tally->first && f->frame < tally->end;
    f->in_play = f->frame >= tally->play_first && f->frame < tally->play_end;
    if (f->frame < tally->facts->frame_end_count) {
        f->own_thread = tally->facts->frame_ends[f->frame].thread;
    }
    f->now = (rp_profile_frame){f->frame, !f->in_play, .allocator_us = f->untimed,
                                .worker_allocator_us = f->untimed};
    memset(f->own_usage, 0, sizeof f->own_usage);
    f->recent_peak_bytes = f->frame == tally->first ? f->live_bytes : f->recent_peak_bytes;
    weigh_sites(f);
}

static rp_profile_thread *thread_of(const follower *f, uint32_t number) {
    rp_profile *profile = f->profile;
    while (profile->thread_count <= number) {
        const uint32_t next = (uint32_t)profile->thread_count;
        SC_APPEND(profile->threads, profile->thread_count) =
            (rp_profile_thread){next, sc_copy_text(sc_game_thread_name(f->tally->game, next)),
                                .play.allocator_us = f->untimed};
    }
    return &profile->threads[number];
}

static void keep_frame(follower *f) {
    rp_profile *profile = f->profile;
    const sc_frame_end *ends = f->tally->facts->frame_ends;
    const uint64_t *used = f->own_usage;
    rp_profile_frame *now = &f->now;
    const double own_us = (double)(used[SC_THREAD_RECORDER_NS] + used[SC_THREAD_STALLED_NS]) / 1e3;
    const double ran_us = (double)(used[SC_THREAD_CPU_NS] + used[SC_THREAD_STALLED_NS]) / 1e3;
    now->start_us = f->frame > 0 ? (double)ends[f->frame - 1].clock_us : 0;
    const double length_us = (double)ends[f->frame].clock_us - now->start_us;
    /* The recorder's cost is an estimate, which must leave room for what was measured. */
    now->recorder_us = fmax(0, fmin(own_us, length_us - now->allocator_us)) + f->untimed;
    now->frame_us = length_us - (profile->timed ? now->recorder_us : 0);
    now->page_faults =
        (double)(used[SC_THREAD_MINOR_FAULTS] + used[SC_THREAD_MAJOR_FAULTS]) + f->untimed;
    now->live_bytes = f->live_bytes;
    now->first_site = (uint32_t)profile->frame_site_count;
    now->site_count = (uint32_t)MIN(f->touched_count, RP_FRAME_SITES);
    for (size_t i = 0; i < now->site_count; i++) {
        SC_APPEND(profile->frame_sites, profile->frame_site_count) = f->ranked[i];
    }
    f->tally->usage[profile->frame_count] =
        (pb_frame_usage){fmax(0, length_us - ran_us) + f->untimed,
                         (double)used[SC_THREAD_PRESENTING_NS] / 1e3 + f->untimed,
                         used[SC_THREAD_PREEMPTIONS] > 0 && used[SC_THREAD_WAITS] == 0};
    profile->frames[profile->frame_count++] = *now;
    thread_of(f, f->own_thread)->ends_frames |= profile->timed;
    if (f->frame == f->detail_frame && profile->detail != NULL) {
        profile->detail->site_count = f->touched_count;
        profile->detail->sites = memcpy(sc_alloc(f->touched_count, sizeof *f->ranked), f->ranked,
                                        f->touched_count * sizeof *f->ranked);
    }
}

static void end_frame(follower *f) {
    const bool is_frame = f->covered && f->frame < f->tally->facts->frame_end_count;
    while (f->ranked_room <= f->touched_count) {
        SC_APPEND(f->ranked, f->ranked_room) = (rp_frame_site){0};
    }
    for (size_t i = 0; i < f->touched_count; i++) {
        pb_site_state *state = &f->tally->states[f->touched[i]];
        rp_site *site = &f->profile->sites[f->touched[i]];
        state->touched = false;
        f->ranked[i] = state->now;
        if (is_frame && f->in_play) {
            site->own_thread_us += state->now.allocator_us;
            site->active_frames += state->now.allocations > 0;
            site->most_in_a_frame = MAX(site->most_in_a_frame, state->now.allocations);
        }
    }
    if (is_frame) {
        qsort(f->ranked, f->touched_count, sizeof *f->ranked, pb_by_frame_cost);
        keep_frame(f);
    }
    if (f->frame + 1 == f->tally->end) {
        add_memory_point(f);
    }
    f->touched_count = 0;
    f->frame++;
    begin_frame(f);
}

/* Counts a use at its origin, its thread and its site's share of the frame. */
static inline rp_frame_site *count_use(follower *f, pb_origin *origin, uint32_t thread,
                                       rp_heap_use use) {
    pb_site_state *state = &f->tally->states[origin->site];
    if (!state->touched) {
        state->touched = true;
        state->now = (rp_frame_site){origin->site, 0, 0, f->untimed, f->untimed};
        SC_APPEND(f->touched, f->touched_count) = origin->site;
    }
    pb_use_add(&origin->all, use);
    if (f->in_play) {
        pb_use_add(&origin->play, use);
        pb_use_add(&thread_of(f, thread)->play, use);
    }
    return &state->now;
}

static inline pb_origin *origin_of(pb_tally *tally, uint32_t index) {
    if (tally->origins[index].site == RP_NO_INDEX) {
        pb_tally_site(tally, index);
    }
    return &tally->origins[index];
}

static inline void follow_call(follower *f, const sc_entry *entry) {
    pb_tally *tally = f->tally;
    const sc_request request = tally->facts->requests[entry->subject];
    const bool frees = entry->kind == SC_ENTRY_FREE;
    const int64_t change = frees ? -(int64_t)request.bytes : request.bytes;
    pb_origin *origin = origin_of(tally, request.origin);
    tally->states[origin->site].live_bytes += change;
    tally->states[origin->site].live_blocks += frees ? -1 : 1;
    f->live_bytes += (uint64_t)change;
    f->recent_peak_bytes = MAX(f->recent_peak_bytes, f->live_bytes);
    if (!f->covered) {
        return;
    }
    const rp_heap_use use = {!frees, frees, frees ? 0 : request.bytes, 0};
    rp_frame_site *share = count_use(f, origin, entry->thread, use);
    share->allocations += !frees;
    share->allocated_bytes += use.allocated_bytes;
    f->now.allocations += !frees;
    f->now.frees += frees;
    f->now.allocated_bytes += use.allocated_bytes;
    tally->request_allocations[entry->subject] += !frees;
    rp_frame_detail *detail = f->profile->detail;
    if (f->frame == f->detail_frame && detail != NULL && detail->call_count < RP_FRAME_CALLS) {
        SC_APPEND(detail->calls, detail->call_count) =
            (rp_frame_call){origin->site, entry->thread, request.bytes, frees};
    }
}

static void follow_usage(follower *f, const sc_entry *entry) {
    pb_tally *tally = f->tally;
    const bool own = entry->thread == f->own_thread;
    const double us = (double)entry->value / 1e3;
    if (entry->kind == SC_ENTRY_ALLOCATOR_NS) {
        rp_frame_site *share = count_use(f, origin_of(tally, entry->subject), entry->thread,
                                         (rp_heap_use){.allocator_us = us});
        *(own ? &share->allocator_us : &share->worker_allocator_us) += us;
        *(own ? &f->now.allocator_us : &f->now.worker_allocator_us) += us;
    } else if (entry->kind == SC_ENTRY_THREAD_USAGE) {
        f->own_usage[entry->subject] += own ? entry->value : 0;
        tally->recorder_us += f->in_play && entry->subject == SC_THREAD_RECORDER_NS ? us : 0;
    } else if (entry->kind == SC_ENTRY_PROCESS_USAGE && f->in_play) {
        tally->cpu_us += entry->subject == SC_PROCESS_CPU_NS ? us : 0;
        tally->faults += entry->subject == SC_PROCESS_CPU_NS ? 0 : (double)entry->value;
    }
}

static bool follow(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    follower *f = context;
    while (f->frame < MIN(frame, f->tally->end)) {
        end_frame(f);
    }
    for (const sc_entry *entry = entries; frame < f->tally->end && entry < entries + count;
         entry++) {
        if (entry->kind <= SC_ENTRY_FREE) {
            follow_call(f, entry);
        } else if (entry->kind == SC_ENTRY_CLOCK) {
            f->clock_us = (double)entry->value;
            if (f->covered && f->clock_us >= f->next_point_us) {
                add_memory_point(f);
            }
        } else if (f->covered) {
            follow_usage(f, entry);
        }
    }
    return frame < f->tally->end;
}

bool pb_tally_play(pb_tally *tally, uint32_t detail_frame) {
    rp_profile *profile = tally->profile;
    follower f = {tally, profile, detail_frame, profile->timed ? 0 : NAN, .point_step_us = 100};
    const size_t frames = profile->frame_source != NULL ? tally->end - tally->first : 0;
    profile->frames = sc_alloc(frames, sizeof *profile->frames);
    tally->usage = sc_alloc(frames, sizeof *tally->usage);
    profile->memory = sc_alloc(RP_MEMORY_POINTS, sizeof *profile->memory);
    begin_frame(&f);
    sc_error error;
    const bool played = sc_game_play(tally->game, follow, &f, &error);
    while (f.frame < tally->end) {
        end_frame(&f);
    }
    free(f.touched);
    free(f.ranked);
    return played || pb_error("%s", error.message);
}
