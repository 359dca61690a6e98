/* An open world, in metres: a player walks, fells trees and rocks, and shoots the creatures that
 * give chase, while the chunks around them stream in and out. */
#include "objects.h"
#include "table.h"

enum {
    TREE,
    ROCK,
    CREATURE,
    PROJECTILE,
    HARVEST_PARTICLE,
    DROPPED_ITEM,
    DECAL,
    TYPE_COUNT
};

static const sc_type types[TYPE_COUNT] = {
    [TREE] = {"tree", .size = 192, .prewarm = 128, .traits = SC_TRAIT_STABLE,
              .load_name = "chunk load"},
    [ROCK] = {"rock", .size = 160, .prewarm = 64, .traits = SC_TRAIT_STABLE},
    [CREATURE] = {"creature", .size = 256, .traits = SC_TRAIT_ENTITY},
    [PROJECTILE] = {"projectile", .size = 128, .prewarm = 64, .traits = SC_TRAIT_ENTITY},
    [HARVEST_PARTICLE] = {"harvest_particle", .size = 48, .prewarm = 1024},
    [DROPPED_ITEM] = {"dropped_item", .size = 128, .cap = 256, .traits = SC_TRAIT_REPLACES_OLDEST},
    [DECAL] = {"decal", .size = 64, .cap = 128, .traits = SC_TRAIT_REPLACES_OLDEST},
};

enum {
    CHUNK_METRES = 16,
    VIEW_CHUNKS = 5, /* the side of the loaded square */
    LOADED_CHUNKS = VIEW_CHUNKS * VIEW_CHUNKS,
    ORIGIN_CHUNK = 1 << 20, /* far enough out that a day's walk keeps coordinates positive */
    STRIDE_FRAMES = 9,
    SWING_FRAMES = 12,
    PROP_HEALTH = 3
};

typedef struct chunk {
    uint32_t x;
    uint32_t y;
    sc_actors props;
} chunk;

typedef struct arena {
    uint64_t world_seed;
    chunk chunks[LOADED_CHUNKS]; /* by coordinates modulo VIEW_CHUNKS */
    sc_vector player;
    sc_vector velocity;
    uint32_t next_harvest_frame;
    uint32_t next_pack_frame;
    sc_actors creatures;
    sc_actors projectiles;
} arena;

typedef struct game_state {
    arena *arenas;
    sc_particles particles;
    sc_queue items;
    sc_queue decals;
} game_state;

static uint32_t chunk_of(double metres) {
    return (uint32_t)(metres / CHUNK_METRES);
}

/* A chunk's contents follow from its coordinates, so that it is the same on a second visit. */
static void load_chunk(sc_play *play, const arena *world, chunk *ground) {
    sc_random terrain = sc_random_seeded(world->world_seed, (uint64_t)ground->x << 32 | ground->y);
    const uint32_t count = sc_play_share(play, sc_random_between(&terrain, 50, 100));
    const double wooded = sc_random_real(&terrain, 0.5, 0.85);
    for (uint32_t index = 0; index < count; index++) {
        const double x = (ground->x + sc_random_unit(&terrain)) * CHUNK_METRES;
        const double y = (ground->y + sc_random_unit(&terrain)) * CHUNK_METRES;
        const uint32_t type = sc_random_chance(&terrain, wooded) ? TREE : ROCK;
        sc_actor *prop = sc_actors_spawn(play, &ground->props, type, (sc_vector){x, y});
        if (prop != NULL) {
            prop->health = PROP_HEALTH;
        }
    }
}

/* Replaces one chunk that has left the view; false when there is none. */
static bool stream_chunk(sc_play *play, arena *world) {
    const uint32_t left = chunk_of(world->player.x) - VIEW_CHUNKS / 2;
    const uint32_t top = chunk_of(world->player.y) - VIEW_CHUNKS / 2;
    for (uint32_t y = top; y < top + VIEW_CHUNKS; y++) {
        for (uint32_t x = left; x < left + VIEW_CHUNKS; x++) {
            chunk *ground = &world->chunks[y % VIEW_CHUNKS * VIEW_CHUNKS + x % VIEW_CHUNKS];
            if (ground->x != x || ground->y != y) {
                sc_actors_despawn_type(play, &ground->props, TREE);
                sc_actors_despawn_type(play, &ground->props, ROCK);
                ground->x = x;
                ground->y = y;
                load_chunk(play, world, ground);
                return true;
            }
        }
    }
    return false;
}

/* Items and decals have no lifetime: they stay until the cap pushes them out. */
static void scatter(sc_play *play, sc_queue *queue, uint32_t type, uint32_t low, uint32_t high) {
    for (uint32_t count = sc_play_share_between(play, low, high); count > 0; count--) {
        sc_queue_spawn(play, queue, type, 0);
    }
}

