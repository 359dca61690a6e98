/* An inventory grid of item stacks, on a handle pool.
 *
 * Cells and the hotbar hold handles. When a stack is used up or merged away, every handle to it
 * goes stale by itself, so the hotbar can never use whatever takes its memory next. */
#include "check.h"

#include <gamepool/gamepool.h>

enum {
    COLUMNS = 4,
    ROWS = 3,
    CELLS = COLUMNS * ROWS,
    STACK_LIMIT = 20
};

typedef enum item_kind {
    POTION,
    ARROW,
    BOMB
} item_kind;

typedef struct item_stack {
    item_kind kind;
    int count;
} item_stack;

typedef struct inventory {
    gp_handle_pool stacks;
    gp_handle cells[CELLS]; /* row by row; a null or stale handle is an empty cell */
} inventory;

static item_stack *stack_in(const inventory *bag, int cell) {
    return gp_handle_pool_resolve(&bag->stacks, bag->cells[cell]);
}

/* Gives how many of `count` did not fit. */
static int top_up(item_stack *stack, item_kind kind, int count) {
    const int room = stack != NULL && stack->kind == kind ? STACK_LIMIT - stack->count : 0;
    const int moved = count < room ? count : room;
    if (moved > 0) {
        stack->count += moved;
    }
    return count - moved;
}

/* Fills existing stacks first, then empty cells. Gives how many did not fit. */
static int pick_up(inventory *bag, item_kind kind, int count) {
    for (int cell = 0; cell < CELLS; cell++) {
        count = top_up(stack_in(bag, cell), kind, count);
    }
    for (int cell = 0; cell < CELLS && count > 0; cell++) {
        if (stack_in(bag, cell) == NULL) {
            item_stack *stack = gp_handle_pool_get(&bag->stacks, &bag->cells[cell]);
            CHECK(stack != NULL);
            *stack = (item_stack){.kind = kind};
            count = top_up(stack, kind, count);
        }
    }
    return count;
}

/* Merges stacks of one kind, and otherwise swaps the two cells. */
static void drag(inventory *bag, int from, int to) {
    item_stack *source = stack_in(bag, from);
    item_stack *target = stack_in(bag, to);
    if (source == NULL || target == NULL || source == target || source->kind != target->kind) {
        const gp_handle held = bag->cells[from];
        bag->cells[from] = bag->cells[to];
        bag->cells[to] = held;
        return;
    }
    source->count = top_up(target, source->kind, source->count);
    if (source->count == 0) {
        CHECK(gp_handle_pool_return(&bag->stacks, bag->cells[from]) == GP_OK);
    }
}

static bool use_one(inventory *bag, gp_handle handle) {
    item_stack *stack = gp_handle_pool_resolve(&bag->stacks, handle);
    if (stack != NULL && --stack->count == 0) {
        CHECK(gp_handle_pool_return(&bag->stacks, handle) == GP_OK);
    }
    return stack != NULL;
}

static int count_of(const inventory *bag, item_kind kind) {
    int count = 0;
    gp_handle handle = {0};
    for (const item_stack *stack; (stack = gp_handle_pool_next(&bag->stacks, &handle)) != NULL;) {
        count += stack->kind == kind ? stack->count : 0;
    }
    return count;
}

int main(void) {
    inventory bag = {0};
    const gp_pool_desc desc = {
        .object_size = sizeof(item_stack), .capacity = CELLS, .max_live = CELLS};
    CHECK(gp_handle_pool_init(&bag.stacks, &desc) == GP_OK);
    CHECK(pick_up(&bag, POTION, 2) == 0 && pick_up(&bag, ARROW, 21) == 0);

    /* The hotbar follows the potions around the grid, until they are drunk. */
    const gp_handle hotbar = bag.cells[0];
    drag(&bag, 0, CELLS - 1);
    CHECK(use_one(&bag, hotbar));
    CHECK(use_one(&bag, hotbar));
    CHECK(stack_in(&bag, CELLS - 1) == NULL);

    /* The bombs reuse the potions' memory, and the hotbar does not light one. */
    CHECK(pick_up(&bag, BOMB, 3) == 0);
    CHECK(!use_one(&bag, hotbar) && count_of(&bag, BOMB) == 3);

    CHECK(use_one(&bag, bag.cells[1]));
    drag(&bag, 2, 1); /* the odd arrow joins the other 19 */
    CHECK(stack_in(&bag, 2) == NULL && count_of(&bag, ARROW) == 20);

    CHECK(pick_up(&bag, ARROW, 250) == 50);
    printf("a full bag holds %d arrows\n", count_of(&bag, ARROW));
    CHECK(gp_handle_pool_return_many(&bag.stacks, bag.cells, CELLS) == GP_OK);
    CHECK(gp_handle_pool_destroy(&bag.stacks) == 0);
    return 0;
}
