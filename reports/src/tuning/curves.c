/* Capacity against misses, memory and the worst frame: a picture, and its values. */
#include "tuning/sections.h"

#include <reports/chart.h>

#include <math.h>

enum {
    MOST_DRAWN = 8,
    MOST_LISTED = 40,
    PANEL_WIDTH = 320,
    PLOT_HEIGHT = 110,
    ROW_HEIGHT = PLOT_HEIGHT + 126 /* with titles, legend and axis */
};

typedef struct panel {
    rp_unit unit;
    rp_series series[2];
    size_t series_count;
} panel;

static void draw_row(FILE *out, const rp_tuned_type *type, size_t row) {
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
    const size_t drawn = isnan(type->timing.worst_frame_us[0]) ? 2 : 3;
    const rp_rule initial = {type->plan.initial, "initial"};
    for (size_t p = 0; p < drawn; p++) {
        const rp_chart chart = {.title = type->name,
                                .x = {"capacity", RP_UNIT_COUNT, false},
                                .y = {NULL, panels[p].unit, false},
                                .rules = &initial,
                                .rule_count = 1,
                                .width = PANEL_WIDTH,
                                .plot_height = PLOT_HEIGHT};
        fprintf(out, "<g transform=\"translate(%zu %zu)\">\n", p * PANEL_WIDTH, row * ROW_HEIGHT);
        rp_write_line_chart(out, &chart, panels[p].series, panels[p].series_count);
        fputs("</g>\n", out);
    }
}

bool rp_write_tuning_curves(FILE *out, const rp_tuned_scenario *scenario) {
    const size_t rows = rp_at_most(rp_open_types(scenario), MOST_DRAWN);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
            "viewBox=\"0 0 %d %zu\">\n",
            3 * PANEL_WIDTH, rows * ROW_HEIGHT, 3 * PANEL_WIDTH, rows * ROW_HEIGHT);
    for (size_t t = 0; t < rows; t++) {
        draw_row(out, &scenario->types[t], t);
    }
    return fputs("</svg>\n", out) != EOF;
}

void rp_tuning_curves(rp_document *document, const rp_tuned_scenario *scenario, size_t number) {
    static const rp_column columns[] = {
        {"type", RP_ALIGN_LEFT},         {"capacity", RP_ALIGN_RIGHT},
        {"misses", RP_ALIGN_RIGHT},      {"memory at start", RP_ALIGN_RIGHT},
        {"at the peak", RP_ALIGN_RIGHT}, {"worst frame µs", RP_ALIGN_RIGHT}};
    if (rp_open_types(scenario) == 0) {
        return;
    }
    rp_heading(document, 3, "Capacity curves");
    if (document->format == RP_FORMAT_HTML) {
        rp_write_tuning_curves(rp_document_block(document), scenario);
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
            rp_table_text(&table, rp_count(point->capacity).text);
            if (point->capacity == type->plan.initial) {
                rp_table_stress(&table);
            }
            rp_table_text(&table, rp_count((double)point->misses).text);
            rp_table_text(&table, rp_bytes((double)point->start_bytes).text);
            rp_table_text(&table, rp_bytes((double)point->peak_bytes).text);
            rp_table_text(&table, rp_rounded(type->timing.worst_frame_us[i]).text);
        }
    }
    rp_fold_begin(document, "The curves' values, with the initial size in bold");
    rp_document_table(document, &table);
    rp_fold_end(document);
}
