/* The table of sites under one of check's rules. */
#ifndef REPORTS_CHECK_FINDINGS_H
#define REPORTS_CHECK_FINDINGS_H

#include <reports/check.h>

void rp_put_findings(rp_document *document, const rp_check *check, rp_rule_kind kind);

#endif