/* Works on the prop within reach; false when there is none. */
static bool harvest(sc_play *play, game_state *game, arena *world) {
    const uint32_t column = chunk_of(world->player.x) % VIEW_CHUNKS;
    const uint32_t row = chunk_of(world->player.y) % VIEW_CHUNKS;
    sc_actors *props = &world->chunks[row * VIEW_CHUNKS + column].props;
    sc_actor *prop = sc_actors_nearest(props, world->player, 3);
    if (prop == NULL || play->frame % SWING_FRAMES != 1) {
        return prop != NULL;
    }
    const bool felled = --prop->health == 0;
    const uint32_t chips =
        felled ? sc_play_share_between(play, 250, 500) : sc_play_share_between(play, 60, 120);
    sc_particles_burst(play, &game->particles, HARVEST_PARTICLE, chips, 8);
    if (felled) {
        scatter(play, &game->items, DROPPED_ITEM, 6, 12);
        scatter(play, &game->decals, DECAL, 1, 3);
        sc_actors_despawn(play, props, (uint32_t)(prop - props->items));
        world->next_harvest_frame = play->frame + sc_random_below(&play->random, 120);
    }
    return true;
}

static void walk(sc_play *play, game_state *game, arena *world) {
    const double veer_turns = sc_random_real(&play->random, -0.01, 0.01);
    const sc_vector ahead = sc_vector_rotate(world->velocity, veer_turns);
    world->velocity = sc_vector_towards((sc_vector){0, 0}, ahead, 0.12);
    world->player = sc_vector_add(world->player, world->velocity);
    if (play->frame % STRIDE_FRAMES == 1) {
        scatter(play, &game->decals, DECAL, 1, 1);
    }
}

static void send_pack(sc_play *play, arena *world) {
    for (uint32_t count = sc_play_share_between(play, 4, 12); count > 0; count--) {
        const sc_vector den = sc_vector_add(world->player, sc_play_heading(play, 30));
        sc_actor *creature = sc_actors_spawn(play, &world->creatures, CREATURE, den);
        if (creature != NULL) {
            creature->health = 4;
        }
    }
    world->next_pack_frame = play->frame + sc_random_between(&play->random, 150, 330);
}

static void update_creatures(sc_play *play, game_state *game, arena *world) {
    for (uint32_t index = world->creatures.count; index-- > 0;) {
        sc_actor *creature = &world->creatures.items[index];
        creature->position = sc_vector_step(creature->position, world->player, 0.07);
        if (creature->health <= 0) {
            scatter(play, &game->items, DROPPED_ITEM, 2, 5);
            sc_actors_despawn(play, &world->creatures, index);
        } else if (!sc_vector_near(creature->position, world->player, 40)) {
            sc_actors_despawn(play, &world->creatures, index);
        }
    }
}

static void shoot(sc_play *play, arena *world) {
    const sc_actor *target = sc_actors_nearest(&world->creatures, world->player, 25);
    if (target == NULL || play->frame % 15 != 1) {
        return;
    }
    const sc_vector aim = sc_vector_towards(world->player, target->position, 0.5);
    for (uint32_t count = sc_play_share_between(play, 6, 12); count > 0; count--) {
        sc_actor *pellet = sc_actors_spawn(play, &world->projectiles, PROJECTILE, world->player);
        if (pellet != NULL) {
            pellet->velocity = sc_vector_rotate(aim, sc_random_real(&play->random, -0.03, 0.03));
        }
    }
}

static void update_projectiles(sc_play *play, game_state *game, arena *world) {
    for (uint32_t index = world->projectiles.count; index-- > 0;) {
        sc_actor *pellet = &world->projectiles.items[index];
        pellet->position = sc_vector_add(pellet->position, pellet->velocity);
        sc_actor *victim = sc_actors_nearest(&world->creatures, pellet->position, 0.6);
        if (victim != NULL) {
            victim->health--;
            scatter(play, &game->decals, DECAL, 2, 4);
        }
        if (victim != NULL || !sc_vector_near(pellet->position, world->player, 35)) {
            sc_actors_despawn(play, &world->projectiles, index);
        }
    }
}

static void start(sc_play *play, void *state) {
    game_state *game = state;
    SC_PLAY_ALLOCATE(play, game->arenas, play->arena_count);
    sc_play_mark_loading(play);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *world = &game->arenas[index];
        const double origin = (double)ORIGIN_CHUNK * CHUNK_METRES;
        const sc_vector offset = sc_play_point(play, (sc_vector){CHUNK_METRES, CHUNK_METRES});
        world->world_seed = sc_random_next(&play->random);
        world->player = sc_vector_add((sc_vector){origin, origin}, offset);
        world->velocity = sc_play_heading(play, 1);
        for (uint32_t count = 0; count < LOADED_CHUNKS; count++) {
            stream_chunk(play, world);
        }
    }
    sc_play_mark_scene(play, TREE, play->live[TREE]);
    sc_play_mark_scene(play, ROCK, play->live[ROCK]);
}

static void step(sc_play *play, void *state) {
    game_state *game = state;
    sc_particles_update(play, &game->particles, HARVEST_PARTICLE);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *world = &game->arenas[index];
        const bool streaming = stream_chunk(play, world);
        if (streaming || play->frame < world->next_harvest_frame || !harvest(play, game, world)) {
            walk(play, game, world);
        }
        if (play->frame >= world->next_pack_frame) {
            send_pack(play, world);
        }
        update_creatures(play, game, world);
        shoot(play, world);
        update_projectiles(play, game, world);
    }
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_survival.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_survival = {
    "survival", "A streamed open world: chunk loads, harvesting, capped items and decals",
    simulate};
