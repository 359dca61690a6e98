#include "render/chart/canvas.h"

#include <math.h>
#include <string.h>

enum {
    ROW_PIXELS = 18,
    BAR_PIXELS = 12,
    GROUP_PIXELS = 25, /* a group's name, with the gap above it */
    TITLE_PIXELS = 14,
    BAND_GAP_PIXELS = 18,
    LEAST_PANEL_PIXELS = 116,
    VALUE_PIXELS = 64 /* kept free after a panel's longest bar */
};

/* A band is the rows with as many panels as fit beside their labels. */
typedef struct band {
    const rp_bar *rows;
    size_t row_count;
    double label_width;
    double group_width;
    double panel_width;
} band;

static size_t end_of_group(const band *layout, size_t first) {
    size_t end = first + 1;
    while (end < layout->row_count &&
           strcmp(layout->rows[end].group, layout->rows[first].group) == 0) {
        end++;
    }
    return end;
}

static double row_height(const band *layout, size_t row) {
    return ROW_PIXELS + rp_wrapped_extra(layout->rows[row].label, layout->label_width);
}

static double group_height(const band *layout, size_t first) {
    return GROUP_PIXELS + rp_wrapped_extra(layout->rows[first].group, layout->group_width);
}

static double band_height(const band *layout) {
    double height = TITLE_PIXELS;
    for (size_t row = 0; row < layout->row_count; row++) {
        height += row_height(layout, row);
    }
    for (size_t first = 0; first < layout->row_count; first = end_of_group(layout, first)) {
        height += group_height(layout, first);
    }
    return height;
}

static double panel_left(const band *layout, size_t place) {
    return RP_CANVAS_MARGIN + layout->label_width + 8 + (double)place * layout->panel_width;
}

/* Draws the rows from `first` up to `end`, the first of which has its middle at `at`. */
static void draw_bars(const rp_canvas *canvas, const band *layout, const rp_panel *panel,
                      size_t first, size_t end, rp_point at) {
    double largest = 0;
    for (size_t row = first; row < end; row++) {
        largest = fmax(largest, panel->values[row]);
    }
    for (size_t row = first; row < end; row++) {
        const double value = panel->values[row];
        const double y = at.y;
        at.y += row_height(layout, row);
        if (!isfinite(value) || value <= 0) {
            continue;
        }
        const double length = (layout->panel_width - VALUE_PIXELS) * value / largest;
        rp_canvas_bar(canvas, (rp_point){at.x, y - BAR_PIXELS / 2.0},
                      (rp_point){length, BAR_PIXELS}, layout->rows[row].style);
        rp_canvas_text(canvas, (rp_point){at.x + length + 4, y + 4}, "halo",
                       rp_value_label(panel->unit, value).text, INFINITY);
    }
}

static void draw_band(const rp_canvas *canvas, const band *layout, const rp_panel *panels,
                      size_t panel_count, double top) {
    double y = top + TITLE_PIXELS;
    for (size_t place = 0; place < panel_count; place++) {
        rp_canvas_text(canvas, (rp_point){panel_left(layout, place), y}, "bold",
                       panels[place].title, layout->panel_width);
    }
    for (size_t first = 0; first < layout->row_count; first = end_of_group(layout, first)) {
        const size_t end = end_of_group(layout, first);
        rp_canvas_line(canvas, (rp_point){RP_CANVAS_MARGIN, y + 6},
                       (rp_point){canvas->width - RP_CANVAS_MARGIN, y + 6}, "grid");
        rp_canvas_wrapped(canvas, (rp_point){RP_CANVAS_MARGIN, y + GROUP_PIXELS - 4}, "bold",
                          layout->rows[first].group, layout->group_width);
        y += group_height(layout, first);
        for (size_t place = 0; place < panel_count; place++) {
            const rp_point at = {panel_left(layout, place), y + ROW_PIXELS / 2.0};
            draw_bars(canvas, layout, &panels[place], first, end, at);
        }
        for (size_t row = first; row < end; row++) {
            const rp_point at = {panel_left(layout, 0) - 8, y + ROW_PIXELS / 2.0 + 4};
            rp_canvas_wrapped(canvas, at, "end", layout->rows[row].label, layout->label_width);
            y += row_height(layout, row);
        }
    }
}

void rp_write_panel_chart(FILE *out, const rp_chart *chart, const rp_bar *rows, size_t row_count,
                          const rp_panel *panels, size_t panel_count) {
    rp_canvas canvas = rp_canvas_make(out, chart);
    rp_canvas_add_legend(&canvas, RP_SWATCH_BAR);
    band layout = {.rows = rows,
                   .row_count = row_count,
                   .group_width = (canvas.width - 2 * RP_CANVAS_MARGIN) / 1.1};
    for (size_t row = 0; row < row_count; row++) {
        layout.label_width = fmax(layout.label_width, rp_label_width(rows[row].label));
    }
    layout.label_width = fmin(layout.label_width, canvas.width * 0.3);
    const double room = canvas.width - RP_CANVAS_MARGIN - panel_left(&layout, 0);
    const size_t across = (size_t)fmax(fmin(room / LEAST_PANEL_PIXELS, (double)panel_count), 1);
    layout.panel_width = room / (double)across;

    const size_t band_count = (panel_count + across - 1) / across;
    const double band_step = band_height(&layout) + BAND_GAP_PIXELS;
    rp_canvas_open(&canvas, (double)band_count * band_step - 2 * BAND_GAP_PIXELS);
    for (size_t i = 0; i < band_count; i++) {
        const size_t left = panel_count - i * across;
        draw_band(&canvas, &layout, panels + i * across, left < across ? left : across,
                  canvas.top + (double)i * band_step);
    }
    rp_canvas_close(&canvas);
}
