#include "recording/game.h"

#include "import/importer.h"
#include "recording/coverage.h"
#include "recording/heap_sites.h"
#include "recording/outline.h"

#include <scenarios/game_frames.h>

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

static bool choose_process(sc_recorded_game *game) {
    sc_recorded_totals best = {0};
    for (uint32_t i = 0; i < game->heap.process_count; i++) {
        const sc_heap_process *process = &game->heap.processes[i];
        const sc_loop loop = sc_loop_of(process);
        sc_recorded_totals totals = {.allocations = process->allocations,
                                     .frames = sc_frames_of_loop(&loop)};
        if (sc_is_likelier_game(&totals, &best)) {
            best = totals;
            game->process = i;
        }
    }
    return best.allocations > 0;
}

static void drop_other_processes(sc_recorded_game *game) {
    sc_heap *heap = &game->heap;
    for (size_t i = 0; i < heap->request_count; i++) {
        if (heap->origins[heap->requests[i].origin].process != game->process) {
            heap->allocations[i] = 0;
        }
    }
}

static void note_huge_blocks(const sc_heap *heap, sc_builder *builder) {
    uint64_t count = 0;
    uint64_t largest_bytes = 0;
    for (size_t i = 0; i < heap->request_count; i++) {
        if (heap->allocations[i] > 0 && heap->requests[i].bytes > SC_HEAP_MAX_TYPE_BYTES) {
            count += heap->allocations[i];
            largest_bytes = MAX(largest_bytes, heap->requests[i].bytes);
        }
    }
    if (count > 0) {
        sc_builder_note(builder,
                        "Blocks above 1 GiB: %" PRIu64 ", of up to %.1f GiB. `profile` and `check` "
                        "count them, but they are no types, and are not replayed.",
                        count, (double)largest_bytes / (1 << 30));
    }
}

static void note_other_processes(const sc_recorded_game *game, sc_builder *builder) {
    const sc_heap *heap = &game->heap;
    const sc_heap_process *busiest = NULL;
    size_t others = 0;
    for (size_t i = 0; i < heap->process_count; i++) {
        const sc_heap_process *other = &heap->processes[i];
        if (i != game->process && other->allocations > 0) {
            others++;
            if (busiest == NULL || other->allocations > busiest->allocations) {
                busiest = other;
            }
        }
    }
    if (busiest != NULL) {
        sc_builder_note(builder,
                        "This is the process '%.64s'. The recording has %zu more, of which '%.64s' "
                        "made the most allocations (%" PRIu64 "); record --process picks one.",
                        heap->texts[heap->processes[game->process].name], others,
                        heap->texts[busiest->name], busiest->allocations);
    }
}

static void add_notes(const sc_recorded_game *game, sc_builder *builder) {
    const sc_heap *heap = &game->heap;
    for (size_t i = 0; i < heap->note_count; i++) {
        sc_builder_note(builder, "%s", heap->texts[heap->notes[i]]);
    }
    note_other_processes(game, builder);
    note_huge_blocks(heap, builder);
    for (size_t i = 0; i < heap->wrapper_count; i++) {
        if (!game->places.wrapper_used[i]) {
            sc_builder_note(builder, "No allocation came through the wrapper '%.200s'.",
                            heap->texts[heap->wrappers[i]]);
        }
    }
}

/* A recording from 1.0 does not state its depth, and heaptrack has none to choose. */
static uint32_t depth_of(const sc_heap *heap) {
    if (heap->timed) {
        return heap->stack_depth;
    }
    if (heap->coarse) {
        return UINT32_MAX;
    }
    uint32_t *depths = sc_alloc(heap->stack_count, sizeof *depths);
    uint32_t deepest = 0;
    for (size_t i = 0; i < heap->stack_count; i++) {
        const uint32_t caller = heap->stacks[i].caller;
        depths[i] = caller != SC_HEAP_NONE ? depths[caller] + 1 : 1;
        deepest = depths[i] > deepest ? depths[i] : deepest;
    }
    free(depths);
    return deepest;
}

static void gather_facts(sc_recorded_game *game) {
    const sc_heap *heap = &game->heap;
    game->facts =
        (sc_game_facts){.requests = heap->requests,
                        .request_count = (uint32_t)heap->request_count,
                        .origin_count = (uint32_t)heap->origin_count,
                        .has_threads = !heap->coarse,
                        .timed = heap->timed,
                        .stack_depth = heap->stack_depth,
                        .fault_ns = heap->fault_ns,
                        .detail = {depth_of(heap), !game->places.functions.has_rust_hashes},
                        .coverage = sc_find_coverage(game)};
}

static void frame_game(sc_recorded_game *game, const sc_load_options *options,
                       sc_builder *builder) {
    sc_heap *heap = &game->heap;
    game->framing = sc_choose_framing(&heap->processes[game->process], options, builder);
    if (game->framing.source != SC_FRAME_SOURCE_COUNT) {
        game->facts.frame_source = sc_frame_source_function(game->framing.source);
        game->facts.frame_ends = heap->processes[game->process].frames;
        game->facts.frame_end_count = game->framing.frame_count - 1;
    }
}

