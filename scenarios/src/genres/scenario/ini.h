/* One line of an INI file. inih would split long lines, cut section names, join indented keys and
 * pass over empty sections, all silently. */
#ifndef SCENARIOS_SCENARIO_INI_H
#define SCENARIOS_SCENARIO_INI_H

#include "text/text.h"

typedef enum sc_ini_kind {
    SC_INI_BLANK,   /* or a comment */
    SC_INI_SECTION, /* [key value] */
    SC_INI_PAIR,    /* key = value */
    SC_INI_BAD
} sc_ini_kind;

/* Both texts are trimmed and unquoted, and borrow from the line. */
typedef struct sc_ini_line {
    sc_ini_kind kind;
    sc_text key, value;
} sc_ini_line;

sc_ini_line sc_ini_split(sc_text line);

/* The word that takes the fewest edits to become `text`, from a list that ends with NULL. */
const char *sc_nearest_word(sc_text text, const char *const *words);

#endif
