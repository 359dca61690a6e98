#include "recording/outline.h"

#include "recording/built_types.h"
#include "recording/declared_loading.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    GROWING_SHARE = 4 /* a site is a growing buffer if a quarter of its calls enlarge a block */
};

typedef struct census {
    sc_recorded_game *game;
    sc_builder *builder;
    sc_outline *outline;
    sc_declared_loading loading;
    sc_frame_counts frames;
    /* Only in a .NET game, whose loading is guessed without the mallocs of the system's libraries:
     * the runtime makes those whenever it compiles a method. */
    sc_frame_counts own_frames;
    sc_built_types built;
    uint16_t *first_threads; /* of each type */
    int64_t *net_growths;    /* of each site */
    int64_t *last_steps;     /* of each site: by how many bytes its latest block replaced one */
    uint32_t *births;        /* the frame of each live block */
    size_t birth_capacity;
    uint64_t live_bytes;
    sc_entry previous;
    bool resizing;
} census;

/* Shrinking counts against growing, so that a site of random sizes comes out near zero. */
static inline void count_replacement(census *counts, uint32_t old, uint32_t fresh) {
    const sc_request *requests = counts->game->heap.requests;
    uint64_t old_bytes = requests[old].bytes;
    uint64_t new_bytes = requests[fresh].bytes;
    uint32_t site = counts->game->sites[requests[fresh].origin];
    if (counts->resizing) {
        counts->net_growths[site] += (new_bytes > old_bytes) - (new_bytes < old_bytes);
    } else if (counts->game->sites[requests[old].origin] == site) {
        /* Containers grow by half or more; a smaller step is just the next object. Where a header
         * hides that, as Bullet's does, the steps still double. */
        const int64_t step = (int64_t)new_bytes - (int64_t)old_bytes;
        const bool doubles = step > 0 && step == 2 * counts->last_steps[site];
        counts->last_steps[site] = step;
        counts->net_growths[site] +=
            (doubles || 3 * new_bytes >= 4 * old_bytes) - (3 * old_bytes >= 4 * new_bytes);
    }
}

static inline void note_thread(census *counts, sc_entry call) {
    uint32_t index = counts->game->types[call.subject];
    sc_type *type = &counts->outline->types[index];
    if (type->spawns == 0) {
        counts->first_threads[index] = call.thread;
    } else if (call.thread != counts->first_threads[index]) {
        type->traits |= SC_TRAIT_CROSSES_THREADS;
    }
    if (call.thread >= counts->outline->thread_count) {
        counts->outline->thread_count = call.thread + 1U;
    }
}

static inline uint64_t counted_bytes(const sc_recorded_game *game, uint32_t request,
                                     uint64_t bytes) {
    return sc_role_counts_bytes(sc_game_role(game, game->heap.requests[request].origin)) ? bytes
                                                                                         : 0;
}

static inline void add_live_bytes(census *counts, uint32_t request, uint64_t bytes) {
    counts->live_bytes += counted_bytes(counts->game, request, bytes);
    counts->game->peak_live_bytes = MAX(counts->game->peak_live_bytes, counts->live_bytes);
}

static void count_without_type(census *counts, sc_entry call) {
    const uint64_t bytes = counts->game->heap.requests[call.subject].bytes;
    if (call.kind == SC_ENTRY_FREE) {
        counts->live_bytes -= counted_bytes(counts->game, call.subject, bytes);
    } else {
        add_live_bytes(counts, call.subject, bytes);
        counts->resizing = false;
    }
}

static inline bool counts_as_own(const census *counts, const sc_type *type) {
    return counts->game->facts.coverage.has_collected_heap &&
           (type->is_managed || !type->is_system);
}

/* A buffer grows by realloc, or by allocating the new block and at once freeing the old. */
static inline void count_allocation(census *counts, uint32_t frame, sc_entry call) {
    sc_type *type = &counts->outline->types[counts->game->types[call.subject]];
    note_thread(counts, call);
    type->spawns++;
    if (type->spawns - type->despawns > type->peak_live) {
        type->peak_live++;
    }
    add_live_bytes(counts, call.subject, type->size);
    counts->births[call.value] = frame;
    sc_count_spawn(&counts->frames, frame, type->size);
    if (counts_as_own(counts, type)) {
        sc_count_spawn(&counts->own_frames, frame, type->size);
    }
    if (type->lacks_lifetimes) {
        const sc_recorded_game *game = counts->game;
        sc_built_types_add(&counts->built, frame, game->types[call.subject],
                           game->sites[game->heap.requests[call.subject].origin]);
    }
    if (counts->previous.kind == SC_ENTRY_FREE && (counts->resizing || counts->game->heap.coarse)) {
        count_replacement(counts, counts->previous.subject, call.subject);
    }
    counts->resizing = false;
}

static inline void count_free(census *counts, uint32_t frame, sc_entry call) {
    sc_type *type = &counts->outline->types[counts->game->types[call.subject]];
    note_thread(counts, call);
    type->despawns++;
    counts->live_bytes -= counted_bytes(counts->game, call.subject, type->size);
    sc_count_despawn(&counts->frames, frame, counts->births[call.value], type->size);
    if (counts_as_own(counts, type)) {
        sc_count_despawn(&counts->own_frames, frame, counts->births[call.value], type->size);
    }
    if (counts->previous.kind == SC_ENTRY_ALLOCATE && !counts->resizing) {
        count_replacement(counts, call.subject, counts->previous.subject);
    }
}

