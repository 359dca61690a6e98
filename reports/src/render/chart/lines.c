#include "render/chart/canvas.h"

static bool is_drawn(const rp_canvas *canvas, rp_point point) {
    return rp_scale_can_show(&canvas->x, point.x) && rp_scale_can_show(&canvas->y, point.y);
}

/* Draws points that have no gap between them. */
static void draw_run(const rp_canvas *canvas, const rp_series *series, const rp_point *points,
                     size_t count) {
    double first_x = rp_scale_pixel(&canvas->x, points[0].x);
    if (count == 1) {
        rp_point at = {first_x, rp_scale_pixel(&canvas->y, points[0].y)};
        rp_canvas_dot(canvas, at, series->style);
        return;
    }
    fputs("<path d=\"M", canvas->out);
    for (size_t i = 0; i < count; i++) {
        fprintf(canvas->out, "%s%s,%s", i ? " " : "",
                RP_PX(rp_scale_pixel(&canvas->x, points[i].x)),
                RP_PX(rp_scale_pixel(&canvas->y, points[i].y)));
    }
    unsigned style = rp_style_index(series->style);
    if (series->filled) {
        fprintf(canvas->out, "V%sH%sz\" class=\"area s%u\"/>\n", RP_PX(canvas->bottom),
                RP_PX(first_x), style);
    } else {
        fprintf(canvas->out, "\" class=\"line s%u d%u\"/>\n", style, style);
    }
}

static void draw_series(const rp_canvas *canvas, const rp_series *series) {
    size_t start = 0;
    for (size_t i = 0; i <= series->point_count; i++) {
        if (i == series->point_count || !is_drawn(canvas, series->points[i])) {
            if (i > start) {
                draw_run(canvas, series, series->points + start, i - start);
            }
            start = i + 1;
        }
    }
}

double rp_write_line_chart(FILE *out, const rp_chart *chart, const rp_series *series,
                           size_t count) {
    rp_canvas canvas = rp_canvas_make(out, chart);
    for (size_t i = 0; i < count; i++) {
        rp_swatch swatch = series[i].filled ? RP_SWATCH_AREA : RP_SWATCH_LINE;
        rp_canvas_add_key(&canvas, (rp_key){series[i].name, series[i].style, swatch});
        for (size_t j = 0; j < series[i].point_count; j++) {
            rp_scale_include(&canvas.x, series[i].points[j].x);
            rp_scale_include(&canvas.y, series[i].points[j].y);
        }
    }
    rp_scale_include(&canvas.y, 0);
    rp_canvas_open_plane(&canvas, false);
    for (size_t i = 0; i < count; i++) {
        draw_series(&canvas, &series[i]);
    }
    rp_canvas_rules(&canvas);
    rp_canvas_close(&canvas);
    return canvas.height;
}
