/* A* whose nodes come from a scoped pool.
 *
 * Nodes point at their parents, so they need stable addresses, and they all die together when the
 * query ends. A get is a pointer bump, and the return of all of them is O(1). */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    WIDTH = 12,
    HEIGHT = 7,
    NO_PATH = -1
};

static const char maze[HEIGHT][WIDTH + 1] = {
    "############", //
    "#....#.....#", //
    "#.##.#.###.#", //
    "#.#..#...#.#", //
    "#.#.####.###", //
    "#.#......#.#", //
    "############", //
};

typedef struct cell {
    int x, y;
} cell;

typedef struct node {
    cell at;
    int cost;
    const struct node *parent;
    struct node *next_open;
} node;

typedef struct search {
    gp_scoped *pool;
    cell goal;
    node *open; /* cheapest first; a larger map would want a heap */
    const node *best[HEIGHT][WIDTH];
} search;

static bool is_floor(cell at) {
    return at.x >= 0 && at.x < WIDTH && at.y >= 0 && at.y < HEIGHT && maze[at.y][at.x] == '.';
}

static int estimate(const search *query, const node *from) {
    return from->cost + abs(from->at.x - query->goal.x) + abs(from->at.y - query->goal.y);
}

static void reach(search *query, cell at, const node *parent) {
    const int cost = parent == NULL ? 0 : parent->cost + 1;
    if (!is_floor(at)) {
        return;
    }
    const node *known = query->best[at.y][at.x];
    if (known != NULL && known->cost <= cost) {
        return;
    }
    node *reached = gp_scoped_get(query->pool);
    CHECK(reached != NULL);
    *reached = (node){.at = at, .cost = cost, .parent = parent};
    query->best[at.y][at.x] = reached;
    node **link = &query->open;
    while (*link != NULL && estimate(query, *link) < estimate(query, reached)) {
        link = &(*link)->next_open;
    }
    reached->next_open = *link;
    *link = reached;
}

/* Gives the number of steps, and copies the path out, since its nodes do not outlive the query. */
static int find_path(gp_scoped *pool, cell start, cell goal, cell *path) {
    search query = {.pool = pool, .goal = goal};
    reach(&query, start, NULL);
    while (query.open != NULL && (query.open->at.x != goal.x || query.open->at.y != goal.y)) {
        const node *from = query.open;
        query.open = from->next_open;
        reach(&query, (cell){from->at.x + 1, from->at.y}, from);
        reach(&query, (cell){from->at.x - 1, from->at.y}, from);
        reach(&query, (cell){from->at.x, from->at.y + 1}, from);
        reach(&query, (cell){from->at.x, from->at.y - 1}, from);
    }
    const int steps = query.open != NULL ? query.open->cost : NO_PATH;
    for (const node *step = query.open; step != NULL; step = step->parent) {
        path[step->cost] = step->at;
    }
    CHECK(gp_scoped_return_all(pool) == GP_OK);
    return steps;
}

int main(void) {
    gp_scoped pool;
    CHECK(gp_scoped_init(&pool, &(gp_pool_desc){.object_size = sizeof(node)}) == GP_OK);
    cell path[WIDTH * HEIGHT] = {{0}};
    const cell start = {1, 1};
    const cell goal = {10, 3};

    /* A walled-in goal makes the search visit everything, so the pool grows to its full size. */
    CHECK(find_path(&pool, start, (cell){10, 5}, path) == NO_PATH);
    const size_t created = gp_scoped_stats(&pool).created;

    for (int query = 0; query < 1000; query++) {
        CHECK(find_path(&pool, start, goal, path) == 25);
    }
    for (int step = 1; step <= 25; step++) {
        CHECK(abs(path[step].x - path[step - 1].x) + abs(path[step].y - path[step - 1].y) == 1);
        CHECK(is_floor(path[step]));
    }
    CHECK(gp_scoped_stats(&pool).created == created);
    printf("1001 queries on %d nodes\n", (int)created);
    CHECK(gp_scoped_destroy(&pool) == 0);
    return 0;
}
