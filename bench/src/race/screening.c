#include "race/screening.h"

#include "race/choice.h"

static bool is_running_malloc(const pb_race_entrant *entrant) {
    return entrant->running && entrant->record.role == RP_ENTRANT_ALLOCATOR;
}

size_t pb_count_running_mallocs(const pb_field *field) {
    size_t count = 0;
    for (size_t i = 0; i < field->count; i++) {
        count += is_running_malloc(&field->entrants[i]);
    }
    return count;
}

static void keep_plain_mallocs(const pb_field *field, pb_candidate *candidates, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t plain = field->entrants[candidates[i].entrant].record.plain;
        for (size_t other = 0; other < count && candidates[i].kept; other++) {
            candidates[other].kept |= candidates[other].entrant == plain;
        }
    }
}

size_t pb_narrow(pb_field *field, size_t most) {
    pb_race_entrant *entrants = field->entrants;
    pb_candidate candidates[PB_MAX_ALLOCATORS];
    size_t count = 0;
    for (size_t i = 1; i < field->count; i++) {
        const rp_entrant *record = &entrants[i].record;
        if (is_running_malloc(&entrants[i])) {
            candidates[count++] = (pb_candidate){
                .entrant = i,
                .merit = pb_merit(record->name, record->speedup.value, record->memory_price),
                .worst_us = record->lead.worst_us.value};
        }
    }
    const pb_candidate *leader = pb_keep_best(candidates, count, most);
    pb_keep_steadiest(candidates, count, leader, field->game.budget_us);
    keep_plain_mallocs(field, candidates, count);
    for (size_t i = 0; i < count; i++) {
        if (!candidates[i].kept) {
            entrants[candidates[i].entrant].running = false;
            entrants[candidates[i].entrant].record.stage = RP_STAGE_DROPPED;
            entrants[candidates[i].entrant].record.over_plain = (rp_lead){0};
        }
    }
    return leader != NULL ? leader->entrant : 0;
}
