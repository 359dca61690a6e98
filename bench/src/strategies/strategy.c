#include "strategies/strategy.h"

#include "system/memory.h"

#include <string.h>

static const pb_strategy *const strategies[] = {
#define PB_STRATEGY(name) &pb_##name##_strategy,
#include "strategies/strategies.def"
#undef PB_STRATEGY
    NULL};

const pb_strategy *pb_strategy_at(size_t index) {
    return index < PB_COUNT(strategies) ? strategies[index] : NULL;
}

const char *pb_strategy_name(size_t index) {
    return pb_strategy_at(index) ? strategies[index]->name : NULL;
}

const pb_strategy *pb_strategy_find(const char *name) {
    for (const pb_strategy *const *strategy = strategies; *strategy; strategy++) {
        if (strcmp((*strategy)->name, name) == 0) {
            return *strategy;
        }
    }
    return NULL;
}
