#include "render/page.h"

#include <reports/text.h>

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
