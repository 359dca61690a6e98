/* Replays the game's log into the builder. */
#include "recording/frames.h"
#include "recording/sites.h"

#include <scenarios/recorded_totals.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    FREED = SC_HEAP_NONE >> 1 /* as an allocation's request */
};

typedef struct replay {
    const sc_heap *heap;
    const sc_heap_process *process;
    sc_builder *builder;
    sc_request_use *uses;
    uint32_t *requests; /* of each allocation */
    uint32_t *slots;
    uint32_t allocation_count;
    uint32_t thread;
    sc_framing framing;
    double now_us;
    double event_us; /* how long each event takes, where the clock is too coarse to say */
    double frame_end_us;
} replay;

static const sc_heap_process *choose_game(const sc_heap *heap) {
    const sc_heap_process *game = NULL;
    sc_recorded_totals best = {0};
    for (size_t i = 0; i < heap->process_count; i++) {
        const sc_heap_process *process = &heap->processes[i];
        sc_recorded_totals totals = {.allocations = process->allocation_count,
                                     .frames =
                                         process->frame_counts[sc_likeliest_frame_source(process)]};
        if (sc_is_likelier_game(&totals, &best)) {
            best = totals;
            game = process;
        }
    }
    return game;
}

/* Gives the number of blocks that are too large, which then belong to no used request. */
static uint32_t count_requests(replay *r) {
    uint32_t count = 0;
    uint32_t too_large = 0;
    for (size_t i = 0; i < r->process->log_length; i++) {
        if (sc_heap_entry_kind(r->process->log[i]) == SC_HEAP_ALLOCATE) {
            uint32_t request = sc_heap_entry_value(r->process->log[i]);
            bool fits = r->heap->requests[request].bytes <= SC_HEAP_MAX_BLOCK_BYTES;
            r->requests[count++] = request;
            r->uses[request].count += fits;
            too_large += !fits;
        }
    }
    return too_large;
}

/* Spreads the events from `at` to the next reading of the clock evenly over that time. */
static void spread_events(replay *r, size_t at) {
    size_t end = at;
    while (end < r->process->log_length &&
           sc_heap_entry_kind(r->process->log[end]) != SC_HEAP_CLOCK) {
        end++;
    }
    r->event_us = end < r->process->log_length
                      ? sc_heap_entry_value(r->process->log[end]) / (double)(end - at + 1)
                      : 0;
}

static void follow_clock(replay *r) {
    r->now_us += r->event_us;
    if (r->framing.source == SC_FRAME_SOURCE_COUNT && r->now_us >= r->frame_end_us) {
        uint64_t frames = (uint64_t)((r->now_us - r->frame_end_us) / r->framing.frame_us) + 1;
        sc_builder_advance(r->builder, frames);
        r->frame_end_us += (double)frames * r->framing.frame_us;
    }
}

static void allocate(replay *r, uint32_t request) {
    follow_clock(r);
    if (r->uses[request].count > 0) {
        r->slots[r->allocation_count] =
            sc_builder_spawn(r->builder, r->uses[request].type, r->thread);
    }
    r->allocation_count++;
}

static bool release(replay *r, uint32_t allocation) {
    uint32_t request = r->requests[allocation];
    if (request == FREED) {
        return false;
    }
    follow_clock(r);
    if (r->uses[request].count > 0) {
        sc_builder_despawn(r->builder, r->uses[request].type, r->slots[allocation], r->thread);
    }
    r->requests[allocation] = FREED;
    return true;
}

