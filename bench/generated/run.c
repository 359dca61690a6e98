/* Plays a generated game on a made-up machine. */
#include "dice.h"
#include "game.h"
#include "tape.h"

#include <stdlib.h>

enum {
    DRAWING_THREAD,
    GAME_THREAD, /* where the game has a render thread */
    AUDIO_THREAD,
    LOADER_THREAD
};

static const double display_us = 1e6 / 60;
static const double audio_buffer_us = 1024 / 0.0441;
static const double most_catching_up_us = 250000;
static const double allocation_us = 2; /* of the game's work with each object */

typedef struct player {
    const game *made;
    const run *how;
    tape out;
    uint64_t play_dice;    /* the same in every run of a seeded game */
    uint64_t machine_dice; /* never the same */
    double audio_due_us, tick_debt_us, last_frame_us;
    double wander, machine_load;
    double cached;
    uint64_t vector, vector_capacity, vector_entries;
    truth known;
} player;

static double count_of(const player *state, habit site) {
    const plant *planted = &state->how->plant;
    const bool has_risen = planted->site == site || (planted->site == LEVEL && site == PARSER);
    return state->made->counts[site] * (has_risen ? 1 + planted->rise : 1);
}

static void churn(player *state, habit site, double factor) {
    tape_churn(&state->out, site, (uint32_t)lround(count_of(state, site) * fmax(factor, 0)));
}

/* The machine is jittery from frame to frame, slowly gets busier and calmer, and now and then
 * stalls.
 */
static double time_on_machine(player *state, double work_us) {
    uint64_t *dice = &state->machine_dice;
    const double jitter = state->made->jitter;
    state->machine_load = 0.98 * state->machine_load + 0.1 * jitter * dice_normal(dice);
    const double stall = dice_chance(dice, jitter / 20) ? dice_between(dice, 2, 8) : 1;
    return work_us * state->how->slowness * exp(jitter * dice_normal(dice) + state->machine_load) *
           stall;
}

static void pass_time(player *state, double us) {
    state->out.now_us += us;
    state->out.thread = AUDIO_THREAD;
    while (state->audio_due_us < state->out.now_us) {
        churn(state, AUDIO, 1);
        state->audio_due_us += audio_buffer_us;
    }
    state->out.thread = DRAWING_THREAD;
}

static double until_display(const player *state, double us) {
    const double now_us = state->out.now_us;
    return ceil((now_us + us) / display_us) * display_us - now_us + 1;
}

static void present(player *state) {
    for (uint32_t window = 1; window <= state->made->windows; window++) {
        tape_present(&state->out, SC_FRAME_SDL_GL_SWAP_WINDOW, window);
    }
}

static void load_part(player *state, double from, double to) {
    const double level = count_of(state, LEVEL);
    const double parser = count_of(state, PARSER);
    tape_keep(&state->out, LEVEL, (uint32_t)(lround(level * to) - lround(level * from)));
    tape_churn(&state->out, PARSER, (uint32_t)(lround(parser * to) - lround(parser * from)));
}

/* Another thread loads, for as long as that takes on this machine. */
static void show_screen(player *state, double loading_us) {
    const screen kind = state->made->screen;
    for (double done = 0; done < 1;) {
        double us = time_on_machine(state, state->made->frame_us / 8);
        us = kind == QUICK_SCREEN ? us : until_display(state, us);
        const double next = fmin(done + us / loading_us, 1);
        state->out.thread = LOADER_THREAD;
        load_part(state, done, next);
        done = next;
        pass_time(state, us);
        churn(state, SPINNER, 0.2);
        if (kind == SPLASH) {
            tape_present(&state->out, SC_FRAME_SDL_UPDATE_WINDOW_SURFACE, 9);
        } else {
            churn(state, DRIVER, 0.2);
            present(state);
            state->known.screen_frames++;
        }
    }
}

