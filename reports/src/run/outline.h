/* The order of the full report, which report.md and report.html share. */
#ifndef REPORTS_REPORT_OUTLINE_H
#define REPORTS_REPORT_OUTLINE_H

#include "run/parts.h"

typedef enum rp_section {
    RP_SECTION_ANSWER,  /* one scenario's verdict */
    RP_SECTION_DETAILS, /* its charts and tables */
    RP_SECTION_METHOD
} rp_section;

/* What a format does its own way. The last two may be NULL. */
typedef struct rp_layout {
    void (*put_overview_chart)(rp_document *document, const rp_run *run);
    void (*put_charts)(rp_document *document, const rp_run *run, size_t scenario);
    void (*begin_section)(rp_document *document, rp_section section, size_t scenario);
    void (*end_section)(rp_document *document, rp_section section, size_t scenario);
} rp_layout;

void rp_put_report(rp_document *document, const rp_run *run, const rp_layout *layout);

#endif