/* Gives the builder the types, the frames' length and the notes. */
static bool interpret(sc_recorded_game *game, const sc_load_options *options, sc_builder *builder,
                      sc_error *error) {
    sc_heap *heap = &game->heap;
    for (size_t i = 0; i < options->wrapper_count; i++) {
        sc_heap_add_wrapper(heap, options->wrappers[i]);
    }
    if (heap->failure != NULL) {
        return sc_fail(error, "%s: %s", game->source.path, heap->failure);
    }
    if (!choose_process(game)) {
        return sc_fail(error, "%s: the recording holds no allocations", game->source.path);
    }
    drop_other_processes(game);
    sc_places_init(&game->places, heap, options);
    game->calls = sc_find_sites(&game->places);
    game->sites = sc_mark_heap_sites(&game->places, game->calls);
    if (game->places.is_full) {
        return sc_fail(error, "%s: the names of its call sites pass the limit of 512 MiB",
                       game->source.path);
    }
    game->site_count = game->places.count;
    uint32_t *type_sites = sc_merge_typed_sites(&game->places, game->sites);
    game->types = sc_add_site_types(&game->places, type_sites, builder);
    free(type_sites);
    gather_facts(game);
    frame_game(game, options, builder);
    add_notes(game, builder);
    sc_note_coverage(game, builder);
    return true;
}

static bool survey(sc_recorded_game *game, sc_input *input, const sc_load_options *options,
                   sc_builder *builder, sc_error *error) {
    if (!sc_source_open(&game->source, input, error)) {
        return false;
    }
    if (!sc_source_read(&game->source, &game->heap, error)) {
        return false;
    }
    return interpret(game, options, builder, error);
}

sc_recorded_game *sc_game_open(sc_source source, sc_input *input, const sc_load_options *options,
                               sc_outline *outline, uint64_t **events_before, sc_error *error) {
    sc_recorded_game *game = sc_alloc(1, sizeof *game);
    game->source = source;
    sc_builder *builder = sc_import_builder(input, options);
    if (!survey(game, input, options, builder, error)) {
        sc_builder_destroy(builder);
        sc_game_close(game);
        return NULL;
    }
    if (!sc_finish_outline(game, builder, outline, events_before, error)) {
        sc_game_close(game);
        return NULL;
    }
    return game;
}

void sc_game_close(sc_recorded_game *game) {
    if (game != NULL) {
        sc_source_close(&game->source);
        sc_places_free(&game->places);
        sc_heap_free(&game->heap);
        sc_coverage_free(&game->facts.coverage);
        free(game->framing.ends_frame);
        free(game->calls);
        free(game->sites);
        free(game->types);
        free(game->grows_buffers);
        free(game);
    }
}

const sc_game_facts *sc_game_facts_of(const sc_recorded_game *game) {
    return &game->facts;
}

const sc_place *sc_game_place(const sc_recorded_game *game, uint32_t place) {
    return &game->places.items[place];
}

size_t sc_game_calls(sc_recorded_game *game, uint32_t origin, uint32_t places[SC_MAX_CALLS],
                     sc_calls_end *end) {
    const sc_heap *heap = &game->heap;
    size_t count = 0;
    uint32_t depth = 0;
    places[0] = game->sites[origin];
    uint32_t at = heap->origins[origin].stack;
    for (; sc_is_known_call(heap, at) && count < SC_MAX_CALLS;
         at = heap->stacks[at].caller, depth++) {
        uint32_t location = heap->stacks[at].location;
        uint32_t source = 0;
        do {
            uint32_t place = sc_place_at(&game->places, location, source);
            if (count > 0) {
                places[count++] = place;
            } else if (place == game->calls[origin]) {
                count = 1;
            }
        } while (++source < heap->locations[location].source_count && count < SC_MAX_CALLS);
    }
    if (count == SC_MAX_CALLS || (heap->timed && depth >= heap->stack_depth)) {
        *end = SC_CALLS_CUT;
    } else {
        *end = at != SC_HEAP_NONE ? SC_CALLS_LOST : SC_CALLS_WHOLE;
    }
    return count > 0 ? count : 1;
}

uint32_t sc_game_type(const sc_recorded_game *game, uint32_t request) {
    return game->types[request];
}

sc_role sc_game_role(const sc_recorded_game *game, uint32_t origin) {
    const sc_heap *heap = &game->heap;
    const sc_heap_tag *tag = sc_heap_tag_of(heap, origin);
    if (heap->origins[origin].backs != 0) {
        return SC_ROLE_BACKING;
    }
    if (tag == NULL) {
        return SC_ROLE_MALLOC;
    }
    return heap->named_heaps[tag->heap].kind == SC_HEAP_ROWS ? SC_ROLE_ROWS : SC_ROLE_OBJECTS;
}

uint32_t sc_game_site(const sc_recorded_game *game, uint32_t origin) {
    return game->sites[origin];
}

bool sc_game_site_grows_buffers(const sc_recorded_game *game, uint32_t place) {
    return place < game->site_count && game->grows_buffers[place];
}

const char *sc_game_thread_name(const sc_recorded_game *game, uint32_t thread) {
    const sc_heap *heap = &game->heap;
    for (size_t i = heap->thread_name_count; i-- > 0;) {
        const sc_heap_thread_name *name = &heap->thread_names[i];
        if (name->process == game->process && name->thread == thread) {
            return heap->texts[name->text];
        }
    }
    return "";
}
