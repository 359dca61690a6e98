#include "run/charts.h"

#include <reports/chart.h>
#include <reports/files.h>

#include <math.h>
#include <stdlib.h>

enum {
    MAX_LINES = 4,
    FRAME_SPANS = 150
};

static const rp_rule baseline_rule = {1, NULL};

static rp_style style_of(const rp_figures *figures) {
    const rp_run_entrant *entrant = figures->entrant;
    return !entrant->pooled ? RP_STYLE_GREY : entrant->stable ? RP_STYLE_BLUE : RP_STYLE_ORANGE;
}

static void name_style(rp_chart *chart, rp_style style) {
    static const char *const names[RP_STYLE_COUNT] = {[RP_STYLE_BLUE] = "stable addresses",
                                                      [RP_STYLE_ORANGE] = "objects move",
                                                      [RP_STYLE_GREY] = "malloc"};
    chart->legend[style] = names[style];
}

static rp_bar speedup_bar(const rp_figures *figures) {
    rp_gain gain = figures->over_baseline;
    if (figures->entrant->role == RP_ROLE_BASELINE) {
        gain.speedup.low = gain.speedup.high = NAN;
    }
    return (rp_bar){.label = figures->label,
                    .value = gain.speedup,
                    .style = style_of(figures),
                    .note = gain.outcome == RP_OUTCOME_NO_DIFFERENCE ? "no difference" : NULL};
}

static rp_bar operation_bar(const rp_figures *figures) {
    return (rp_bar){.label = figures->label, .value = figures->op_ns, .style = style_of(figures)};
}

void rp_write_overview_chart(FILE *out, const rp_run *run, unsigned width) {
    rp_chart chart = {.title = "Pools against malloc",
                      .subtitle = "Shorter is better, except for the speedup.",
                      .width = width};
    const rp_run leading = rp_leading_part(run);
    size_t most_rows = 0;
    for (size_t s = 0; s < leading.count; s++) {
        most_rows += leading.summaries[s].ranked_count;
    }
    rp_bar *rows = sc_alloc(most_rows, sizeof *rows);
    double *get_ns = sc_alloc(5 * most_rows, sizeof *get_ns);
    double *return_ns = get_ns + most_rows;
    double *peak_bytes = return_ns + most_rows;
    double *worst_ns = peak_bytes + most_rows;
    double *speedups = worst_ns + most_rows;
    size_t row = 0;
    for (const rp_summary *summary = leading.summaries; summary < leading.summaries + leading.count;
         summary++) {
        size_t count = 0;
        const rp_figures **shown = rp_headline_rows(summary, &count);
        for (size_t i = 0; i < count; i++, row++) {
            rows[row] =
                (rp_bar){summary->scenario->name, shown[i]->label, .style = style_of(shown[i])};
            name_style(&chart, rows[row].style);
            get_ns[row] = shown[i]->get_ns;
            return_ns[row] = shown[i]->return_ns;
            peak_bytes[row] = rp_amount_of(summary, shown[i], RP_MEASURE_MEMORY);
            worst_ns[row] = shown[i]->frame_max_ns;
            speedups[row] = shown[i]->over_baseline.speedup.value;
        }
        free((void *)shown);
    }
    const rp_panel panels[] = {{"get", RP_UNIT_NS, get_ns},
                               {"return", RP_UNIT_NS, return_ns},
                               {"peak memory", RP_UNIT_BYTES, peak_bytes},
                               {"worst frame", RP_UNIT_NS, worst_ns},
                               {"frame speedup", RP_UNIT_RATIO, speedups}};
    rp_write_panel_chart(out, &chart, rows, row, panels, SC_COUNT(panels));
    free(get_ns);
    free(rows);
}

static void write_bars(FILE *out, const rp_summary *summary, rp_chart chart,
                       rp_bar (*make_bar)(const rp_figures *figures)) {
    rp_bar *bars = sc_alloc(summary->ranked_count, sizeof *bars);
    for (size_t i = 0; i < summary->ranked_count; i++) {
        bars[i] = make_bar(&summary->entrants[i]);
        name_style(&chart, bars[i].style);
    }
    rp_write_bar_chart(out, &chart, bars, summary->ranked_count);
    free(bars);
}

static bool has_speedups(const rp_summary *summary) {
    return !isnan(summary->baseline->frame_ns);
}

static void write_speedups(FILE *out, const rp_summary *summary) {
    rp_chart chart = {.title = "Speedup over the system malloc",
                      .subtitle = "Whole frames, with 95% intervals. Longer is faster.",
                      .x = {.unit = RP_UNIT_RATIO},
                      .rules = &baseline_rule,
                      .rule_count = 1};
    write_bars(out, summary, chart, speedup_bar);
}

static bool has_operations(const rp_summary *summary) {
    return !isnan(summary->baseline->op_ns.value);
}

