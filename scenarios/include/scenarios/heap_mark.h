/* The site of an object in one of the game's own heaps starts with a mark: "[frame] ", or with a
 * type "[frame: Bullet] ". Being part of the text, it survives in traces and tuning files. */
#ifndef SCENARIOS_HEAP_MARK_H
#define SCENARIOS_HEAP_MARK_H

#include <stdbool.h>

/* Gives the heap's name, for the caller to free, or NULL for a site of malloc's or a NULL one. */
char *sc_heap_of_site(const char *site);

/* Whether the site, which may be NULL, is marked as one of .NET's heap. */
bool sc_is_managed_site(const char *site);

#endif
