/* ECS projectiles with a lifetime and piercing, returned to their pool when spent.
 *
 * A query must not lose rows under its feet, so the system defers each return, and the frame
 * flushes them once the query has ended. */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    TARGETS = 4,
    TARGET_SPACING = 10
};

typedef struct motion {
    float x;
    float speed;
} motion;

typedef struct projectile {
    int frames_left;
    int hits_left;
} projectile;

typedef struct range {
    gp_ecs *world;
    gp_ecs_pool *arrows;
    gp_component motion;
    gp_component projectile;
    int hits[TARGETS]; /* target t stands at x = (t + 1) * TARGET_SPACING */
} range;

static void open_range(range *game) {
    CHECK(gp_ecs_create(&game->world, NULL) == GP_OK);
    CHECK(gp_ecs_register(game->world, sizeof(motion), 0, &game->motion) == GP_OK);
    CHECK(gp_ecs_register(game->world, sizeof(projectile), 0, &game->projectile) == GP_OK);
    const projectile plain = {.frames_left = 60, .hits_left = 1};
    const gp_ecs_value values[] = {{game->motion, NULL}, {game->projectile, &plain}};
    const gp_ecs_pool_desc desc = {
        .name = "arrow", .values = values, .value_count = 2, .capacity = 16};
    CHECK(gp_ecs_pool_create(game->world, &desc, &game->arrows) == GP_OK);
    CHECK(gp_ecs_prewarm_commands(game->world, 16, 0) == GP_OK);
}

/* A get resets every component to the template, so only the differences are set here. */
static gp_entity fire(range *game, float speed, int piercing) {
    gp_entity arrow;
    void *components[2];
    CHECK(gp_ecs_pool_get(game->arrows, &arrow, components) == GP_OK);
    ((motion *)components[0])->speed = speed;
    ((projectile *)components[1])->hits_left += piercing;
    return arrow;
}

/* Gives false once the arrow is spent. */
static bool fly(range *game, motion *flight, projectile *arrow) {
    const float from = flight->x;
    flight->x += flight->speed;
    for (int target = 0; target < TARGETS && arrow->hits_left > 0; target++) {
        const float x = (float)((target + 1) * TARGET_SPACING);
        if (from < x && x <= flight->x) {
            game->hits[target]++;
            arrow->hits_left--;
        }
    }
    return --arrow->frames_left > 0 && arrow->hits_left > 0;
}

static void play(range *game, int frames) {
    const gp_ecs_query_desc flying = {.with = {game->motion, game->projectile}};
    for (int frame = 0; frame < frames; frame++) {
        gp_ecs_query query;
        CHECK(gp_ecs_query_begin(game->world, &flying, &query) == GP_OK);
        while (gp_ecs_query_next(&query)) {
            motion *flights = gp_ecs_query_column(&query, 0);
            projectile *arrows = gp_ecs_query_column(&query, 1);
            for (size_t row = 0; row < query.count; row++) {
                if (!fly(game, &flights[row], &arrows[row])) {
                    CHECK(gp_ecs_defer_return(game->arrows, gp_ecs_query_entity(&query, row)) ==
                          GP_OK);
                }
            }
        }
        CHECK(gp_ecs_flush(game->world, NULL) == GP_OK);
    }
}

int main(void) {
    range game = {0};
    open_range(&game);
    const gp_entity plain = fire(&game, 1, 0);
    const gp_entity piercing = fire(&game, 1, 2);
    const gp_entity astray = fire(&game, -1, 0);

    play(&game, 10);
    CHECK(!gp_ecs_is_live(game.world, plain) && gp_ecs_is_live(game.world, piercing));
    play(&game, 20);
    CHECK(!gp_ecs_is_live(game.world, piercing) && gp_ecs_is_live(game.world, astray));
    CHECK(game.hits[0] == 2 && game.hits[1] == 1 && game.hits[2] == 1 && game.hits[3] == 0);
    play(&game, 30);
    CHECK(!gp_ecs_is_live(game.world, astray));

    /* A recycled arrow has none of its last life's piercing, nor its handle. */
    fire(&game, 1, 0);
    CHECK(gp_ecs_component(game.world, astray, game.motion) == NULL);
    play(&game, 60);
    CHECK(game.hits[0] == 3 && game.hits[1] == 1);

    CHECK(gp_ecs_pool_stats(game.arrows).misses == 0);
    printf("hits by target: %d %d %d %d\n", game.hits[0], game.hits[1], game.hits[2], game.hits[3]);
    CHECK(gp_ecs_destroy(game.world) == 0);
    return 0;
}
