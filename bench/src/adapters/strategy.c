#include "adapters/strategy.h"

#include <string.h>

/* A set of them is a 64-bit mask. NULL follows the last. */
static const pb_strategy *strategies[64] = {
#define PB_STRATEGY(name) &pb_##name##_strategy,
#include "adapters/strategies.def"
#undef PB_STRATEGY
};

bool pb_strategy_add(const pb_strategy *strategy) {
    size_t count = 0;
    while (strategies[count] != NULL) {
        count++;
    }
    if (count + 1 == sizeof strategies / sizeof(const pb_strategy *)) {
        return false;
    }
    strategies[count] = strategy;
    return true;
}

/* Looks up by name, or without one by index, among those that lack a trait. */
static const pb_strategy *look_up(const char *name, size_t index, uint32_t lacked) {
    const pb_strategy *const *row = strategies;
    while (*row &&
           ((*row)->traits & lacked || (name ? strcmp((*row)->name, name) != 0 : index-- > 0))) {
        row++;
    }
    return *row;
}

const pb_strategy *pb_strategy_at(size_t index) {
    return look_up(NULL, index, PB_STRATEGY_MICRO_ONLY);
}

const pb_strategy *pb_strategy_find(const char *name) {
    return look_up(name, 0, PB_STRATEGY_MICRO_ONLY);
}

const char *pb_strategy_name(size_t index) {
    return pb_strategy_at(index) ? pb_strategy_at(index)->name : NULL;
}

const pb_strategy *pb_micro_strategy_at(size_t index) {
    return look_up(NULL, index, PB_STRATEGY_FLOOR);
}

const pb_strategy *pb_micro_strategy_find(const char *name) {
    return look_up(name, 0, PB_STRATEGY_FLOOR);
}

const char *pb_micro_strategy_name(size_t index) {
    return pb_micro_strategy_at(index) ? pb_micro_strategy_at(index)->name : NULL;
}