static void write_operations(FILE *out, const rp_summary *summary) {
    rp_chart chart = {.title = "Time for one get or return",
                      .subtitle = "Without updates, with 95% intervals. Shorter is faster.",
                      .x = {.unit = RP_UNIT_NS}};
    write_bars(out, summary, chart, operation_bar);
}

/* The few entrants whose lines are drawn, the baseline first so that it lies under the others. */
static size_t choose_lines(const rp_summary *summary, const rp_figures *chosen[MAX_LINES],
                           rp_series series[MAX_LINES]) {
    const rp_figures *wanted[MAX_LINES] = {summary->baseline, summary->best_malloc,
                                           summary->best_stable_pool, summary->best_pool};
    const rp_style styles[MAX_LINES] = {RP_STYLE_GREY, RP_STYLE_PURPLE, RP_STYLE_BLUE,
                                        RP_STYLE_ORANGE};
    size_t count = 0;
    for (size_t i = 0; i < MAX_LINES; i++) {
        if (wanted[i] && (count == 0 || wanted[i] != chosen[count - 1])) {
            chosen[count] = wanted[i];
            series[count++] = (rp_series){.name = wanted[i]->label, .style = styles[i]};
        }
    }
    return count;
}

/* The slowest play frame of each span, so that no spike falls between two points. */
static size_t find_frame_peaks(const rp_scenario *scenario, const rp_run_entrant *entrant,
                               rp_point points[FRAME_SPANS]) {
    size_t spans = scenario->frame_count < FRAME_SPANS ? scenario->frame_count : FRAME_SPANS;
    for (size_t span = 0; span < spans; span++) {
        size_t first = scenario->frame_count * span / spans;
        size_t end = scenario->frame_count * (span + 1) / spans;
        points[span] = (rp_point){(double)scenario->first_frame + (double)first, NAN};
        for (size_t frame = first; entrant->frame_ns && frame < end; frame++) {
            if (!scenario->loading || !scenario->loading[frame]) {
                points[span].y = fmax(points[span].y, entrant->frame_ns[frame]);
            }
        }
    }
    return spans;
}

static bool has_frames(const rp_summary *summary) {
    return !isnan(summary->baseline->frame_max_ns);
}

static void write_frames(FILE *out, const rp_summary *summary) {
    rp_chart chart = {.title = "Frame time over the run",
                      .subtitle = "The slowest play frame of each span, so every spike shows.",
                      .x = {"frame", RP_UNIT_COUNT, false},
                      .y = {.unit = RP_UNIT_NS}};
    const rp_figures *chosen[MAX_LINES];
    rp_series series[MAX_LINES];
    rp_point points[MAX_LINES][FRAME_SPANS];
    size_t count = choose_lines(summary, chosen, series);
    for (size_t i = 0; i < count; i++) {
        series[i].points = points[i];
        series[i].point_count = find_frame_peaks(summary->scenario, chosen[i]->entrant, points[i]);
        /* On a linear axis, a spike this tall would flatten every other frame. */
        if (chosen[i]->frame_max_ns > 12 * summary->baseline->frame_p99_ns) {
            chart.y = (rp_axis){"logarithmic", RP_UNIT_NS, true};
        }
    }
    rp_write_line_chart(out, &chart, series, count);
}

static bool has_memory_samples(const rp_summary *summary) {
    return summary->baseline->entrant->memory.sample_count > 0;
}

/* Gives the series its points, which the caller frees. */
static rp_point *add_memory_points(rp_series *series, const rp_memory *memory, int64_t first_frame,
                                   bool live) {
    rp_point *points = sc_alloc(memory->sample_count, sizeof *points);
    for (size_t i = 0; i < memory->sample_count; i++) {
        const rp_memory_sample *sample = &memory->samples[i];
        points[i] = (rp_point){(double)(first_frame + sample->frame),
                               live ? sample->live_bytes : sample->reserved_bytes};
    }
    series->points = points;
    series->point_count = memory->sample_count;
    return points;
}

static void write_memory(FILE *out, const rp_summary *summary) {
    rp_chart chart = {.title = "Live against reserved memory",
                      .subtitle =
                          "The area is what the game uses; a line is what a strategy holds.",
                      .x = {"frame", RP_UNIT_COUNT, false},
                      .y = {.unit = RP_UNIT_BYTES}};
    const rp_figures *chosen[MAX_LINES + 1] = {summary->baseline};
    rp_series series[MAX_LINES + 1] = {{.name = "live", .style = RP_STYLE_TEAL, .filled = true}};
    rp_point *points[MAX_LINES + 1];
    size_t count = 1 + choose_lines(summary, chosen + 1, series + 1);
    for (size_t i = 0; i < count; i++) {
        points[i] = add_memory_points(&series[i], &chosen[i]->entrant->memory,
                                      summary->scenario->first_frame, i == 0);
    }
    rp_write_line_chart(out, &chart, series, count);
    for (size_t i = 0; i < count; i++) {
        free(points[i]);
    }
}

