/* A vertical shooter, in pixels: formations of small enemies, then a boss that fills the screen
 * with rings of bullets. When its pattern ends, every bullet bursts into particles. */
#include "objects.h"
#include "table.h"

enum {
    PLAYER_BULLET,
    ENEMY_BULLET,
    TRAIL_POINT,
    HIT_PARTICLE,
    ENEMY,
    SHOT_VOICE,
    HIT_VOICE,
    BLAST_VOICE,
    TYPE_COUNT
};

static const sc_type types[TYPE_COUNT] = {
    [PLAYER_BULLET] = {"player_bullet", .size = 128, .prewarm = 128, .traits = SC_TRAIT_ENTITY},
    [ENEMY_BULLET] = {"enemy_bullet", .size = 128, .prewarm = 2048, .traits = SC_TRAIT_ENTITY},
    [TRAIL_POINT] = {"trail_point", .size = 32},
    [HIT_PARTICLE] = {"hit_particle", .size = 48, .cap = 8192, .traits = SC_TRAIT_SKIPS_AT_CAP},
    [ENEMY] = {"enemy", .size = 256, .traits = SC_TRAIT_ENTITY},
    [SHOT_VOICE] = {"shot_voice", .size = 96, .prewarm = 4, .cap = 4,
                    .traits = SC_TRAIT_STABLE | SC_TRAIT_REPLACES_OLDEST},
    [HIT_VOICE] = {"hit_voice", .size = 96, .prewarm = 4, .cap = 4,
                   .traits = SC_TRAIT_STABLE | SC_TRAIT_REPLACES_OLDEST},
    [BLAST_VOICE] = {"blast_voice", .size = 96, .prewarm = 4, .cap = 4,
                     .traits = SC_TRAIT_STABLE | SC_TRAIT_REPLACES_OLDEST},
};

enum {
    SOUND_COUNT = TYPE_COUNT - SHOT_VOICE,
    MIN_TRAIL = 10,
    MAX_TRAIL = 20,
    TRAIL_SPACING = 44,
    WARNING_FRAMES = 2 * SC_PLAY_FPS,
    RING_FRAMES = 6,
    RING_BULLET_FRAMES = 200 /* how long a ring's average bullet stays on screen */
};

static const sc_vector screen = {480, 640};
static const sc_vector boss_position = {240, 220};

typedef struct bullet {
    sc_vector position;
    sc_vector velocity;
    double speed;
    double since_trail_point;
    uint32_t slot;
    uint32_t trail[MAX_TRAIL];
    uint32_t trail_length;
    uint32_t trail_oldest;
} bullet;

typedef struct bullet_list {
    bullet *items;
    uint32_t count;
    size_t capacity;
} bullet_list;

typedef struct arena {
    sc_vector player;
    bullet_list bullets[2]; /* by type */
    sc_actors enemies;
    uint32_t next_formation_frame;
} arena;

typedef struct game_state {
    arena *arenas;
    sc_particles particles;
    sc_queue voices[SOUND_COUNT];
    uint32_t boss_frame;
    uint32_t boss_end_frame;
    uint32_t ring_bullets;
    uint32_t player_streams;
} game_state;

static void play_sound(sc_play *play, game_state *game, uint32_t voice) {
    static const uint32_t length_frames[SOUND_COUNT] = {14, 10, 70};
    sc_queue_spawn(play, &game->voices[voice - SHOT_VOICE], voice,
                   length_frames[voice - SHOT_VOICE]);
}

/* A bullet takes its whole trail with it from the muzzle. */
static void fire(sc_play *play, arena *field, uint32_t type, sc_vector from, sc_vector velocity) {
    bullet_list *list = &field->bullets[type];
    SC_PLAY_RESERVE(play, list, list->count + 1);
    bullet *shot = &list->items[list->count++];
    *shot = (bullet){.position = from, .velocity = velocity, .slot = sc_play_spawn(play, type)};
    shot->speed = sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
    shot->since_trail_point = sc_random_real(&play->random, 0, TRAIL_SPACING);
    shot->trail_length = sc_random_between(&play->random, MIN_TRAIL, MAX_TRAIL);
    for (uint32_t point = 0; point < shot->trail_length; point++) {
        shot->trail[point] = sc_play_spawn(play, TRAIL_POINT);
    }
}

