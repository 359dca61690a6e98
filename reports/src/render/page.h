/* What every HTML report shares: one file that needs no network, in light and dark, whose tables
 * sort. Between the two calls the caller writes an optional <nav><div> of links, then <main>. */
#ifndef REPORTS_RENDER_PAGE_H
#define REPORTS_RENDER_PAGE_H

#include "render/embedded.h"

#include <stdio.h>

/* `style` and `script` are the page's additions: strings of embedded.h, or empty. */
void rp_page_begin(FILE *out, const char *title, const char *style);
void rp_page_end(FILE *out, const char *script);

#endif
