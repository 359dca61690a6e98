/* Reads the game's entries again and cuts them into frames, or into slices of the clock. */
#include "recording/game.h"

#include <stdlib.h>

typedef struct player {
    const sc_recorded_game *game;
    sc_heap *heap;
    sc_entry_visitor *visit;
    void *context;
    uint32_t frame;
    size_t tick;
    double now_us;
    double call_us; /* how long each call takes, where the clock is too coarse to say */
} player;

/* Spreads the calls up to the next reading of the clock evenly over that time. */
static void start_tick(player *p) {
    const sc_heap *heap = &p->game->heap;
    const sc_heap_tick *tick = p->tick < heap->tick_count ? &heap->ticks[p->tick++] : NULL;
    p->call_us = tick != NULL ? (double)tick->length_us / (double)(tick->calls + 1) : 0;
}

static uint32_t slice_of(player *p, const sc_entry *entry) {
    if (entry->kind == SC_ENTRY_CLOCK) {
        p->now_us = (double)entry->value;
        start_tick(p);
    } else if (entry->kind <= SC_ENTRY_FREE && p->call_us > 0) {
        p->now_us += p->call_us;
    } else {
        return p->frame;
    }
    const sc_framing *framing = &p->game->framing;
    double slice = p->now_us / framing->frame_us;
    uint32_t last = framing->frame_count - 1;
    return slice < p->frame ? p->frame : slice < last ? (uint32_t)slice : last;
}

static bool take(void *context, const sc_entry *entries, size_t count) {
    player *p = context;
    const sc_framing framing = p->game->framing;
    const sc_game_facts *facts = &p->game->facts;
    if (facts->block_count > 0 && p->heap->play->block_count > facts->block_count) {
        return sc_heap_fail(p->heap, SC_HEAP_CHANGED);
    }
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t frame = p->frame;
        size_t end = i;
        if (framing.source == SC_FRAME_SOURCE_COUNT) {
            frame = slice_of(p, &entries[i]);
        } else if (entries[i].kind == SC_ENTRY_FRAME && entries[i].subject == framing.source) {
            frame++;
            end++;
        }
        if (frame == p->frame) {
            continue;
        }
        if (frame == framing.frame_count) {
            return sc_heap_fail(p->heap, SC_HEAP_CHANGED);
        }
        if (end > start && !p->visit(p->context, p->frame, entries + start, end - start)) {
            return false;
        }
        start = end;
        p->frame = frame;
    }
    return start == count || p->visit(p->context, p->frame, entries + start, count - start);
}

bool sc_game_play(sc_recorded_game *game, sc_entry_visitor *visit, void *context, sc_error *error) {
    sc_heap heap = {0};
    player p = {.game = game, .heap = &heap, .visit = visit, .context = context};
    sc_heap_play play = {
        .surveyed = &game->heap, .process = game->process, .take = take, .context = &p};
    heap.play = &play;
    start_tick(&p);
    bool played = sc_source_read(&game->source, &heap, error);
    if (played && !heap.stopped) {
        played = heap.extent == game->heap.extent ||
                 sc_fail(error, "%s: " SC_HEAP_CHANGED, game->source.path);
        game->facts.block_count = (uint32_t)play.block_count;
        game->stray_frees = play.stray_frees;
    }
    sc_heap_free(&heap);
    return played;
}
