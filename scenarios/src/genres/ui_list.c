/* A virtualised list of 10,000 entries, in pixels: only the rows in view exist. The user flicks it
 * up and down, and now and then changes the filter, which rebuilds every row. */
#include "objects.h"
#include "table.h"

enum {
    GLYPH,
    LABEL,
    ICON,
    ROW,
    TYPE_COUNT
};

static const sc_type types[TYPE_COUNT] = {
    [GLYPH] = {"glyph", .size = 32},
    [LABEL] = {"label", .size = 128, .traits = SC_TRAIT_STABLE},
    [ICON] = {"icon", .size = 64, .traits = SC_TRAIT_STABLE},
    [ROW] = {"row", .size = 256, .prewarm = 32, .traits = SC_TRAIT_STABLE},
};

enum {
    ENTRIES = 10000,
    ROW_PIXELS = 36,
    MAX_ROWS = 32 /* a full-height view, and a part row at each end */
};

typedef struct row_widgets {
    sc_queue parts[TYPE_COUNT];
} row_widgets;

typedef struct arena {
    row_widgets rows[MAX_ROWS]; /* by entry modulo MAX_ROWS */
    uint32_t first;             /* the entries that have rows */
    uint32_t end;
    double view_pixels;
    double offset_pixels;
    double speed_pixels;
    uint32_t next_flick_frame;
} arena;

typedef struct game_state {
    arena *arenas;
    uint64_t filter; /* seeds the entries' contents */
    uint32_t next_filter_frame;
} game_state;

static void show_row(sc_play *play, const game_state *game, arena *list, uint32_t entry) {
    sc_random content = sc_random_seeded(game->filter, entry);
    sc_queue *parts = list->rows[entry % MAX_ROWS].parts;
    sc_queue_spawn(play, &parts[ROW], ROW, 0);
    for (uint32_t icons = sc_random_between(&content, 1, 3); icons > 0; icons--) {
        sc_queue_spawn(play, &parts[ICON], ICON, 0);
    }
    for (uint32_t labels = sc_random_between(&content, 2, 4); labels > 0; labels--) {
        sc_queue_spawn(play, &parts[LABEL], LABEL, 0);
        for (uint32_t letters = sc_random_between(&content, 4, 28); letters > 0; letters--) {
            sc_queue_spawn(play, &parts[GLYPH], GLYPH, 0);
        }
    }
}

/* Hides before it shows, as a recycling list does. */
static void lay_out(sc_play *play, const game_state *game, arena *list) {
    const uint32_t first = (uint32_t)(list->offset_pixels / ROW_PIXELS);
    const uint32_t end = (uint32_t)ceil((list->offset_pixels + list->view_pixels) / ROW_PIXELS);
    for (uint32_t entry = list->first; entry < list->end; entry++) {
        for (uint32_t type = 0; type < TYPE_COUNT && (entry < first || entry >= end); type++) {
            sc_queue_clear(play, &list->rows[entry % MAX_ROWS].parts[type], type);
        }
    }
    for (uint32_t entry = first; entry < end; entry++) {
        if (entry < list->first || entry >= list->end) {
            show_row(play, game, list, entry);
        }
    }
    list->first = first;
    list->end = end;
}

static void scroll(sc_play *play, arena *list) {
    if (play->frame >= list->next_flick_frame) {
        const double speed = sc_random_real(&play->random, 40, 160) * list->view_pixels / 1080;
        const bool upward = list->offset_pixels > 0 && sc_random_chance(&play->random, 0.3);
        list->speed_pixels = upward ? -speed : speed;
        list->next_flick_frame = play->frame + sc_random_between(&play->random, 30, 150);
    }
    const double bottom = (double)ENTRIES * ROW_PIXELS - list->view_pixels;
    list->offset_pixels = fmin(fmax(list->offset_pixels + list->speed_pixels, 0), bottom);
    list->speed_pixels *= 0.97;
}

static void change_filter(sc_play *play, game_state *game) {
    for (uint32_t type = 0; type < TYPE_COUNT; type++) {
        sc_play_mark_bulk_return(play, type, play->live[type]);
        for (uint32_t index = 0; index < play->arena_count; index++) {
            for (uint32_t row = 0; row < MAX_ROWS; row++) {
                sc_queue_clear(play, &game->arenas[index].rows[row].parts[type], type);
            }
        }
    }
    game->filter = sc_random_next(&play->random);
    game->next_filter_frame = play->frame + sc_random_between(&play->random, 300, 900);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        arena *list = &game->arenas[index];
        list->first = 0;
        list->end = 0;
        list->offset_pixels = 0;
        list->speed_pixels = 0;
        lay_out(play, game, list);
    }
}

static void start(sc_play *play, void *state) {
    game_state *game = state;
    SC_PLAY_ALLOCATE(play, game->arenas, play->arena_count);
    for (uint32_t index = 0; index < play->arena_count; index++) {
        game->arenas[index].view_pixels = (double)sc_play_share(play, MAX_ROWS - 2) * ROW_PIXELS;
    }
    sc_play_mark_loading(play);
    change_filter(play, game);
    for (uint32_t type = 0; type < TYPE_COUNT; type++) {
        sc_play_mark_scene(play, type, play->live[type]);
    }
}

static void step(sc_play *play, void *state) {
    game_state *game = state;
    if (play->frame == game->next_filter_frame) {
        change_filter(play, game);
        return;
    }
    for (uint32_t index = 0; index < play->arena_count; index++) {
        scroll(play, &game->arenas[index]);
        lay_out(play, game, &game->arenas[index]);
    }
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_ui_list.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_ui_list = {
    "ui_list", "A flicked list of 10,000 entries that holds only the rows in view", simulate};
