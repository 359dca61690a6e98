#include "analysis/advised.h"

#include <reports/tuning.h>

#include <string.h>

bool pb_is_advised(const rp_tuning_row *row) {
    return strcmp(row->verdict, rp_verdict_name(RP_VERDICT_DONT_POOL)) != 0;
}
