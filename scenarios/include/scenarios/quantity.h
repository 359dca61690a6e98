/* A number with a unit, as options and scenario files give it. */
#ifndef SCENARIOS_QUANTITY_H
#define SCENARIOS_QUANTITY_H

#include <stdbool.h>

typedef struct sc_unit {
    const char *name; /* in any letter case; "" if the unit may be left out */
    double factor;
} sc_unit;

typedef struct sc_quantity {
    const char *wanted; /* for messages, such as "a whole number" */
    double least, most;
    bool whole;
    sc_unit units[11];
} sc_quantity;

/* Reads "40us" or "1.5 MiB". A comma is refused, since options use it for lists. */
bool sc_parse_quantity(const char *text, const sc_quantity *quantity, double *value);

#endif
