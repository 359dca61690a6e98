/* One line a rule, and the sites behind each failure: short enough for a pull request's comment. */
#include <reports/check.h>
#include <reports/document.h>

enum {
    MOST_ROWS = 10,
    MOST_FIGURES = 4
};

static rp_number amount(const rp_check *check, rp_rule_kind kind, double value) {
    if (kind == RP_CHECK_GROWTH) {
        return rp_bytes(value);
    }
    const bool is_rate =
        kind == RP_CHECK_BUDGET || (kind == RP_CHECK_BASELINE && check->has_frames);
    return is_rate ? rp_rounded(value) : rp_count(value);
}

static void write_line(rp_document *document, const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    const char *verdict = rule->failed ? "FAILED" : "Passed";
    const rp_number value = amount(check, kind, rule->value);
    const rp_number limit = amount(check, kind, rule->limit);
    if (kind == RP_CHECK_BASELINE) {
        rp_item(
            document, verdict,
            "%s steady %s is new or busier by over %s. Allocations %s: %s, and %s in the baseline.",
            rule->failed ? "A" : "No", check->has_sites ? "site" : "type",
            rp_percent(check->tolerance).text, check->has_frames ? "a frame" : "in all", value.text,
            limit.text);
    } else if (kind == RP_CHECK_BUDGET) {
        rp_item(document, verdict,
                "The mean frame makes %s allocations, and the budget is %s. The busiest, frame "
                "%lld, makes %s.",
                value.text, limit.text, (long long)check->busiest_frame,
                rp_count(check->rules[RP_CHECK_BURST].value).text);
    } else if (kind == RP_CHECK_BURST) {
        rp_item(document, verdict,
                "The busiest frame, %lld, makes %s allocations, and the budget is %s.",
                (long long)check->busiest_frame, value.text, limit.text);
    } else if (kind == RP_CHECK_GROWTH) {
        rp_item(document, verdict, "Live memory %s by %s in play, and may grow by %s.",
                rule->value < 0 ? "shrinks" : "grows",
                rp_bytes(rule->value < 0 ? -rule->value : rule->value).text, limit.text);
    } else {
        rp_item(document, verdict, "The tuned sizes give %s %s in %s pools.", value.text,
                rule->value == 1 ? "miss" : "misses", limit.text);
    }
}

typedef struct finding_table {
    const char *title;
    const char *figures[MOST_FIGURES]; /* the columns after the label, up to the first NULL */
} finding_table;

static finding_table table_for(const rp_check *check, rp_rule_kind kind) {
    const char *first_at = check->has_frames ? "first at frame" : "first at slice";
    const finding_table tables[RP_CHECK_KIND_COUNT] = {
        [RP_CHECK_BASELINE] = {"New or busier", {"now", "baseline", "change"}},
        [RP_CHECK_BUDGET] = {"Most made in play", {"a frame"}},
        [RP_CHECK_BURST] = {"In the busiest frame", {"allocations"}},
        [RP_CHECK_GROWTH] = {"Growth", {"growth", "leaks"}},
        [RP_CHECK_MISSES] = {"Misses", {"misses", "tuned size", "needs", first_at}}};
    return tables[kind];
}

static void add_row(rp_table *table, const rp_check *check, rp_rule_kind kind,
                    const rp_finding *found) {
    rp_table_text(table, found->label);
    rp_table_text(table, amount(check, kind, found->value).text);
    if (kind == RP_CHECK_MISSES) {
        rp_table_text(table, rp_count(found->before).text);
        rp_table_text(table, rp_count(found->peak).text);
        rp_table_printf(table, "%lld", (long long)found->frame);
    } else if (kind == RP_CHECK_GROWTH) {
        rp_table_text(table, found->leaks ? "yes" : "no");
    } else if (kind == RP_CHECK_BASELINE) {
        rp_table_text(table, amount(check, kind, found->before).text);
        if (found->before > 0) {
            rp_table_printf(table, "+%s", rp_percent(found->value / found->before - 1).text);
        } else {
            rp_table_text(table, "new");
        }
    }
}

static void write_findings(rp_document *document, const rp_check *check, rp_rule_kind kind) {
    const rp_check_rule *rule = &check->rules[kind];
    const finding_table words = table_for(check, kind);
    rp_column columns[1 + MOST_FIGURES] = {{check->has_sites ? "site" : "type", RP_ALIGN_LEFT}};
    rp_table table = {.columns = columns, .column_count = 1};
    for (size_t i = 0; i < MOST_FIGURES && words.figures[i] != NULL; i++) {
        columns[table.column_count++] = (rp_column){words.figures[i], RP_ALIGN_RIGHT};
    }
    for (size_t i = 0; i < rule->finding_count && i < MOST_ROWS; i++) {
        add_row(&table, check, kind, &rule->findings[i]);
    }
    if (rule->finding_count > MOST_ROWS) {
        rp_heading(document, 3, "%s (%d of %zu)", words.title, MOST_ROWS, rule->finding_count);
    } else {
        rp_heading(document, 3, "%s", words.title);
    }
    rp_document_table(document, &table);
}

bool rp_write_check(FILE *out, const rp_check *check, rp_format format) {
    rp_document document = {.out = out, .format = format};
    rp_heading(&document, 2, "Allocation check of %s: %s", check->name,
               check->failed ? "FAILED" : "passed");
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        if (check->rules[kind].asked) {
            write_line(&document, check, kind);
        }
    }
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        if (check->rules[kind].finding_count > 0) {
            write_findings(&document, check, kind);
        }
    }
    if (check->has_frames) {
        rp_paragraph(&document, "Judged by counts, in %s frames of play.",
                     rp_count(check->play_frames).text);
    } else {
        rp_paragraph(&document, "The run has no frames, so the counts are those of the whole run.");
    }
    return rp_document_finish(&document);
}
