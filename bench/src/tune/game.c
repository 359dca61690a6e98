#include "tune/game.h"

#include "system/memory.h"
#include "tune/site_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool same_workload(const sc_trace *a, const sc_trace *b) {
    if (a->event_count != b->event_count || a->type_count != b->type_count) {
        return false;
    }
    for (uint32_t t = 0; t < a->type_count; t++) {
        if (strcmp(a->types[t].name, b->types[t].name) != 0) {
            return false;
        }
    }
    return sc_trace_hash(a) == sc_trace_hash(b);
}

static void adopt_earlier_names(const pb_game *game, sc_trace *trace) {
    pb_known_type *known = NULL;
    size_t count = 0;
    for (size_t run = 0; run < game->run_count; run++) {
        const sc_trace *earlier = &game->runs[run].trace;
        known = pb_resize(known, count + earlier->type_count + 1, sizeof *known);
        for (const sc_type *type = earlier->types; type < earlier->types + earlier->type_count;
             type++) {
            known[count++] = (pb_known_type){type->name, type->site, type->size};
        }
    }
    pb_adopt_site_names(trace, known, count);
    free(known);
}

const pb_playthrough *pb_game_add_run(pb_game *game, const char *label, sc_trace *trace) {
    adopt_earlier_names(game, trace);
    for (size_t i = 0; i < game->run_count; i++) {
        if (same_workload(&game->runs[i].trace, trace)) {
            sc_trace_free(trace);
            return &game->runs[i];
        }
    }
    game->runs = pb_resize(game->runs, game->run_count + 1, sizeof *game->runs);
    pb_playthrough_init(&game->runs[game->run_count++], label, trace);
    return NULL;
}

typedef struct sighting {
    const sc_type *type;
    size_t run;
    uint32_t index;
} sighting;

static int by_name_then_run(const void *left, const void *right) {
    const sighting *a = left;
    const sighting *b = right;
    const int order = strcmp(a->type->name, b->type->name);
    return order != 0 ? order : (a->run > b->run) - (a->run < b->run);
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* A size that was given beats one that was assumed. */
static void merge_size(pb_game_type *into, const sc_type *type) {
    sc_type *merged = &into->merged;
    const bool had_size = (merged->traits & SC_TRAIT_SIZE_ASSUMED) == 0;
    const bool has_size = (type->traits & SC_TRAIT_SIZE_ASSUMED) == 0;
    if (had_size == has_size) {
        into->sizes_differ |= merged->size != type->size;
        merged->size = larger(merged->size, type->size);
    } else if (has_size) {
        merged->size = type->size;
        merged->traits &= ~(uint32_t)SC_TRAIT_SIZE_ASSUMED;
    }
}

static void merge(pb_game_type *into, const sc_type *type) {
    sc_type *merged = &into->merged;
    merge_size(into, type);
    merged->traits |= type->traits & ~(uint32_t)SC_TRAIT_SIZE_ASSUMED;
    merged->cap = merged->cap == 0 || type->cap == 0 ? 0 : larger(merged->cap, type->cap);
    merged->origin = type->origin > merged->origin ? type->origin : merged->origin;
    merged->cost_ns = fmax(merged->cost_ns, type->cost_ns);
    merged->spawns += type->spawns;
    merged->despawns += type->despawns;
    merged->peak_live = larger(merged->peak_live, type->peak_live);
}

static void add_sighting(pb_game *game, const sighting *seen) {
    const size_t known = game->type_count;
    if (known > 0 && strcmp(game->types[known - 1].merged.name, seen->type->name) == 0) {
        merge(&game->types[known - 1], seen->type);
    } else {
        uint32_t *in_run = pb_alloc(game->run_count, sizeof *in_run);
        for (size_t run = 0; run < game->run_count; run++) {
            in_run[run] = PB_ABSENT;
        }
        game->types[game->type_count++] = (pb_game_type){.merged = *seen->type, .in_run = in_run};
    }
    pb_game_type *type = &game->types[game->type_count - 1];
    type->in_run[seen->run] = seen->index;
    type->demand = larger(type->demand, game->runs[seen->run].demands[seen->index].objects);
    type->lower_bound |= game->runs[seen->run].trace.lower_bound;
}

void pb_game_match_types(pb_game *game) {
    size_t total = 0;
    for (size_t run = 0; run < game->run_count; run++) {
        total += game->runs[run].trace.type_count;
    }
    sighting *sightings = pb_alloc(total + 1, sizeof *sightings);
    size_t count = 0;
    for (size_t run = 0; run < game->run_count; run++) {
        const sc_trace *trace = &game->runs[run].trace;
        for (uint32_t t = 0; t < trace->type_count; t++) {
            sightings[count++] = (sighting){&trace->types[t], run, t};
        }
    }
    qsort(sightings, count, sizeof *sightings, by_name_then_run);
    game->types = pb_alloc(total + 1, sizeof *game->types);
    for (size_t i = 0; i < count; i++) {
        add_sighting(game, &sightings[i]);
    }
    free(sightings);
}

void pb_game_destroy(pb_game *game) {
    for (size_t i = 0; i < game->type_count; i++) {
        free(game->types[i].in_run);
    }
    for (size_t i = 0; i < game->run_count; i++) {
        pb_playthrough_destroy(&game->runs[i]);
    }
    free(game->types);
    free(game->runs);
    *game = (pb_game){0};
}
