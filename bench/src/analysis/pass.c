#include "analysis/pass.h"

#include "analysis/fold.h"
#include "analysis/garbage.h"
#include "analysis/pacing.h"

#include <sys/param.h>

enum {
    HEADER_BYTES = 16 /* about what malloc adds to a block */
};

typedef struct pass {
    pb_model *model;
    pb_frame_watcher watcher;
    pb_frame_table table;
    pb_folder folder;
    pb_pacer pacer;

    uint32_t frame;
    bool is_covered, is_play, shows_calls;
    uint32_t rate_part;
    bool parts_go_by_calls; /* see pb_parts */
    uint64_t calls, covered_calls;

    uint64_t clock_us;
    uint64_t live_bytes;
    uint64_t known_bytes; /* live in every recorded heap */
    pb_footprint footprint;
    uint64_t pause_ns; /* in this frame */
    pb_pause longest_pause;
    uint64_t peak_bytes, peak_before_frame;
    uint64_t peak_since_point; /* of the memory curve */
} pass;

static void add_memory_point(pass *state) {
    pb_model *model = state->model;
    rp_memory_point point = {.seconds = (double)state->clock_us / 1e6,
                             .frame = RP_NO_INDEX,
                             .live_bytes = state->live_bytes,
                             .peak_bytes = state->peak_since_point};
    if (model->facts->frame_source != NULL) {
        point.frame = MIN(state->frame, model->facts->frame_end_count - 1);
    }
    pb_add_memory_point(&model->memory, point);
    state->peak_since_point = state->live_bytes;
}

static void begin_frame(pass *state) {
    const pb_phases *phases = &state->model->phases;
    state->is_covered = pb_is_covered(phases, state->frame);
    state->is_play = pb_is_play(phases, state->frame);
    state->shows_calls =
        state->watcher.take_call != NULL && state->frame == state->watcher.frame_of_calls;
    state->peak_before_frame = state->peak_bytes;
    if (state->frame == phases->first) {
        state->peak_since_point = state->live_bytes;
    }
}

/* Play starts from the last reading before it, or else from its first. */
static void note_footprint(pass *state) {
    pb_model *model = state->model;
    if (state->frame >= model->phases.play_end) {
        return;
    }
    if (state->frame < model->phases.play_first || model->footprint_at_start.resident_bytes == 0) {
        model->footprint_at_start = state->footprint;
    }
    model->footprint_at_end = state->footprint;
}

/* A sizing run's collection comes as its frame ends, so the one before play counts too. */
static void note_survivors(pass *state) {
    pb_model *model = state->model;
    if (state->longest_pause.generation != RP_GENERATIONS - 1 ||
        !model->facts->coverage.is_sizing_run || state->frame + 1 < model->phases.play_first ||
        state->frame >= model->phases.play_end) {
        return;
    }
    for (size_t i = 0; i < model->site_count; i++) {
        model->sites[i].at_last_collection = state->folder.held[i];
        if (model->sizing_collections == 0) {
            model->sites[i].at_first_collection = state->folder.held[i];
        }
    }
    model->sizing_collections++;
}

static void end_frame(pass *state) {
    pb_model *model = state->model;
    pb_frame frame = pb_fold_frame(&state->folder, &state->table, state->frame, state->live_bytes);
    frame.resident_bytes = state->footprint.resident_bytes;
    frame.pause_ns = state->pause_ns;
    frame.longest_pause = state->longest_pause;
    note_survivors(state);
    state->pause_ns = 0;
    state->longest_pause = (pb_pause){0};
    pb_frame_table_clear(&state->table);
    note_footprint(state);
    if (state->is_play) {
        model->peak_rise_bytes += state->peak_bytes - state->peak_before_frame;
    }
    if (pb_is_shown(&model->phases, state->frame)) {
        pb_pacer_add_frame(&state->pacer, &frame);
    }
    if (state->watcher.take_frame != NULL && pb_is_shown(&model->phases, state->frame)) {
        state->watcher.take_frame(state->watcher.context, &frame);
    }
    if (model->game != NULL && state->frame + 1 == model->phases.end) {
        add_memory_point(state);
    }
}

/* Gives false once the covered frames are over. */
static bool advance_to(pass *state, uint32_t frame) {
    const uint32_t end = state->model->phases.end;
    while (state->frame < MIN(frame, end)) {
        end_frame(state);
        state->frame++;
        begin_frame(state);
    }
    return frame < end;
}

static inline uint64_t counted_bytes(const pb_model *model, const pb_request_use *request) {
    const sc_role role = model->sites[model->stacks[request->stack].site].role;
    return sc_role_counts_bytes(role) ? request->bytes : 0;
}

static inline void count_allocation(pass *state, pb_request_use *request, pb_heap_use *cell) {
    cell->allocations++;
    cell->allocated_bytes += request->bytes;
    request->allocations += state->is_covered;
    request->play_allocations += state->is_play;
    state->live_bytes += counted_bytes(state->model, request);
    state->peak_bytes = MAX(state->peak_bytes, state->live_bytes);
    state->peak_since_point = MAX(state->peak_since_point, state->live_bytes);
}

static inline void count_free(pass *state, pb_request_use *request, pb_heap_use *cell) {
    cell->frees++;
    cell->freed_bytes += request->bytes;
    request->play_frees += state->is_play;
    state->live_bytes -= counted_bytes(state->model, request);
}

