/* A room-by-room shooter, in tiles: a hero clears each room's roster, gathers its loot and walks
 * on. The first to reach the stairs ends the floor for every arena. */
#include "objects.h"
#include "table.h"

enum {
    GRUNT,
    ARCHER,
    CASTER,
    PROP,
    PROJECTILE,
    LOOT,
    HIT_PARTICLE,
    TYPE_COUNT
};

static const sc_type types[TYPE_COUNT] = {
    [GRUNT] = {"grunt", .size = 192, .traits = SC_TRAIT_ENTITY},
    [ARCHER] = {"archer", .size = 224, .traits = SC_TRAIT_ENTITY},
    [CASTER] = {"caster", .size = 256, .traits = SC_TRAIT_ENTITY},
    [PROP] = {"prop", .size = 128, .traits = SC_TRAIT_STABLE, .load_name = "floor change"},
    [PROJECTILE] = {"projectile", .size = 128, .prewarm = 64, .cap = 128,
                    .traits = SC_TRAIT_ENTITY | SC_TRAIT_SKIPS_AT_CAP},
    [LOOT] = {"loot", .size = 128, .traits = SC_TRAIT_ENTITY},
    [HIT_PARTICLE] = {"hit_particle", .size = 48},
};

enum {
    ENEMY_KINDS = CASTER + 1,
    ROOMS = 3,
    WALK_FRAMES = 40
};

typedef struct enemy_kind {
    uint32_t fewest; /* in a room */
    uint32_t most;
    int32_t health;
    double speed;
    uint32_t volley; /* projectiles, spread evenly around */
} enemy_kind;

static const enemy_kind kinds[ENEMY_KINDS] = {
    [GRUNT] = {8, 20, 2, 0.04, 0},
    [ARCHER] = {3, 8, 3, 0.01, 1},
    [CASTER] = {2, 4, 6, 0.005, 12},
};

static const sc_vector room_size = {26, 16};

typedef struct arena {
    uint32_t rosters[ROOMS][ENEMY_KINDS];
    uint32_t prop_count;
    uint32_t rooms_entered;
    uint32_t door_frame; /* when the hero reaches the next door; 0 during a fight */
    sc_vector hero;
    sc_actors enemies;
    sc_actors props;
    sc_actors hero_shots;
    sc_actors enemy_shots;
    sc_actors loot;
} arena;

typedef struct game_state {
    arena *arenas;
    sc_particles particles;
    bool at_stairs;
} game_state;

/* Draws an arena's floor, and adds the most it needs of each type at once to `needs`. */
static void plan_floor(sc_play *play, arena *dungeon, uint32_t needs[PROP + 1]) {
    for (uint32_t kind = 0; kind < ENEMY_KINDS; kind++) {
        uint32_t most = 0;
        for (uint32_t room = 0; room < ROOMS; room++) {
            const uint32_t count =
                sc_play_share_between(play, kinds[kind].fewest, kinds[kind].most);
            dungeon->rosters[room][kind] = count;
            most = count > most ? count : most;
        }
        needs[kind] += most;
    }
    dungeon->prop_count = sc_play_share_between(play, 200, 400);
    needs[PROP] += dungeon->prop_count;
    dungeon->rooms_entered = 0;
    dungeon->door_frame = play->frame + 1;
}

static void return_everything(sc_play *play, game_state *game) {
    sc_particles_return_all(play, &game->particles, HIT_PARTICLE);
    for (uint32_t type = 0; type < HIT_PARTICLE; type++) {
        sc_play_mark_bulk_return(play, type, play->live[type]);
        for (uint32_t index = 0; index < play->arena_count; index++) {
            arena *dungeon = &game->arenas[index];
            sc_actors_despawn_type(play, &dungeon->enemies, type);
            sc_actors_despawn_type(play, &dungeon->props, type);
            sc_actors_despawn_type(play, &dungeon->hero_shots, type);
            sc_actors_despawn_type(play, &dungeon->enemy_shots, type);
            sc_actors_despawn_type(play, &dungeon->loot, type);
        }
    }
}

static void change_floor(sc_play *play, game_state *game) {
    return_everything(play, game);
    uint32_t needs[PROP + 1] = {0};
    for (uint32_t index = 0; index < play->arena_count; index++) {
        plan_floor(play, &game->arenas[index], needs);
    }
    for (uint32_t type = 0; type <= PROP; type++) {
        sc_play_mark_scene(play, type, needs[type]);
    }
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *dungeon = &game->arenas[index];
        for (uint32_t count = 0; count < dungeon->prop_count; count++) {
            sc_actors_spawn(play, &dungeon->props, PROP, sc_play_point(play, room_size));
        }
    }
    game->at_stairs = false;
}

static void enter_room(sc_play *play, arena *dungeon) {
    const uint32_t *roster = dungeon->rosters[dungeon->rooms_entered++];
    dungeon->door_frame = 0;
    dungeon->hero = (sc_vector){1, room_size.y / 2};
    for (uint32_t kind = 0; kind < ENEMY_KINDS; kind++) {
        for (uint32_t count = 0; count < roster[kind]; count++) {
            const sc_vector place = sc_play_point(play, room_size);
            sc_actor *enemy = sc_actors_spawn(play, &dungeon->enemies, kind, place);
            if (enemy != NULL) {
                enemy->health = kinds[kind].health;
                enemy->timer = sc_random_between(&play->random, 1, 60);
            }
        }
    }
}

