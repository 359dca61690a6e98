#include "recording/coverage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMED = 8, /* heaps or programs in the notes */
    CALLS_OF_A_FREE = 2
};

/* A process's own report of its exit comes before its parent's, which sees a later crash. */
static sc_ending find_ending(const sc_heap *heap, uint32_t pid) {
    sc_ending found = {SC_ENDING_UNKNOWN, 0};
    for (size_t i = 0; i < heap->ending_count; i++) {
        const sc_heap_ending *seen = &heap->endings[i];
        if (pid != 0 && seen->pid == pid &&
            (seen->ending.kind != SC_ENDING_STOPPED || found.kind == SC_ENDING_UNKNOWN)) {
            found = seen->ending;
        }
    }
    return found;
}

static void list_heaps(const sc_recorded_game *game, sc_coverage *coverage) {
    const sc_heap *heap = &game->heap;
    sc_game_heap *heaps = sc_alloc(heap->named_heap_count, sizeof *heaps);
    for (size_t i = 0; i < heap->request_count; i++) {
        const sc_heap_tag *tag = sc_heap_tag_of(heap, heap->requests[i].origin);
        if (tag != NULL) {
            heaps[tag->heap].allocations += heap->allocations[i];
        }
    }
    for (uint32_t origin = 0; origin < heap->origin_count; origin++) {
        const sc_heap_tag *tag = sc_heap_tag_of(heap, origin);
        if (tag != NULL) {
            heaps[tag->heap].unmatched_frees += heap->origins[origin].unmatched_frees;
        }
    }
    coverage->heaps = heaps;
    for (size_t i = 0; i < heap->named_heap_count; i++) {
        const sc_named_heap *named = &heap->named_heaps[i];
        if (named->process == game->process) {
            heaps[i].name = heap->texts[named->name];
            heaps[i].kind = named->kind;
            heaps[coverage->heap_count++] = heaps[i];
            coverage->has_collected_heap |= named->kind == SC_HEAP_COLLECTED;
        }
    }
}

static int busiest_first(const void *left, const void *right) {
    const sc_presenter *a = left;
    const sc_presenter *b = right;
    if (a->presents != b->presents) {
        return a->presents > b->presents ? -1 : 1;
    }
    return (a->window > b->window) - (a->window < b->window);
}

static void list_presenters(const sc_heap_process *process, sc_coverage *coverage) {
    sc_id_map indexes = {0};
    for (size_t i = 0; i < process->frame_count; i++) {
        const sc_frame_end *end = &process->frames[i];
        const uint64_t key = (uint64_t)end->window << 32 | end->thread << 8 | end->source;
        bool added;
        sc_object *index = sc_id_map_put(&indexes, key, &added);
        if (added) {
            index->slot = (uint32_t)coverage->presenter_count;
            SC_APPEND(coverage->presenters, coverage->presenter_count) =
                (sc_presenter){end->source, end->window, end->thread, 0};
        }
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the first key is always added
        coverage->presenters[index->slot].presents++;
    }
    sc_id_map_free(&indexes);
    if (coverage->presenter_count > 1) {
        qsort(coverage->presenters, coverage->presenter_count, sizeof(sc_presenter), busiest_first);
    }
}

/* A helper's own malloc hides nothing of a game that is known by its frames. */
static const char *find_gap(const sc_heap *heap, const sc_heap_process *process) {
    const char *program = heap->texts[process->name];
    for (size_t i = 0; i < heap->note_count; i++) {
        const char *note = heap->texts[heap->notes[i]];
        const bool is_of_helper = process->frame_count > 0 && strstr(note, program) == NULL;
        for (sc_gap gap = 0; gap < SC_GAP_COUNT; gap++) {
            if (strstr(note, sc_gap_cause(gap)) && !(gap == SC_GAP_OWN_MALLOC && is_of_helper)) {
                return note;
            }
        }
    }
    return NULL;
}

sc_coverage sc_find_coverage(const sc_recorded_game *game) {
    const sc_heap *heap = &game->heap;
    const sc_heap_process *process = &heap->processes[game->process];
    sc_coverage coverage = {.program = heap->texts[process->name],
                            .allocations = process->allocations,
                            .gap = find_gap(heap, process),
                            .ending = find_ending(heap, process->pid),
                            .cut_off = heap->cut_off,
                            .peak_resident_bytes = process->peak_resident_bytes,
                            .escaped = heap->escaped,
                            .escaped_count = heap->escaped_count};
    memcpy(coverage.runtimes, process->runtimes, sizeof coverage.runtimes);
    list_heaps(game, &coverage);
    coverage.is_sizing_run = heap->is_sizing_run && coverage.has_collected_heap;
    list_presenters(process, &coverage);
    return coverage;
}

