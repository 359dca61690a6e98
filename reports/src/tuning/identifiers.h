/* Turns users' names into distinct parts of C macro names. */
#ifndef REPORTS_TUNING_IDENTIFIERS_H
#define REPORTS_TUNING_IDENTIFIERS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct rp_identifier {
    const char *prefix; /* a finished identifier to go in front, or NULL */
    const char *name;
    /* Capitals, digits and single inner underscores. It may start with a digit. */
    char text[192];
} rp_identifier;

/* Fills in each text. Names that would come out alike, and those with nothing but punctuation or
 * with letters beyond ASCII, end in a hash of the name. So tuning again never moves an identifier
 * from one of them to another. */
void rp_make_identifiers(rp_identifier *identifiers, size_t count);

#endif
