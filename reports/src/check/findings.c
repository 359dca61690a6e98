#include "check/findings.h"

#include <reports/number.h>

enum {
    MOST_ROWS = 10,
    MOST_FIGURES = 5
};

typedef struct finding_table {
    const char *title;
    const char *figures[MOST_FIGURES]; /* the columns after the label, up to the first NULL */
} finding_table;

static finding_table table_for(const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    if (kind == RP_CHECK_BASELINE && !rule->failed) {
        return (finding_table){rule->doubt != RP_SURE ? "May be busier"
                                                      : "Rises that fail no build",
                               {"now", "baseline", "change", "measure", "why"}};
    }
    if (kind == RP_CHECK_MEMORY && !rule->failed) {
        return (finding_table){"May keep more", {"now", "baseline", "change", "measure", "why"}};
    }
    const char *first_at = check->has_frames ? "first at frame" : "first at slice";
    const finding_table tables[RP_CHECK_KIND_COUNT] = {
        [RP_CHECK_BASELINE] = {"New or busier", {"now", "baseline", "change", "measure"}},
        [RP_CHECK_LOADING] = {"More in loading", {"now", "baseline", "change", "measure"}},
        [RP_CHECK_MEMORY] = {"More memory", {"now", "baseline", "change", "measure"}},
        [RP_CHECK_BUDGET] = {"Most made in play", {"a frame"}},
        [RP_CHECK_BURST] = {"In the busiest frame", {"allocations"}},
        [RP_CHECK_GROWTH] = {"Growth", {"growth", "still growing"}},
        [RP_CHECK_MISSES] = {"Misses", {"misses", "tuned size", "needs", first_at}}};
    return tables[kind];
}

static rp_number amount_in(rp_measure measure, double value) {
    if (measure >= RP_BYTES_KEPT) {
        return rp_bytes(value);
    }
    return measure == RP_IN_ALL ? rp_count(value) : rp_rounded(value);
}

static void add_comparison(rp_table *table, const rp_finding *found) {
    static const char *const measures[] = {[RP_A_FRAME] = "a frame",
                                           [RP_A_SECOND] = "a second",
                                           [RP_A_BURST] = "a frame in which it runs",
                                           [RP_IN_ALL] = "in all",
                                           [RP_BYTES_KEPT] = "kept",
                                           [RP_BYTES_LEAKED] = "kept, and still growing",
                                           [RP_BYTES_ASKED] = "asked for, in larger blocks"};
    static const char *const reasons[RP_BUSIER] = {
        [RP_WITHIN_CHANCE] = "within its own variation",
        [RP_ONE_BURST] = "a few bursts, which --max-burst judges",
        [RP_BUSIER_LATER] = "only after the baseline ends",
        [RP_LONGER_SCENE] = "its scene lasts longer",
        [RP_FEW_BURSTS] = "few bursts",
        [RP_LARGE_BURST] = "a few large bursts",
        [RP_WIDER_SWING] = "may be chance",
        [RP_BUSIER_OR_SPEED] = "may follow the machine's speed"};
    rp_table_text(table, amount_in(found->measure, found->value).text);
    rp_table_text(table, amount_in(found->measure, found->before).text);
    if (found->before > 0) {
        rp_table_printf(table, "+%s", rp_percent(found->value / found->before - 1).text);
    } else {
        rp_table_text(table, "new");
    }
    rp_table_text(table, measures[found->measure]);
    if (found->change != RP_BUSIER) {
        rp_table_text(table, reasons[found->change]);
    }
}

static void add_row(rp_table *table, rp_rule_kind kind, const rp_finding *found) {
    if (found->other_sites > 0) {
        rp_table_printf(table, "%s and %zu more of its size", found->label, found->other_sites);
    } else {
        rp_table_text(table, found->label);
    }
    if (kind == RP_CHECK_BASELINE || kind == RP_CHECK_LOADING || kind == RP_CHECK_MEMORY) {
        add_comparison(table, found);
    } else if (kind == RP_CHECK_GROWTH) {
        rp_table_text(table, rp_bytes(found->value).text);
        rp_table_text(table, found->leaks ? "yes" : "no");
    } else {
        rp_table_text(
            table, amount_in(kind == RP_CHECK_BUDGET ? RP_A_FRAME : RP_IN_ALL, found->value).text);
    }
    if (kind == RP_CHECK_MISSES) {
        rp_table_text(table, rp_count(found->before).text);
        rp_table_text(table, rp_count(found->peak).text);
        rp_table_printf(table, "%lld", (long long)found->frame);
    }
}

void rp_put_findings(rp_document *document, const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    const finding_table words = table_for(check, kind);
    rp_column columns[1 + MOST_FIGURES] = {{check->has_sites ? "site" : "type", RP_ALIGN_LEFT}};
    rp_table table = {.columns = columns, .column_count = 1};
    for (size_t i = 0; i < MOST_FIGURES && words.figures[i] != NULL; i++) {
        columns[table.column_count++] = (rp_column){words.figures[i], RP_ALIGN_RIGHT};
    }
    for (size_t i = 0; i < rule->finding_count && i < MOST_ROWS; i++) {
        add_row(&table, kind, &rule->findings[i]);
    }
    if (rule->finding_count > MOST_ROWS) {
        rp_heading(document, 3, "%s (%d of %zu)", words.title, MOST_ROWS, rule->finding_count);
    } else {
        rp_heading(document, 3, "%s", words.title);
    }
    rp_document_table(document, &table);
}
