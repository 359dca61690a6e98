#include <reports/files.h>

#include "run/charts.h"

bool rp_write_files(const rp_results *results, rp_destination to) {
    sc_error error;
    rp_summary *summaries = rp_summarize_all(results, &error);
    const rp_run run = {results, summaries, results->scenario_count};
    FILE *out;
    bool written =
        summaries && RP_WRITE_FILE(out, to, "results.csv", rp_write_results_csv, &run) &&
        RP_WRITE_FILE(out, to, "warming.csv", rp_write_warming_csv, &run) &&
        RP_WRITE_FILE(out, to, "report.md", rp_write_markdown, &run) &&
        RP_WRITE_FILE(out, to, "report.html", rp_write_html, &run) &&
        RP_WRITE_FILE(out, to, RP_OVERVIEW_PATH, rp_write_overview_chart, &run, RP_OVERVIEW_WIDE);
    for (size_t i = 0; written && i < run.count; i++) {
        for (const rp_chart_kind *kind = rp_chart_kinds; written && kind->name; kind++) {
            written =
                !rp_chart_has_file(&run, i, kind) ||
                RP_WRITE_FILE(out, to, rp_chart_path_of(i, kind).text, kind->write, &summaries[i]);
        }
    }
    rp_summaries_free(summaries, run.count);
    return written;
}

void rp_visit_unused_charts(const rp_results *results,
                            void (*visit)(void *context, const char *path), void *context) {
    sc_error error;
    rp_summary *summaries = rp_summarize_all(results, &error);
    rp_run run = {results, summaries, results->scenario_count};
    for (size_t i = 0; summaries && i < RP_MAX_SCENARIOS_WITH_FILES; i++) {
        for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
            if (!rp_chart_has_file(&run, i, kind)) {
                visit(context, rp_chart_path_of(i, kind).text);
            }
        }
    }
    rp_summaries_free(summaries, run.count);
}