static void shoot(sc_play *play, sc_actors *shots, sc_vector from, sc_vector velocity) {
    sc_actor *shot = sc_actors_spawn(play, shots, PROJECTILE, from);
    if (shot != NULL) {
        shot->velocity = velocity;
    }
}

static void spark(sc_play *play, game_state *game, uint32_t low, uint32_t high) {
    const uint32_t count = sc_random_between(&play->random, low, high);
    sc_particles_burst(play, &game->particles, HIT_PARTICLE, count, 5);
}

static void update_enemies(sc_play *play, game_state *game, arena *dungeon) {
    for (uint32_t index = dungeon->enemies.count; index-- > 0;) {
        sc_actor *enemy = &dungeon->enemies.items[index];
        const enemy_kind *kind = &kinds[enemy->type];
        enemy->position = sc_vector_step(enemy->position, dungeon->hero, kind->speed);
        if (enemy->health <= 0) {
            spark(play, game, 30, 60);
            sc_actors_despawn(play, &dungeon->enemies, index);
        } else if (enemy->timer > 1) {
            enemy->timer--;
        } else {
            const sc_vector aim = sc_vector_towards(enemy->position, dungeon->hero, 0.14);
            for (uint32_t shot = 0; shot < kind->volley; shot++) {
                shoot(play, &dungeon->enemy_shots, enemy->position,
                      sc_vector_rotate(aim, (double)shot / kind->volley));
            }
            enemy->timer = 60;
        }
    }
}

static void update_shots(sc_play *play, game_state *game, arena *dungeon, sc_actors *shots) {
    const bool friendly = shots == &dungeon->hero_shots;
    for (uint32_t index = shots->count; index-- > 0;) {
        sc_actor *shot = &shots->items[index];
        shot->position = sc_vector_add(shot->position, shot->velocity);
        sc_actor *victim =
            friendly ? sc_actors_nearest(&dungeon->enemies, shot->position, 0.7) : NULL;
        if (victim != NULL) {
            victim->health--;
        }
        const bool hit =
            friendly ? victim != NULL : sc_vector_near(shot->position, dungeon->hero, 0.4);
        if (hit || !sc_vector_inside(shot->position, room_size)) {
            spark(play, game, 4, 10);
            sc_actors_despawn(play, shots, index);
        }
    }
}

static void drop_loot(sc_play *play, arena *dungeon) {
    for (uint32_t count = sc_play_share_between(play, 10, 20); count > 0; count--) {
        sc_actors_spawn(play, &dungeon->loot, LOOT, sc_play_point(play, room_size));
    }
}

/* The hero's magnet reaches part of the room. The rest stays there until the floor ends. */
static void gather_loot(sc_play *play, arena *dungeon) {
    for (uint32_t index = dungeon->loot.count; index-- > 0;) {
        sc_actor *item = &dungeon->loot.items[index];
        const bool in_this_room = item->timer < WALK_FRAMES;
        item->timer++;
        if (in_this_room && sc_vector_near(item->position, dungeon->hero, 9)) {
            item->position = sc_vector_step(item->position, dungeon->hero, 0.4);
            if (sc_vector_near(item->position, dungeon->hero, 0.5)) {
                sc_actors_despawn(play, &dungeon->loot, index);
            }
        }
    }
}

static void update_hero(sc_play *play, game_state *game, arena *dungeon) {
    const sc_actor *target = sc_actors_nearest(&dungeon->enemies, dungeon->hero, 2 * room_size.x);
    if (target != NULL) {
        const sc_vector centre = {room_size.x / 2, room_size.y / 2};
        dungeon->hero = sc_vector_step(dungeon->hero, centre, 0.06);
        if (play->frame % 2 == 0) {
            shoot(play, &dungeon->hero_shots, dungeon->hero,
                  sc_vector_towards(dungeon->hero, target->position, 0.5));
        }
    } else if (dungeon->door_frame == 0) {
        drop_loot(play, dungeon);
        dungeon->door_frame = play->frame + WALK_FRAMES;
    } else if (play->frame < dungeon->door_frame) {
        gather_loot(play, dungeon);
    } else if (dungeon->rooms_entered < ROOMS) {
        enter_room(play, dungeon);
    } else {
        game->at_stairs = true;
    }
}

static void start(sc_play *play, void *state) {
    game_state *game = state;
    sc_play_mark_loading(play);
    SC_PLAY_ALLOCATE(play, game->arenas, play->arena_count);
    change_floor(play, game);
}

static void step(sc_play *play, void *state) {
    game_state *game = state;
    if (game->at_stairs) {
        change_floor(play, game);
        return;
    }
    sc_particles_update(play, &game->particles, HIT_PARTICLE);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *dungeon = &game->arenas[index];
        update_hero(play, game, dungeon);
        update_enemies(play, game, dungeon);
        update_shots(play, game, dungeon, &dungeon->hero_shots);
        update_shots(play, game, dungeon, &dungeon->enemy_shots);
    }
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_roguelike.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_roguelike = {
    "roguelike", "Rooms of enemies, loot bursts, and floor changes that return everything",
    simulate};
