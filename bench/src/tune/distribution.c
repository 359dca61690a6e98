#include "tune/distribution.h"

#include "system/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct pb_weighted_value {
    uint32_t value;
    uint32_t times;
} weighted_value;

void pb_distribution_add(pb_distribution *distribution, uint32_t value, uint32_t times) {
    distribution->count += times;
    if (value < PB_SMALL_VALUES) {
        distribution->small[value] += times;
        return;
    }
    if (distribution->large_count == distribution->large_capacity) {
        distribution->large_capacity = distribution->large_capacity * 2 + 64;
        distribution->large =
            pb_resize(distribution->large, distribution->large_capacity, sizeof(weighted_value));
    }
    distribution->large[distribution->large_count++] = (weighted_value){value, times};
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
    for (uint32_t value = 0; value < PB_SMALL_VALUES; value++) {
        seen += distribution->small[value];
        if (seen >= rank) {
            return value;
        }
    }
    qsort(distribution->large, distribution->large_count, sizeof(weighted_value), by_value);
    const weighted_value *entry = distribution->large;
    while (seen + entry->times < rank) {
        seen += entry->times;
        entry++;
    }
    return entry->value;
}

void pb_distribution_destroy(pb_distribution *distribution) {
    free(distribution->large);
}
