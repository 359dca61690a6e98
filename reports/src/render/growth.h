/* A recording cannot tell a leak from a world that fills up. profile and tune say so alike. */
#ifndef REPORTS_RENDER_GROWTH_H
#define REPORTS_RENDER_GROWTH_H

#include "render/sentence.h"

/* Follows a sentence that likens `count` sites to a leak. The game frees `freed_count` of them as
 * it ends. */
void rp_say_what_growth_means(rp_sentence *words, size_t count, size_t freed_count);

#endif
