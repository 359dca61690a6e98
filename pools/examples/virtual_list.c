/* A list of 100,000 entries that holds widgets only for the rows in view, on a stack pool.
 *
 * Rows that scroll out are returned before those that scroll in are got, so the pool never needs
 * more than one view's worth, however far the list jumps. It lives in a static buffer. */
#include "check.h"

#include <gamepool/gamepool.h>

#include <string.h>

enum {
    ENTRIES = 100000,
    ROW_PIXELS = 24,
    VIEW_PIXELS = 480,
    MAX_ROWS = VIEW_PIXELS / ROW_PIXELS + 1 /* part of a row shows at each end */
};

typedef struct row_widget {
    char label[32];
    bool hovered;
} row_widget;

typedef struct list_view {
    gp_stack pool;
    row_widget *rows[MAX_ROWS]; /* by entry modulo MAX_ROWS */
    int first;                  /* the entries in view */
    int end;
    int rows_bound;
} list_view;

static void show_entries(list_view *list, int first, int end) {
    for (int entry = list->first; entry < list->end; entry++) {
        if (entry < first || entry >= end) {
            CHECK(gp_stack_return(&list->pool, list->rows[entry % MAX_ROWS]) == GP_OK);
        }
    }
    for (int entry = first; entry < end; entry++) {
        if (entry < list->first || entry >= list->end) {
            row_widget *row = gp_stack_get(&list->pool);
            CHECK(row != NULL && !row->hovered);
            snprintf(row->label, sizeof row->label, "Player %d", entry);
            list->rows[entry % MAX_ROWS] = row;
            list->rows_bound++;
        }
    }
    list->first = first;
    list->end = end;
}

static void scroll_to(list_view *list, int offset_pixels) {
    const int bottom = ENTRIES * ROW_PIXELS - VIEW_PIXELS;
    const int top = offset_pixels < 0 ? 0 : offset_pixels > bottom ? bottom : offset_pixels;
    show_entries(list, top / ROW_PIXELS, (top + VIEW_PIXELS + ROW_PIXELS - 1) / ROW_PIXELS);
}

static const char *top_label(const list_view *list) {
    return list->rows[list->first % MAX_ROWS]->label;
}

int main(void) {
    static unsigned char memory[GP_BUFFER_SIZE(sizeof(row_widget), 0, MAX_ROWS + 1)];
    const row_widget blank = {0}; /* so that no row inherits another's hover */
    const gp_pool_desc desc = {.object_size = sizeof(row_widget),
                               .reset_template = &blank,
                               .checked = true,
                               .buffer = memory,
                               .buffer_size = sizeof memory};
    list_view list = {0};
    CHECK(gp_stack_init(&list.pool, &desc) == GP_OK);

    for (int offset = 0; offset <= 100 * ROW_PIXELS; offset += 8) {
        scroll_to(&list, offset);
        list.rows[list.first % MAX_ROWS]->hovered = true;
    }
    CHECK(strcmp(top_label(&list), "Player 100") == 0);
    CHECK(list.rows_bound == 120); /* each entry that passed was bound once */

    scroll_to(&list, ENTRIES * ROW_PIXELS);
    CHECK(strcmp(top_label(&list), "Player 99980") == 0 && list.end == ENTRIES);
    scroll_to(&list, -50);
    CHECK(strcmp(top_label(&list), "Player 0") == 0);

    CHECK(gp_stack_stats(&list.pool).peak_live == MAX_ROWS);
    printf("%d entries on %d widgets\n", ENTRIES, MAX_ROWS);
    show_entries(&list, 0, 0);
    CHECK(gp_stack_destroy(&list.pool) == 0);
    return 0;
}
