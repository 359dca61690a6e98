/* Numbers as people and spreadsheets write them, in any locale. */
#ifndef SCENARIOS_IMPORT_NUMBER_H
#define SCENARIOS_IMPORT_NUMBER_H

#include "text/text.h"

/* A finite number with a decimal point or comma, and perhaps an exponent. */
bool sc_parse_real(sc_text text, double *value);

/* A whole number, also as 12.0 or 1.2E+3. Gives NULL, or what is wrong as a static phrase that can
 * follow the quoted text. */
const char *sc_parse_whole(sc_text text, int64_t *value);

/* Whether the text is like 1,234 or 1.234: a thousand and more in one country, one in another. */
bool sc_looks_grouped(sc_text text);

/* Seconds from [[YYYY-MM-DD ]HH:]MM:SS[.fraction]; a T may replace the space and a Z may follow. */
bool sc_parse_clock(sc_text text, double *seconds);

#endif