static bool replay_log(replay *r, sc_error *error) {
    uint64_t clock_us = 0;
    r->frame_end_us = r->framing.frame_us;
    for (size_t i = 0; i < r->process->log_length && sc_builder_failure(r->builder) == NULL; i++) {
        sc_heap_entry kind = sc_heap_entry_kind(r->process->log[i]);
        uint32_t value = sc_heap_entry_value(r->process->log[i]);
        if (r->heap->coarse &&
            (i == 0 || sc_heap_entry_kind(r->process->log[i - 1]) == SC_HEAP_CLOCK)) {
            spread_events(r, i);
        }
        if (kind == SC_HEAP_ALLOCATE) {
            allocate(r, value);
        } else if (kind == SC_HEAP_FREE && !release(r, value)) {
            return sc_fail(error, "the recording is damaged: a block is freed twice");
        } else if (kind == SC_HEAP_THREAD) {
            r->thread = value % SC_MAX_THREADS;
        } else if (kind == SC_HEAP_CLOCK) {
            clock_us += value;
            r->now_us = (double)clock_us;
        } else if (kind == SC_HEAP_FRAME && value == r->framing.source) {
            sc_builder_advance(r->builder, 1);
        }
    }
    return sc_builder_failure(r->builder) == NULL ||
           sc_fail(error, "%s", sc_builder_failure(r->builder));
}

static void note_other_processes(const replay *r) {
    const sc_heap_process *busiest = NULL;
    size_t others = 0;
    for (size_t i = 0; i < r->heap->process_count; i++) {
        const sc_heap_process *other = &r->heap->processes[i];
        if (other != r->process && other->allocation_count > 0) {
            others++;
            if (busiest == NULL || other->allocation_count > busiest->allocation_count) {
                busiest = other;
            }
        }
    }
    if (busiest != NULL) {
        sc_builder_note(r->builder,
                        "This is the process '%.64s'. The recording has %zu more, of which '%.64s' "
                        "made the most allocations (%" PRIu32 "); record --process picks one.",
                        r->heap->texts[r->process->name], others, r->heap->texts[busiest->name],
                        busiest->allocation_count);
    }
}

static void note_omissions(const replay *r, const sc_places *places, uint32_t too_large) {
    note_other_processes(r);
    if (r->heap->full) {
        sc_builder_note(r->builder, "Only the start was read, up to the limit of %d events.",
                        SC_MAX_EVENTS);
    }
    if (too_large > 0) {
        sc_builder_note(r->builder, "Blocks above 1 GiB are left out: %" PRIu32 ".", too_large);
    }
    if (r->process->stray_frees > 0) {
        sc_builder_note(r->builder,
                        "Frees of blocks that were not seen allocated are left out: %" PRIu64 ".",
                        r->process->stray_frees);
    }
    for (size_t i = 0; i < r->heap->wrapper_count; i++) {
        if (!places->wrapper_used[i]) {
            sc_builder_note(r->builder, "No allocation came through the wrapper '%.200s'.",
                            r->heap->texts[r->heap->wrappers[i]]);
        }
    }
}

static bool build(replay *r, sc_places *places, const sc_load_options *options, sc_error *error) {
    if (!sc_places_init(places, r->heap) || r->uses == NULL || r->requests == NULL ||
        r->slots == NULL) {
        return sc_fail(error, "out of memory");
    }
    uint32_t too_large = count_requests(r);
    if (!sc_find_sites(places, r->uses) ||
        !sc_add_site_types(places, r->process, r->requests, r->uses, r->builder) ||
        !sc_choose_framing(r->process, options, r->builder, &r->framing)) {
        return sc_fail(error, "out of memory");
    }
    if (!replay_log(r, error)) {
        return false;
    }
    sc_mark_start_and_end(r->framing, r->builder);
    note_omissions(r, places, too_large);
    return true;
}

bool sc_heap_build(const sc_heap *heap, const sc_load_options *options, sc_builder *builder,
                   sc_error *error) {
    if (heap->failure != NULL) {
        return sc_fail(error, "%s", heap->failure);
    }
    replay r = {.heap = heap, .process = choose_game(heap), .builder = builder};
    if (r.process == NULL) {
        return sc_fail(error, "the recording holds no allocations");
    }
    r.uses = calloc(heap->request_count, sizeof *r.uses);
    r.requests = calloc(r.process->allocation_count, sizeof *r.requests);
    r.slots = calloc(r.process->allocation_count, sizeof *r.slots);
    sc_places places;
    bool built = build(&r, &places, options, error);
    sc_places_free(&places);
    free(r.uses);
    free(r.requests);
    free(r.slots);
    return built;
}
