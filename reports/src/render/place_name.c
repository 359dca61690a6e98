#include "render/place_name.h"

#include <reports/text.h>

#include <string.h>

/* The longest end of the text that fits in `columns` and in `bytes`. */
static const char *end_of(const char *text, size_t columns, size_t bytes) {
    const size_t width = rp_text_width(text);
    const char *end = text;
    for (size_t cut = width > columns ? width - columns : 0;
         rp_text_width(end) > columns || strlen(end) > bytes; cut++) {
        end = text + rp_text_fit(text, cut);
    }
    return end;
}

/* Gives the columns taken. */
static size_t write_end(char *to, size_t bytes, const char *text, size_t columns) {
    const bool whole = rp_text_width(text) <= columns && strlen(text) < bytes;
    snprintf(to, bytes, "%s%s", whole ? "" : "…",
             whole ? text : end_of(text, columns - 1, bytes - sizeof "…"));
    return rp_text_width(to);
}

const char *rp_shown_file(const sc_place *place) {
    const char *slash = strrchr(place->file, '/');
    return slash == NULL || place->needs_folder ? place->file : slash + 1;
}

rp_place_name rp_name_place(const sc_place *place, size_t columns) {
    rp_place_name name;
    char where[RP_PLACE_MAX_COLUMNS * 2] = "";
    if (place->file[0] && place->line != 0) {
        char file[sizeof where - 16];
        write_end(file, sizeof file, rp_shown_file(place), columns / 2 - 4);
        snprintf(where, sizeof where, " %s:%u", file, (unsigned)place->line);
    } else if (place->has_function && !sc_is_assembly(place->module) && strrchr(place->site, '(')) {
        where[0] = ' ';
        write_end(where + 1, sizeof where - 1, strrchr(place->site, '('), columns / 2);
    }
    write_end(name.text, sizeof name.text - strlen(where), place->name,
              columns - rp_text_width(where));
    memcpy(name.text + strlen(name.text), where, strlen(where) + 1);
    return name;
}