void sc_coverage_free(sc_coverage *coverage) {
    free(coverage->heaps);
    free(coverage->presenters);
}

static void note_ending(sc_ending ending, sc_builder *builder) {
    if (ending.kind == SC_ENDING_SIGNAL) {
        sc_builder_note(builder, "The game was ended by signal %" PRIu32 " (%s).", ending.code,
                        strsignal((uint8_t)ending.code));
    } else if (ending.kind == SC_ENDING_EXIT && ending.code != 0) {
        sc_builder_note(builder, "The game ended with status %" PRIu32 ".", ending.code);
    }
}

static void note_runtimes(const sc_coverage *coverage, sc_builder *builder) {
    for (sc_runtime runtime = 0; runtime < SC_RUNTIME_COUNT; runtime++) {
        if (sc_has_unrecorded_runtime(coverage, runtime)) {
            sc_builder_note(builder,
                            "The game loaded %s, which has a heap of its own. The objects there "
                            "are not recorded.",
                            sc_runtime_name(runtime));
        }
    }
}

static void note_escaped(const sc_coverage *coverage, sc_builder *builder) {
    sc_string names = {0};
    for (size_t i = 0; i < coverage->escaped_count && i < MOST_NAMED; i++) {
        sc_append_item(&names, ", ", "'%.64s'", coverage->escaped[i].name);
    }
    if (coverage->escaped_count > MOST_NAMED) {
        sc_append(&names, " and %zu more", coverage->escaped_count - MOST_NAMED);
    }
    if (names.length > 0) {
        sc_builder_note(builder, "The command also ran %s, which escaped recording.", names.text);
    }
    sc_string_free(&names);
}

/* The innermost calls that are no wrappers: the heap's own free, and its caller. */
static char *describe_free(sc_recorded_game *game, uint32_t origin) {
    const sc_heap *heap = &game->heap;
    sc_string calls = {0};
    size_t count = 0;
    for (uint32_t at = heap->origins[origin].stack;
         sc_is_known_call(heap, at) && count < CALLS_OF_A_FREE; at = heap->stacks[at].caller) {
        const uint32_t location = heap->stacks[at].location;
        uint32_t source = 0;
        do {
            const sc_place *place =
                sc_game_place(game, sc_place_at(&game->places, location, source));
            if (!place->is_wrapper) {
                sc_append_item(&calls, ", called by ", "%.300s", place->site);
                count++;
            }
        } while (++source < heap->locations[location].source_count && count < CALLS_OF_A_FREE);
    }
    if (count == 0) {
        sc_append(&calls, "an unknown place");
    }
    return sc_string_finish(&calls);
}

static void note_unmatched_frees(sc_recorded_game *game, sc_builder *builder) {
    const sc_heap *heap = &game->heap;
    uint64_t *totals = sc_alloc(heap->named_heap_count, sizeof *totals);
    uint32_t *busiest = sc_alloc(heap->named_heap_count, sizeof *busiest);
    for (uint32_t origin = 0; origin < heap->origin_count; origin++) {
        const sc_heap_tag *tag = sc_heap_tag_of(heap, origin);
        const uint64_t frees = heap->origins[origin].unmatched_frees;
        if (tag == NULL || heap->origins[origin].process != game->process) {
            continue;
        }
        if (totals[tag->heap] == 0 || frees > heap->origins[busiest[tag->heap]].unmatched_frees) {
            busiest[tag->heap] = origin;
        }
        totals[tag->heap] += frees;
    }
    for (size_t i = 0, named = 0; i < heap->named_heap_count && named < MOST_NAMED; i++) {
        if (totals[i] > 0) {
            char *calls = describe_free(game, busiest[i]);
            sc_builder_note(builder,
                            "Unmatched frees in the heap '%.128s' are left out: %" PRIu64
                            ". The most come from %s.",
                            heap->texts[heap->named_heaps[i].name], totals[i], calls);
            free(calls);
            named++;
        }
    }
    free(totals);
    free(busiest);
}

void sc_note_coverage(sc_recorded_game *game, sc_builder *builder) {
    const sc_coverage *coverage = &game->facts.coverage;
    note_ending(coverage->ending, builder);
    note_escaped(coverage, builder);
    note_runtimes(coverage, builder);
    note_unmatched_frees(game, builder);
    if (coverage->is_sizing_run) {
        sc_builder_note(builder, "This is a sizing run. Its collections were forced, so its frame "
                                 "times and pauses are not the game's.");
    } else if (coverage->has_collected_heap) {
        sc_builder_note(builder, "Managed objects are in no figure of live memory, growth or "
                                 "leaks: only `record --lifetimes` learns when they die.");
    }
}
