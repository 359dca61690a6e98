/* A comparison as text: the verdict, the entrants that need attention, then all the others. */
#include <reports/compare.h>

#include <reports/document.h>

#include <math.h>
#include <stdint.h>

/* GitHub refuses a comment of more than 65,536 characters. A row's cost counts each byte of its
 * names as the longest escape, so these limits keep below that. */
enum {
    MARKDOWN_ROWS_BUDGET = 42000,
    ROW_COST = 120,
    LONGEST_ESCAPE = 5,
    MAX_WARNINGS = 6
};

typedef struct writer {
    rp_document document;
    const rp_comparison *comparison;
    size_t budget;
    size_t rows_left_out;
    size_t warning_count;
} writer;

typedef enum entrant_group {
    GROUP_REGRESSED,
    GROUP_IMPROVED,
    GROUP_APPEARED,
    GROUP_VANISHED,
    GROUP_UNCLEAR,
    GROUP_UNCHANGED,
    GROUP_NOT_JUDGED,
    GROUP_COUNT
} entrant_group;

static const char *const group_names[GROUP_COUNT] = {
    "regressed", "improved", "appeared", "vanished", "within noise", "no difference", "not judged"};

static entrant_group group_of(const rp_entrant_change *change) {
    if (!change->before || !change->after) {
        return change->after ? GROUP_APPEARED : GROUP_VANISHED;
    }
    if (rp_change_has(change, RP_REGRESSED)) {
        return GROUP_REGRESSED;
    }
    if (rp_change_has(change, RP_IMPROVED)) {
        return GROUP_IMPROVED;
    }
    if (rp_change_has(change, RP_UNCLEAR)) {
        return GROUP_UNCLEAR;
    }
    return rp_change_has(change, RP_UNCHANGED) ? GROUP_UNCHANGED : GROUP_NOT_JUDGED;
}

static void add_shift(rp_table *table, rp_shift shift) {
    rp_table_number(table, shift.change, rp_signed_percent(shift.change));
    if (shift.judgement == RP_REGRESSED || shift.judgement == RP_IMPROVED) {
        rp_table_stress(table);
    }
}

static void add_verdict(rp_table *table, const rp_entrant_change *change) {
    entrant_group group = group_of(change);
    if (group != GROUP_REGRESSED && group != GROUP_IMPROVED) {
        rp_table_text(table, group_names[group]);
        return;
    }
    rp_judgement judgement = group == GROUP_REGRESSED ? RP_REGRESSED : RP_IMPROVED;
    bool time = change->time.judgement == judgement;
    bool memory =
        change->reserved.judgement == judgement || change->resident.judgement == judgement;
    rp_table_printf(table, "%s: %s", group_names[group],
                    time && memory ? "time, memory"
                    : time         ? "time"
                                   : "memory");
}

static size_t cost_of_name(const char *name) {
    size_t cost = 0;
    for (; *name; name++) {
        bool plain = (*name >= 'a' && *name <= 'z') || (*name >= '0' && *name <= '9');
        cost += plain ? 1 : LONGEST_ESCAPE;
    }
    return cost;
}

static void add_row(writer *to, rp_table *table, const rp_entrant_change *change) {
    const char *label = change->after ? change->after->label : change->before->label;
    size_t cost = ROW_COST + cost_of_name(change->scenario->name) + cost_of_name(label);
    if (cost > to->budget) {
        to->rows_left_out++;
        return;
    }
    to->budget -= cost;
    rp_table_text(table, change->scenario->name);
    rp_table_text(table, label);
    const rp_figures *sides[] = {change->before, change->after};
    for (size_t i = 0; i < SC_COUNT(sides); i++) {
        double speedup = sides[i] ? sides[i]->over_baseline.speedup.value : NAN;
        rp_table_number(table, speedup, rp_ratio(speedup));
    }
    add_shift(table, change->time);
    rp_table_number(table, change->time_noise, rp_percent(change->time_noise));
    add_shift(table, change->reserved);
    add_shift(table, change->resident);
    add_verdict(table, change);
}

