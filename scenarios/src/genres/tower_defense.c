/* A lane of creeps, in tiles, between two rows of mortar towers. Each wave is announced by a
 * countdown and then spawns in one frame, queued up behind the gate. */
#include "objects.h"
#include "table.h"

enum {
    RUNNER,
    BRUTE,
    HEALTH_BAR,
    TOWER,
    SHELL,
    SPLASH_PARTICLE,
    DAMAGE_NUMBER,
    TYPE_COUNT
};

static const sc_type types[TYPE_COUNT] = {
    [RUNNER] = {"runner", .size = 192, .traits = SC_TRAIT_ENTITY},
    [BRUTE] = {"brute", .size = 256, .traits = SC_TRAIT_ENTITY},
    [HEALTH_BAR] = {"health_bar", .size = 64, .traits = SC_TRAIT_STABLE},
    [TOWER] = {"tower", .size = 256, .traits = SC_TRAIT_ENTITY},
    [SHELL] = {"shell", .size = 128, .prewarm = 32, .traits = SC_TRAIT_ENTITY},
    [SPLASH_PARTICLE] = {"splash_particle", .size = 48, .prewarm = 1024},
    [DAMAGE_NUMBER] = {"damage_number", .size = 64, .prewarm = 64},
};

enum {
    CREEP_KINDS = BRUTE + 1,
    TOWERS = 20,
    RELOAD_FRAMES = SC_PLAY_FPS / 2,
    LANE_TILES = 40,
    TOWER_RANGE = 13,
    NUMBER_FRAMES = 40,
    WAVE_FRAMES = 9 * SC_PLAY_FPS /* the next countdown starts by then, cleared or not */
};

typedef struct creep_kind {
    uint32_t fewest; /* in a wave */
    uint32_t most;
    int32_t health;
    double speed;
} creep_kind;

static const creep_kind kinds[CREEP_KINDS] = {
    [RUNNER] = {80, 200, 8, 0.1},
    [BRUTE] = {15, 50, 24, 0.06},
};

typedef struct arena {
    uint32_t next_wave[CREEP_KINDS];
    sc_actors creeps;
    sc_actors towers;
    sc_actors shells;
} arena;

typedef struct game_state {
    arena *arenas;
    sc_particles particles;
    sc_queue numbers;
    uint32_t wave_frame; /* when the latest wave came, or comes */
} game_state;

static void plan_wave(sc_play *play, arena *lane) {
    for (uint32_t kind = 0; kind < CREEP_KINDS; kind++) {
        lane->next_wave[kind] = sc_play_share_between(play, kinds[kind].fewest, kinds[kind].most);
    }
}

static void start_countdown(sc_play *play, game_state *game) {
    const uint32_t frames = sc_random_between(&play->random, 3 * SC_PLAY_FPS, 5 * SC_PLAY_FPS);
    game->wave_frame = play->frame + frames;
    uint32_t totals[CREEP_KINDS] = {0};
    for (uint32_t index = 0; index < play->arena_count; index++) {
        plan_wave(play, &game->arenas[index]);
        totals[RUNNER] += game->arenas[index].next_wave[RUNNER];
        totals[BRUTE] += game->arenas[index].next_wave[BRUTE];
    }
    sc_play_mark_wave(play, RUNNER, totals[RUNNER], frames);
    sc_play_mark_wave(play, BRUTE, totals[BRUTE], frames);
    sc_play_mark_wave(play, HEALTH_BAR, totals[RUNNER] + totals[BRUTE], frames);
}

/* Spreads the wave over the stretch of lane that ends at `front`. */
static void spawn_wave(sc_play *play, arena *lane, double front) {
    for (uint32_t kind = 0; kind < CREEP_KINDS; kind++) {
        for (uint32_t count = 0; count < lane->next_wave[kind]; count++) {
            const sc_vector behind = sc_play_point(play, (sc_vector){22, 3});
            const sc_vector place = {front - behind.x, behind.y};
            sc_actor *creep = sc_actors_spawn(play, &lane->creeps, kind, place);
            if (creep != NULL) {
                creep->health = kinds[kind].health;
                creep->velocity.x = kinds[kind].speed * sc_random_real(&play->random, 0.8, 1.2);
                creep->attached_slot = sc_play_spawn(play, HEALTH_BAR);
            }
        }
    }
}

