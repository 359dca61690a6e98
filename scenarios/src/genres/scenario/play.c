#include "genres/random.h"
#include "genres/scenario/herd.h"
#include "genres/scenario/scenario.h"

#include <math.h>
#include <stdlib.h>

/* Every type is visited in every frame; this bounds that work to some seconds. */
#define MAX_TYPE_FRAMES 1e9

typedef struct spawner_state {
    const sc_scenario_type *type;
    sc_behaviour behaviour; /* in this phase */
    sc_random random;
    sc_herd herd;
    uint32_t cap;
    double rate;       /* of this second */
    double owed;       /* the fraction of a spawn carried to the next frame */
    double next_burst; /* a frame, with its fraction */
    double warning_frames;
    uint64_t burst_size;
    bool announced;
    uint32_t scene_marker; /* its index plus one, or 0 */
} spawner_state;

typedef struct game_state {
    const sc_scenario *scenario;
    sc_builder *builder;
    sc_outline *outline;
    spawner_state *spawners;
    double scale, fps;
    uint32_t frame, frames, phase_end;
} game_state;

static double draw(spawner_state *spawner, sc_setting setting) {
    sc_range range = spawner->behaviour.of[setting];
    return range.low == range.high ? range.low
                                   : sc_random_real(&spawner->random, range.low, range.high);
}

/* Scaling down never makes something into nothing. */
static uint64_t scaled(const game_state *game, double count) {
    return count == 0 ? 0 : (uint64_t)fmin(fmax(1, round(count * game->scale)), UINT32_MAX);
}

static uint64_t draw_count(const game_state *game, spawner_state *spawner, sc_setting setting) {
    sc_range range = spawner->behaviour.of[setting];
    return scaled(game,
                  sc_random_between(&spawner->random, (uint32_t)range.low, (uint32_t)range.high));
}

static uint32_t frames_of(const game_state *game, double seconds) {
    return (uint32_t)fmin(fmax(1, round(seconds * game->fps)), SC_MAX_FRAMES + 1.0);
}

static bool spawn(game_state *game, spawner_state *spawner, uint64_t count) {
    sc_herd *herd = &spawner->herd;
    uint64_t room = spawner->cap != 0 ? spawner->cap - herd->live : count;
    if (!spawner->type->replaces_oldest && count > room) {
        count = room;
    }
    if (!sc_builder_expect(game->builder, herd->type, count < room ? count : room)) {
        return false;
    }
    for (uint64_t i = 0; i < count; i++) {
        if (spawner->cap != 0 && herd->live == spawner->cap) {
            sc_herd_remove_oldest(herd);
        }
        const double lifetime = draw(spawner, SC_SETTING_LIFETIME);
        const uint32_t death_frame =
            isinf(lifetime) ? SC_NEVER : game->frame + frames_of(game, lifetime);
        if (!sc_herd_spawn(herd, death_frame)) {
            return false;
        }
    }
    if (spawner->scene_marker != 0) {
        uint32_t *needed = &game->outline->markers[spawner->scene_marker - 1].count;
        *needed = herd->live > *needed ? herd->live : *needed;
    }
    return true;
}

static void plan_burst(const game_state *game, spawner_state *spawner, double frame) {
    spawner->burst_size = draw_count(game, spawner, SC_SETTING_BURST);
    spawner->warning_frames = round(draw(spawner, SC_SETTING_WARNING) * game->fps);
    spawner->next_burst = spawner->behaviour.of[SC_SETTING_BURST].high > 0 ? frame : INFINITY;
    spawner->announced = false;
}

static bool play_bursts(game_state *game, spawner_state *spawner) {
    if (spawner->next_burst < game->frame + 0.5) {
        if (!spawn(game, spawner, spawner->burst_size)) {
            return false;
        }
        bool repeats = spawner->behaviour.of[SC_SETTING_EVERY].high > 0;
        double gap = repeats ? fmax(1, draw(spawner, SC_SETTING_EVERY) * game->fps) : INFINITY;
        plan_burst(game, spawner, spawner->next_burst + gap);
    }
    double ahead = floor(spawner->next_burst + 0.5) - game->frame;
    if (!spawner->announced && ahead <= spawner->warning_frames &&
        game->frame + ahead < game->phase_end && spawner->burst_size > 0) {
        spawner->announced = true;
        bool capped = spawner->cap != 0 && spawner->burst_size > spawner->cap;
        sc_builder_mark(
            game->builder,
            (sc_marker){.kind = SC_MARKER_WAVE,
                        .frames = (uint32_t)ahead,
                        .type = spawner->herd.type,
                        .count = capped ? spawner->cap : (uint32_t)spawner->burst_size});
    }
    return true;
}