static void load(player *state) {
    const game *made = state->made;
    const double loading_us = made->loading_us * state->how->slowness;
    if (made->declares_loading) {
        tape_loading(&state->out, true);
    }
    load_part(state, 0, 1);
    pass_time(state, loading_us);
    if (made->screen != NO_SCREEN) {
        show_screen(state, loading_us);
    }
    if (state->known.screen_frames == 0) {
        present(state);
        state->known.screen_frames++;
    }
    if (made->declares_loading) {
        tape_loading(&state->out, false);
    }
}

static void run_ticks(player *state) {
    state->tick_debt_us += fmin(state->last_frame_us, most_catching_up_us);
    while (state->tick_debt_us >= state->made->tick_us) {
        churn(state, TICK, 1 + 0.1 * dice_normal(&state->machine_dice));
        state->tick_debt_us -= state->made->tick_us;
    }
}

static void grow(player *state) {
    const double bound = state->made->counts[CACHE];
    if (bound > 0 && dice_chance(&state->play_dice, 1 - state->cached / bound)) {
        tape_keep(&state->out, CACHE, 1);
        state->cached++;
    }
    state->vector_entries += (uint64_t)state->made->counts[VECTOR];
    while (state->vector_capacity < state->vector_entries) {
        state->vector_capacity = 2 * state->vector_capacity + 1;
        const uint64_t old = state->vector;
        state->vector = tape_allocate(&state->out, VECTOR, 64 * state->vector_capacity);
        tape_free(&state->out, old);
    }
}

static double usual_allocations(const game *made) {
    return made->counts[STEADY] + made->counts[NOISY] + made->counts[WANDERING] +
           made->counts[DRIVER];
}

static void update(player *state, uint32_t frame, double progress) {
    const game *made = state->made;
    uint64_t *dice = &state->play_dice;
    state->wander = 0.9 * state->wander + 0.044 * dice_normal(dice); /* a deviation of a tenth */
    churn(state, STEADY, 1);
    churn(state, NOISY, 1 + 0.3 * dice_normal(dice));
    churn(state, WANDERING, 1 + state->wander);
    churn(state, SCENE, frame >= made->scene_first && frame < made->scene_end);
    churn(state, TIMER, frame % made->timer_frames == made->timer_frames / 2);
    churn(state, EXPLOSION, dice_chance(dice, 1.0 / made->explosion_frames));
    run_ticks(state);
    grow(state);
    const plant *planted = &state->how->plant;
    if (planted->site == NEWCOMER && (planted->is_late ? progress >= 0.9 : progress < 0.1)) {
        tape_churn(&state->out, NEWCOMER, (uint32_t)(10 * planted->rise * usual_allocations(made)));
    }
}

static void play_frame(player *state, uint32_t frame, double progress) {
    const uint32_t earlier = state->out.allocations;
    state->out.thread = state->made->has_render_thread ? GAME_THREAD : DRAWING_THREAD;
    update(state, frame, progress);
    const double work_us =
        state->made->frame_us + allocation_us * (state->out.allocations - earlier);
    const double us = time_on_machine(state, work_us);
    state->last_frame_us = state->made->has_vsync ? until_display(state, us) : us;
    pass_time(state, state->last_frame_us);
    if (state->made->has_render_thread) {
        tape_wait(&state->out, GAME_THREAD, us / 2);
    }
    churn(state, DRIVER, 1);
    present(state);
    SC_APPEND(state->known.allocations, state->known.play_frames) =
        state->out.allocations - earlier;
}

truth record_run(const game *made, const run *how, FILE *file) {
    player state = {.made = made,
                    .how = how,
                    .out = tape_start(file),
                    .play_dice = made->is_seeded ? made->seed : ~how->seed,
                    .machine_dice = how->seed};
    load(&state);
    const double start_us = state.out.now_us;
    const double play_us = made->frames * fmax(made->frame_us, made->has_vsync ? display_us : 0);
    double progress = 0;
    for (uint32_t frame = 0; progress < 1; frame++) {
        play_frame(&state, frame, progress);
        progress = made->ends_by_clock ? (state.out.now_us - start_us) / play_us
                                       : (frame + 1.0) / made->frames;
    }
    tape_finish(&state.out, !made->ends_by_clock);
    return state.known;
}