static void fire_fan(sc_play *play, arena *field, uint32_t type, sc_vector from, sc_vector velocity,
                     uint32_t count, double gap_turns) {
    for (uint32_t index = 0; index < count; index++) {
        const double turns = (index - (count - 1) / 2.0) * gap_turns;
        fire(play, field, type, from, sc_vector_rotate(velocity, turns));
    }
}

static void remove_bullet(sc_play *play, arena *field, uint32_t type, uint32_t index) {
    bullet_list *list = &field->bullets[type];
    const bullet *shot = &list->items[index];
    for (uint32_t point = 0; point < shot->trail_length; point++) {
        sc_play_despawn(play, TRAIL_POINT, shot->trail[point]);
    }
    sc_play_despawn(play, type, shot->slot);
    list->items[index] = list->items[--list->count];
}

static void move_bullet(sc_play *play, bullet *shot) {
    shot->position = sc_vector_add(shot->position, shot->velocity);
    shot->since_trail_point += shot->speed;
    if (shot->since_trail_point >= TRAIL_SPACING) {
        shot->since_trail_point -= TRAIL_SPACING;
        sc_play_despawn(play, TRAIL_POINT, shot->trail[shot->trail_oldest]);
        shot->trail[shot->trail_oldest] = sc_play_spawn(play, TRAIL_POINT);
        shot->trail_oldest++;
        if (shot->trail_oldest == shot->trail_length) {
            shot->trail_oldest = 0;
        }
    }
}

static bool strikes(arena *field, uint32_t type, sc_vector position) {
    if (type == ENEMY_BULLET) {
        return sc_vector_near(position, field->player, 4);
    }
    sc_actor *enemy = sc_actors_nearest(&field->enemies, position, 20);
    if (enemy != NULL) {
        enemy->health--;
    }
    return enemy != NULL;
}

static void update_bullets(sc_play *play, game_state *game, arena *field, uint32_t type) {
    for (uint32_t index = field->bullets[type].count; index-- > 0;) {
        bullet *shot = &field->bullets[type].items[index];
        move_bullet(play, shot);
        if (strikes(field, type, shot->position)) {
            const uint32_t sparks = sc_random_between(&play->random, 8, 16);
            sc_particles_burst(play, &game->particles, HIT_PARTICLE, sparks, 3);
            play_sound(play, game, HIT_VOICE);
            remove_bullet(play, field, type, index);
        } else if (!sc_vector_inside(shot->position, screen)) {
            remove_bullet(play, field, type, index);
        }
    }
}

static void update_player(sc_play *play, game_state *game, arena *field) {
    const sc_actor *target = sc_actors_nearest(&field->enemies, field->player, screen.y);
    if (target != NULL) {
        const sc_vector below = {target->position.x, field->player.y};
        field->player = sc_vector_step(field->player, below, 3);
    }
    if (play->frame % 4 == 1) {
        const uint32_t streams = sc_play_share(play, game->player_streams);
        fire_fan(play, field, PLAYER_BULLET, field->player, (sc_vector){0, -8}, streams, 0.012);
        play_sound(play, game, SHOT_VOICE);
    }
}

static void send_formation(sc_play *play, arena *field) {
    const uint32_t count = sc_play_share_between(play, 4, 9);
    for (uint32_t index = 0; index < count; index++) {
        const sc_vector entry = sc_play_point(play, (sc_vector){screen.x, 40});
        sc_actor *enemy = sc_actors_spawn(play, &field->enemies, ENEMY, entry);
        if (enemy != NULL) {
            enemy->velocity = sc_vector_rotate(sc_vector_towards(entry, field->player, 1.6), 0.02);
            enemy->health = 8;
            enemy->timer = sc_random_between(&play->random, 1, 50);
        }
    }
    field->next_formation_frame = play->frame + sc_random_between(&play->random, 80, 160);
}

