/* race.html, race.md, race.csv and the terminal's answer. */
#include "allocators/parts.h"
#include "render/page.h"

#include <reports/chart.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *stage_of(const rp_race *race, const rp_entrant *entrant) {
    if (entrant->rounds == 0 || entrant->failed) {
        return NULL;
    }
    if (entrant == race->fastest && !race->refuted) {
        return "winner";
    }
    return entrant->dropped ? "dropped" : "final";
}

static void put_entrant(rp_csv *csv, const rp_race *race, const rp_entrant *entrant) {
    static const char *const roles[] = {"baseline", "control", "allocator", "pools", "command"};
    rp_csv_text(csv, "entrant", entrant->name);
    rp_csv_text(csv, "role", roles[entrant->role]);
    rp_csv_interval(csv, "speedup", rp_clamped_interval(entrant->speedup, 1), 4);
    rp_csv_text(csv, "verdict", rp_entrant_verdict(entrant));
    rp_csv_number(csv, "cpu_ms", entrant->times.cpu_seconds * 1e3, 3);
    rp_csv_number(csv, "frame_p50_us", entrant->times.frame_p50_us, 2);
    rp_csv_number(csv, "frame_p99_us", entrant->times.frame_p99_us, 2);
    rp_csv_number(csv, "peak_rss_bytes", entrant->peak_rss_bytes, 0);
    rp_csv_text(csv, "launch", entrant->launch);
    rp_csv_number(csv, "loading_ms", entrant->times.loading_seconds * 1e3, 3);
    rp_csv_number(csv, "low_1_percent_fps", entrant->times.low_1_percent_fps, 1);
    rp_csv_number(csv, "frames", entrant->frames, 0);
    rp_csv_number(csv, "allocations", entrant->allocations, 0);
    rp_csv_integer(csv, "rounds", entrant->rounds);
    rp_csv_text(csv, "stage", stage_of(race, entrant));
    rp_csv_number(csv, "saved_ms", entrant->saved_seconds * 1e3, 3);
    rp_csv_number(csv, "predicted_saved_ms", entrant->predicted_seconds * 1e3, 3);
    rp_csv_text(csv, "note", entrant->note);
    rp_csv_end_row(csv);
}

static bool write_csv(FILE *out, const rp_race *race) {
    rp_csv csv = {.out = out, .in_header = true};
    put_entrant(&csv, race, &(rp_entrant){0});
    for (size_t i = 0; i < race->entrant_count; i++) {
        put_entrant(&csv, race, &race->entrants[i]);
    }
    return !ferror(out);
}

typedef struct label {
    char text[64];
} label;

/* For a narrow column: settings without their variables, prefixes and long values. */
static label short_name(const char *name) {
    static const char *const dropped[] = {
        "GLIBC_TUNABLES=", "glibc.malloc.",        "MALLOC_CONF=",        "MIMALLOC_",
        "TCMALLOC_",       "_threshold=268435456", "_threshold=33554432", "=16777216"};
    char whole[512];
    snprintf(whole, sizeof whole, "%s", name);
    for (size_t i = 0; i < SC_COUNT(dropped); i++) {
        for (char *at; (at = strstr(whole, dropped[i])) != NULL;) {
            const char *rest = at + strlen(dropped[i]);
            memmove(at, rest, strlen(rest) + 1);
        }
    }
    label own;
    const size_t length = rp_text_fit(whole, 40);
    snprintf(own.text, sizeof own.text, "%.*s%s", (int)(length < 56 ? length : 56), whole,
             whole[length] != '\0' ? "…" : "");
    return own;
}

static void add_time(rp_table *table, double seconds) {
    rp_table_number(table, seconds, rp_duration(seconds * 1e9));
}