static bool play_frame(game_state *game, bool new_second) {
    for (uint32_t i = 0; i < game->scenario->type_count; i++) {
        spawner_state *spawner = &game->spawners[i];
        sc_herd_expire(&spawner->herd, game->frame);
        if (new_second) {
            spawner->rate = draw(spawner, SC_SETTING_RATE) * game->scale;
        }
        spawner->owed += spawner->rate / game->fps;
        uint64_t due = (uint64_t)(spawner->owed + 1e-6); /* sixty sixtieths make one */
        spawner->owed -= (double)due;
        if (due > 0 && !spawn(game, spawner, due)) {
            return false;
        }
        if (!play_bursts(game, spawner)) {
            return false;
        }
    }
    return true;
}

static void adopt_phase(game_state *game, const sc_phase *phase) {
    for (uint32_t i = 0; i < game->scenario->type_count; i++) {
        game->spawners[i].behaviour = game->scenario->types[i].behaviour;
    }
    for (size_t i = 0; i < phase->override_count; i++) {
        const sc_override *override = &game->scenario->overrides[phase->first_override + i];
        game->spawners[override->type].behaviour.of[override->setting] = override->value;
    }
}

static void change_scene(game_state *game) {
    for (uint32_t i = 0; i < game->scenario->type_count; i++) {
        sc_herd *herd = &game->spawners[i].herd;
        if (!game->spawners[i].type->persistent && herd->live > 0) {
            sc_builder_mark(
                game->builder,
                (sc_marker){.kind = SC_MARKER_BULK_RETURN, .type = i, .count = herd->live});
            while (herd->live > 0) {
                sc_herd_remove_oldest(herd);
            }
        }
    }
    for (uint32_t i = 0; i < game->scenario->type_count; i++) {
        sc_builder_mark(
            game->builder,
            (sc_marker){.kind = SC_MARKER_SCENE, .type = i, .count = game->spawners[i].herd.live});
        game->spawners[i].scene_marker = game->outline->marker_count;
    }
}

static bool start_phase(game_state *game, const sc_phase *phase) {
    adopt_phase(game, phase);
    bool loads = phase->is_scene;
    for (uint32_t i = 0; game->frame == 0 && i < game->scenario->type_count; i++) {
        loads |= game->spawners[i].behaviour.of[SC_SETTING_COUNT].high > 0;
    }
    uint32_t loading = phase->loading_seconds > 0 ? frames_of(game, phase->loading_seconds)
                                                  : phase->loading_seconds < 0 && loads;
    if (loading > 0) {
        uint32_t left = game->phase_end - game->frame;
        sc_builder_mark(game->builder, (sc_marker){.kind = SC_MARKER_LOADING,
                                                   .frames = loading < left ? loading : left});
    }
    if (phase->is_scene) {
        change_scene(game);
    }
    for (uint32_t i = 0; i < game->scenario->type_count; i++) {
        spawner_state *spawner = &game->spawners[i];
        /* A scene tops persistent objects up to their count. */
        uint64_t count = loads ? draw_count(game, spawner, SC_SETTING_COUNT) : 0;
        if (count > spawner->herd.live && !spawn(game, spawner, count - spawner->herd.live)) {
            return false;
        }
        bool delayed = spawner->behaviour.of[SC_SETTING_DELAY].low >= 0;
        double wait = draw(spawner, delayed ? SC_SETTING_DELAY : SC_SETTING_EVERY);
        plan_burst(game, spawner, game->frame + wait * game->fps);
    }
    return sc_builder_failure(game->builder) == NULL;
}

static double mean(sc_range range) {
    return (range.low + range.high) / 2;
}

/* About how many events a spawner makes in one phase, erring low. */
static double likely_events(const game_state *game, const spawner_state *spawner, double seconds) {
    const sc_range *of = spawner->behaviour.of;
    double every = fmax(mean(of[SC_SETTING_EVERY]), 1 / game->fps);
    double bursting = fmax(0, seconds - fmax(0, of[SC_SETTING_DELAY].high));
    double bursts = of[SC_SETTING_EVERY].high > 0 ? floor(bursting / every) : 0;
    double spawns =
        game->scale * (mean(of[SC_SETTING_RATE]) * seconds + mean(of[SC_SETTING_BURST]) * bursts);
    double lifetime = fmax(mean(of[SC_SETTING_LIFETIME]), 1 / game->fps);
    if (spawner->cap != 0 && !spawner->type->replaces_oldest) {
        spawns = fmin(spawns, spawner->cap * seconds / lifetime);
    }
    double survivors = spawns * fmin(1, lifetime / seconds);
    return 2 * spawns - (spawner->cap != 0 ? fmin(survivors, spawner->cap) : survivors);
}