static inline void count_footprint(pass *state, uint64_t bytes, bool is_free) {
    if (is_free) {
        state->known_bytes -= bytes + HEADER_BYTES;
    } else {
        state->known_bytes += bytes + HEADER_BYTES;
        state->footprint.known_bytes = MAX(state->footprint.known_bytes, state->known_bytes);
    }
}

/* In a run without frames: gives whether the current call counts, and sets its part. */
static inline bool enter_rate_part(pass *state) {
    if (!state->parts_go_by_calls || !state->is_covered) {
        return false;
    }
    while (state->rate_part + 1 < PB_RATE_PARTS &&
           state->calls * PB_RATE_PARTS >= (state->rate_part + 1) * state->covered_calls) {
        state->rate_part++;
    }
    state->calls++;
    return true;
}

static inline void count_call(pass *state, uint32_t index, uint32_t thread, bool is_free) {
    pb_model *model = state->model;
    pb_request_use *request = &model->requests[index];
    const bool has_part = enter_rate_part(state);
    count_footprint(state, request->bytes, is_free);
    if (pb_site_of_request(model, index)->is_left_out) {
        return;
    }
    pb_heap_use *cell = pb_frame_table_at(&state->table, request->stack, thread);
    if (is_free) {
        count_free(state, request, cell);
    } else {
        count_allocation(state, request, cell);
    }
    if (has_part && !is_free) {
        pb_site_of_request(model, index)->pace.allocations[state->rate_part]++;
    }
    if (state->shows_calls) {
        const uint32_t site = model->stacks[request->stack].site;
        state->watcher.take_call(state->watcher.context,
                                 (rp_frame_call){site, thread, request->bytes, is_free});
    }
}

static void read_clock(pass *state, uint64_t clock_us) {
    state->clock_us = clock_us;
    if (state->is_covered &&
        pb_memory_point_is_due(&state->model->memory, (double)clock_us / 1e6)) {
        add_memory_point(state);
    }
}

static void count_pause(pass *state, const sc_entry *entry) {
    const pb_pause pause = {entry->value,
                            MIN(entry->subject & ~SC_PAUSE_INDUCED, RP_GENERATIONS - 1),
                            (entry->subject & SC_PAUSE_INDUCED) != 0};
    state->pause_ns += pause.ns;
    if (pause.ns > state->longest_pause.ns) {
        state->longest_pause = pause;
    }
    if (state->is_play) {
        rp_pauses one = {.induced = pause.is_induced, .total_ns = pause.ns, .longest_ns = pause.ns};
        one.by_generation[pause.generation] = 1;
        pb_add_pauses(&state->model->pauses, &one);
    }
}

static inline void count_entry(pass *state, const sc_entry *entry) {
    switch ((sc_entry_kind)entry->kind) {
    case SC_ENTRY_ALLOCATE:
    case SC_ENTRY_FREE:
        count_call(state, entry->subject, entry->thread, entry->kind == SC_ENTRY_FREE);
        break;
    case SC_ENTRY_CLOCK:
        read_clock(state, entry->value);
        break;
    case SC_ENTRY_ALLOCATOR_NS:
        pb_frame_table_at(&state->table, entry->subject, entry->thread)->allocator_ns +=
            entry->value;
        break;
    case SC_ENTRY_THREAD_USAGE:
        pb_frame_table_add_usage(&state->table,
                                 (pb_table_usage){entry->thread, entry->subject, entry->value});
        break;
    case SC_ENTRY_WAIT:
        pb_frame_table_add_wait(&state->table,
                                (pb_table_wait){entry->thread, entry->subject, entry->value});
        break;
    case SC_ENTRY_PROCESS_USAGE:
        state->model->run_cpu_ns += entry->subject == SC_PROCESS_CPU_NS ? entry->value : 0;
        state->table.process_faults += entry->subject != SC_PROCESS_CPU_NS ? entry->value : 0;
        if (state->is_play) {
            state->model->process_usage[entry->subject] += entry->value;
        }
        break;
    case SC_ENTRY_RESIDENT:
        state->footprint.resident_bytes = entry->value;
        break;
    case SC_ENTRY_PAUSE:
        count_pause(state, entry);
        break;
    case SC_ENTRY_LOADING:
    case SC_ENTRY_RESIZE:
    case SC_ENTRY_FRAME:
        break;
    }
}

static bool take_entries(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    pass *state = context;
    if (!advance_to(state, frame)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        count_entry(state, &entries[i]);
    }
    return true;
}

static bool take_events(void *context, uint32_t frame, const sc_event *events, size_t count) {
    pass *state = context;
    if (!advance_to(state, frame)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        count_call(state, events[i].type, events[i].thread, events[i].despawn);
    }
    return true;
}

bool pb_make_pass(pb_model *model, const pb_frame_watcher *watcher, sc_error *error) {
    pass state = {.model = model,
                  .table = pb_frame_table_create(model->stack_count),
                  .folder = pb_folder_create(model),
                  .pacer = pb_pacer_create(model),
                  .parts_go_by_calls = sc_stream_outline(model->stream)->sliced,
                  .covered_calls = sc_stream_events_before(model->stream, model->phases.end) -
                                   sc_stream_events_before(model->stream, model->phases.first)};
    if (watcher != NULL) {
        state.watcher = *watcher;
    }
    begin_frame(&state);
    const bool played = model->game != NULL
                            ? sc_game_play(model->game, take_entries, &state, error)
                            : sc_stream_play(model->stream, take_events, &state, error);
    advance_to(&state, model->phases.end);
    pb_pacer_finish(&state.pacer);
    pb_folder_free(&state.folder);
    pb_frame_table_free(&state.table);
    return played;
}
