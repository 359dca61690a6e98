#include "tune/answer.h"

#include "analysis/order.h"

#include <reports/judge.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_place_then_size(const void *left, const void *right) {
    const rp_tuned_type *a = *(rp_tuned_type *const *)left;
    const rp_tuned_type *b = *(rp_tuned_type *const *)right;
    return pb_then(strcmp(rp_place_of_type(a), rp_place_of_type(b)), pb_rising(a->size, b->size));
}

static int busiest_first(const void *left, const void *right) {
    const rp_growing_buffer *a = left;
    const rp_growing_buffer *b = right;
    return pb_then(pb_most_first(a->calls_per_frame, b->calls_per_frame),
                   strcmp(a->label, b->label));
}

/* `sizes` are one site's types, from the smallest. */
static void add_buffer(rp_tuned_scenario *scenario, rp_tuned_type *const *sizes, size_t count) {
    rp_growing_buffer buffer = {.least_bytes = sizes[0]->size,
                                .reserve_bytes = sizes[count - 1]->size};
    for (size_t i = 0; i < count; i++) {
        buffer.calls_per_frame += sizes[i]->usage.spawns_per_frame;
        sizes[i]->decision.reserve_bytes = buffer.reserve_bytes;
    }
    if (buffer.calls_per_frame >= RP_LEAST_SPAWNS_PER_SECOND * scenario->frame_seconds) {
        buffer.label = sc_copy_text(rp_place_of_type(sizes[0]));
        SC_APPEND(scenario->buffers, scenario->buffer_count) = buffer;
    }
}

static void list_buffers(rp_tuned_scenario *scenario) {
    rp_tuned_type **sizes = sc_alloc(scenario->type_count, sizeof(rp_tuned_type *));
    size_t count = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        rp_tuned_type *type = &scenario->types[t];
        if (type->decision.remedy == RP_REMEDY_RESERVE && type->usage.spawns_per_frame > 0) {
            sizes[count++] = type;
        }
    }
    qsort((void *)sizes, count, sizeof(rp_tuned_type *), by_place_then_size);
    for (size_t first = 0; first < count;) {
        const char *place = rp_place_of_type(sizes[first]);
        size_t end = first + 1;
        while (end < count && strcmp(place, rp_place_of_type(sizes[end])) == 0) {
            end++;
        }
        add_buffer(scenario, sizes + first, end - first);
        first = end;
    }
    free((void *)sizes);
    if (scenario->buffer_count > 0) {
        qsort(scenario->buffers, scenario->buffer_count, sizeof *scenario->buffers, busiest_first);
    }
}

static double saving_of_steps_us(const rp_tuned_scenario *scenario) {
    double saved_us = 0;
    for (size_t kind = 0; kind < RP_STEP_KINDS; kind++) {
        if (scenario->steps[kind].advised) {
            saved_us += scenario->steps[kind].frame_thread_us;
        }
    }
    return saved_us;
}

static void add_up_pools(rp_tuned_scenario *scenario) {
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (type->decision.verdict != RP_VERDICT_POOL || type->kept) {
            continue;
        }
        const double over_best_us = type->timing.saved_over_best_us.value;
        scenario->saved_us += type->decision.saved_us.value;
        scenario->saved_over_best_us +=
            isnan(over_best_us) ? type->decision.saved_us.value : over_best_us;
    }
}

void pb_decide_answer(rp_tuned_scenario *scenario) {
    list_buffers(scenario);
    if (scenario->recorded) {
        /* Another malloc is one of the steps, so nothing is left to set against them. */
        scenario->saved_us = saving_of_steps_us(scenario);
        scenario->saved_over_best_us = scenario->saved_us;
    } else {
        add_up_pools(scenario);
    }
    scenario->is_negligible =
        rp_is_negligible_time(scenario->saved_over_best_us * 1e3, scenario->budget_seconds);
}
