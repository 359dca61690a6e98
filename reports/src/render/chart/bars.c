#include "render/chart/canvas.h"

#include <math.h>
#include <string.h>

enum {
    ROW_PIXELS = 19,
    BAR_PIXELS = 13,
    GROUP_GAP_PIXELS = 9,
    /* From this width, groups are named in a column of their own; below it, above their bars. */
    GROUP_COLUMN_MIN_WIDTH = 640
};

typedef struct bar_layout {
    double group_width; /* 0 when there is no column for them */
    double label_width;
    double group_room; /* for a name above its bars */
    double height;
} bar_layout;

static bool starts_group(const rp_bar *bars, size_t i) {
    return bars[i].group &&
           (i == 0 || !bars[i - 1].group || strcmp(bars[i].group, bars[i - 1].group) != 0);
}

static double space_above(const bar_layout *layout, const rp_bar *bars, size_t i) {
    if (!starts_group(bars, i)) {
        return 0;
    }
    const double name = ROW_PIXELS + rp_wrapped_extra(bars[i].group, layout->group_room);
    return (i > 0 ? GROUP_GAP_PIXELS : 0) + (layout->group_width > 0 ? 0 : name);
}

static rp_number value_text(rp_unit unit, const rp_bar *bar) {
    rp_number text = rp_value_label(unit, bar->value.value);
    size_t length = strlen(text.text);
    if (bar->note) {
        snprintf(text.text + length, sizeof text.text - length, "%s%s", length ? " " : "",
                 bar->note);
    }
    return text;
}

/* The far end of a bar and its whisker. One wild interval must not squash all the bars. */
static double reach(const rp_bar *bar) {
    double high = isnan(bar->value.high) ? bar->value.value : bar->value.high;
    return fmax(fmin(high, bar->value.value * 1.3), 0);
}

static bar_layout lay_out(rp_canvas *canvas, const rp_bar *bars, size_t count) {
    bar_layout layout = {.group_room = (canvas->width - 2 * RP_CANVAS_MARGIN) / 1.1};
    rp_scale_include(&canvas->x, 0);
    for (size_t i = 0; i < count; i++) {
        if (bars[i].group && canvas->width >= GROUP_COLUMN_MIN_WIDTH) {
            layout.group_width = fmax(layout.group_width, rp_label_width(bars[i].group) * 1.1 + 8);
        }
        layout.label_width = fmax(layout.label_width, rp_label_width(bars[i].label));
        rp_scale_include(&canvas->x, bars[i].value.value);
        rp_scale_include(&canvas->x, reach(&bars[i]));
    }
    if (layout.group_width > canvas->width * 0.22) {
        layout.group_width = 0;
    }
    layout.label_width = fmin(layout.label_width, canvas->width * 0.36);
    canvas->x.low_pixel = RP_CANVAS_MARGIN + layout.group_width + layout.label_width + 8;
    double room = canvas->width - RP_CANVAS_MARGIN - canvas->x.low_pixel;
    rp_scale_finish(&canvas->x, room / 58, false);

    /* The longest plot that leaves every value room after its bar. */
    double length = room;
    for (size_t i = 0; i < count; i++) {
        double share = (reach(&bars[i]) - canvas->x.low) / (canvas->x.high - canvas->x.low);
        double text_width = rp_label_width(value_text(canvas->x.axis.unit, &bars[i]).text) + 6;
        if (share > 0) {
            length = fmin(length, (room - text_width) / share);
        }
        layout.height += space_above(&layout, bars, i) + ROW_PIXELS;
        layout.height += rp_wrapped_extra(bars[i].label, layout.label_width);
    }
    canvas->x.high_pixel = canvas->x.low_pixel + fmax(length, room / 4);
    return layout;
}

/* An end that was cut off has no cap. */
static void draw_whisker(const rp_canvas *canvas, const rp_bar *bar, double y) {
    double ends[] = {fmax(bar->value.low, canvas->x.low), fmin(bar->value.high, reach(bar))};
    double x[] = {rp_scale_pixel(&canvas->x, ends[0]), rp_scale_pixel(&canvas->x, ends[1])};
    bool whole[] = {ends[0] == bar->value.low, ends[1] == bar->value.high};
    rp_canvas_line(canvas, (rp_point){x[0], y}, (rp_point){x[1], y}, "thin");
    for (size_t end = 0; end < 2; end++) {
        if (whole[end]) {
            rp_canvas_line(canvas, (rp_point){x[end], y - 3}, (rp_point){x[end], y + 3}, "thin");
        }
    }
}

static void draw_bar(const rp_canvas *canvas, const rp_bar *bar, double y) {
    if (!isfinite(bar->value.value)) {
        return;
    }
    double zero = rp_scale_pixel(&canvas->x, 0);
    double end = rp_scale_pixel(&canvas->x, bar->value.value);
    rp_canvas_bar(canvas, (rp_point){fmin(zero, end), y - BAR_PIXELS / 2.0},
                  (rp_point){fabs(end - zero), BAR_PIXELS}, bar->style);
    if (isfinite(bar->value.low) && isfinite(bar->value.high)) {
        draw_whisker(canvas, bar, y);
    }
}

void rp_write_bar_chart(FILE *out, const rp_chart *chart, const rp_bar *bars, size_t count) {
    rp_canvas canvas = rp_canvas_make(out, chart);
    canvas.x.axis.logarithmic = false;
    rp_canvas_add_legend(&canvas, RP_SWATCH_BAR);
    bar_layout layout = lay_out(&canvas, bars, count);
    rp_canvas_open(&canvas, layout.height);
    rp_canvas_rules(&canvas);

    double y = canvas.top - ROW_PIXELS / 2.0;
    for (size_t i = 0; i < count; i++) {
        y += space_above(&layout, bars, i) + ROW_PIXELS;
        if (starts_group(bars, i)) {
            const double above = ROW_PIXELS + rp_wrapped_extra(bars[i].group, layout.group_room);
            rp_point at = {RP_CANVAS_MARGIN, y + 4 - (layout.group_width > 0 ? 0 : above)};
            rp_canvas_wrapped(&canvas, at, "bold halo", bars[i].group, layout.group_room);
        }
        rp_canvas_wrapped(&canvas, (rp_point){canvas.x.low_pixel - 8, y + 4}, "end", bars[i].label,
                          layout.label_width);
        draw_bar(&canvas, &bars[i], y);
        double text_x = rp_scale_pixel(&canvas.x, reach(&bars[i])) + 5;
        rp_canvas_text(&canvas, (rp_point){text_x, y + 4}, "halo",
                       value_text(canvas.x.axis.unit, &bars[i]).text, canvas.width - text_x);
        y += rp_wrapped_extra(bars[i].label, layout.label_width);
    }
    rp_canvas_close(&canvas);
}