/* Refuses a game that is plainly too large before it has filled the memory. */
static bool check_size(game_state *game, const sc_phase *phases, uint32_t count, sc_error *error) {
    if (game->frames > SC_MAX_FRAMES) {
        return sc_fail(error, "the game lasts more frames than the limit of %d", SC_MAX_FRAMES);
    }
    if ((double)game->frames * game->scenario->type_count > MAX_TYPE_FRAMES) {
        return sc_fail(error, "frames times types pass the limit of a thousand million");
    }
    double cycle = 0;
    for (uint32_t i = 0; i < count; i++) {
        cycle += frames_of(game, phases[i].seconds);
    }
    double cycles = floor(game->frames / cycle);
    double left = game->frames - cycles * cycle;
    double events = 0;
    for (uint32_t i = 0; i < count; i++) {
        double frames = frames_of(game, phases[i].seconds);
        double last = fmin(left, frames);
        left -= last;
        adopt_phase(game, &phases[i]);
        for (uint32_t type = 0; type < game->scenario->type_count; type++) {
            events += cycles * likely_events(game, &game->spawners[type], frames / game->fps);
            events += last > 0 ? likely_events(game, &game->spawners[type], last / game->fps) : 0;
        }
    }
    if (events > SC_MAX_EVENTS) {
        return sc_fail(error, "the game would make about %.0f events, above the limit of %d",
                       events, SC_MAX_EVENTS);
    }
    return true;
}

/* Gives false if the builder has failed. */
static bool play_phase(game_state *game, const sc_phase *phase) {
    const uint32_t second = frames_of(game, 1);
    const uint32_t start = game->frame;
    const uint32_t end = start + frames_of(game, phase->seconds);
    game->phase_end = end < game->frames ? end : game->frames;
    for (; game->frame < game->phase_end; game->frame++) {
        if (game->frame > 0) {
            sc_builder_advance(game->builder, 1);
        }
        if (game->frame == start && !start_phase(game, phase)) {
            return false;
        }
        if (!play_frame(game, (game->frame - start) % second == 0)) {
            return false;
        }
    }
    return true;
}

static bool play(game_state *game, const sc_phase *phases, uint32_t count, sc_error *error) {
    if (!check_size(game, phases, count, error)) {
        return false;
    }
    for (uint32_t next = 0; game->frame < game->frames; next = (next + 1) % count) {
        if (!play_phase(game, &phases[next])) {
            return sc_fail(error, "%s", sc_builder_failure(game->builder));
        }
    }
    return true;
}

static void add_types(game_state *game, uint64_t seed) {
    for (uint32_t i = 0; i < game->scenario->type_count; i++) {
        const sc_scenario_type *type = &game->scenario->types[i];
        sc_type declared = type->declared;
        declared.cap = (uint32_t)scaled(game, declared.cap);
        declared.prewarm = (uint32_t)scaled(game, declared.prewarm);
        if (declared.cap != 0) {
            declared.traits |=
                type->replaces_oldest ? SC_TRAIT_REPLACES_OLDEST : SC_TRAIT_SKIPS_AT_CAP;
        }
        sc_builder_add_type(game->builder, &declared);
        /* A stream for each type, so that editing one leaves the others' events alone. */
        uint64_t stream = 0;
        for (const char *letter = declared.name; *letter != '\0'; letter++) {
            stream = sc_random_mix(stream + (uint8_t)*letter);
        }
        game->spawners[i] = (spawner_state){.type = type,
                                            .random = sc_random_seeded(seed, stream),
                                            .herd = {.builder = game->builder, .type = i},
                                            .cap = declared.cap};
    }
}

bool sc_scenario_play(const sc_scenario *scenario, const sc_simulation *simulation,
                      sc_builder *builder, sc_error *error) {
    game_state game = {
        .scenario = scenario, .builder = builder, .outline = sc_builder_outline(builder)};
    game.scale = simulation->scale > 0 ? simulation->scale : 1;
    game.fps = 1 / game.outline->frame_seconds;
    double seconds = simulation->seconds > 0 ? simulation->seconds : scenario->seconds;
    sc_phase only = {.seconds = seconds > 0 ? seconds : 60, .loading_seconds = -1};
    const sc_phase *phases = scenario->phase_count > 0 ? scenario->phases : &only;
    uint32_t count = scenario->phase_count > 0 ? scenario->phase_count : 1;
    for (uint32_t i = 0; i < count && game.frames <= SC_MAX_FRAMES; i++) {
        game.frames += frames_of(&game, phases[i].seconds);
    }
    game.frames = seconds > 0 ? frames_of(&game, seconds) : game.frames;
    game.spawners = sc_alloc(scenario->type_count, sizeof *game.spawners);
    add_types(&game, simulation->seed);
    const bool played = play(&game, phases, count, error);
    for (uint32_t i = 0; i < scenario->type_count; i++) {
        sc_herd_free(&game.spawners[i].herd);
    }
    free(game.spawners);
    return played;
}
