#include "micro/order.h"

#include "micro/subject.h"
#include "system/pages.h"

/* The high half of Knuth's 64-bit linear congruential generator, scaled to the limit. */
static uint32_t draw_below(uint64_t *state, uint32_t limit) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * limit >> 32);
}

void pb_order_shuffle(uint32_t *order, uint32_t count) {
    uint64_t state = 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = draw_below(&state, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}

bool pb_order_bursts(uint32_t *order, size_t bursts, uint32_t limit) {
    const size_t taken_bytes = limit / 8 + 1;
    uint8_t *taken = pb_pages_map(taken_bytes);
    if (taken == NULL) {
        return false;
    }
    uint64_t state = 1;
    for (uint32_t *burst = order; burst < order + bursts * PB_BURST; burst += PB_BURST) {
        for (size_t drawn = 0; drawn < PB_BURST;) {
            const uint32_t slot = draw_below(&state, limit);
            const uint8_t bit = (uint8_t)(1U << slot % 8);
            if ((taken[slot / 8] & bit) == 0) {
                taken[slot / 8] |= bit;
                burst[drawn++] = slot;
            }
        }
        for (size_t i = 0; i < PB_BURST; i++) {
            taken[burst[i] / 8] = 0;
        }
    }
    pb_pages_unmap(taken, taken_bytes);
    return true;
}