static void update_creeps(sc_play *play, arena *lane) {
    for (uint32_t index = lane->creeps.count; index-- > 0;) {
        sc_actor *creep = &lane->creeps.items[index];
        creep->position = sc_vector_add(creep->position, creep->velocity);
        if (creep->health <= 0 || creep->position.x > LANE_TILES) {
            sc_play_despawn(play, HEALTH_BAR, creep->attached_slot);
            sc_actors_despawn(play, &lane->creeps, index);
        }
    }
}

static void update_towers(sc_play *play, arena *lane) {
    for (uint32_t index = 0; index < lane->towers.count; index++) {
        sc_actor *tower = &lane->towers.items[index];
        tower->timer--;
        if (tower->timer > 0) {
            continue;
        }
        tower->timer = RELOAD_FRAMES;
        const sc_actor *target = sc_actors_nearest(&lane->creeps, tower->position, TOWER_RANGE);
        sc_actor *shell =
            target == NULL ? NULL : sc_actors_spawn(play, &lane->shells, SHELL, target->position);
        if (shell != NULL) {
            /* A shell's position is where it will land: ahead of its target by the flight time. */
            const double squared = sc_vector_distance_squared(tower->position, target->position);
            shell->timer = 10 + (uint32_t)(3 * sqrt(squared));
            shell->position.x += target->velocity.x * shell->timer;
        }
    }
}

static void explode(sc_play *play, game_state *game, arena *lane, sc_vector position) {
    const uint32_t debris = sc_random_between(&play->random, 30, 60);
    sc_particles_burst(play, &game->particles, SPLASH_PARTICLE, debris, 6);
    for (uint32_t index = 0; index < lane->creeps.count; index++) {
        sc_actor *creep = &lane->creeps.items[index];
        if (sc_vector_near(creep->position, position, 1.5)) {
            creep->health--;
            sc_queue_spawn(play, &game->numbers, DAMAGE_NUMBER, NUMBER_FRAMES);
        }
    }
}

static void update_shells(sc_play *play, game_state *game, arena *lane) {
    for (uint32_t index = lane->shells.count; index-- > 0;) {
        sc_actor *shell = &lane->shells.items[index];
        shell->timer--;
        if (shell->timer == 0) {
            explode(play, game, lane, shell->position);
            sc_actors_despawn(play, &lane->shells, index);
        }
    }
}

static void build_towers(sc_play *play, arena *lane) {
    const uint32_t count = sc_play_share(play, TOWERS);
    for (uint32_t index = 0; index < count; index++) {
        const sc_vector place = {10 + 20.0 * index / count, index % 2 == 0 ? -1 : 4};
        sc_actor *tower = sc_actors_spawn(play, &lane->towers, TOWER, place);
        if (tower != NULL) {
            tower->timer = 1 + index * RELOAD_FRAMES / count;
        }
    }
}

/* Loads a saved game with a wave on the lane, so that a short run is more than a countdown. */
static void start(sc_play *play, void *state) {
    game_state *game = state;
    SC_PLAY_ALLOCATE(play, game->arenas, play->arena_count);
    sc_play_mark_loading(play);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        build_towers(play, &game->arenas[index]);
        plan_wave(play, &game->arenas[index]);
        spawn_wave(play, &game->arenas[index], 22);
    }
    for (uint32_t type = 0; type <= TOWER; type++) {
        sc_play_mark_scene(play, type, play->live[type]);
    }
}

static void step(sc_play *play, void *state) {
    game_state *game = state;
    const bool cleared = play->live[HEALTH_BAR] == 0;
    const bool overdue = play->frame >= game->wave_frame + WAVE_FRAMES;
    if (play->frame == 1 || (play->frame > game->wave_frame && (cleared || overdue))) {
        start_countdown(play, game);
    }
    sc_particles_update(play, &game->particles, SPLASH_PARTICLE);
    sc_queue_expire(play, &game->numbers, DAMAGE_NUMBER);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *lane = &game->arenas[index];
        if (play->frame == game->wave_frame) {
            spawn_wave(play, lane, 0);
        }
        update_creeps(play, lane);
        update_towers(play, lane);
        update_shells(play, game, lane);
    }
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_tower_defense.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_tower_defense = {
    "tower_defense", "Announced waves against 20 towers, with splash bursts and health bars",
    simulate};
