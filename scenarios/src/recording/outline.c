#include "recording/outline.h"

#include "array.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    GROWING_SHARE = 4 /* a site is a growing buffer if a quarter of its calls enlarge a block */
};

typedef struct census {
    sc_recorded_game *game;
    sc_outline *trace;
    sc_frame_counts frames;
    uint16_t *first_threads; /* of each type */
    int64_t *net_growths;    /* of each site */
    int64_t *last_steps;     /* of each site: by how many bytes its latest block replaced one */
    uint32_t *births;        /* the frame of each live block */
    size_t birth_capacity;
    uint64_t live_bytes;
    sc_entry previous;
    bool resizing;
    bool failed;
} census;

/* Shrinking counts against growing, so that a site of random sizes comes out near zero. */
static inline void count_replacement(census *c, uint32_t old, uint32_t fresh) {
    const sc_request *requests = c->game->heap.requests;
    uint64_t old_bytes = requests[old].bytes;
    uint64_t new_bytes = requests[fresh].bytes;
    uint32_t site = c->game->sites[requests[fresh].origin];
    if (c->resizing) {
        c->net_growths[site] += (new_bytes > old_bytes) - (new_bytes < old_bytes);
    } else if (c->game->sites[requests[old].origin] == site) {
        /* Containers grow by half or more; a smaller step is just the next object. Where a header
         * hides that, as Bullet's does, the steps still double. */
        const int64_t step = (int64_t)new_bytes - (int64_t)old_bytes;
        const bool doubles = step > 0 && step == 2 * c->last_steps[site];
        c->last_steps[site] = step;
        c->net_growths[site] +=
            (doubles || 3 * new_bytes >= 4 * old_bytes) - (3 * old_bytes >= 4 * new_bytes);
    }
}

static inline sc_type *type_of(census *c, sc_entry call) {
    uint32_t index = c->game->types[call.subject];
    sc_type *type = &c->trace->types[index];
    if (type->spawns == 0) {
        c->first_threads[index] = call.thread;
    } else if (call.thread != c->first_threads[index]) {
        type->traits |= SC_TRAIT_CROSSES_THREADS;
    }
    if (call.thread >= c->trace->thread_count) {
        c->trace->thread_count = call.thread + 1U;
    }
    return type;
}

/* A buffer grows by realloc, or by allocating the new block and at once freeing the old. */
static inline void count_allocation(census *c, uint32_t frame, sc_entry call) {
    sc_type *type = type_of(c, call);
    if (++type->spawns - type->despawns > type->peak_live) {
        type->peak_live++;
    }
    c->live_bytes += type->size;
    c->game->peak_live_bytes = MAX(c->game->peak_live_bytes, c->live_bytes);
    c->births[call.value] = frame;
    c->frames.spawns[frame]++;
    c->frames.lasting[frame]++;
    if (c->previous.kind == SC_ENTRY_FREE && (c->resizing || c->game->heap.coarse)) {
        count_replacement(c, c->previous.subject, call.subject);
    }
    c->resizing = false;
}

static inline void count_free(census *c, uint32_t frame, sc_entry call) {
    sc_type *type = type_of(c, call);
    type->despawns++;
    c->live_bytes -= type->size;
    c->frames.despawns[frame]++;
    uint32_t birth = c->births[call.value];
    c->frames.lasting[birth] -= frame - birth < c->frames.long_life;
    if (c->previous.kind == SC_ENTRY_ALLOCATE && !c->resizing) {
        count_replacement(c, call.subject, c->previous.subject);
    }
}

static bool count_entries(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    census *c = context;
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->kind == SC_ENTRY_ALLOCATE) {
            if (!sc_array_reserve(&c->births, &c->birth_capacity, entry->value + 1,
                                  sizeof *c->births)) {
                c->failed = true;
                return false;
            }
            count_allocation(c, frame, *entry);
        } else if (entry->kind == SC_ENTRY_FREE) {
            count_free(c, frame, *entry);
        } else if (entry->kind == SC_ENTRY_RESIZE) {
            c->resizing = true;
        } else {
            continue;
        }
        c->previous = *entry;
    }
    return true;
}

static void mark_growing_buffers(census *c) {
    sc_recorded_game *game = c->game;
    const sc_heap *heap = &game->heap;
    for (size_t site = 0; site < game->site_count; site++) {
        c->net_growths[site] *= GROWING_SHARE;
    }
    for (size_t i = 0; i < heap->request_count; i++) {
        c->net_growths[game->sites[heap->requests[i].origin]] -= (int64_t)heap->allocations[i];
    }
    for (size_t i = 0; i < heap->request_count; i++) {
        uint32_t site = game->sites[heap->requests[i].origin];
        if (heap->allocations[i] > 0 && c->net_growths[site] >= 0) {
            game->grows_buffers[site] = true;
            c->trace->types[game->types[i]].traits |= SC_TRAIT_GROWING_BUFFER;
        }
    }
}

static bool take_census(census *c, sc_error *error) {
    sc_recorded_game *game = c->game;
    c->first_threads = calloc(c->trace->type_count + 1, sizeof *c->first_threads);
    c->net_growths = calloc(game->site_count, sizeof *c->net_growths);
    c->last_steps = calloc(game->site_count, sizeof *c->last_steps);
    game->grows_buffers = calloc(game->site_count, sizeof *game->grows_buffers);
    sc_frame_counts_init(&c->frames, game->framing.frame_count);
    c->failed = c->first_threads == NULL || c->last_steps == NULL || c->net_growths == NULL ||
                game->grows_buffers == NULL;
    bool taken = !c->failed && sc_game_play(game, count_entries, c, error);
    if (c->failed) {
        taken = sc_fail(error, "out of memory");
    } else if (taken) {
        mark_growing_buffers(c);
    }
    free(c->first_threads);
    free(c->net_growths);
    free(c->last_steps);
    free(c->births);
    return taken;
}

static uint64_t *running_events(const sc_frame_counts *frames) {
    uint64_t *before = calloc((size_t)frames->frame_count + 1, sizeof *before);
    for (uint32_t frame = 0; before != NULL && frame < frames->frame_count; frame++) {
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
    census c = {
        .game = game, .trace = sc_builder_outline(builder), .previous.kind = SC_ENTRY_CLOCK};
    sc_builder_advance(builder, game->framing.frame_count - 1);
    bool counted = sc_builder_failure(builder) == NULL
                       ? take_census(&c, error)
                       : sc_fail(error, "%s: %s", game->source.path, sc_builder_failure(builder));
    *events_before = counted ? running_events(&c.frames) : NULL;
    if (*events_before == NULL) {
        sc_frame_counts_free(&c.frames);
        sc_builder_destroy(builder);
        return counted && sc_fail(error, "out of memory");
    }
    sc_mark_start_and_end(game->framing, &c.frames, builder);
    note_omissions(game, (*events_before)[c.frames.frame_count], builder);
    bool finished = sc_builder_finish_outline(builder, outline, error) &&
                    sc_outline_detect_loading(outline, &c.frames, error);
    sc_frame_counts_free(&c.frames);
    return finished;
}
