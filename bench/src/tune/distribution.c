#include "tune/distribution.h"

#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>

typedef struct pb_weighted_value {
    uint32_t value;
    uint64_t times; /* 0 in a vacant entry */
} weighted_value;

void pb_distribution_add(pb_distribution *distribution, uint32_t value, uint64_t times) {
    if (distribution->distinct >= distribution->capacity / 2) {
        pb_distribution grown = {.capacity =
                                     distribution->capacity > 0 ? distribution->capacity * 2 : 4};
        grown.values = sc_alloc(grown.capacity, sizeof *grown.values);
        for (uint32_t i = 0; i < distribution->capacity; i++) {
            if (distribution->values[i].times > 0) {
                pb_distribution_add(&grown, distribution->values[i].value,
                                    distribution->values[i].times);
            }
        }
        free(distribution->values);
        *distribution = grown;
    }
    const uint32_t mask = distribution->capacity - 1;
    uint32_t at = (uint32_t)(value * UINT64_C(0x9E3779B97F4A7C15) >> 32) & mask;
    while (distribution->values[at].times > 0 && distribution->values[at].value != value) {
        at = (at + 1) & mask;
    }
    distribution->distinct += distribution->values[at].times == 0;
    distribution->values[at] = (weighted_value){value, distribution->values[at].times + times};
    distribution->count += times;
}

static int by_value(const void *left, const void *right) {
    const weighted_value *a = left;
    const weighted_value *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

double pb_distribution_percentile(pb_distribution *distribution, uint32_t percent) {
    if (distribution->count == 0) {
        return NAN;
    }
    const uint64_t rank = (distribution->count * percent + 99) / 100;
    uint64_t seen = 0;
    qsort(distribution->values, distribution->capacity, sizeof(weighted_value), by_value);
    const weighted_value *entry = distribution->values;
    while (seen + entry->times < rank) {
        seen += entry->times;
        entry++;
    }
    return entry->value;
}

void pb_distribution_destroy(pb_distribution *distribution) {
    free(distribution->values);
}