/* The entrants of the groups from `first` to `last`, group by group. */
static rp_table make_table(writer *to, entrant_group first, entrant_group last) {
    static const rp_column columns[] = {
        {"scenario", RP_ALIGN_LEFT},  {"strategy", RP_ALIGN_LEFT},  {"old", RP_ALIGN_RIGHT},
        {"new", RP_ALIGN_RIGHT},      {"time", RP_ALIGN_RIGHT},     {"noise", RP_ALIGN_RIGHT},
        {"reserved", RP_ALIGN_RIGHT}, {"resident", RP_ALIGN_RIGHT}, {"verdict", RP_ALIGN_LEFT}};
    rp_table table = RP_TABLE(columns);
    for (entrant_group group = first; group <= last; group++) {
        for (size_t i = 0; i < to->comparison->change_count; i++) {
            if (group_of(&to->comparison->changes[i]) == group) {
                add_row(to, &table, &to->comparison->changes[i]);
            }
        }
    }
    return table;
}

/* "No regression" must not be read as more than the runs could show. */
static void put_sensitivity(writer *to, size_t unclear) {
    const rp_comparison *comparison = to->comparison;
    rp_moments logarithms = {0};
    for (size_t i = 0; i < comparison->change_count; i++) {
        if (isfinite(comparison->changes[i].time_noise)) {
            rp_moments_add(&logarithms, log1p(comparison->changes[i].time_noise));
        }
    }
    double typical = expm1(logarithms.mean);
    if (typical > comparison->threshold || unclear > 0) {
        rp_paragraph(&to->document,
                     "Noise hides changes in time of up to about %s in a typical entrant, and %zu "
                     "moved beyond the threshold but within their noise. A quieter machine or more "
                     "--rounds narrows it.",
                     rp_percent(typical).text, unclear);
    }
}

static void put_verdict(writer *to) {
    const rp_comparison *comparison = to->comparison;
    size_t counts[GROUP_COUNT] = {0};
    for (size_t i = 0; i < comparison->change_count; i++) {
        counts[group_of(&comparison->changes[i])]++;
    }
    size_t regressed = counts[GROUP_REGRESSED];
    size_t judged =
        regressed + counts[GROUP_IMPROVED] + counts[GROUP_UNCLEAR] + counts[GROUP_UNCHANGED];
    if (regressed > 0) {
        rp_heading(&to->document, 2, "poolbench: %s",
                   rp_counted((double)regressed, "regression").text);
    } else {
        rp_heading(&to->document, 2, "poolbench: %s",
                   judged ? "no regression" : "no entrant could be judged");
    }
    rp_paragraph(
        &to->document,
        "Of the entrants judged (%zu), %zu regressed and %zu improved beyond both %s and the "
        "noise. %zu appeared and %zu vanished.",
        judged, regressed, counts[GROUP_IMPROVED], rp_percent(comparison->threshold).text,
        counts[GROUP_APPEARED], counts[GROUP_VANISHED]);
    put_sensitivity(to, counts[GROUP_UNCLEAR]);
}

static void put_warning(void *context, const char *sentence) {
    writer *to = context;
    if (++to->warning_count <= MAX_WARNINGS) {
        rp_warning(&to->document, "%s", sentence);
    }
}

bool rp_write_comparison(FILE *out, const rp_comparison *comparison, rp_format format) {
    writer to = {.document = {.out = out, .format = format},
                 .comparison = comparison,
                 .budget = format == RP_FORMAT_MARKDOWN ? MARKDOWN_ROWS_BUDGET : SIZE_MAX};
    put_verdict(&to);
    if (format != RP_FORMAT_TERMINAL) {
        rp_comparison_warnings(comparison, put_warning, &to);
    }
    if (to.warning_count > MAX_WARNINGS) {
        rp_warning(&to.document, "There are %zu more warnings, on standard error.",
                   to.warning_count - MAX_WARNINGS);
    }
    rp_table changed = make_table(&to, GROUP_REGRESSED, GROUP_VANISHED);
    rp_table others = make_table(&to, GROUP_UNCLEAR, GROUP_NOT_JUDGED);
    if (changed.cell_count > 0) {
        rp_document_table(&to.document, &changed);
    }
    if (others.cell_count > 0) {
        rp_fold_begin(&to.document, "Entrants without a clear change");
        rp_document_table(&to.document, &others);
        rp_fold_end(&to.document);
    }
    if (to.rows_left_out > 0) {
        rp_paragraph(&to.document,
                     "%zu rows are left out, to fit a comment. --format text has all.",
                     to.rows_left_out);
    }
    rp_paragraph(&to.document,
                 "Old and new are speedups over each run's own system malloc, and time is the "
                 "change against that baseline: plus is slower. Memory is at its peak.");
    return rp_document_finish(&to.document);
}
