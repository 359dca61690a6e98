/* Several bullet and effect types behind one keyed pool.
 *
 * Bullets are registered under integer keys, each with its own size and budget. Effects are named
 * by the game's data, so their pools are made on first use. */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    MAX_FLYING = 128,
    MAX_ROCKETS = 4
};

typedef enum bullet_kind {
    PELLET,
    ROCKET,
    BULLET_KINDS
} bullet_kind;

typedef struct bullet {
    bullet_kind kind; /* remembers the key to return it under */
    int frames_left;
} bullet;

typedef struct rocket {
    bullet base;
    float guidance[24];
} rocket;

typedef struct effect {
    float scale;
} effect;

static const struct {
    gp_pool_desc pool;
    int flight_frames;
    const char *impact;
} kinds[BULLET_KINDS] = {
    [PELLET] = {{.object_size = sizeof(bullet), .capacity = 64}, 20, "spark"},
    [ROCKET] = {{.object_size = sizeof(rocket), .capacity = MAX_ROCKETS, .max_live = MAX_ROCKETS},
                50,
                "fireball"},
};

typedef struct battle {
    gp_keyed *pool;
    bullet *flying[MAX_FLYING];
    size_t flying_count;
    int impacts[BULLET_KINDS];
} battle;

static bool fire(battle *game, bullet_kind kind) {
    bullet *shot =
        game->flying_count < MAX_FLYING ? gp_keyed_get(game->pool, gp_key_id(kind)) : NULL;
    if (shot != NULL) {
        *shot = (bullet){kind, kinds[kind].flight_frames};
        game->flying[game->flying_count++] = shot;
    }
    return shot != NULL;
}

/* An effect here lasts for the one frame in which it is drawn. */
static void flash(battle *game, const char *name) {
    effect *shown = gp_keyed_get(game->pool, gp_key_name(name));
    CHECK(shown != NULL);
    shown->scale = 1;
    CHECK(gp_keyed_return(game->pool, gp_key_name(name), shown) == GP_OK);
}

static void update(battle *game) {
    for (size_t index = game->flying_count; index-- > 0;) {
        bullet *shot = game->flying[index];
        if (--shot->frames_left == 0) {
            flash(game, kinds[shot->kind].impact);
            game->impacts[shot->kind]++;
            game->flying[index] = game->flying[--game->flying_count];
            CHECK(gp_keyed_return(game->pool, gp_key_id(shot->kind), shot) == GP_OK);
        }
    }
}

static gp_stats stats_of(const battle *game, gp_key key) {
    gp_stats stats;
    CHECK(gp_keyed_key_stats(game->pool, key, &stats) == GP_OK);
    return stats;
}

int main(void) {
    battle game = {0};
    const gp_pool_desc effects = {.object_size = sizeof(effect), .capacity = 8};
    CHECK(gp_keyed_create(&game.pool, &(gp_keyed_desc){.first_use = &effects}) == GP_OK);
    for (unsigned kind = 0; kind < BULLET_KINDS; kind++) {
        CHECK(gp_keyed_register(game.pool, gp_key_id(kind), &kinds[kind].pool) == GP_OK);
    }

    /* The wrong key is refused, and the bullet flies on. */
    CHECK(fire(&game, PELLET));
    CHECK(gp_keyed_return(game.pool, gp_key_id(ROCKET), game.flying[0]) == GP_ERROR_FOREIGN);

    for (int frame = 0; frame < 300; frame++) {
        CHECK(fire(&game, PELLET));
        if (frame % 10 == 0) {
            fire(&game, ROCKET); /* every fifth finds four in the air, and is refused */
        }
        update(&game);
    }
    while (game.flying_count > 0) {
        update(&game);
    }

    CHECK(game.impacts[PELLET] == 301 && game.impacts[ROCKET] == 24);
    CHECK(stats_of(&game, gp_key_id(ROCKET)).refusals == 6);
    CHECK(stats_of(&game, gp_key_id(PELLET)).misses == 0);
    CHECK(stats_of(&game, gp_key_name("fireball")).peak_live == 1);
    printf("%d pellets and %d rockets landed\n", game.impacts[PELLET], game.impacts[ROCKET]);
    CHECK(gp_keyed_destroy(game.pool) == 0);
    return 0;
}
