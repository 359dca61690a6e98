/* The game of bullets.h on a stack pool with default settings, compiled as C. */
#include "bullets.h"

#include <scenarios/base.h>

#include <gamepool/stack.h>

#include <stdlib.h>

typedef struct bullet_game {
    gp_stack bullets;
    pb_gun gun;
} bullet_game;

static bool play_frame(void *state) {
    bullet_game *game = state;
    for (uint32_t shots = pb_gun_next_frame(&game->gun); shots > 0; shots--) {
        pb_bullet *bullet = gp_stack_get(&game->bullets);
        if (bullet == NULL) {
            return false;
        }
        *bullet = pb_gun_fire(&game->gun);
    }
    gp_walk walk = {0};
    for (pb_bullet *bullet; (bullet = gp_stack_next(&game->bullets, &walk)) != NULL;) {
        if (!pb_bullet_move(bullet)) {
            gp_stack_return(&game->bullets, bullet);
        }
    }
    return true;
}

static void destroy(void *state) {
    bullet_game *game = state;
    gp_stack_destroy(&game->bullets);
    free(game);
}

static void *create(uint32_t burst) {
    bullet_game *game = sc_alloc(1, sizeof *game);
    game->gun.burst = burst;
    bool playing =
        gp_stack_init(&game->bullets, &(gp_pool_desc){GP_OBJECT_TYPE(pb_bullet)}) == GP_OK;
    for (int frame = 0; playing && frame < PB_FRAMES_BEFORE_TIMING; frame++) {
        playing = play_frame(game);
    }
    if (!playing) {
        destroy(game);
        return NULL;
    }
    return game;
}

static uint64_t checksum(void *state) {
    bullet_game *game = state;
    uint64_t sum = 0;
    gp_walk walk = {0};
    for (const pb_bullet *bullet; (bullet = gp_stack_next(&game->bullets, &walk)) != NULL;) {
        sum += pb_bullet_hash(bullet);
    }
    return sum;
}

const pb_simulation pb_c_bullets = {.name = "gp_stack_next",
                                    .create = create,
                                    .destroy = destroy,
                                    .iterate = play_frame,
                                    .checksum = checksum};
