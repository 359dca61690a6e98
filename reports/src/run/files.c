#include <reports/files.h>

#include "run/charts.h"

static void write_overview(FILE *out, const rp_run *run) {
    rp_write_overview_chart(out, run, RP_OVERVIEW_WIDE);
}

static const struct run_file {
    const char *path;
    void (*write)(FILE *out, const rp_run *run);
} run_files[] = {
    {"results.csv", rp_write_results_csv}, {"warming.csv", rp_write_warming_csv},
    {"report.md", rp_write_markdown},      {"report.html", rp_write_html},
    {RP_OVERVIEW_PATH, write_overview},
};

static bool write_charts(const rp_run *run, size_t scenario, rp_destination to) {
    for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
        if (!rp_chart_has_file(run, scenario, kind)) {
            continue;
        }
        FILE *out = to.open(to.context, rp_chart_path_of(scenario, kind).text);
        if (out == NULL) {
            return false;
        }
        kind->write(out, &run->summaries[scenario]);
    }
    return true;
}

static bool write_all(const rp_run *run, rp_destination to) {
    for (size_t i = 0; i < SC_COUNT(run_files); i++) {
        FILE *out = to.open(to.context, run_files[i].path);
        if (out == NULL) {
            return false;
        }
        run_files[i].write(out, run);
    }
    for (size_t i = 0; i < run->count; i++) {
        if (!write_charts(run, i, to)) {
            return false;
        }
    }
    return true;
}

bool rp_write_files(const rp_results *results, rp_destination to) {
    rp_summary *summaries = rp_summarize_all(results);
    const rp_run run = {results, summaries, results->scenario_count};
    const bool written = write_all(&run, to);
    rp_summaries_free(summaries, run.count);
    return written;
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
