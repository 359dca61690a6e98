/* What every genre's simulation stands on: the frame loop, the scale, live counts and memory.
 *
 * A scale of X is played as ceil(X) arenas that never touch each other, each at X / ceil(X) of the
 * full density. That keeps the cost linear, and the play the same at any scale. */
#ifndef SCENARIOS_GENRES_PLAY_H
#define SCENARIOS_GENRES_PLAY_H

#include "genres/random.h"
#include "vector.h"

#include <scenarios/builder.h>
#include <scenarios/genre.h>

enum {
    SC_PLAY_FPS = 60,
    SC_PLAY_MAX_TYPES = 8
};

typedef struct sc_play {
    sc_builder *builder;
    sc_random random;
    double scale;
    uint32_t arena_count;
    uint32_t frame;
    uint32_t thread; /* of the events that follow */
    uint32_t live[SC_PLAY_MAX_TYPES];
    uint32_t cap[SC_PLAY_MAX_TYPES];
    char *game;
    void **array_addresses; /* of the pointers to the arrays that the run frees */
    size_t array_count;
} sc_play;

typedef struct sc_rules {
    const char *name;
    const sc_type *types; /* prewarms and caps are for a scale of 1 */
    uint32_t type_count;
    bool parallel;
    size_t game_bytes; /* the size of `game`, which starts zeroed */
    /* Plays frame 0. */
    void (*start)(sc_play *play, void *game);
    /* Plays each later frame. */
    void (*step)(sc_play *play, void *game);
} sc_rules;

bool sc_play_run(const sc_rules *rules, const sc_simulation *simulation, sc_trace *trace,
                 sc_error *error);

/* Frees the array when the run ends. Its pointer must stay at this address. */
void sc_play_free_later(sc_play *play, void *pointer_address);

/* A zeroed array that lasts until the run ends. */
#define SC_PLAY_ALLOCATE(play, pointer, count)                                                     \
    do {                                                                                           \
        (pointer) = sc_alloc(count, sizeof *(pointer));                                            \
        sc_play_free_later(play, &(pointer));                                                      \
    } while (0)

/* SC_RESERVE for a list with `items` and `capacity` that lasts until the run ends. */
#define SC_PLAY_RESERVE(play, list, count)                                                         \
    do {                                                                                           \
        if ((list)->capacity == 0) {                                                               \
            sc_play_free_later(play, &(list)->items);                                              \
        }                                                                                          \
        SC_RESERVE((list)->items, (list)->capacity, count);                                        \
    } while (0)

/* `count` times the scale, and at least 1. */
uint32_t sc_play_scaled(const sc_play *play, uint32_t count);

/* One arena's share of `count` things: right on average, and at least 1. */
uint32_t sc_play_share(sc_play *play, uint32_t count);

/* One arena's share of a count drawn from `low` to `high`. */
uint32_t sc_play_share_between(sc_play *play, uint32_t low, uint32_t high);

/* A random point in the rectangle from the origin to `corner`. */
sc_vector sc_play_point(sc_play *play, sc_vector corner);

/* A vector of this length in a random direction. */
sc_vector sc_play_heading(sc_play *play, double length);

bool sc_play_at_cap(const sc_play *play, uint32_t type);
uint32_t sc_play_spawn(sc_play *play, uint32_t type);
void sc_play_despawn(sc_play *play, uint32_t type, uint32_t slot);

/* Marks this frame as loading. */
void sc_play_mark_loading(sc_play *play);

/* These three add nothing for a count of 0. */
void sc_play_mark_scene(sc_play *play, uint32_t type, uint32_t count);
void sc_play_mark_wave(sc_play *play, uint32_t type, uint32_t count, uint32_t countdown_frames);
void sc_play_mark_bulk_return(sc_play *play, uint32_t type, uint32_t count);

#endif
