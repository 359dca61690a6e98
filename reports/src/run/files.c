#include <reports/files.h>

#include "run/charts.h"

static bool write_overview(FILE *out, const rp_run *run) {
    rp_write_overview_chart(out, run, RP_OVERVIEW_WIDE);
    return !ferror(out);
}

static bool write_chart(FILE *out, const rp_chart_kind *kind, const rp_summary *summary) {
    kind->write(out, summary);
    return !ferror(out);
}

bool rp_write_files(const rp_results *results, rp_destination to) {
    rp_summary *summaries = rp_summarize_all(results);
    const rp_run run = {results, summaries, results->scenario_count};
    RP_WRITE_FILE(to, "results.csv", rp_write_results_csv, &run);
    RP_WRITE_FILE(to, "warming.csv", rp_write_warming_csv, &run);
    RP_WRITE_FILE(to, "report.md", rp_write_markdown, &run);
    RP_WRITE_FILE(to, "report.html", rp_write_html, &run);
    RP_WRITE_FILE(to, RP_OVERVIEW_PATH, write_overview, &run);
    for (size_t i = 0; i < run.count; i++) {
        for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
            if (rp_chart_has_file(&run, i, kind)) {
                RP_WRITE_FILE(to, rp_chart_path_of(i, kind).text, write_chart, kind, &summaries[i]);
            }
        }
    }
    rp_summaries_free(summaries, run.count);
    return !to.failed;
}

void rp_visit_unused_charts(const rp_results *results,
                            void (*visit)(void *context, const char *path), void *context) {
    rp_summary *summaries = rp_summarize_all(results);
    const rp_run run = {results, summaries, results->scenario_count};
    for (size_t i = 0; i < RP_MAX_SCENARIOS_WITH_FILES; i++) {
        for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
            if (!rp_chart_has_file(&run, i, kind)) {
                visit(context, rp_chart_path_of(i, kind).text);
            }
        }
    }
    rp_summaries_free(summaries, run.count);
}
