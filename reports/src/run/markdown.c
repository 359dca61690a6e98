/* report.md, which links to its charts. */
#include "run/charts.h"
#include "run/outline.h"

#include <reports/files.h>

static void put_overview_chart(rp_document *document, const rp_run *run) {
    (void)run;
    fputs("![The table above, as bars](" RP_OVERVIEW_PATH ")\n", rp_document_block(document));
}

static void put_charts(rp_document *document, const rp_run *run, size_t scenario) {
    FILE *out = rp_document_block(document);
    for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
        if (rp_chart_has_file(run, scenario, kind)) {
            fprintf(out, "![%s](%s)\n", kind->description, rp_chart_path_of(scenario, kind).text);
        }
    }
}

bool rp_write_markdown(FILE *out, const rp_run *run) {
    static const rp_layout layout = {.put_overview_chart = put_overview_chart,
                                     .put_charts = put_charts};
    rp_document document = {.out = out, .format = RP_FORMAT_MARKDOWN};
    rp_put_report(&document, run, &layout);
    return !document.failed;
}
