#include "render/chart/canvas.h"

#include "render/embedded.h"

#include <reports/text.h>
#include <scenarios/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CHARACTER_PIXELS 6.7

enum {
    LINE_PIXELS = 15,
    LEAST_LINE_COLUMNS = 6 /* the widest character, which is one that is spelt out */
};

unsigned rp_style_index(rp_style style) {
    return (unsigned)style % RP_STYLE_COUNT;
}

double rp_label_width(const char *text) {
    return (double)rp_text_width(text) * CHARACTER_PIXELS;
}

void rp_canvas_text(const rp_canvas *canvas, rp_point at, const char *classes, const char *text,
                    double room) {
    if (!text || !text[0]) {
        return;
    }
    FILE *out = canvas->out;
    fprintf(out, "<text x=\"%s\" y=\"%s\" class=\"%s\">", RP_PX(at.x), RP_PX(at.y), classes);
    if (rp_label_width(text) > room + 0.5) {
        size_t columns = (size_t)fmax(room / CHARACTER_PIXELS - 1, 1);
        rp_write_text_part(out, RP_FORMAT_HTML, text, rp_text_fit(text, columns));
        fputs("…<title>", out);
        rp_write_text(out, RP_FORMAT_HTML, text);
        fputs("</title>", out);
    } else {
        rp_write_text(out, RP_FORMAT_HTML, text);
    }
    fputs("</text>\n", out);
}

/* The bytes of the text's first line, which ends after a space or a mark where it can. */
static size_t line_length(const char *text, double room) {
    const size_t columns = (size_t)fmax((room + 0.5) / CHARACTER_PIXELS, LEAST_LINE_COLUMNS);
    const size_t fitting = rp_text_fit(text, columns);
    if (text[fitting] == '\0' || text[fitting] == ' ') {
        return fitting;
    }
    for (size_t length = fitting; length > fitting / 3; length--) {
        if (strchr(" :,_/=", text[length - 1]) != NULL) {
            return length;
        }
    }
    return fitting;
}

static const char *next_line(const char *text, double room) {
    text += line_length(text, room);
    return text + strspn(text, " ");
}

double rp_wrapped_extra(const char *text, double room) {
    double extra = 0;
    while (text != NULL && *(text = next_line(text, room)) != '\0') {
        extra += LINE_PIXELS;
    }
    return extra;
}

void rp_canvas_wrapped(const rp_canvas *canvas, rp_point at, const char *classes, const char *text,
                       double room) {
    for (; text != NULL && *text != '\0'; text = next_line(text, room)) {
        char *line = sc_format("%.*s", (int)line_length(text, room), text);
        rp_canvas_text(canvas, at, classes, line, INFINITY);
        free(line);
        at.y += LINE_PIXELS;
    }
}

void rp_canvas_line(const rp_canvas *canvas, rp_point from, rp_point to, const char *classes) {
    fprintf(canvas->out, "<path d=\"M%s %sL%s %s\" class=\"%s\"/>\n", RP_PX(from.x), RP_PX(from.y),
            RP_PX(to.x), RP_PX(to.y), classes);
}

void rp_canvas_bar(const rp_canvas *canvas, rp_point corner, rp_point size, rp_style style) {
    fprintf(canvas->out,
            "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" rx=\"2\" class=\"fill s%u\"/>\n",
            RP_PX(corner.x), RP_PX(corner.y), RP_PX(size.x), RP_PX(size.y), rp_style_index(style));
}

void rp_canvas_dot(const rp_canvas *canvas, rp_point at, rp_style style) {
    static const char *const shapes[RP_STYLE_COUNT] = {
        "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0", "m-4-4h8v8h-8z", "m0-5.5l5.5 10h-11z",
        "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z", "m0 5.5l5.5-10h-11z"};
    fprintf(canvas->out, "<path d=\"M%s %s%s\" class=\"fill s%u\"/>\n", RP_PX(at.x), RP_PX(at.y),
            shapes[rp_style_index(style)], rp_style_index(style));
}

rp_canvas rp_canvas_make(FILE *out, const rp_chart *chart) {
    rp_canvas canvas = {.out = out,
                        .chart = chart,
                        .x = rp_scale_begin(chart->x),
                        .y = rp_scale_begin(chart->y),
                        .width = chart->width ? fmax(chart->width, 320) : 440};
    for (size_t i = 0; i < chart->rule_count; i++) {
        rp_scale_include(&canvas.x, chart->rules[i].x);
    }
    return canvas;
}

