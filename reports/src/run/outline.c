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

static void put_later_part(rp_document *document, const rp_run *part, const char *title) {
    if (part->count > 0) {
        rp_heading(document, 2, "%s", title);
        rp_put_headline_table(document, part, false);
        rp_put_verdict_list(document, part);
    }
}

static void put_opening(rp_document *document, const rp_run *run, const rp_layout *layout) {
    const char *cpu = rp_facts_find(&run->results->machine, "cpu");
    const char *created = run->results->created;
    const rp_run leading = rp_leading_part(run);
    rp_heading(document, 1, "Pools against malloc");
    rp_paragraph(document, "Measured by poolbench on %.*s%s%s.", (int)strcspn(created, "T"),
                 created, cpu ? ", on " : "", cpu ? cpu : "");
    rp_put_doubts(document, run);
    rp_put_headline_table(document, &leading, false);
    if (run->count > 1) {
        rp_put_verdict_list(document, &leading);
    }
    layout->put_overview_chart(document, run);
}

void rp_put_report(rp_document *document, const rp_run *run, const rp_layout *layout) {
    const rp_run following = rp_following_part(run);
    const rp_run harder = rp_harder_part(run);
    put_opening(document, run, layout);
    put_later_part(document, &following, "The other workloads");
    put_later_part(document, &harder, "With an aged heap and cold caches");
    if (harder.count > 0) {
        rp_put_notes(document, harder.summaries->scenario, harder.count);
    }
    rp_heading(document, 2, "The answer");
    for (size_t i = 0; i < run->count; i++) {
        put_section(document, run, layout, RP_SECTION_ANSWER, i);
    }
    for (size_t i = 0; i < run->count; i++) {
        put_section(document, run, layout, RP_SECTION_DETAILS, i);
    }
    put_section(document, run, layout, RP_SECTION_METHOD, 0);
}
