#include <reports/files.h>

#include "run/charts.h"

static bool write_overview(FILE *out, const rp_run *run) {
    return rp_write_overview_chart(out, run, RP_OVERVIEW_WIDE);
}

static const struct run_file {
    const char *path;
    bool (*write)(FILE *out, const rp_run *run);
} run_files[] = {
    {"results.csv", rp_write_results_csv}, {"warming.csv", rp_write_warming_csv},
    {"report.md", rp_write_markdown},      {"report.html", rp_write_html},
    {RP_OVERVIEW_PATH, write_overview},
};

static bool fail_to_write(const FILE *out, const char *path, rp_error *error) {
    return rp_fail(error, "%s %s", out ? "out of memory while writing" : "cannot start", path);
}

static bool write_all(const rp_run *run, rp_destination destination, rp_error *error) {
    for (size_t i = 0; i < RP_COUNT_OF(run_files); i++) {
        FILE *out = destination.open(destination.context, run_files[i].path);
        if (!out || !run_files[i].write(out, run)) {
            return fail_to_write(out, run_files[i].path, error);
        }
    }
    for (size_t i = 0; i < run->count; i++) {
        for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
            if (!rp_chart_has_file(run, i, kind)) {
                continue;
            }
            rp_chart_path path = rp_chart_path_of(i, kind);
            FILE *out = destination.open(destination.context, path.text);
            if (!out || !kind->write(out, &run->summaries[i])) {
                return fail_to_write(out, path.text, error);
            }
        }
    }
    return true;
}

bool rp_write_files(const rp_results *results, rp_destination destination, rp_error *error) {
    if (results->scenario_count == 0) {
        return rp_fail(error, "there is no scenario to report on");
    }
    rp_summary *summaries = rp_summarize_all(results, error);
    rp_run run = {results, summaries, results->scenario_count};
    bool written = summaries && write_all(&run, destination, error);
    rp_summaries_free(summaries, run.count);
    return written;
}

void rp_visit_unused_charts(const rp_results *results,
                            void (*visit)(void *context, const char *path), void *context) {
    rp_error error;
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
