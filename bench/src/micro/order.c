#include "micro/order.h"

#include "adapters/loops/live_set.h"
#include "replay/buffer.h"

/* The high half of Knuth's 64-bit linear congruential generator, scaled to the limit. */
static uint32_t draw_below(uint64_t *state, uint32_t limit) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * limit >> 32);
}

const uint32_t *pb_order_shuffled(uint32_t count) {
    uint32_t *order = pb_buffer(count, sizeof *order);
    uint64_t state = 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = draw_below(&state, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

const uint32_t *pb_order_bursts(size_t bursts, uint32_t limit) {
    uint32_t *order = pb_buffer(bursts * PB_BURST, sizeof *order);
    uint8_t *taken = pb_buffer(limit / 8 + 1, 1);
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
    return order;
}
