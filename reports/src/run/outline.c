#include "run/outline.h"

#include <string.h>

static void put_answer(rp_document *document, const rp_summary *summary) {
    rp_heading(document, 3, "%s%s", summary->scenario->name, rp_scenario_labels(summary->scenario));
    rp_put_answer(document, summary);
    rp_put_notes(document, summary->scenario, 1);
}

static void put_details(rp_document *document, const rp_run *run, const rp_layout *layout,
                        size_t scenario) {
    const rp_summary *summary = &run->summaries[scenario];
    rp_heading(document, 2, "%s%s in detail", summary->scenario->name,
               rp_scenario_labels(summary->scenario));
    rp_put_workload(document, summary);
    layout->put_charts(document, run, scenario);
    rp_put_entrant_tables(document, summary);
    rp_put_types(document, summary->scenario);
}

static void put_section(rp_document *document, const rp_run *run, const rp_layout *layout,
                        rp_section section, size_t scenario) {
    if (layout->begin_section) {
        layout->begin_section(document, section, scenario);
    }
    switch (section) {
    case RP_SECTION_ANSWER:
        put_answer(document, &run->summaries[scenario]);
        break;
    case RP_SECTION_DETAILS:
        put_details(document, run, layout, scenario);
        break;
    case RP_SECTION_METHOD:
        rp_heading(document, 2, "Machine and method");
        rp_put_machine(document, run->results);
        rp_put_method(document);
        break;
    }
    if (layout->end_section) {
        layout->end_section(document, section, scenario);
    }
}

void rp_put_report(rp_document *document, const rp_run *run, const rp_layout *layout) {
    const char *cpu = rp_facts_find(&run->results->machine, "cpu");
    rp_heading(document, 1, "Pools against malloc");
    const char *created = run->results->created;
    rp_paragraph(document, "Measured by poolbench on %.*s%s%s.", (int)strcspn(created, "T"),
                 created, cpu ? ", on " : "", cpu ? cpu : "");
    rp_put_disturbance(document, run);
    rp_heading(document, 2, "The answer");
    if (run->count > 1) {
        rp_put_overview(document, run);
        layout->put_overview_chart(document, run);
    }
    for (size_t i = 0; i < run->count; i++) {
        put_section(document, run, layout, RP_SECTION_ANSWER, i);
    }
    for (size_t i = 0; i < run->count; i++) {
        put_section(document, run, layout, RP_SECTION_DETAILS, i);
    }
    put_section(document, run, layout, RP_SECTION_METHOD, 0);
}
