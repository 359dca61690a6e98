/* Brings the tree of an older results.json to the current version, so that there is one reader. */
#ifndef REPORTS_JSON_UPGRADE_H
#define REPORTS_JSON_UPGRADE_H

#include <jansson.h>

/* Leaves what is malformed as it is, for the reader to name. */
void rp_upgrade_from_version_1(json_t *root);

#endif
