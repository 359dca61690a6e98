/* The game behind the rows for a pool's own loop. Each frame fires some bullets and then moves all,
 * and a bullet is destroyed in that loop when its life is over. */
#ifndef BENCH_PEERS_BULLETS_H
#define BENCH_PEERS_BULLETS_H

#include "peers.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    PB_SHOTS_A_FRAME = 80, /* they live 30 to 149 frames, so about 7,000 are live */
    PB_BURST_FRAME = 100,
    PB_FRAMES_BEFORE_TIMING = 400
};

typedef struct pb_bullet {
    float x, y, dx, dy;
    int32_t frames_left;
    char rest[44];
} pb_bullet;

/* What each entrant has beside its bullets. Start it from the size of the burst. */
typedef struct pb_gun {
    uint32_t burst;
    uint32_t frame;
    uint32_t seed;
} pb_gun;

/* How many shots the next frame has. */
static inline uint32_t pb_gun_next_frame(pb_gun *gun) {
    return PB_SHOTS_A_FRAME + (gun->frame++ == PB_BURST_FRAME ? gun->burst : 0);
}

static inline pb_bullet pb_gun_fire(pb_gun *gun) {
    gun->seed = gun->seed * 1664525U + 1013904223U;
    const pb_bullet bullet = {0, 0, 1, 1, (int32_t)(30 + (gun->seed >> 8) % 120), {0}};
    return bullet;
}

/* Gives false once its life is over. */
static inline bool pb_bullet_move(pb_bullet *bullet) {
    bullet->x += bullet->dx;
    bullet->y += bullet->dy;
    return --bullet->frames_left > 0;
}

/* A checksum is the sum of these, so that it does not depend on the order of a loop. */
static inline uint64_t pb_bullet_hash(const pb_bullet *bullet) {
    const uint64_t state = (uint64_t)bullet->x << 32 | (uint32_t)bullet->frames_left;
    return state * state * UINT64_C(0x9e3779b97f4a7c15) + (uint64_t)bullet->y;
}

/* The count that these are created with is the size of the burst. */
extern const pb_simulation pb_c_bullets;

#ifdef __cplusplus
}
#endif

#endif
