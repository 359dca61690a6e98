/* A place in the code, named briefly enough for a table. */
#ifndef REPORTS_RENDER_PLACE_NAME_H
#define REPORTS_RENDER_PLACE_NAME_H

#include <reports/profile.h>

enum {
    RP_PLACE_MAX_COLUMNS = 100
};

typedef struct rp_place_name {
    char text[RP_PLACE_MAX_COLUMNS * 4 + 4];
} rp_place_name;

/* "Gun::fire gun.cpp:41" in at most `columns`. A longer one loses its start, since namespaces
 * repeat and the function and line tell sites apart. The result is a value, as rp_number is. */
rp_place_name rp_name_place(const sc_place *place, size_t columns);

/* Its file, without the folder unless that tells it from a namesake. */
const char *rp_shown_file(const sc_place *place);

#endif
