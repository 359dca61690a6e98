#include "render/chart/canvas.h"

#include <reports/text.h>
#include <scenarios/base.h>

#include <math.h>

enum {
    MAX_LABELS = 48,
    LABEL_MAX_PIXELS = 220,
    LABEL_HEIGHT_PIXELS = 13,
    DOT_RADIUS_PIXELS = 5
};

typedef struct box {
    rp_point middle;
    rp_point half;
} box;

typedef struct scatter {
    rp_canvas canvas;
    const rp_dot *dots;
    size_t dot_count;
    box labels[MAX_LABELS];
    size_t label_count;
} scatter;

static bool is_drawn(const rp_canvas *canvas, const rp_dot *dot) {
    return rp_scale_can_show(&canvas->x, dot->at.x) && rp_scale_can_show(&canvas->y, dot->at.y);
}

static rp_point position(const rp_canvas *canvas, const rp_dot *dot) {
    return (rp_point){rp_scale_pixel(&canvas->x, dot->at.x), rp_scale_pixel(&canvas->y, dot->at.y)};
}

static bool overlap(box a, box b) {
    return fabs(a.middle.x - b.middle.x) < a.half.x + b.half.x &&
           fabs(a.middle.y - b.middle.y) < a.half.y + b.half.y;
}

static bool covers_label(const scatter *plot, box area) {
    for (size_t i = 0; i < plot->label_count; i++) {
        if (overlap(area, plot->labels[i])) {
            return true;
        }
    }
    return false;
}

static bool covers_dot(const scatter *plot, box area) {
    for (size_t i = 0; i < plot->dot_count; i++) {
        const rp_dot *dot = &plot->dots[i];
        box drawn = {position(&plot->canvas, dot), {DOT_RADIUS_PIXELS, DOT_RADIUS_PIXELS}};
        if (is_drawn(&plot->canvas, dot) && overlap(area, drawn)) {
            return true;
        }
    }
    return false;
}

static bool is_free(const scatter *plot, box label) {
    const rp_canvas *canvas = &plot->canvas;
    return label.middle.x - label.half.x >= canvas->x.low_pixel &&
           label.middle.x + label.half.x <= canvas->width - RP_CANVAS_MARGIN &&
           label.middle.y >= canvas->top && label.middle.y + label.half.y <= canvas->bottom &&
           !covers_label(plot, label) && !covers_dot(plot, label);
}

/* A leader must not cross a label, nor pass a dot that it could be taken to point at. Dots that
 * touch its own cannot be avoided. */
static bool leader_is_free(const scatter *plot, rp_point from, rp_point to) {
    for (int step = 1; step <= 12; step++) {
        double share = step / 12.0;
        box point = {{from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share}, {1, 1}};
        bool past_its_dot = hypot(point.middle.x - from.x, point.middle.y - from.y) > 7.5;
        if (covers_label(plot, point) || (past_its_dot && covers_dot(plot, point))) {
            return false;
        }
    }
    return true;
}

/* Tries each side of the dot, ever further out. A label that is not beside it gets a leader. */
static void place_label(scatter *plot, const rp_dot *dot) {
    static const rp_point directions[] = {{1, 0},      {-1, 0},      {0, -1},    {0, 1},
                                          {0.7, -0.7}, {-0.7, -0.7}, {0.7, 0.7}, {-0.7, 0.7}};
    const size_t sides = SC_COUNT(directions);
    rp_point at = position(&plot->canvas, dot);
    rp_point half = {fmin(rp_label_width(dot->label), LABEL_MAX_PIXELS) / 2,
                     LABEL_HEIGHT_PIXELS / 2.0};
    for (size_t attempt = 0; attempt < sides * 7; attempt++) {
        rp_point way = directions[attempt % sides];
        size_t ring = attempt / sides;
        double distance = 8 + 13 * (double)ring;
        rp_point anchor = {at.x + way.x * distance, at.y + way.y * distance};
        double side = (way.x > 0) - (way.x < 0);
        box label = {{anchor.x + side * half.x, anchor.y + way.y * half.y}, half};
        /* From afar, a label keeps its distance from other dots, lest it be read as theirs. */
        bool crowded = ring > 0 && covers_dot(plot, (box){anchor, {7, 7}});
        if (!crowded && is_free(plot, label) && leader_is_free(plot, at, anchor)) {
            if (ring > 0) {
                rp_canvas_line(&plot->canvas, at, anchor, "thin dim");
            }
            const char *classes = side > 0 ? "halo" : side < 0 ? "halo end" : "halo mid";
            rp_canvas_text(&plot->canvas, (rp_point){anchor.x, label.middle.y + 4}, classes,
                           dot->label, LABEL_MAX_PIXELS);
            plot->labels[plot->label_count++] = label;
            return;
        }
    }
}

static void draw_dot(const rp_canvas *canvas, const rp_dot *dot) {
    fputs("<g><title>", canvas->out);
    rp_write_text(canvas->out, RP_FORMAT_HTML, dot->label);
    fprintf(canvas->out, "%s%s, %s</title>", dot->label ? ": " : "",
            rp_value_label(canvas->x.axis.unit, dot->at.x).text,
            rp_value_label(canvas->y.axis.unit, dot->at.y).text);
    rp_canvas_dot(canvas, position(canvas, dot), dot->style);
    fputs("</g>\n", canvas->out);
}

/* Keeps dots off the edges, without taking the axis below zero. */
static void pad(rp_scale *scale) {
    double margin = (scale->high - scale->low) * 0.06;
    if (!scale->axis.logarithmic) {
        rp_scale_include(scale,
                         scale->low < 0 ? scale->low - margin : fmax(scale->low - margin, 0));
        rp_scale_include(scale, scale->high + margin);
    }
}

void rp_write_scatter_chart(FILE *out, const rp_chart *chart, const rp_dot *dots, size_t count) {
    scatter plot = {.canvas = rp_canvas_make(out, chart), .dots = dots, .dot_count = count};
    rp_canvas *canvas = &plot.canvas;
    rp_canvas_add_legend(canvas, RP_SWATCH_DOT);
    for (size_t i = 0; i < count; i++) {
        if (is_drawn(canvas, &dots[i])) {
            rp_scale_include(&canvas->x, dots[i].at.x);
            rp_scale_include(&canvas->y, dots[i].at.y);
        }
    }
    pad(&canvas->x);
    pad(&canvas->y);
    rp_canvas_open_plane(canvas, true);
    rp_canvas_rules(canvas);
    for (size_t i = 0; i < count && i < MAX_LABELS; i++) {
        if (dots[i].label && is_drawn(canvas, &dots[i])) {
            place_label(&plot, &dots[i]);
        }
    }
    for (size_t i = count; i-- > 0;) {
        if (is_drawn(canvas, &dots[i])) {
            draw_dot(canvas, &dots[i]);
        }
    }
    rp_canvas_close(canvas);
}
