#include "recording/events.h"

#include <stdlib.h>

/* A type's free slots, in a stack that starts with all of them and has slot 0 on top. */
typedef struct free_slots {
    uint32_t *bottom, *top;
} free_slots;

typedef struct numbering {
    const uint32_t *types; /* of each request */
    free_slots *free;      /* of each type */
    uint32_t *slots;       /* of each live block */
    sc_event_visitor *visit;
    void *context;
    bool passed_a_peak;
} numbering;

static bool number_entries(void *context, uint32_t frame, const sc_entry *entries, size_t count) {
    numbering *n = context;
    sc_event events[SC_HEAP_BATCH];
    size_t made = 0;
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->kind > SC_ENTRY_FREE) {
            continue;
        }
        uint32_t type = n->types[entry->subject];
        free_slots *stack = &n->free[type];
        if (entry->kind == SC_ENTRY_FREE) {
            *stack->top++ = n->slots[entry->value];
        } else if (stack->top > stack->bottom) {
            n->slots[entry->value] = *--stack->top;
        } else {
            n->passed_a_peak = true;
            return false;
        }
        events[made++] = (sc_event){.slot = n->slots[entry->value],
                                    .type = (uint16_t)type,
                                    .despawn = entry->kind == SC_ENTRY_FREE,
                                    .thread = entry->thread & 0x7FFFU};
    }
    return made == 0 || n->visit(n->context, frame, events, made);
}

static void fill_stacks(const sc_outline *outline, free_slots *stacks, uint32_t *room) {
    for (uint32_t type = 0; type < outline->type_count; type++) {
        stacks[type].bottom = room;
        for (uint32_t slot = outline->types[type].peak_live; slot-- > 0;) {
            *room++ = slot;
        }
        stacks[type].top = room;
    }
}

bool sc_game_play_events(sc_recorded_game *game, const sc_outline *outline, sc_event_visitor *visit,
                         void *context, sc_error *error) {
    size_t slot_count = 0;
    for (uint32_t type = 0; type < outline->type_count; type++) {
        slot_count += outline->types[type].peak_live;
    }
    uint32_t *room = calloc(slot_count + 1, sizeof *room);
    numbering n = {.types = game->types,
                   .free = calloc(outline->type_count + 1, sizeof *n.free),
                   .slots = calloc(game->facts.block_count + 1, sizeof *n.slots),
                   .visit = visit,
                   .context = context};
    bool played = room != NULL && n.free != NULL && n.slots != NULL;
    if (played) {
        fill_stacks(outline, n.free, room);
        played = sc_game_play(game, number_entries, &n, error) &&
                 (!n.passed_a_peak || sc_fail(error, "%s: " SC_HEAP_CHANGED, game->source.path));
    } else {
        sc_fail(error, "out of memory");
    }
    free(room);
    free(n.free);
    free(n.slots);
    return played;
}
