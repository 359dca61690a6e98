#include "analysis/advised.h"

#include <reports/tuning.h>

#include <ctype.h>

static const char *next_letter(const char *text) {
    while (*text != '\0' && !isalpha((unsigned char)*text)) {
        text++;
    }
    return text;
}

/* By its letters alone, since a spreadsheet makes "Don’t pool" of what is typed into it. */
static bool says(const char *verdict, const char *name) {
    for (;; verdict++, name++) {
        verdict = next_letter(verdict);
        name = next_letter(name);
        if (*name == '\0' || tolower((unsigned char)*verdict) != *name) {
            return *name == '\0' && *verdict == '\0';
        }
    }
}

bool pb_is_advised(const rp_tuning_row *row) {
    return !says(row->verdict, rp_verdict_name(RP_VERDICT_DONT_POOL)) &&
           !says(row->verdict, "do not pool");
}

bool pb_has_known_verdict(const rp_tuning_row *row) {
    return row->verdict[0] == '\0' || !pb_is_advised(row) ||
           says(row->verdict, rp_verdict_name(RP_VERDICT_POOL)) ||
           says(row->verdict, rp_verdict_name(RP_VERDICT_INCONCLUSIVE));
}
