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
    numbering *numbers = context;
    sc_event events[SC_HEAP_BATCH];
    size_t made = 0;
    for (const sc_entry *entry = entries; entry < entries + count; entry++) {
        if (!sc_entry_is_call(entry) || numbers->types[entry->subject] == SC_NO_TYPE) {
            continue;
        }
        uint32_t type = numbers->types[entry->subject];
        free_slots *stack = &numbers->free[type];
        if (entry->kind == SC_ENTRY_FREE) {
            *stack->top++ = numbers->slots[entry->value];
        } else if (stack->top > stack->bottom) {
            numbers->slots[entry->value] = *--stack->top;
        } else {
            numbers->passed_a_peak = true;
            return false;
        }
        events[made++] = (sc_event){.slot = numbers->slots[entry->value],
                                    .type = (uint16_t)type,
                                    .despawn = entry->kind == SC_ENTRY_FREE,
                                    .thread = entry->thread & 0x7FFFU};
    }
    return made == 0 || numbers->visit(numbers->context, frame, events, made);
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
    uint32_t *room = sc_alloc(slot_count, sizeof *room);
    numbering numbers = {.types = game->types,
                         .free = sc_alloc(outline->type_count, sizeof(free_slots)),
                         .slots = sc_alloc(game->facts.block_count, sizeof(uint32_t)),
                         .visit = visit,
                         .context = context};
    fill_stacks(outline, numbers.free, room);
    const bool played = sc_game_play(game, number_entries, &numbers, error);
    free(room);
    free(numbers.free);
    free(numbers.slots);
    if (played && numbers.passed_a_peak) {
        return sc_fail(error, "%s: " SC_HEAP_CHANGED, game->source.path);
    }
    return played;
}
