/* Two worker threads run A* on a walled grid, a slice of it each frame. A worker keeps every node
 * until its job is done, and then returns them all at once. A job is one path for each arena. */
#include "objects.h"
#include "table.h"

#include <stdlib.h>

enum {
    PATH_NODE,
    WAYPOINT,
    TYPE_COUNT
};

static const sc_type types[TYPE_COUNT] = {
    [PATH_NODE] = {"path_node", .size = 48, .prewarm = 1024, .traits = SC_TRAIT_STABLE},
    [WAYPOINT] = {"waypoint", .size = 32, .traits = SC_TRAIT_STABLE},
};

enum {
    WORKERS = 2,
    SIDE = 96,
    CELLS = SIDE * SIDE,
    NEIGHBOURS = 4,
    WALL_ATTEMPTS = 900,
    EXPANSIONS_PER_FRAME = 56
};

typedef struct worker {
    sc_queue objects[TYPE_COUNT];
    uint32_t paths_left;
    uint32_t goal;
    uint32_t search;         /* counts searches, so that the next two need no clearing */
    uint32_t seen_in[CELLS]; /* the search that last reached the cell */
    uint32_t cost_to[CELLS];
    /* A binary heap of open_entry values. A cell enters at most once from each neighbour. */
    uint64_t open[CELLS * NEIGHBOURS];
    uint32_t open_count;
} worker;

typedef struct game_state {
    bool wall[CELLS];
    worker workers[WORKERS];
} game_state;

/* A wall touches no other wall and no edge, so every free cell can reach every other. */
static void try_wall(sc_play *play, game_state *game) {
    const uint32_t length = sc_random_between(&play->random, 4, 24);
    const bool upright = sc_random_chance(&play->random, 0.5);
    const uint32_t width = upright ? 1 : length;
    const uint32_t height = upright ? length : 1;
    const uint32_t left = sc_random_between(&play->random, 2, SIDE - 2 - width);
    const uint32_t top = sc_random_between(&play->random, 2, SIDE - 2 - height);
    for (uint32_t y = top - 1; y <= top + height; y++) {
        for (uint32_t x = left - 1; x <= left + width; x++) {
            if (game->wall[y * SIDE + x]) {
                return;
            }
        }
    }
    for (uint32_t along = 0; along < length; along++) {
        game->wall[top * SIDE + left + along * (upright ? SIDE : 1)] = true;
    }
}

static uint32_t distance(uint32_t from, uint32_t to) {
    return (uint32_t)(abs((int)(from % SIDE) - (int)(to % SIDE)) +
                      abs((int)(from / SIDE) - (int)(to / SIDE)));
}

/* Sorts by estimated total, then by cost so far. */
static uint64_t open_entry(uint32_t cell, uint32_t cost, uint32_t goal) {
    return (uint64_t)(cost + distance(cell, goal)) << 32 | cost << 16 | cell;
}

static void push_open(worker *finder, uint64_t entry) {
    uint32_t hole = finder->open_count++;
    for (; hole > 0 && finder->open[(hole - 1) / 2] > entry; hole = (hole - 1) / 2) {
        finder->open[hole] = finder->open[(hole - 1) / 2];
    }
    finder->open[hole] = entry;
}

static uint64_t pop_open(worker *finder) {
    const uint64_t best = finder->open[0];
    const uint64_t last = finder->open[--finder->open_count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < finder->open_count; child = 2 * hole + 1) {
        if (child + 1 < finder->open_count && finder->open[child + 1] < finder->open[child]) {
            child++;
        }
        if (last <= finder->open[child]) {
            break;
        }
        finder->open[hole] = finder->open[child];
        hole = child;
    }
    finder->open[hole] = last;
    return best;
}

static void reach(sc_play *play, worker *finder, uint32_t cell, uint32_t cost) {
    if (finder->seen_in[cell] != finder->search) {
        finder->seen_in[cell] = finder->search;
        sc_queue_spawn(play, &finder->objects[PATH_NODE], PATH_NODE, 0);
    } else if (cost >= finder->cost_to[cell]) {
        return;
    }
    finder->cost_to[cell] = cost;
    push_open(finder, open_entry(cell, cost, finder->goal));
}

/* The agent stands where its last path ended. Below a scale of 1 its errands are shorter. */
static void begin_search(sc_play *play, const game_state *game, worker *finder) {
    const uint32_t from = finder->goal;
    const double range = 4 + SIDE * sqrt(play->scale / play->arena_count);
    do {
        finder->goal = sc_random_below(&play->random, CELLS);
    } while (game->wall[finder->goal] || finder->goal == from ||
             distance(from, finder->goal) > range);
    finder->search++;
    reach(play, finder, from, 0);
}

static void finish_search(sc_play *play, worker *finder) {
    for (uint32_t step = 0; step < finder->cost_to[finder->goal]; step++) {
        sc_queue_spawn(play, &finder->objects[WAYPOINT], WAYPOINT, 0);
    }
    finder->open_count = 0;
    finder->paths_left--;
}

static void expand(sc_play *play, const game_state *game, worker *finder) {
    static const int32_t offsets[NEIGHBOURS] = {1, -1, SIDE, -SIDE};
    const uint64_t entry = pop_open(finder);
    const uint32_t cell = entry & UINT16_MAX;
    const uint32_t cost = (entry >> 16) & UINT16_MAX;
    if (cell == finder->goal) {
        finish_search(play, finder);
        return;
    }
    for (uint32_t side = 0; side < NEIGHBOURS && cost == finder->cost_to[cell]; side++) {
        const uint32_t next = (uint32_t)((int32_t)cell + offsets[side]);
        if (next < CELLS && distance(cell, next) == 1 && !game->wall[next]) {
            reach(play, finder, next, cost + 1);
        }
    }
}

static void work(sc_play *play, const game_state *game, worker *finder) {
    if (finder->paths_left == 0) {
        finder->paths_left = play->arena_count;
    }
    for (uint32_t budget = sc_play_scaled(play, EXPANSIONS_PER_FRAME);
         budget > 0 && finder->paths_left > 0; budget--) {
        if (finder->open_count == 0) {
            begin_search(play, game, finder);
        }
        expand(play, game, finder);
    }
}

/* Returns come after both workers' gets, so that no slot changes threads within a frame. */
static void step(sc_play *play, void *state) {
    game_state *game = state;
    for (play->thread = 0; play->thread < WORKERS; play->thread++) {
        work(play, game, &game->workers[play->thread]);
    }
    for (play->thread = 0; play->thread < WORKERS; play->thread++) {
        worker *finder = &game->workers[play->thread];
        for (uint32_t type = 0; type < TYPE_COUNT && finder->paths_left == 0; type++) {
            sc_play_mark_bulk_return(play, type, finder->objects[type].count);
            sc_queue_clear(play, &finder->objects[type], type);
        }
    }
}

static void start(sc_play *play, void *state) {
    for (uint32_t attempt = 0; attempt < WALL_ATTEMPTS; attempt++) {
        try_wall(play, state);
    }
    step(play, state);
}

static bool simulate(const sc_simulation *simulation, sc_trace *trace, sc_error *error) {
    const sc_rules rules = {.name = sc_genre_pathfinding.name,
                            .types = types,
                            .type_count = TYPE_COUNT,
                            .parallel = true,
                            .game_bytes = sizeof(game_state),
                            .start = start,
                            .step = step};
    return sc_play_run(&rules, simulation, trace, error);
}

const sc_genre sc_genre_pathfinding = {
    "pathfinding", "A* on two worker threads, each returning its nodes in bulk", simulate};