void rp_canvas_add_key(rp_canvas *canvas, rp_key key) {
    if (key.name && canvas->key_count < RP_CANVAS_MAX_KEYS) {
        canvas->keys[canvas->key_count++] = key;
    }
}

void rp_canvas_add_legend(rp_canvas *canvas, rp_swatch swatch) {
    for (unsigned style = 0; style < RP_STYLE_COUNT; style++) {
        rp_canvas_add_key(canvas, (rp_key){canvas->chart->legend[style], (rp_style)style, swatch});
    }
}

static void draw_swatch(const rp_canvas *canvas, const rp_key *key, rp_point at) {
    unsigned style = rp_style_index(key->style);
    if (key->swatch == RP_SWATCH_DOT) {
        rp_canvas_dot(canvas, (rp_point){at.x + 11, at.y}, key->style);
    } else if (key->swatch == RP_SWATCH_BAR) {
        rp_canvas_bar(canvas, (rp_point){at.x + 6, at.y - 5}, (rp_point){10, 10}, key->style);
    } else if (key->swatch == RP_SWATCH_AREA) {
        fprintf(canvas->out, "<path d=\"M%s %sh16v10h-16z\" class=\"area s%u\"/>\n", RP_PX(at.x),
                RP_PX(at.y - 5), style);
    } else {
        fprintf(canvas->out, "<path d=\"M%s %sh16\" class=\"line s%u d%u\"/>\n", RP_PX(at.x),
                RP_PX(at.y), style, style);
    }
}

/* Gives the height of the titles and the legend, which has to be known before they are drawn. */
static double lay_out_header(const rp_canvas *canvas, bool draw) {
    const rp_chart *chart = canvas->chart;
    double room = canvas->width - 2 * RP_CANVAS_MARGIN;
    double title_y = chart->title ? 24 : 6;
    const double title_room = room / 1.25;
    const double subtitle_room = room * 1.05;
    double y = title_y + rp_wrapped_extra(chart->title, title_room) + (chart->subtitle ? 17 : 0);
    if (draw) {
        rp_canvas_wrapped(canvas, (rp_point){RP_CANVAS_MARGIN, title_y}, "title", chart->title,
                          title_room);
        rp_canvas_wrapped(canvas, (rp_point){RP_CANVAS_MARGIN, y}, "dim", chart->subtitle,
                          subtitle_room);
    }
    y += rp_wrapped_extra(chart->subtitle, subtitle_room);
    double x = INFINITY;
    for (size_t i = 0; i < canvas->key_count; i++) {
        const rp_key *key = &canvas->keys[i];
        double width = 21 + rp_label_width(key->name);
        if (x + width > canvas->width - RP_CANVAS_MARGIN) {
            x = RP_CANVAS_MARGIN;
            y += 19;
        }
        if (draw) {
            draw_swatch(canvas, key, (rp_point){x, y - 4});
            rp_canvas_wrapped(canvas, (rp_point){x + 21, y}, "key", key->name, room - 21);
        }
        y += rp_wrapped_extra(key->name, room - 21);
        x += width + 8;
    }
    bool labels_above = chart->y.title != NULL;
    for (size_t i = 0; i < chart->rule_count; i++) {
        labels_above = labels_above || chart->rules[i].label;
    }
    return y + (labels_above ? 30 : 14);
}

static void draw_x_axis(const rp_canvas *canvas) {
    const rp_scale *scale = &canvas->x;
    double free_from = 0;
    for (size_t i = 0; i < scale->tick_count; i++) {
        double x = rp_scale_pixel(scale, scale->ticks[i]);
        rp_number label = rp_tick_label(scale->axis.unit, scale->ticks[i]);
        double half = rp_label_width(label.text) / 2;
        rp_canvas_line(canvas, (rp_point){x, canvas->top}, (rp_point){x, canvas->bottom}, "grid");
        if (x - half >= free_from) {
            rp_point at = {fmin(x, canvas->width - half - 2), canvas->bottom + 16};
            rp_canvas_text(canvas, at, "dim mid", label.text, INFINITY);
            free_from = x + half + 4;
        }
    }
    rp_point middle = {(scale->low_pixel + scale->high_pixel) / 2, canvas->bottom + 33};
    rp_canvas_text(canvas, middle, "dim mid", scale->axis.title, 2 * (canvas->width - middle.x));
}

