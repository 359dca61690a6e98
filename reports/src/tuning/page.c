/* tuning.md and tuning.html: each scenario's answer, then what it rests on. */
#include "render/page.h"
#include "tuning/sections.h"

#include <math.h>

enum {
    ROWS = 24,
    LIST_ROWS = 8
};

static void write_sizes(rp_document *document, const rp_tuned_scenario *scenario) {
    static const rp_column columns[] = {
        {"type", RP_ALIGN_LEFT},  {"spawns a second", RP_ALIGN_RIGHT},
        {"peak", RP_ALIGN_RIGHT}, {"initial", RP_ALIGN_RIGHT},
        {"max", RP_ALIGN_RIGHT},  {"growth step", RP_ALIGN_RIGHT},
        {"cap", RP_ALIGN_RIGHT},  {"misses", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (size_t t = 0; t < rp_at_most(scenario->type_count, ROWS); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        rp_table_text(&table, type->name);
        rp_table_number(&table, type->usage.spawns_per_second,
                        rp_rounded(type->usage.spawns_per_second));
        rp_table_number(&table, type->usage.peak_live, rp_count(type->usage.peak_live));
        rp_table_number(&table, type->plan.initial, rp_count(type->plan.initial));
        rp_table_number(&table, type->plan.max, rp_count(type->plan.max));
        rp_table_number(&table, type->plan.growth_step, rp_count(type->plan.growth_step));
        const double cap = type->plan.max_live > 0 ? (double)type->plan.max_live : NAN;
        rp_table_number(&table, cap, rp_count(cap));
        rp_table_number(&table, (double)type->plan.misses, rp_count((double)type->plan.misses));
    }
    rp_heading(document, 3, "Sizes");
    rp_document_table(document, &table);
}

static void add_interval(rp_table *table, rp_interval saved) {
    if (isnan(saved.low)) {
        rp_table_text(table, rp_rounded(saved.value).text);
    } else {
        rp_table_printf(table, "%s (%s to %s)", rp_rounded(saved.value).text,
                        rp_rounded(saved.low).text, rp_rounded(saved.high).text);
    }
    rp_table_sort_by(table, saved.value);
}

static void write_timings(rp_document *document, const rp_tuned_scenario *scenario) {
    static const rp_column columns[] = {{"type", RP_ALIGN_LEFT},
                                        {"strategy", RP_ALIGN_LEFT},
                                        {"over", RP_ALIGN_LEFT},
                                        {"allocation saving", RP_ALIGN_RIGHT},
                                        {"layout saving", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        for (size_t i = 0; i < type->timing.count; i++) {
            rp_table_text(&table, type->name);
            rp_table_text(&table, type->timing.strategies[i].strategy);
            rp_table_text(&table, "system malloc");
            add_interval(&table, type->timing.strategies[i].allocation_us);
            add_interval(&table, type->timing.strategies[i].layout_us);
        }
        if (!isnan(type->timing.saved_over_best_us.value)) {
            rp_table_text(&table, type->name);
            rp_table_text(&table, type->decision.strategy);
            rp_table_printf(&table, "quickest malloc, %s", scenario->best_malloc);
            add_interval(&table, type->timing.saved_over_best_us);
            rp_table_text(&table, NULL);
        }
    }
    if (table.cell_count > 0) {
        rp_fold_begin(document, scenario->sliced
                                    ? "Every timing, in µs a slice with its 95% interval"
                                    : "Every timing, in µs a frame with its 95% interval");
        rp_document_table(document, &table);
        rp_fold_end(document);
    }
}

static void write_input(rp_document *document, const rp_tuned_scenario *scenario) {
    rp_heading(document, 3, "Input");
    rp_item(document, scenario->sliced ? "Slices of the clock" : "Frames",
            "%s of play at %s a second, and %s of loading.",
            rp_count((double)scenario->play_frames).text,
            rp_rounded(1 / scenario->frame_seconds).text,
            rp_count((double)scenario->loading_frames).text);
    for (size_t i = 0; i < scenario->runs.count; i++) {
        rp_item(document, "Tuned on", "%s", scenario->runs.items[i]);
    }
    for (size_t i = 0; i < scenario->validation_count; i++) {
        rp_item(document, "Validated on", "%s", scenario->validations[i].label);
    }
    for (size_t i = 0; i < scenario->notes.count; i++) {
        rp_item(document, NULL, "%s", scenario->notes.items[i]);
    }
    for (size_t t = 0, shown = 0; t < scenario->type_count && shown < LIST_ROWS; t++) {
        if (scenario->types[t].sizes_differ) {
            shown++;
            rp_item(document, NULL,
                    "The runs differ on the size of %s; the largest, %u bytes, is used.",
                    scenario->types[t].name, (unsigned)scenario->types[t].size);
        }
    }
    if (scenario->serial_threads) {
        rp_item(
            document, NULL,
            "The events were replayed on one thread. On real threads a concurrent pool keeps idle "
            "objects in each thread's cache, so it may miss a few times before it settles.");
    }
}

/* The answer counts sites and the table types, so their numbers of pools may differ. */
static void relate_types_to_sites(rp_document *document, const rp_tuned_scenario *scenario) {
    size_t sites = 0;
    for (size_t i = 0; i < scenario->advice.change_count; i++) {
        sites += isnan(scenario->advice.changes[i].saving.us) ? 0U : 1U;
    }
    size_t pools = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_decision *decision = &scenario->types[t].decision;
        pools += decision->change > 0 && decision->verdict == RP_VERDICT_POOL;
    }
    if (pools != sites && sites > 0) {
        rp_paragraph(document,
                     "The answer's %zu site%s %s with the verdict pool. A site has a type "
                     "for each size, and a reserve needs no pool.",
                     sites, sites == 1 ? " has" : "s have", rp_counted((double)pools, "type").text);
    }
}

/* Where a link of the navigation leads. */
static void put_anchor(rp_document *document, const char *name, size_t number) {
    if (document->format == RP_FORMAT_HTML) {
        fprintf(rp_document_block(document), "<div id=\"%s-%zu\"></div>\n", name, number);
    }
}

static void write_navigation(FILE *out, const rp_tuning *tuning) {
    fputs("<nav><div>", out);
    if (tuning->scenario_count == 1) {
        fputs("<a href=\"#top\">Answer</a><a href=\"#types-1\">Types</a>", out);
        fputs(rp_open_types(tuning->scenarios) > 0 ? "<a href=\"#curves-1\">Curves</a>" : "", out);
    } else {
        for (size_t s = 0; s < tuning->scenario_count; s++) {
            fprintf(out, "<a href=\"#scenario-%zu\">", s + 1);
            rp_write_text(out, RP_FORMAT_HTML, tuning->scenarios[s].name);
            fputs("</a>\n", out);
        }
    }
    fputs("<a href=\"#method-1\">Method</a></div></nav>\n", out);
}

static void write_scenario(rp_document *document, const rp_tuned_scenario *scenario,
                           size_t number) {
    put_anchor(document, "scenario", number);
    rp_heading(document, 2, "%s", scenario->name);
    const bool html = document->format == RP_FORMAT_HTML;
    if (html) {
        fputs("<section class=\"answer\">", rp_document_block(document));
    }
    rp_tuning_answer(document, scenario, ROWS);
    if (html) {
        fputs("</section>\n", rp_document_block(document));
    }
    put_anchor(document, "types", number);
    if (scenario->recorded && scenario->type_count > 0) {
        rp_heading(document, 3, "Types, each with a pool's sizes");
        relate_types_to_sites(document, scenario);
    }
    rp_tuning_ranking(document, scenario, number, ROWS);
    rp_tuning_validation(document, scenario, ROWS);
    rp_heading(document, 3, "Reasons");
    rp_tuning_reasons(document, scenario, ROWS, true);
    rp_tuning_alternatives(document, scenario, ROWS);
    write_timings(document, scenario);
    rp_tuning_sites(document, scenario, ROWS);
    write_sizes(document, scenario);
    rp_tuning_rules_of_thumb(document, scenario);
    put_anchor(document, "curves", number);
    rp_tuning_curves(document, scenario, number, ROWS);
    rp_tuning_busiest(document, scenario, ROWS);
    rp_tuning_leaks(document, scenario, LIST_ROWS);
    rp_tuning_busy_frames(document, scenario, LIST_ROWS);
    write_input(document, scenario);
}

static void write_replay_method(rp_document *document, const rp_tuning *tuning) {
    rp_item(document, "Savings",
            "Each type's play frames are replayed alone, in %u rounds of fresh processes that take "
            "turns. A verdict rests on the time in gets and returns, against the system malloc.",
            (unsigned)tuning->rounds);
    rp_item(document, "Layout",
            "A layout saving comes from poolbench's own update of every live object. It is never "
            "added to a saving, since a game's update differs.");
    rp_item(document, "Worst frame",
            "The slowest play frame's gets, first writes and returns, measured at each "
            "capacity on the stack pool, or on the concurrent pool where real threads replay.");
}

static void write_method(rp_document *document, const rp_tuning *tuning) {
    put_anchor(document, "method", 1);
    rp_heading(document, 2, "Method");
    rp_item(document, "Sizes",
            "Unless a type has its own factors, initial is %s and max is %s times the highest peak "
            "of any run, loading included. Memory and misses are the stack pool's.",
            rp_rounded(tuning->initial_factor).text, rp_rounded(tuning->max_factor).text);
    bool has_recordings = false;
    bool has_replays = false;
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        has_recordings |= scenario->recorded;
        for (size_t t = 0; t < scenario->type_count; t++) {
            has_replays |= scenario->types[t].timing.count > 0;
        }
    }
    if (has_recordings) {
        rp_item(document, "Call sites",
                "A change saves at most the time that the recorded game spent in the calls that it "
                "ends. What it does to caches shows only in a race.");
    }
    if (has_replays) {
        write_replay_method(document, tuning);
    }
    rp_item(document, NULL, "An empty cell was not measured.");
}

bool rp_write_tuning_page(FILE *out, const rp_tuning *tuning, rp_format format) {
    rp_document document = {.out = out, .format = format};
    if (format == RP_FORMAT_HTML) {
        rp_page_begin(out, "Pool tuning", "");
        write_navigation(out, tuning);
        fputs("<main>\n", out);
    }
    rp_heading(&document, 1, "Pool tuning");
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        write_scenario(&document, &tuning->scenarios[s], s + 1);
    }
    write_method(&document, tuning);
    const bool written = rp_document_finish(&document);
    if (format == RP_FORMAT_HTML) {
        fputs("</main>\n", out);
        rp_page_end(out, "");
    }
    return written;
}
