/* report.html: one file that needs no network, and no script but for sorting tables. */
#include "run/charts.h"
#include "run/outline.h"

static const char style_sheet[] =
    ":root{color-scheme:light dark;--page:#f6f8fa;--card:#fff;--ink:#1f2328;--dim:#59636e;"
    "--edge:#d8dee4;--link:#0563a1;--warn:#fff4d6;--warn-edge:#d98c00}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#05080c;--card:#0d1117;--ink:#e6edf3;"
    "--dim:#9ea7b1;--edge:#2a313a;--link:#56b4e9;--warn:#2e2408}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:var(--page);color:var(--ink);"
    "font:15px/1.5 system-ui,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif}\n"
    "main,nav div{max-width:1080px;margin:auto;padding:0 16px}main{padding-bottom:48px}\n"
    "h1,h2,h3,p,li{overflow-wrap:anywhere}\n"
    "h1{font-size:28px;margin:24px 0 0}h2{font-size:22px;margin:40px 0 12px}"
    "h3{font-size:16px;margin:28px 0 0}\n"
    "h1+p,h2+p,h3+p{color:var(--dim);margin:2px 0 10px}ul{padding-left:20px}li{margin:4px 0}\n"
    "a{color:var(--link);text-decoration:none}a:hover{text-decoration:underline}\n"
    "nav{position:sticky;top:0;z-index:2;background:var(--card);"
    "border-bottom:1px solid var(--edge)}\n"
    "nav div{display:flex;gap:20px;overflow-x:auto;white-space:nowrap}"
    "nav a{padding:10px 0;flex:none;max-width:16em;overflow:hidden;text-overflow:ellipsis}\n"
    "section{scroll-margin-top:56px}\n"
    ".answer,.table,svg.rp{background:var(--card);border:1px solid var(--edge);"
    "border-radius:8px}\n"
    ".answer{padding:16px 20px;margin:12px 0}.answer h3{margin:0;color:var(--dim)}\n"
    ".answer h3+p{font-size:18px;font-weight:600;line-height:1.35;color:var(--ink)}"
    ".answer h3+p+p{margin:-6px 0 10px}.answer ul{margin:0 0 8px}\n"
    ".warning{background:var(--warn);border-left:4px solid var(--warn-edge);padding:10px 14px;"
    "border-radius:4px}\n"
    "svg.rp{display:block;width:100%;height:auto}\n"
    ".charts{display:grid;gap:12px;margin:16px 0;"
    "grid-template-columns:repeat(auto-fill,minmax(min(100%,420px),1fr))}\n"
    ".charts svg.rp{min-height:100%}\n"
    ".wide,.narrow{margin:12px 0}.narrow{display:none}\n"
    ".table{overflow-x:auto}table{border-collapse:collapse;width:100%;font-size:14px}\n"
    "th,td{padding:5px 12px;text-align:left;white-space:nowrap}"
    "td{border-top:1px solid var(--edge)}\n"
    "th{color:var(--dim);font-weight:600;white-space:normal;vertical-align:bottom}.n{text-align:"
    "right;font-variant-numeric:tabular-nums}\n"
    "th:first-child,td:first-child{position:sticky;left:0;background:var(--card)}\n"
    "td:not(.n){max-width:28em;overflow:hidden;text-overflow:ellipsis}"
    "details td:not(.n),#method td{white-space:normal;overflow-wrap:anywhere;min-width:7em}\n"
    "tbody tr:hover td{background:var(--page)}\n"
    "th button{all:unset;cursor:pointer}th button:focus-visible{outline:2px solid var(--link)}\n"
    "th button::after{content:'\\a0\\2195';opacity:.35}"
    "th[aria-sort=ascending] button::after{content:'\\a0\\2191';opacity:1}"
    "th[aria-sort=descending] button::after{content:'\\a0\\2193';opacity:1}\n"
    "details{margin-top:24px}summary{cursor:pointer;font-weight:600;margin-bottom:8px}\n"
    "@media(max-width:700px){main,nav div{padding-inline:8px}.answer{padding:12px}"
    ".answer h3+p{font-size:16px}.wide{display:none}.narrow{display:block}th,td{padding:5px 8px}"
    "td:first-child:not(.n){max-width:11em}}\n"
    "@media print{nav{display:none}.answer,svg.rp,.table{break-inside:avoid}}\n";

/* Empty cells sort last in both directions. */
static const char sorting_script[] =
    "for (const th of document.querySelectorAll('th')) {\n"
    "  const button = document.createElement('button');\n"
    "  button.append(...th.childNodes);\n"
    "  th.append(button);\n"
    "  th.addEventListener('click', () => {\n"
    "    const sign = th.getAttribute('aria-sort') === 'ascending' ? -1 : 1;\n"
    "    for (const other of th.parentNode.cells) other.removeAttribute('aria-sort');\n"
    "    th.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "    const body = th.closest('table').tBodies[0];\n"
    "    body.append(...[...body.rows].sort((rowA, rowB) => {\n"
    "      const a = rowA.cells[th.cellIndex], b = rowB.cells[th.cellIndex];\n"
    "      if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;\n"
    "      if (a.dataset.v && b.dataset.v) return sign * (a.dataset.v - b.dataset.v);\n"
    "      return sign * a.textContent.localeCompare(b.textContent, 'en', {numeric: true});\n"
    "    }));\n"
    "  });\n"
    "}\n";

/* A phone gets a chart laid out for its width, since the wide one would shrink past reading. */
static void put_overview_chart(rp_document *document, const rp_run *run) {
    FILE *out = rp_document_block(document);
    fputs("<div class=\"wide\">", out);
    bool written = rp_write_overview_chart(out, run, 960);
    fputs("</div>\n<div class=\"narrow\">", out);
    written = written && rp_write_overview_chart(out, run, RP_OVERVIEW_NARROW);
    fputs("</div>\n", out);
    document->failed = document->failed || !written;
}

static void put_charts(rp_document *document, const rp_run *run, size_t scenario) {
    const rp_summary *summary = &run->summaries[scenario];
    FILE *out = rp_document_block(document);
    fputs("<div class=\"charts\">\n", out);
    for (const rp_chart_kind *kind = rp_chart_kinds; kind->name; kind++) {
        if (kind->has_data(summary) && !kind->write(out, summary)) {
            document->failed = true;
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
    fprintf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
        "<title>poolbench: pools against malloc</title>\n<style>\n%s</style>\n</head>\n<body>\n",
        style_sheet);
    write_navigation(out, run);
    fputs("<main>\n", out);
    rp_document document = {.out = out, .format = RP_FORMAT_HTML};
    rp_put_report(&document, run, &layout);
    fprintf(out, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", sorting_script);
    return !document.failed;
}