static bool has_tradeoff(const rp_summary *summary) {
    return has_speedups(summary) && summary->leanest;
}

static bool is_in_answer(const rp_summary *summary, const rp_figures *figures) {
    return figures == summary->best_pool || figures == summary->best_stable_pool ||
           figures == summary->leanest || figures == summary->best_malloc ||
           figures == summary->baseline;
}

static void write_tradeoff(FILE *out, const rp_summary *summary) {
    rp_chart chart = {.title = "Speed against memory",
                      .subtitle = "Speedup over the system malloc. Up is faster, left is leaner.",
                      .x = {"peak resident memory", RP_UNIT_BYTES, false},
                      .y = {.unit = RP_UNIT_RATIO},
                      .plot_height = 260};
    rp_dot *dots = sc_alloc(summary->ranked_count, sizeof *dots);
    double least = summary->leanest->entrant->memory.peak_rss_bytes;
    size_t count = 0;
    /* The entrants that the answer names come first, and so get the best places for their labels.
     */
    for (int named = 1; named >= 0; named--) {
        for (size_t i = 0; i < summary->ranked_count; i++) {
            const rp_figures *figures = &summary->entrants[i];
            rp_point at = {figures->entrant->memory.peak_rss_bytes,
                           figures->over_baseline.speedup.value};
            if (is_in_answer(summary, figures) == named) {
                dots[count] = (rp_dot){figures->label, at, style_of(figures)};
                name_style(&chart, dots[count++].style);
            }
            if (least > 0 && at.x > 2.5 * least) {
                chart.x = (rp_axis){"peak resident memory, logarithmic", RP_UNIT_BYTES, true};
            }
            chart.y.logarithmic = chart.y.logarithmic || at.y > 4;
        }
    }
    chart.y.title = chart.y.logarithmic ? "logarithmic" : NULL;
    rp_write_scatter_chart(out, &chart, dots, count);
    free(dots);
}

static bool has_warmings(const rp_summary *summary) {
    return summary->scenario->warming_count > 0;
}

static rp_bar warming_bar(const char *group, const rp_figures *figures, double ns, rp_style style) {
    return (rp_bar){.group = group,
                    .label =
                        rp_is_tuned(figures) && strcmp(figures->entrant->strategy, "stack") != 0
                            ? "tuned, best pool"
                            : figures->entrant->warming,
                    .value = {ns, NAN, NAN},
                    .style = style};
}

static void write_warmings(FILE *out, const rp_summary *summary) {
    rp_chart chart = {.title = "Warming",
                      .subtitle = "What each way of warming costs, and when. Shorter is better.",
                      .x = {.unit = RP_UNIT_NS}};
    size_t count = summary->scenario->warming_count;
    rp_bar *bars = sc_alloc(3 * count, sizeof *bars);
    for (size_t i = 0; i < count; i++) {
        const rp_figures *figures = &summary->warmings[i];
        bars[i] = warming_bar("worst play frame", figures, figures->frame_max_ns, RP_STYLE_PURPLE);
        bars[count + i] = warming_bar("set-up", figures, figures->setup_ns, RP_STYLE_TEAL);
        bars[2 * count + i] =
            warming_bar("all loading frames", figures, figures->loading_ns, RP_STYLE_GREY);
    }
    /* Warming at a scene's load would look free without the third group. */
    rp_write_bar_chart(out, &chart, bars, (isnan(summary->warmings->loading_ns) ? 2 : 3) * count);
    free(bars);
}

const rp_chart_kind rp_chart_kinds[] = {
    {"speedup", "Speedup over the system malloc", has_speedups, write_speedups},
    {"operations", "Time for one get or return", has_operations, write_operations},
    {"frames", "Frame time over the run", has_frames, write_frames},
    {"memory", "Live against reserved memory", has_memory_samples, write_memory},
    {"tradeoff", "Speed against memory", has_tradeoff, write_tradeoff},
    {"warming", "Worst frame, set-up and loading by way of warming", has_warmings, write_warmings},
    {0},
};

rp_chart_path rp_chart_path_of(size_t scenario, const rp_chart_kind *kind) {
    rp_chart_path path;
    snprintf(path.text, sizeof path.text, RP_CHART_FOLDER "/scenario-%zu-%s.svg", scenario + 1,
             kind->name);
    return path;
}

bool rp_chart_has_file(const rp_run *run, size_t scenario, const rp_chart_kind *kind) {
    return scenario < run->count && scenario < RP_MAX_SCENARIOS_WITH_FILES &&
           kind->has_data(&run->summaries[scenario]);
}