static void put_table(rp_document *document, const rp_race *race, bool finalists) {
    static const rp_column columns[] = {
        {"entrant", RP_ALIGN_LEFT},    {"speedup (95%)", RP_ALIGN_RIGHT},
        {"verdict", RP_ALIGN_LEFT},    {"CPU", RP_ALIGN_RIGHT},
        {"peak RSS", RP_ALIGN_RIGHT},  {"frame p99", RP_ALIGN_RIGHT},
        {"frame p50", RP_ALIGN_RIGHT}, {"1% lows fps", RP_ALIGN_RIGHT},
        {"loading", RP_ALIGN_RIGHT}};
    const bool narrow = document->format == RP_FORMAT_TERMINAL;
    rp_table table = RP_TABLE(columns);
    table.column_count = race->work != RP_WORK_FRAME ? 5 : narrow ? 6 : table.column_count;
    for (const rp_entrant *own = race->entrants; own < race->entrants + race->entrant_count;
         own++) {
        if (own->rounds == 0 || own->failed || own->dropped == finalists) {
            continue;
        }
        rp_table_text(&table, short_name(own->name).text);
        if (own == race->fastest) {
            rp_table_stress(&table);
        }
        rp_table_number(&table, own->speedup.value,
                        own == race->entrants ? (rp_number){""} : rp_ratio_interval(own->speedup));
        rp_table_text(&table, rp_entrant_verdict(own));
        add_time(&table, own->times.cpu_seconds);
        rp_table_number(&table, own->peak_rss_bytes, rp_bytes(own->peak_rss_bytes));
        if (table.column_count > 5) {
            add_time(&table, own->times.frame_p99_us / 1e6);
        }
        if (table.column_count > 6) {
            add_time(&table, own->times.frame_p50_us / 1e6);
            rp_table_number(&table, own->times.low_1_percent_fps,
                            rp_rounded(own->times.low_1_percent_fps));
            add_time(&table, own->times.loading_seconds);
        }
    }
    if (table.cell_count > 0) {
        rp_heading(document, 2, finalists ? "The final" : "Dropped after a few rounds");
        rp_document_table(document, &table);
    }
}

static void put_other_finalist(rp_document *document, const rp_entrant *own) {
    const rp_number ratio = rp_ratio_interval(own->speedup);
    const label name = short_name(own->name);
    if (own->failed) {
        rp_item(document, name.text, "failed");
    } else if (!isfinite(own->saved_seconds)) {
        rp_item(document, name.text, "%s, at %s the baseline's speed", rp_entrant_verdict(own),
                ratio.text);
    } else {
        rp_item(document, name.text,
                "%s, at %s the baseline's speed. They %s %s ms a run (%s) over that "
                "malloc alone; tune predicts a saving of %s%s",
                rp_entrant_verdict(own), ratio.text, own->saved_seconds >= 0 ? "save" : "lose",
                rp_rounded(fabs(own->saved_seconds) * 1e3).text,
                rp_percent(fabs(own->saved_share)).text,
                isfinite(own->predicted_seconds) ? rp_rounded(own->predicted_seconds * 1e3).text
                                                 : "unknown size",
                isfinite(own->predicted_seconds) ? " ms" : "");
    }
}

/* On a line of its own, unwrapped, so that it can be copied. */
static void put_launch(rp_document *document, const rp_race *race) {
    FILE *out = rp_document_block(document);
    const bool html = document->format == RP_FORMAT_HTML;
    const rp_format format = html ? RP_FORMAT_HTML : RP_FORMAT_TERMINAL;
    fputs(html ? "<pre>" : "    ", out);
    rp_write_text(out, format, race->fastest->launch);
    fputc(' ', out);
    rp_write_text(out, format, race->title);
    fputs(html ? "</pre>\n" : "\n", out);
}

static void put_winner(rp_document *document, const rp_race *race) {
    const rp_entrant *baseline = race->entrants;
    const rp_entrant *winner = race->fastest;
    char lows[256] = "";
    if (race->work == RP_WORK_FRAME) {
        snprintf(lows, sizeof lows, "1%% lows of %s fps against %s, and ",
                 rp_rounded(winner->times.low_1_percent_fps).text,
                 rp_rounded(baseline->times.low_1_percent_fps).text);
    }
    rp_paragraph(document, "Ship this: %s as fast, with %sa peak of %s against %s.",
                 rp_ratio_interval(winner->speedup).text, lows,
                 rp_bytes(winner->peak_rss_bytes).text, rp_bytes(baseline->peak_rss_bytes).text);
    put_launch(document, race);
}

