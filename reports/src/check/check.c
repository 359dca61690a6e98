/* One line a rule, and the sites behind each failure: short enough for a pull request's comment. */
#include <reports/check.h>
#include <reports/document.h>

enum {
    MOST_ROWS = 10
};

static rp_number amount(const rp_check *check, rp_rule_kind kind, double value) {
    return kind == RP_CHECK_GROWTH ? rp_bytes(value)
           : kind == RP_CHECK_BUDGET || (kind == RP_CHECK_BASELINE && check->has_frames)
               ? rp_rounded(value)
               : rp_count(value);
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

static void write_findings(rp_document *document, const rp_check *check, rp_rule_kind kind) {
    static const char *const titles[] = {"New or busier", "Most made in play",
                                         "In the busiest frame", "Growth", "Misses"};
    static const char *const figures[] = {"now", "a frame", "allocations", "growth", "misses"};
    const rp_check_rule *rule = &check->rules[kind];
    const bool misses = kind == RP_CHECK_MISSES;
    const rp_column columns[] = {
        {check->has_sites ? "site" : "type", RP_ALIGN_LEFT},
        {figures[kind], RP_ALIGN_RIGHT},
        {misses ? "tuned size" : "baseline", RP_ALIGN_RIGHT},
        {misses ? "needs" : "change", RP_ALIGN_RIGHT},
        {check->has_frames ? "first at frame" : "first at slice", RP_ALIGN_RIGHT}};
    rp_table table = {.columns = columns,
                      .column_count = misses                      ? 5
                                      : kind == RP_CHECK_BASELINE ? 4
                                                                  : 2};
    for (size_t i = 0; i < rule->finding_count && i < MOST_ROWS; i++) {
        const rp_finding *found = &rule->findings[i];
        rp_table_text(&table, found->label);
        rp_table_text(&table, amount(check, kind, found->value).text);
        if (misses) {
            rp_table_text(&table, rp_count(found->before).text);
            rp_table_text(&table, rp_count(found->peak).text);
            rp_table_printf(&table, "%lld", (long long)found->frame);
        } else if (kind == RP_CHECK_BASELINE) {
            rp_table_text(&table, amount(check, kind, found->before).text);
            rp_table_printf(&table, "%s%s", found->before > 0 ? "+" : "new",
                            found->before > 0 ? rp_percent(found->value / found->before - 1).text
                                              : "");
        }
    }
    if (rule->finding_count > MOST_ROWS) {
        rp_heading(document, 3, "%s (%d of %zu)", titles[kind], MOST_ROWS, rule->finding_count);
    } else {
        rp_heading(document, 3, "%s", titles[kind]);
    }
    rp_document_table(document, &table);
}

bool rp_write_check(FILE *out, const rp_check *check, rp_format format) {
    rp_document document = {.out = out, .format = format};
    bool failed = false;
    for (rp_rule_kind kind = 0; kind < RP_CHECK_KIND_COUNT; kind++) {
        failed |= check->rules[kind].failed;
    }
    rp_heading(&document, 2, "Allocation check of %s: %s", check->name,
               failed ? "FAILED" : "passed");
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
