/* A made-up game with any mix of the traits that mislead a profiler, and its runs. */
#ifndef BENCH_GENERATED_GAME_H
#define BENCH_GENERATED_GAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Each is a site, which a game may have. */
typedef enum habit {
    STEADY,    /* the same in every frame; every game has it */
    NOISY,     /* in every frame, by a count that varies */
    WANDERING, /* the same, but slowly */
    SCENE,     /* in every frame of one scene */
    TICK,      /* at a fixed tick, which catches up with the clock */
    AUDIO,     /* on a thread that goes by the clock */
    TIMER,     /* a burst every so many frames */
    EXPLOSION, /* a burst at random */
    DRIVER,    /* in every frame that is drawn, in a system library */
    CACHE,     /* kept, ever more seldom, up to a bound */
    VECTOR,    /* doubles, and is never cleared */
    LEVEL,     /* kept, while loading; every game has it */
    PARSER,    /* freed at once, while loading */
    SPINNER,   /* in every frame of the loading screen */
    NEWCOMER,  /* only in a run with a planted rise */
    HABIT_COUNT
} habit;

typedef enum screen {
    NO_SCREEN,
    THROTTLED_SCREEN,
    QUICK_SCREEN,
    SPLASH, /* shown by another call */
    SCREEN_COUNT
} screen;

typedef struct game {
    double counts[HABIT_COUNT]; /* each time; 0 for a site that it lacks */
    uint32_t windows;
    screen screen;
    bool declares_loading, has_render_thread, has_vsync, is_seeded;
    bool ends_by_clock;
    uint32_t frames; /* of play; by the clock, as many as take that long at usual speed */
    double frame_us; /* of work, at usual speed */
    double jitter;   /* of that, as a share */
    double loading_us;
    double tick_us;
    uint32_t timer_frames, explosion_frames; /* between bursts */
    uint32_t scene_first, scene_end;
    uint64_t seed;
} game;

/* A regression. A newcomer adds `rise` of all the game's allocations, in a tenth of play. */
typedef struct plant {
    habit site;
    double rise; /* a share; 0 for none */
    bool is_late;
} plant;

typedef struct run {
    uint64_t seed;
    double slowness; /* of the machine */
    plant plant;
} run;

typedef struct truth {
    uint32_t screen_frames; /* that count as frames, with the first */
    uint32_t *allocations;  /* in each frame of play; the caller frees them */
    size_t play_frames;
} truth;

const char *habit_name(habit site);

game draw_game(uint64_t seed);
run draw_run(uint64_t seed);
plant draw_plant(const game *made, uint64_t seed, double rise);

/* Writes the run's recording as `poolbench record` would. */
truth record_run(const game *made, const run *how, FILE *file);

#endif