static void put_answer(rp_document *document, const rp_race *race) {
    bool mallocs = false;
    bool gain = false;
    for (const rp_entrant *own = race->entrants; own < race->entrants + race->entrant_count;
         own++) {
        mallocs |= own->role == RP_ENTRANT_ALLOCATOR;
        if (own->role == RP_ENTRANT_POOLS || own->role == RP_ENTRANT_COMMAND) {
            gain |= own->outcome == RP_OUTCOME_FASTER;
            put_other_finalist(document, own);
        }
    }
    if (race->fastest != NULL) {
        rp_item(document, "Alone on all cores", "%s is %s as fast, by %s time",
                short_name(race->fastest->name).text, rp_ratio_interval(race->alone).text,
                race->alone_by_cpu ? "processor" : "wall");
    }
    if (race->disagree) {
        rp_warning(document, "The two measurements disagree. A run alone includes loading, waiting "
                             "and contention between threads, which turns on one core leave out.");
    }
    if (race->fastest != NULL && !race->refuted) {
        put_winner(document, race);
    } else if (!gain) {
        rp_paragraph(document, "Nothing is worth changing.");
    } else if (mallocs) {
        rp_paragraph(document, "No other malloc or setting is worth a change.");
    }
}

static void put_evidence(rp_document *document, const rp_race *race) {
    put_table(document, race, true);
    put_table(document, race, false);
    rp_put_control(document, race);
    rp_put_caveats(document, race);
}

static void put_chart(rp_document *document, const rp_race *race) {
    rp_bar *bars = calloc(race->entrant_count, sizeof *bars);
    label *labels = calloc(race->entrant_count, sizeof *labels);
    size_t count = 0;
    document->failed |= bars == NULL || labels == NULL;
    for (size_t i = 0; bars != NULL && labels != NULL && i < race->entrant_count; i++) {
        const rp_entrant *own = &race->entrants[i];
        if (isfinite(own->speedup.value)) {
            labels[count] = short_name(own->name);
            bars[count] =
                (rp_bar){NULL, labels[count].text, own->speedup,
                         own->dropped ? RP_STYLE_GREY : RP_STYLE_BLUE, rp_entrant_verdict(own)};
            count++;
        }
    }
    const rp_chart chart = {.title = "Speedup over the system malloc",
                            .subtitle =
                                "With 95% intervals. Grey entrants were dropped after a few rounds",
                            .x = {.unit = RP_UNIT_RATIO},
                            .width = 1040};
    rp_write_bar_chart(rp_document_block(document), &chart, bars, count);
    free(labels);
    free(bars);
}

static bool write_page(FILE *out, const rp_race *race, const rp_results *run, rp_format format) {
    const bool html = format == RP_FORMAT_HTML;
    rp_document document = {.out = out, .format = format};
    if (html) {
        rp_page_begin(out, race->title, rp_allocators_page_css);
        fputs("<main>\n", out);
    }
    rp_heading(&document, 1, "Race of %s", race->title);
    if (html) {
        fputs("<section class=\"answer\"><h3>The answer</h3>", rp_document_block(&document));
    }
    put_answer(&document, race);
    if (html) {
        fputs("</section>\n", rp_document_block(&document));
        put_chart(&document, race);
    }
    put_evidence(&document, race);
    rp_heading(&document, 2, "Machine and method");
    rp_paragraph(
        &document,
        "%s A speedup is paired with the baseline of the same round. The final's "
        "rounds were run afresh, after its entrants had been chosen. Untimed runs proved each "
        "malloc and setting, and measured memory. Frame times are processor time, of all threads.",
        race->at_once == 1 ? "One copy of the game ran at a time."
        : race->paced      ? "Copies of the game ran side by side."
                           : "Copies of the game took turns of 30 ms on one core.");
    rp_put_run_facts(&document, run);
    const bool written = rp_document_finish(&document);
    if (html) {
        fputs("</main>\n", out);
        rp_page_end(out, "");
    }
    return written;
}

bool rp_write_race(const rp_race *race, const rp_results *run, rp_destination to) {
    FILE *out;
    return RP_WRITE_FILE(out, to, "race.html", write_page, race, run, RP_FORMAT_HTML) &&
           RP_WRITE_FILE(out, to, "race.md", write_page, race, run, RP_FORMAT_MARKDOWN) &&
           RP_WRITE_FILE(out, to, "race.csv", write_csv, race);
}

bool rp_write_race_terminal(FILE *out, const rp_race *race) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    put_evidence(&document, race);
    put_answer(&document, race);
    return rp_document_finish(&document);
}
