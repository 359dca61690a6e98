/* Charts as SVG. Each call writes one <svg> element, which is a whole .svg file and may also stand
 * inside an HTML page. It paints its own background, light or dark as the reader prefers, and
 * tells series apart by dash or shape as well as colour. All text is escaped, everything is
 * borrowed for the call, and write errors stay in the stream, for ferror. */
#ifndef REPORTS_CHART_H
#define REPORTS_CHART_H

#include <reports/statistics.h>

#include <stdio.h>

typedef enum rp_unit {
    RP_UNIT_NUMBER,
    RP_UNIT_COUNT, /* ticks fall on whole numbers */
    RP_UNIT_BYTES,
    RP_UNIT_NS, /* shown as ns, µs, ms or s */
    RP_UNIT_RATIO
} rp_unit;

typedef struct rp_axis {
    const char *title; /* may be NULL */
    rp_unit unit;
    bool logarithmic; /* leaves out values that are not positive */
} rp_axis;

/* A vertical line at a value of x, such as a recommended size. */
typedef struct rp_rule {
    double x;
    const char *label; /* may be NULL */
} rp_rule;

/* A style is a colour with its dash and its shape. Higher numbers wrap around. */
typedef enum rp_style {
    RP_STYLE_BLUE,
    RP_STYLE_ORANGE,
    RP_STYLE_GREY,
    RP_STYLE_PURPLE,
    RP_STYLE_TEAL,
    RP_STYLE_COUNT
} rp_style;

/* Zero means the default. */
typedef struct rp_chart {
    const char *title;
    const char *subtitle;
    rp_axis x; /* a bar chart's values run along x, never logarithmically */
    rp_axis y;
    const rp_rule *rules;
    size_t rule_count;
    const char *legend[RP_STYLE_COUNT]; /* what each style means, for bars and dots */
    unsigned width;                     /* in pixels; 440 still reads on a phone */
    unsigned plot_height;               /* of lines and dots; 200 */
} rp_chart;

typedef struct rp_point {
    double x;
    double y; /* NAN leaves a gap */
} rp_point;

typedef struct rp_series {
    const char *name; /* for the legend; may be NULL */
    const rp_point *points;
    size_t point_count; /* all are drawn: some hundreds fill the width */
    rp_style style;
    bool filled; /* a shaded area in place of the line */
} rp_series;

typedef struct rp_bar {
    const char *group; /* heads each run of bars that share it; may be NULL */
    const char *label;
    rp_interval value; /* NAN bounds draw no whisker */
    rp_style style;
    const char *note; /* follows the value, such as "no difference"; may be NULL */
} rp_bar;

/* One measure of every row of a chart that has several side by side. */
typedef struct rp_panel {
    const char *title;
    rp_unit unit;
    const double *values; /* one for each row; NAN draws nothing */
} rp_panel;

typedef struct rp_dot {
    const char *label; /* placed where there is room, earlier dots first; may be NULL */
    rp_point at;
    rp_style style;
} rp_dot;

/* Gives its height in pixels. */
double rp_write_line_chart(FILE *out, const rp_chart *chart, const rp_series *series, size_t count);
void rp_write_bar_chart(FILE *out, const rp_chart *chart, const rp_bar *bars, size_t count);

/* `rows` give the groups, labels and styles. Each group has its own scale in each panel, so there
 * is no axis, and every bar has its value beside it. Panels that do not fit the width go below. */
void rp_write_panel_chart(FILE *out, const rp_chart *chart, const rp_bar *rows, size_t row_count,
                          const rp_panel *panels, size_t panel_count);
void rp_write_scatter_chart(FILE *out, const rp_chart *chart, const rp_dot *dots, size_t count);

#endif