void rp_canvas_open(rp_canvas *canvas, double plot_height) {
    canvas->top = lay_out_header(canvas, false);
    canvas->bottom = canvas->top + plot_height;
    rp_number width = rp_fixed(canvas->width, 0);
    canvas->height = canvas->bottom + (canvas->chart->x.title ? 44 : 28);
    rp_number height = rp_fixed(canvas->height, 0);
    FILE *out = canvas->out;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"rp\" width=\"%s\" height=\"%s\" "
            "viewBox=\"0 0 %s %s\" preserveAspectRatio=\"xMidYMin\" role=\"img\" aria-label=\"",
            width.text, height.text, width.text, height.text);
    rp_write_text(out, RP_FORMAT_HTML, canvas->chart->title);
    fprintf(out,
            "\">\n<style>%s</style>\n<rect width=\"100%%\" height=\"100%%\" rx=\"8\" "
            "class=\"paper\"/>\n",
            rp_render_chart_canvas_css);
    lay_out_header(canvas, true);
    draw_x_axis(canvas);
}

void rp_canvas_open_plane(rp_canvas *canvas, bool widen_x) {
    rp_scale *y = &canvas->y;
    double plot_height = canvas->chart->plot_height ? canvas->chart->plot_height : 200;
    rp_scale_finish(y, plot_height / 33, true);
    double label_width = 0;
    for (size_t i = 0; i < y->tick_count; i++) {
        rp_number label = rp_tick_label(y->axis.unit, y->ticks[i]);
        label_width = fmax(label_width, rp_label_width(label.text));
    }
    double left = RP_CANVAS_MARGIN + label_width + 6;
    double right = canvas->width - RP_CANVAS_MARGIN - 6;
    canvas->x.low_pixel = left;
    canvas->x.high_pixel = right;
    rp_scale_finish(&canvas->x, (right - left) / 58, widen_x);
    rp_canvas_open(canvas, plot_height);

    y->low_pixel = canvas->bottom;
    y->high_pixel = canvas->top;
    for (size_t i = 0; i < y->tick_count; i++) {
        double at = rp_scale_pixel(y, y->ticks[i]);
        rp_canvas_line(canvas, (rp_point){left, at}, (rp_point){right, at}, "grid");
        rp_canvas_text(canvas, (rp_point){left - 6, at + 4}, "dim end",
                       rp_tick_label(y->axis.unit, y->ticks[i]).text, INFINITY);
    }
    rp_canvas_text(canvas, (rp_point){RP_CANVAS_MARGIN, canvas->top - 12}, "dim", y->axis.title,
                   right - RP_CANVAS_MARGIN);
}

void rp_canvas_rules(const rp_canvas *canvas) {
    const rp_chart *chart = canvas->chart;
    double taken_to = chart->y.title ? RP_CANVAS_MARGIN + rp_label_width(chart->y.title) : 0;
    double lowered_y = canvas->top;
    for (size_t i = 0; i < chart->rule_count; i++) {
        const rp_rule *rule = &chart->rules[i];
        if (!rp_scale_can_show(&canvas->x, rule->x)) {
            continue;
        }
        double x = rp_scale_pixel(&canvas->x, rule->x);
        rp_canvas_line(canvas, (rp_point){x, canvas->top - 3}, (rp_point){x, canvas->bottom},
                       "rule");
        double half = fmin(rp_label_width(rule->label), canvas->width / 2) / 2;
        rp_point at = {fmin(fmax(x, half + 2), canvas->width - half - 2), canvas->top - 7};
        if (rule->label && at.x - half < taken_to) {
            lowered_y += 14;
            at.y = lowered_y;
        } else if (rule->label) {
            taken_to = at.x + half + 4;
        }
        rp_canvas_text(canvas, at, "mid halo", rule->label, 2 * half);
    }
}

void rp_canvas_close(const rp_canvas *canvas) {
    fputs("</svg>\n", canvas->out);
}