static void update_enemies(sc_play *play, game_state *game, arena *field) {
    for (uint32_t index = field->enemies.count; index-- > 0;) {
        sc_actor *enemy = &field->enemies.items[index];
        enemy->position = sc_vector_add(enemy->position, enemy->velocity);
        if (enemy->health <= 0) {
            const uint32_t debris = sc_random_between(&play->random, 60, 120);
            sc_particles_burst(play, &game->particles, HIT_PARTICLE, debris, 8);
            play_sound(play, game, BLAST_VOICE);
            sc_actors_despawn(play, &field->enemies, index);
        } else if (!sc_vector_inside(enemy->position, screen)) {
            sc_actors_despawn(play, &field->enemies, index);
        } else if (enemy->timer > 1) {
            enemy->timer--;
        } else {
            const sc_vector aim = sc_vector_towards(enemy->position, field->player, 3);
            fire_fan(play, field, ENEMY_BULLET, enemy->position, aim, 3, 0.03);
            enemy->timer = 50;
        }
    }
}

static void cancel_bullets(sc_play *play, game_state *game, arena *field) {
    for (uint32_t index = field->bullets[ENEMY_BULLET].count; index-- > 0;) {
        remove_bullet(play, field, ENEMY_BULLET, index);
        const uint32_t sparks = sc_random_between(&play->random, 3, 5);
        sc_particles_burst(play, &game->particles, HIT_PARTICLE, sparks, 6);
    }
    play_sound(play, game, BLAST_VOICE);
}

static void update_stage(sc_play *play, game_state *game, arena *field) {
    if (play->frame < game->boss_frame) {
        if (play->frame >= field->next_formation_frame) {
            send_formation(play, field);
        }
    } else if (play->frame == game->boss_end_frame) {
        cancel_bullets(play, game, field);
    } else if ((play->frame - game->boss_frame) % RING_FRAMES == 0) {
        const uint32_t count = sc_play_share(play, game->ring_bullets);
        const sc_vector heading = sc_play_heading(play, 1.55);
        fire_fan(play, field, ENEMY_BULLET, boss_position, heading, count, 1.0 / count);
    }
}

static void schedule_boss(sc_play *play, game_state *game, uint32_t delay_frames) {
    game->boss_frame = play->frame + delay_frames;
    game->boss_end_frame = game->boss_frame + sc_random_between(&play->random, 330, 420);
    game->ring_bullets = sc_random_between(&play->random, 49, 58);
    game->player_streams = sc_random_between(&play->random, 3, 6);
}

static void start(sc_play *play, void *state) {
    game_state *game = state;
    SC_PLAY_ALLOCATE(play, game->arenas, play->arena_count);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        game->arenas[index].player = (sc_vector){screen.x / 2, screen.y - 60};
    }
    /* The first boss comes at once, so that a short run meets one. */
    schedule_boss(play, game, WARNING_FRAMES + 1);
}

static void step(sc_play *play, void *state) {
    game_state *game = state;
    if (play->frame + WARNING_FRAMES == game->boss_frame) {
        const uint32_t held = game->ring_bullets * RING_BULLET_FRAMES / RING_FRAMES;
        sc_play_mark_wave(play, ENEMY_BULLET, sc_play_scaled(play, held), WARNING_FRAMES);
    }
    sc_particles_update(play, &game->particles, HIT_PARTICLE);
    for (uint32_t effect = 0; effect < SOUND_COUNT; effect++) {
        sc_queue_expire(play, &game->voices[effect], SHOT_VOICE + effect);
    }
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *field = &game->arenas[index];
        update_stage(play, game, field);
        update_player(play, game, field);
        update_enemies(play, game, field);
        update_bullets(play, game, field, PLAYER_BULLET);
        update_bullets(play, game, field, ENEMY_BULLET);
    }
    if (play->frame == game->boss_end_frame) {
        schedule_boss(play, game, sc_random_between(&play->random, 900, 1100));
    }
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_bullet_hell.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_bullet_hell = {
    "bullet_hell", "Boss patterns of over 1,500 bullets, with trails, sparks and voices", simulate};
