#include "render/page.h"

#include <reports/text.h>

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

void rp_page_begin(FILE *out, const char *title, const char *style) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
          "<title>poolbench: ",
          out);
    rp_write_text(out, RP_FORMAT_HTML, title);
    fprintf(out, "</title>\n<style>\n%s%s</style>\n</head>\n<body>\n", style_sheet, style);
}

void rp_page_end(FILE *out, const char *script) {
    fprintf(out, "<script>\n%s%s</script>\n</body>\n</html>\n", sorting_script, script);
}
