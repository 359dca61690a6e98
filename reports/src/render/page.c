#include "render/page.h"

#include <reports/text.h>
#include <scenarios/base.h>

void rp_page_begin(FILE *out, const char *title, const char *style) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
          "<title>poolbench: ",
          out);
    rp_write_text(out, RP_FORMAT_HTML, title);
    fprintf(out, "</title>\n<style>\n%s\n%s</style>\n</head>\n<body>\n", rp_render_page_css, style);
}

void rp_page_end(FILE *out, const char *script) {
    fprintf(out, "<script>\n%s%s</script>\n</body>\n</html>\n", rp_render_page_js, script);
}

void rp_page_chart(FILE *out, rp_chart_drawer *draw, const void *record) {
    static const struct {
        const char *name;
        unsigned width;
    } layouts[] = {{"wide", 1040}, {"medium", 680}, {"narrow", 400}};
    for (size_t i = 0; i < SC_COUNT(layouts); i++) {
        fprintf(out, "<div class=\"%s\">", layouts[i].name);
        draw(out, record, layouts[i].width);
        fputs("</div>\n", out);
    }
}
