/* The parts that every kind of chart draws: frame, titles, legend, axes and text. */
#ifndef REPORTS_CHART_CANVAS_H
#define REPORTS_CHART_CANVAS_H

#include "render/chart/scale.h"

#define RP_PX(value) (rp_fixed(value, 1).text)

enum {
    RP_CANVAS_MARGIN = 12,
    RP_CANVAS_MAX_KEYS = 12
};

typedef enum rp_swatch {
    RP_SWATCH_LINE,
    RP_SWATCH_AREA,
    RP_SWATCH_BAR,
    RP_SWATCH_DOT
} rp_swatch;

typedef struct rp_key {
    const char *name;
    rp_style style;
    rp_swatch swatch;
} rp_key;

typedef struct rp_canvas {
    FILE *out;
    const rp_chart *chart;
    rp_key keys[RP_CANVAS_MAX_KEYS];
    size_t key_count;
    rp_scale x;
    rp_scale y;
    double width;
    double height; /* known once it is open */
    double top;    /* of the plot */
    double bottom;
} rp_canvas;

/* Starts the two scales, x with the rules in it. Writes nothing. */
rp_canvas rp_canvas_make(FILE *out, const rp_chart *chart);

/* A key without a name, or beyond the most, is left out. */
void rp_canvas_add_key(rp_canvas *canvas, rp_key key);
void rp_canvas_add_legend(rp_canvas *canvas, rp_swatch swatch);

/* Writes everything but the plot's content. The x scale must be complete. */
void rp_canvas_open(rp_canvas *canvas, double plot_height);

/* The same for a plot with two axes, whose scales it finishes and places. The y scale is widened to
 * whole ticks, and x on request. */
void rp_canvas_open_plane(rp_canvas *canvas, bool widen_x);
void rp_canvas_rules(const rp_canvas *canvas);
void rp_canvas_close(const rp_canvas *canvas);

/* An estimate in pixels, since the reader's font is not known. */
double rp_label_width(const char *text);

/* Text wider than `room` is cut short, and shown whole on hovering. */
void rp_canvas_text(const rp_canvas *canvas, rp_point at, const char *classes, const char *text,
                    double room);

/* Text wider than `room` goes on in lines below `at`, which take rp_wrapped_extra pixels. */
void rp_canvas_wrapped(const rp_canvas *canvas, rp_point at, const char *classes, const char *text,
                       double room);
double rp_wrapped_extra(const char *text, double room);

void rp_canvas_line(const rp_canvas *canvas, rp_point from, rp_point to, const char *classes);
void rp_canvas_bar(const rp_canvas *canvas, rp_point corner, rp_point size, rp_style style);
void rp_canvas_dot(const rp_canvas *canvas, rp_point at, rp_style style);

/* The number in a style's classes: sN gives its colour and dN its dash. */
unsigned rp_style_index(rp_style style);

#endif
