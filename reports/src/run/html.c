/* report.html: one file that needs no network, and can be read without its script. */
#include "render/page.h"
#include "run/charts.h"
#include "run/outline.h"

static void draw_overview(FILE *out, const void *run, unsigned width) {
    rp_write_overview_chart(out, run, width);
}

static void put_overview_chart(rp_document *document, const rp_run *run) {
    rp_page_chart(rp_document_block(document), draw_overview, run);
}

static void put_charts(rp_document *document, const rp_run *run, size_t scenario) {
    const rp_summary *summary = &run->summaries[scenario];
    FILE *out = rp_document_block(document);
    fputs("<div class=\"charts\">\n", out);
    for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
        if (kind->has_data(summary)) {
            kind->write(out, summary);
        }
    }
    fputs("</div>\n", out);
}

static void begin_section(rp_document *document, rp_section section, size_t scenario) {
    FILE *out = rp_document_block(document);
    if (section == RP_SECTION_DETAILS) {
        fprintf(out, "<section id=\"scenario-%zu\">\n", scenario + 1);
    } else {
        fprintf(out, "<section %s>\n",
                section == RP_SECTION_ANSWER ? "class=\"answer\"" : "id=\"method\"");
    }
}

static void end_section(rp_document *document, rp_section section, size_t scenario) {
    FILE *out = rp_document_block(document);
    if (section == RP_SECTION_ANSWER) {
        fprintf(out, "<a href=\"#scenario-%zu\">Charts and tables</a>\n", scenario + 1);
    }
    fputs("</section>\n", out);
}

static void write_navigation(FILE *out, const rp_run *run) {
    fputs("<nav><div><a href=\"#top\">Answer</a>\n", out);
    for (size_t i = 0; i < run->count; i++) {
        fprintf(out, "<a href=\"#scenario-%zu\">", i + 1);
        rp_write_text(out, RP_FORMAT_HTML, run->summaries[i].scenario->name);
        fputs("</a>\n", out);
    }
    fputs("<a href=\"#method\">Method</a></div></nav>\n", out);
}

bool rp_write_html(FILE *out, const rp_run *run) {
    static const rp_layout layout = {put_overview_chart, put_charts, begin_section, end_section};
    rp_page_begin(out, "pools against malloc", "");
    write_navigation(out, run);
    fputs("<main>\n", out);
    rp_document document = {.out = out, .format = RP_FORMAT_HTML};
    rp_put_report(&document, run, &layout);
    fputs("</main>\n", out);
    rp_page_end(out, "");
    return !document.failed;
}
