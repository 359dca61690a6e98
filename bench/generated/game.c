#include "game.h"

#include "dice.h"

const char *habit_name(habit site) {
    static const char *const names[HABIT_COUNT] = {
        "steady", "noisy", "wandering", "scene", "tick",   "audio",   "timer",   "explosion",
        "driver", "cache", "vector",    "level", "parser", "spinner", "newcomer"};
    return names[site];
}

/* Counts are tens, so that a rise of 30% is whole. */
static void draw_sites(game *made, uint64_t *dice) {
    static const double tens[HABIT_COUNT] = {
        [STEADY] = 1, [NOISY] = 1,   [WANDERING] = 1,  [SCENE] = 2,  [TICK] = 1,
        [AUDIO] = 1,  [TIMER] = 10,  [EXPLOSION] = 10, [DRIVER] = 2, [CACHE] = 20,
        [VECTOR] = 1, [LEVEL] = 200, [PARSER] = 200,   [SPINNER] = 1};
    for (habit site = 0; site < HABIT_COUNT; site++) {
        const bool is_there = dice_chance(dice, 0.4) || site == STEADY || site == LEVEL;
        made->counts[site] = is_there ? 10 * tens[site] * (1 + dice_below(dice, 3)) : 0;
    }
}

game draw_game(uint64_t seed) {
    static const double tick_rates[] = {20, 30, 60, 120};
    uint64_t dice = dice_roll(&seed);
    game made = {0};
    draw_sites(&made, &dice);
    made.windows = dice_chance(&dice, 0.3) ? 2 + dice_below(&dice, 2) : 1;
    made.screen = (screen)dice_below(&dice, SCREEN_COUNT);
    made.declares_loading = dice_chance(&dice, 0.15);
    made.has_render_thread = dice_chance(&dice, 0.3);
    made.has_vsync = dice_chance(&dice, 0.3);
    made.is_seeded = dice_chance(&dice, 0.5);
    made.ends_by_clock = dice_chance(&dice, 0.3);
    made.frames = 600 + dice_below(&dice, 600);
    made.frame_us = dice_between(&dice, 6000, 20000);
    made.jitter = dice_between(&dice, 0.02, 0.2);
    made.loading_us = dice_between(&dice, 3e5, 2e6);
    made.tick_us = 1e6 / tick_rates[dice_below(&dice, 4)];
    made.timer_frames = 10 + dice_below(&dice, 50);
    made.explosion_frames = 20 + dice_below(&dice, 60);
    made.scene_first = dice_below(&dice, made.frames / 4);
    made.scene_end = made.scene_first + made.frames / 10 + dice_below(&dice, made.frames / 3);
    made.seed = dice_roll(&dice);
    return made;
}

run draw_run(uint64_t seed) {
    uint64_t dice = dice_roll(&seed);
    const double slowness = pow(2, dice_between(&dice, -0.5, 0.5));
    return (run){.seed = dice_roll(&dice), .slowness = slowness};
}

plant draw_plant(const game *made, uint64_t seed, double rise) {
    static const habit sites[] = {STEADY, NOISY,     WANDERING, SCENE, TICK,    AUDIO,
                                  TIMER,  EXPLOSION, DRIVER,    LEVEL, NEWCOMER};
    uint64_t dice = dice_roll(&seed);
    plant planted = {.rise = rise, .is_late = dice_chance(&dice, 0.5)};
    do {
        planted.site = sites[dice_below(&dice, sizeof sites / sizeof sites[0])];
    } while (planted.site != NEWCOMER && made->counts[planted.site] == 0);
    return planted;
}
