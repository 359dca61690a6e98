#include "play.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SCALE 1000
#define MAX_SECONDS 86400
#define DEFAULT_SECONDS 60

void sc_play_free_later(sc_play *play, void *pointer_address) {
    SC_APPEND(play->array_addresses, play->array_count) = pointer_address;
}

static uint32_t at_least_one(double count) {
    return count < 1 ? 1 : (uint32_t)count;
}

uint32_t sc_play_scaled(const sc_play *play, uint32_t count) {
    return at_least_one(count * play->scale + 0.5);
}

uint32_t sc_play_share(sc_play *play, uint32_t count) {
    const double density = play->scale / play->arena_count;
    const double share = count * density;
    const double whole = floor(share);
    return at_least_one(sc_random_chance(&play->random, share - whole) ? whole + 1 : whole);
}

uint32_t sc_play_share_between(sc_play *play, uint32_t low, uint32_t high) {
    return sc_play_share(play, sc_random_between(&play->random, low, high));
}

sc_vector sc_play_point(sc_play *play, sc_vector corner) {
    const double x = sc_random_real(&play->random, 0, corner.x);
    const double y = sc_random_real(&play->random, 0, corner.y);
    return (sc_vector){x, y};
}

sc_vector sc_play_heading(sc_play *play, double length) {
    return sc_vector_rotate((sc_vector){length, 0}, sc_random_unit(&play->random));
}

bool sc_play_at_cap(const sc_play *play, uint32_t type) {
    return play->cap[type] != 0 && play->live[type] >= play->cap[type];
}

uint32_t sc_play_spawn(sc_play *play, uint32_t type) {
    play->live[type]++;
    return sc_builder_spawn(play->builder, type, play->thread);
}

void sc_play_despawn(sc_play *play, uint32_t type, uint32_t slot) {
    play->live[type]--;
    sc_builder_despawn(play->builder, type, slot, play->thread);
}

void sc_play_mark_loading(sc_play *play) {
    sc_builder_mark(play->builder, (sc_marker){.kind = SC_MARKER_LOADING, .frames = 1});
}

static void mark_objects(sc_play *play, sc_marker marker) {
    if (marker.count > 0) {
        sc_builder_mark(play->builder, marker);
    }
}

void sc_play_mark_scene(sc_play *play, uint32_t type, uint32_t count) {
    mark_objects(play, (sc_marker){.kind = SC_MARKER_SCENE, .type = type, .count = count});
}

void sc_play_mark_wave(sc_play *play, uint32_t type, uint32_t count, uint32_t countdown_frames) {
    const sc_marker wave = {
        .kind = SC_MARKER_WAVE, .type = type, .count = count, .frames = countdown_frames};
    mark_objects(play, wave);
}

void sc_play_mark_bulk_return(sc_play *play, uint32_t type, uint32_t count) {
    mark_objects(play, (sc_marker){.kind = SC_MARKER_BULK_RETURN, .type = type, .count = count});
}

static void declare_types(sc_play *play, const sc_rules *rules) {
    for (uint32_t index = 0; index < rules->type_count; index++) {
        sc_type type = rules->types[index];
        type.prewarm = type.prewarm == 0 ? 0 : sc_play_scaled(play, type.prewarm);
        type.cap = type.cap == 0 ? 0 : sc_play_scaled(play, type.cap);
        play->cap[index] = type.cap;
        sc_builder_add_type(play->builder, &type);
    }
    if (rules->parallel) {
        sc_outline *outline = sc_builder_outline(play->builder);
        outline->parallel = true;
        outline->thread_count = 2;
    }
}

static void play_frames(sc_play *play, const sc_rules *rules, uint32_t frame_count) {
    SC_PLAY_ALLOCATE(play, play->game, rules->game_bytes);
    rules->start(play, play->game);
    for (play->frame = 1; play->frame < frame_count; play->frame++) {
        if (sc_builder_failure(play->builder) != NULL) {
            return;
        }
        sc_builder_advance(play->builder, 1);
        rules->step(play, play->game);
    }
}

/* The newest first, since an array's pointer lies within an older array. */
static void release_arrays(sc_play *play) {
    for (size_t i = play->array_count; i > 0; i--) {
        void *array;
        memcpy(&array, play->array_addresses[i - 1], sizeof array);
        free(array);
    }
    free(play->array_addresses);
}

bool sc_play_run(const sc_rules *rules, const sc_simulation *simulation, sc_trace *trace,
                 sc_error *error) {
    const double scale = simulation->scale == 0 ? 1 : simulation->scale;
    const double seconds = simulation->seconds == 0 ? DEFAULT_SECONDS : simulation->seconds;
    if (!(scale > 0 && scale <= MAX_SCALE)) {
        return sc_fail(error, "%s: the scale must be above 0 and at most %d", rules->name,
                       MAX_SCALE);
    }
    if (!(seconds > 0 && seconds <= MAX_SECONDS)) {
        return sc_fail(error, "%s: the seconds must be above 0 and at most %d", rules->name,
                       MAX_SECONDS);
    }
    sc_play play = {.builder = sc_builder_create(rules->name, 1.0 / SC_PLAY_FPS),
                    .random = sc_random_seeded(simulation->seed, 0),
                    .scale = scale,
                    .arena_count = (uint32_t)ceil(scale)};
    declare_types(&play, rules);
    /* Frame 0 may be loading, so two frames are the fewest that hold any play. */
    const uint32_t frame_count = (uint32_t)(seconds * SC_PLAY_FPS + 0.5);
    play_frames(&play, rules, frame_count < 2 ? 2 : frame_count);
    release_arrays(&play);
    return sc_builder_finish(play.builder, trace, error);
}
