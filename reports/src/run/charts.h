/* The report's charts. */
#ifndef REPORTS_REPORT_CHARTS_H
#define REPORTS_REPORT_CHARTS_H

#include "run/parts.h"

typedef struct rp_chart_kind {
    const char *name; /* in its file's name */
    const char *description;
    bool (*has_data)(const rp_summary *summary);
    void (*write)(FILE *out, const rp_summary *summary);
} rp_chart_kind;

/* One of each for every scenario. The list ends with a zeroed entry. */
extern const rp_chart_kind rp_chart_kinds[];

enum {
    RP_OVERVIEW_WIDE = 860,
    /* All files stay open until they are put in place together, so their number has a bound.
     * Later scenarios have charts in report.html only. */
    RP_MAX_SCENARIOS_WITH_FILES = 100
};

void rp_write_overview_chart(FILE *out, const rp_run *run, unsigned width);

#define RP_OVERVIEW_PATH RP_CHART_FOLDER "/overview.svg"

typedef struct rp_chart_path {
    char text[64];
} rp_chart_path;

/* Made of the scenario's number, since its name may be anything. */
rp_chart_path rp_chart_path_of(size_t scenario, const rp_chart_kind *kind);
bool rp_chart_has_file(const rp_run *run, size_t scenario, const rp_chart_kind *kind);

#endif
