/* What every HTML report shares: one file that needs no network, in light and dark, whose tables
 * sort. Between the two calls the caller writes an optional <nav><div> of links, then <main>. */
#ifndef REPORTS_RENDER_PAGE_H
#define REPORTS_RENDER_PAGE_H

#include "render/embedded.h"

#include <stdio.h>

/* `style` and `script` are the page's additions: strings of embedded.h, or empty. */
void rp_page_begin(FILE *out, const char *title, const char *style);
void rp_page_end(FILE *out, const char *script);

/* Draws a chart for a desktop, a tablet and a phone. The page shows the one that fits, since a wide
 * one would shrink past reading. */
typedef void rp_chart_drawer(FILE *out, const void *record, unsigned width);
void rp_page_chart(FILE *out, rp_chart_drawer *draw, const void *record);

#endif