static bool count_entries(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    census *counts = context;
    sc_follow_loading(&counts->loading, frame, entries, count, counts->builder);
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        if (sc_entry_is_call(entry) && counts->game->types[entry->subject] == SC_NO_TYPE) {
            count_without_type(counts, *entry);
        } else if (entry->kind == SC_ENTRY_ALLOCATE) {
            SC_RESERVE(counts->births, counts->birth_capacity, entry->value + 1);
            count_allocation(counts, frame, *entry);
        } else if (entry->kind == SC_ENTRY_FREE) {
            count_free(counts, frame, *entry);
        } else if (entry->kind == SC_ENTRY_RESIZE) {
            counts->resizing = true;
        } else {
            continue;
        }
        counts->previous = *entry;
    }
    return true;
}

static void mark_growing_buffers(census *counts) {
    sc_recorded_game *game = counts->game;
    const sc_heap *heap = &game->heap;
    for (size_t site = 0; site < game->site_count; site++) {
        counts->net_growths[site] *= GROWING_SHARE;
    }
    for (size_t i = 0; i < heap->request_count; i++) {
        counts->net_growths[game->sites[heap->requests[i].origin]] -= (int64_t)heap->allocations[i];
    }
    for (size_t i = 0; i < heap->request_count; i++) {
        uint32_t site = game->sites[heap->requests[i].origin];
        if (heap->allocations[i] > 0 && counts->net_growths[site] >= 0) {
            game->grows_buffers[site] = true;
            if (game->types[i] != SC_NO_TYPE) {
                counts->outline->types[game->types[i]].traits |= SC_TRAIT_GROWING_BUFFER;
            }
        }
    }
}

static uint64_t *frame_lengths_us(const sc_game_facts *facts) {
    if (facts->frame_source == NULL) {
        return NULL;
    }
    uint64_t *lengths_us = sc_alloc((size_t)facts->frame_end_count + 1, sizeof *lengths_us);
    for (uint32_t frame = 1; frame < facts->frame_end_count; frame++) {
        lengths_us[frame] =
            facts->frame_ends[frame].clock_us - facts->frame_ends[frame - 1].clock_us;
    }
    return lengths_us;
}

static bool take_census(census *counts, sc_error *error) {
    sc_recorded_game *game = counts->game;
    counts->first_threads = sc_alloc(counts->outline->type_count, sizeof *counts->first_threads);
    counts->net_growths = sc_alloc(game->site_count, sizeof *counts->net_growths);
    counts->last_steps = sc_alloc(game->site_count, sizeof *counts->last_steps);
    game->grows_buffers = sc_alloc(game->site_count, sizeof *game->grows_buffers);
    sc_frame_counts_init(&counts->frames, game->framing.frame_count);
    counts->frames.lengths_us = frame_lengths_us(&game->facts);
    if (game->facts.coverage.has_collected_heap) {
        sc_frame_counts_init(&counts->own_frames, game->framing.frame_count);
        counts->own_frames.lengths_us = frame_lengths_us(&game->facts);
    }
    counts->built = sc_built_types_create(game->framing.frame_count, counts->outline->type_count,
                                          game->site_count);
    const bool taken = sc_game_play(game, count_entries, counts, error);
    if (taken) {
        counts->own_frames.built_frames = sc_built_types_end(&counts->built);
        mark_growing_buffers(counts);
        sc_end_loading(&counts->loading, counts->builder);
    }
    free(counts->first_threads);
    free(counts->net_growths);
    free(counts->last_steps);
    free(counts->births);
    sc_built_types_free(&counts->built);
    return taken;
}

static uint64_t *running_events(const sc_frame_counts *frames) {
    uint64_t *before = sc_alloc((size_t)frames->frame_count + 1, sizeof *before);
    for (uint32_t frame = 0; frame < frames->frame_count; frame++) {
        before[frame + 1] = before[frame] + frames->spawns[frame] + frames->despawns[frame];
    }
    return before;
}

static void note_omissions(const sc_recorded_game *game, uint64_t events, sc_builder *builder) {
    if (game->stray_frees > 0) {
        sc_builder_note(builder,
                        "Frees of blocks that were not seen allocated are left out: %" PRIu64 ".",
                        game->stray_frees);
    }
    if (game->heap.cut_off) {
        sc_builder_note(builder,
                        "The file is cut off. It was read up to its last whole %s: %" PRIu64
                        " events.",
                        game->heap.coarse ? "line" : "part", events);
    }
}

bool sc_finish_outline(sc_recorded_game *game, sc_builder *builder, sc_outline *outline,
                       uint64_t **events_before, sc_error *error) {
    census counts = {.game = game,
                     .builder = builder,
                     .outline = sc_builder_outline(builder),
                     .previous.kind = SC_ENTRY_CLOCK};
    sc_builder_advance(builder, game->framing.frame_count - 1);
    const char *failure = sc_builder_failure(builder);
    const bool counted = failure == NULL ? take_census(&counts, error)
                                         : sc_fail(error, "%s: %s", game->source.path, failure);
    if (!counted) {
        sc_frame_counts_free(&counts.frames);
        sc_frame_counts_free(&counts.own_frames);
        sc_builder_destroy(builder);
        return false;
    }
    *events_before = running_events(&counts.frames);
    sc_mark_start_and_end(game->framing, &counts.frames, builder);
    note_omissions(game, (*events_before)[counts.frames.frame_count], builder);
    bool finished = sc_builder_finish_outline(builder, outline, error);
    if (finished) {
        const bool is_dotnet = game->facts.coverage.has_collected_heap;
        finished = sc_outline_detect_loading(
            outline, is_dotnet ? &counts.own_frames : &counts.frames, error);
    }
    sc_frame_counts_free(&counts.own_frames);
    sc_frame_counts_free(&counts.frames);
    return finished;
}
