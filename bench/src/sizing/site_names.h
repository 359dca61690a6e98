/* A recorded type's name depends on its recording: the busiest type of a function has the plain
 * name, and a size class is named by its largest member. So recordings match by site and size. */
#ifndef BENCH_SIZING_SITE_NAMES_H
#define BENCH_SIZING_SITE_NAMES_H

#include <scenarios/trace.h>

/* The strings are borrowed. One name may be listed several times. */
typedef struct pb_known_type {
    const char *name;
    const char *site; /* NULL or empty if not known */
    uint32_t size;
} pb_known_type;

/* Gives each call site of the outline the name that it has among the known types, and a new name to
 * one whose own means something else there. Reorders `known`. Does nothing if that has no sites. */
void pb_adopt_site_names(sc_outline *outline, pb_known_type *known, size_t count);

/* How many of the outline's call sites would take a known name. Reorders `known` too. */
size_t pb_count_known_sites(const sc_outline *outline, pb_known_type *known, size_t count);

#endif
