#include "race/tally.h"

#include <reports/judge.h>

#include <math.h>

pb_sample pb_sample_of(const pb_copy_result *result, rp_work work) {
    const pb_frame_times *frames = &result->frames;
    if (work != RP_WORK_FRAME) {
        return (pb_sample){result->cost, NAN, NAN, NAN};
    }
    return (pb_sample){result->cost, frames->loading_seconds, frames->worst_us,
                       frames->over_budget};
}

static rp_lead lead_over_baseline(const pb_race_entrant *entrant, rp_work work, double confidence) {
    pb_pair *pairs = sc_alloc(entrant->copy_count, sizeof *pairs);
    for (size_t i = 0; i < entrant->copy_count; i++) {
        const pb_paired_copy *copy = &entrant->copies[i];
        pairs[i] = (pb_pair){pb_sample_of(&copy->result, work), copy->baseline};
    }
    const rp_lead lead = pb_lead_of(pairs, entrant->copy_count, confidence);
    free(pairs);
    return lead;
}

static const pb_paired_copy *copy_in_round(const pb_race_entrant *entrant, size_t round) {
    for (size_t i = 0; i < entrant->copy_count; i++) {
        if (entrant->copies[i].round == round) {
            return &entrant->copies[i];
        }
    }
    return NULL;
}

static rp_lead lead_over(const pb_race_entrant *entrant, const pb_race_entrant *other, rp_work work,
                         double confidence) {
    pb_pair *pairs = NULL;
    size_t count = 0;
    for (size_t i = 0; i < entrant->copy_count; i++) {
        const pb_paired_copy *own = &entrant->copies[i];
        const pb_paired_copy *theirs = copy_in_round(other, own->round);
        if (theirs != NULL) {
            pb_pair pair = {pb_sample_of(&own->result, work), pb_sample_of(&theirs->result, work)};
            /* In two groups of one round, each is measured by its own group's baseline. */
            pair.other.cost *= own->baseline.cost / theirs->baseline.cost;
            SC_APPEND(pairs, count) = pair;
        }
    }
    const rp_lead lead = count > 0 ? pb_lead_of(pairs, count, confidence) : (rp_lead){0};
    free(pairs);
    return lead;
}

#define TIMES(entrant, figure) RP_TIMES_OF((entrant)->copies, (entrant)->copy_count, figure)
#define TYPICAL(entrant, figure) (rp_typical_time(TIMES(entrant, result.figure)).value)

static void sum_up(pb_race_entrant *entrant, rp_work work, double confidence) {
    rp_entrant *record = &entrant->record;
    record->rounds = (uint32_t)entrant->copy_count;
    record->lead = lead_over_baseline(entrant, work, confidence);
    record->speedup = record->lead.speedup;
    record->times.cpu_seconds = TYPICAL(entrant, cpu_seconds);
    if (work == RP_WORK_FRAME) {
        record->play_frames = (double)entrant->copies[0].result.frames.play_count;
        record->times.loading_seconds = TYPICAL(entrant, frames.loading_seconds);
        record->times.frame_p50_us = TYPICAL(entrant, frames.p50_us);
        record->times.frame_p99_us = TYPICAL(entrant, frames.p99_us);
        record->times.low_1_percent_fps = TYPICAL(entrant, frames.low_1_percent_fps);
    }
}

static void widen_by_control(pb_field *field, const rp_lead *control) {
    for (size_t i = 1; i < field->count; i++) {
        rp_entrant *record = &field->entrants[i].record;
        if (field->entrants[i].running && record->role != RP_ENTRANT_CONTROL) {
            pb_lead_widen(&record->lead, control);
            pb_lead_widen(&record->over_plain, control);
            record->speedup = record->lead.speedup;
        }
    }
}

void pb_field_sum_up(pb_field *field, double confidence) {
    for (size_t i = 0; i < field->count; i++) {
        pb_race_entrant *entrant = &field->entrants[i];
        entrant->record.over_plain = (rp_lead){0};
        if (!entrant->running || entrant->copy_count == 0) {
            continue;
        }
        sum_up(entrant, field->game.work, confidence);
        const pb_race_entrant *plain = &field->entrants[entrant->record.plain];
        if (!entrant->record.is_setting || !plain->running) {
            continue;
        }
        entrant->record.over_plain = entrant->record.plain == 0
                                         ? entrant->record.lead
                                         : lead_over(entrant, plain, field->game.work, confidence);
    }
    for (size_t i = 0; i < field->count; i++) {
        if (field->entrants[i].record.role == RP_ENTRANT_CONTROL) {
            widen_by_control(field, &field->entrants[i].record.lead);
        }
    }
}
