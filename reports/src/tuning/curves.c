/* Capacity against misses, memory and the worst frame: a picture, and its values. */
#include "tuning/sections.h"

#include <reports/chart.h>

#include <math.h>
#include <stdlib.h>

enum {
    MOST_IN_FILE = 8,
    MOST_LISTED = 40,
    PANEL_WIDTH = 320,
    PLOT_HEIGHT = 110
};

typedef struct panel {
    rp_unit unit;
    rp_series series[2];
    size_t series_count;
} panel;

static size_t panel_count(const rp_tuned_type *type) {
    return isnan(type->timing.worst_frame_us[0]) ? 2 : 3;
}

/* Gives its height. */
static double draw_panel(FILE *out, const rp_tuned_type *type, size_t which) {
    rp_point misses[RP_CURVE_POINTS];
    rp_point start[RP_CURVE_POINTS];
    rp_point peak[RP_CURVE_POINTS];
    rp_point worst[RP_CURVE_POINTS];
    const size_t count = type->plan.curve_count;
    for (size_t i = 0; i < count; i++) {
        const rp_curve_point *point = &type->plan.curve[i];
        misses[i] = (rp_point){point->capacity, (double)point->misses};
        start[i] = (rp_point){point->capacity, (double)point->start_bytes};
        peak[i] = (rp_point){point->capacity, (double)point->peak_bytes};
        worst[i] = (rp_point){point->capacity, type->timing.worst_frame_us[i] * 1e3};
    }
    const panel panels[] = {{RP_UNIT_COUNT, {{"misses", misses, count, RP_STYLE_BLUE, false}}, 1},
                            {RP_UNIT_BYTES,
                             {{"memory at start", start, count, RP_STYLE_BLUE, false},
                              {"at the peak", peak, count, RP_STYLE_ORANGE, false}},
                             2},
                            {RP_UNIT_NS, {{"worst frame", worst, count, RP_STYLE_BLUE, false}}, 1}};
    const rp_rule initial = {type->plan.initial, "initial"};
    const rp_chart chart = {.title = type->name,
                            .x = {"capacity", RP_UNIT_COUNT, false},
                            .y = {NULL, panels[which].unit, false},
                            .rules = &initial,
                            .rule_count = 1,
                            .width = PANEL_WIDTH,
                            .plot_height = PLOT_HEIGHT};
    return rp_write_line_chart(out, &chart, panels[which].series, panels[which].series_count);
}

/* Gives their height. */
static double draw_rows(FILE *out, const rp_tuned_scenario *scenario) {
    double top = 0;
    for (size_t t = 0; t < rp_at_most(rp_open_types(scenario), MOST_IN_FILE); t++) {
        double height = 0;
        for (size_t p = 0; p < panel_count(&scenario->types[t]); p++) {
            fprintf(out, "<g transform=\"translate(%zu %s)\">\n", p * PANEL_WIDTH,
                    rp_fixed(top, 0).text);
            height = fmax(height, draw_panel(out, &scenario->types[t], p));
            fputs("</g>\n", out);
        }
        top += height;
    }
    return top;
}

bool rp_write_tuning_curves(FILE *out, const rp_tuned_scenario *scenario) {
    char *rows = NULL;
    size_t length = 0;
    FILE *held = open_memstream(&rows, &length); /* their height has to be written first */
    if (held == NULL) {
        return false;
    }
    const rp_number height = rp_fixed(draw_rows(held, scenario), 0);
    const bool drawn = fclose(held) == 0;
    if (drawn) {
        fprintf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%s\" "
                "viewBox=\"0 0 %d %s\">\n%s</svg>\n",
                3 * PANEL_WIDTH, height.text, 3 * PANEL_WIDTH, height.text, rows);
    }
    free(rows);
    return drawn && !ferror(out);
}

/* Each panel stands alone, so that a narrow window can put them below each other. */
static void put_panels(FILE *out, const rp_tuned_scenario *scenario, size_t number, size_t rows) {
    for (size_t t = 0; t < rp_at_most(rp_open_types(scenario), rows); t++) {
        fprintf(out, "<div class=\"charts small\" id=\"" RP_CURVE_ID "\">\n", number, t + 1);
        for (size_t p = 0; p < panel_count(&scenario->types[t]); p++) {
            draw_panel(out, &scenario->types[t], p);
        }
        fputs("</div>\n", out);
    }
}

void rp_tuning_curves(rp_document *document, const rp_tuned_scenario *scenario, size_t number,
                      size_t rows) {
    static const rp_column columns[] = {
        {"type", RP_ALIGN_LEFT},         {"capacity", RP_ALIGN_RIGHT},
        {"misses", RP_ALIGN_RIGHT},      {"memory at start", RP_ALIGN_RIGHT},
        {"at the peak", RP_ALIGN_RIGHT}, {"worst frame µs", RP_ALIGN_RIGHT}};
    if (rp_open_types(scenario) == 0) {
        return;
    }
    rp_heading(document, 3, "Capacity curves");
    if (document->format == RP_FORMAT_HTML) {
        put_panels(rp_document_block(document), scenario, number, rows);
    } else {
        fprintf(rp_document_block(document),
                "![Capacity against misses, memory and the worst frame](" RP_CURVES_FILE ")\n",
                number);
    }
    rp_table table = RP_TABLE(columns);
    for (size_t t = 0; t < rp_at_most(rp_open_types(scenario), MOST_LISTED); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        for (size_t i = 0; i < type->plan.curve_count; i++) {
            const rp_curve_point *point = &type->plan.curve[i];
            rp_table_text(&table, type->name);
            rp_table_number(&table, point->capacity, rp_count(point->capacity));
            if (point->capacity == type->plan.initial) {
                rp_table_stress(&table);
            }
            rp_table_number(&table, (double)point->misses, rp_count((double)point->misses));
            rp_table_number(&table, (double)point->start_bytes,
                            rp_bytes((double)point->start_bytes));
            rp_table_number(&table, (double)point->peak_bytes, rp_bytes((double)point->peak_bytes));
            rp_table_number(&table, type->timing.worst_frame_us[i],
                            rp_rounded(type->timing.worst_frame_us[i]));
        }
    }
    rp_fold_begin(document, "The curves' values, with the initial size in bold");
    rp_document_table(document, &table);
    rp_fold_end(document);
}
