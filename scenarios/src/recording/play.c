/* Reads the game's entries again and cuts them into frames, or into slices of the clock. */
#include "recording/game.h"

#include <stdlib.h>

typedef struct player {
    const sc_recorded_game *game;
    sc_heap *heap;
    sc_entry_visitor *visit;
    void *context;
    uint32_t frame;
    size_t presents; /* so far, by the call that ends frames */
    size_t tick;
    double now_us;
    double call_us; /* how long each call takes, where the clock is too coarse to say */
} player;

/* Spreads the calls up to the next reading of the clock evenly over that time. */
static void start_tick(player *state) {
    const sc_heap *heap = &state->game->heap;
    state->call_us = 0;
    if (state->tick < heap->tick_count) {
        const sc_heap_tick *tick = &heap->ticks[state->tick];
        state->call_us = (double)tick->length_us / (double)(tick->calls + 1);
        state->tick++;
    }
}

static uint32_t pass_to_slice(player *state, const sc_entry *entry) {
    if (entry->kind == SC_ENTRY_CLOCK) {
        state->now_us = (double)entry->value;
        start_tick(state);
    } else if (sc_entry_is_call(entry) && state->call_us > 0) {
        state->now_us += state->call_us;
    } else {
        return state->frame;
    }
    const sc_framing *framing = &state->game->framing;
    double slice = state->now_us / framing->frame_us;
    uint32_t last = framing->frame_count - 1;
    if (slice < state->frame) {
        return state->frame;
    }
    return slice < last ? (uint32_t)slice : last;
}

static bool ends_frame(player *state, const sc_entry *entry) {
    const sc_framing *framing = &state->game->framing;
    if (entry->kind != SC_ENTRY_FRAME || entry->subject != framing->source) {
        return false;
    }
    return state->presents >= framing->present_count || framing->ends_frame[state->presents++];
}

static bool take(void *context, const sc_entry *entries, size_t count) {
    player *state = context;
    const sc_framing framing = state->game->framing;
    const sc_game_facts *facts = &state->game->facts;
    if (facts->block_count > 0 && state->heap->play->block_count > facts->block_count) {
        return sc_heap_fail(state->heap, SC_HEAP_CHANGED);
    }
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t frame = state->frame;
        size_t end = i;
        if (framing.source == SC_FRAME_SOURCE_COUNT) {
            frame = pass_to_slice(state, &entries[i]);
        } else if (ends_frame(state, &entries[i])) {
            frame++;
            end++;
        }
        if (frame == state->frame) {
            continue;
        }
        if (frame == framing.frame_count) {
            return sc_heap_fail(state->heap, SC_HEAP_CHANGED);
        }
        if (end > start &&
            !state->visit(state->context, state->frame, entries + start, end - start)) {
            return false;
        }
        start = end;
        state->frame = frame;
    }
    return start == count ||
           state->visit(state->context, state->frame, entries + start, count - start);
}

bool sc_game_play(sc_recorded_game *game, sc_entry_visitor *visit, void *context, sc_error *error) {
    sc_heap heap = {0};
    player state = {.game = game, .heap = &heap, .visit = visit, .context = context};
    sc_heap_play play = {
        .surveyed = &game->heap, .process = game->process, .take = take, .context = &state};
    heap.play = &play;
    start_tick(&state);
    bool played = sc_source_read(&game->source, &heap, error);
    if (played && !heap.stopped) {
        if (heap.extent != game->heap.extent) {
            played = sc_fail(error, "%s: " SC_HEAP_CHANGED, game->source.path);
        }
        game->facts.block_count = (uint32_t)play.block_count;
        game->stray_frees = play.stray_frees;
    }
    sc_heap_free(&heap);
    return played;
}
