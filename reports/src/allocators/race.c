/* race.html, race.md, race.csv and the terminal's answer. */
#include "allocators/parts.h"
#include "render/page.h"

#include <reports/chart.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void put_entrant(rp_csv *csv, const rp_entrant *entrant) {
    static const char *const roles[] = {[RP_ENTRANT_BASELINE] = "baseline",
                                        [RP_ENTRANT_CONTROL] = "control",
                                        [RP_ENTRANT_ALLOCATOR] = "allocator",
                                        [RP_ENTRANT_POOLS] = "pools",
                                        [RP_ENTRANT_COMMAND] = "command"};
    static const char *const stages[] = {[RP_STAGE_NONE] = NULL,
                                         [RP_STAGE_DROPPED] = "dropped",
                                         [RP_STAGE_FINAL] = "final",
                                         [RP_STAGE_WINNER] = "winner"};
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
    rp_csv_text(csv, "stage", stages[entrant->stage]);
    rp_csv_number(csv, "saved_ms", entrant->saved_seconds * 1e3, 3);
    rp_csv_number(csv, "predicted_saved_ms", entrant->predicted_seconds * 1e3, 3);
    rp_csv_text(csv, "note", entrant->note);
    rp_csv_end_row(csv);
}

static bool write_csv(FILE *out, const rp_race *race) {
    rp_csv csv = {.out = out, .in_header = true};
    put_entrant(&csv, &(rp_entrant){0});
    for (size_t i = 0; i < race->entrant_count; i++) {
        put_entrant(&csv, &race->entrants[i]);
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
    label shortened;
    const size_t length = rp_text_fit(whole, 40);
    snprintf(shortened.text, sizeof shortened.text, "%.*s%s", (int)(length < 56 ? length : 56),
             whole, whole[length] != '\0' ? "…" : "");
    return shortened;
}

static void add_time(rp_table *table, double seconds) {
    rp_table_number(table, seconds, rp_duration(seconds * 1e9));
}

/* The table is cut after one of these. */
enum {
    COLUMNS_WITHOUT_FRAMES = 5,
    COLUMNS_ON_TERMINAL = 6
};

static void add_row(rp_table *table, const rp_race *race, const rp_entrant *entrant) {
    rp_table_text(table, short_name(entrant->name).text);
    if (entrant == race->fastest) {
        rp_table_stress(table);
    }
    const bool is_baseline = entrant->role == RP_ENTRANT_BASELINE;
    rp_table_number(table, entrant->speedup.value,
                    is_baseline ? (rp_number){""} : rp_ratio_interval(entrant->speedup));
    rp_table_text(table, rp_entrant_verdict(entrant));
    add_time(table, entrant->times.cpu_seconds);
    rp_table_number(table, entrant->peak_rss_bytes, rp_bytes(entrant->peak_rss_bytes));
    if (table->column_count > COLUMNS_WITHOUT_FRAMES) {
        add_time(table, entrant->times.frame_p99_us / 1e6);
    }
    if (table->column_count > COLUMNS_ON_TERMINAL) {
        add_time(table, entrant->times.frame_p50_us / 1e6);
        rp_table_number(table, entrant->times.low_1_percent_fps,
                        rp_rounded(entrant->times.low_1_percent_fps));
        add_time(table, entrant->times.loading_seconds);
    }
}

/* Of the entrants that came to `stage`. The winner stands among the finalists. */
static void put_table(rp_document *document, const rp_race *race, rp_stage stage,
                      const char *heading) {
    static const rp_column columns[] = {
        {"entrant", RP_ALIGN_LEFT},    {"speedup (95%)", RP_ALIGN_RIGHT},
        {"verdict", RP_ALIGN_LEFT},    {"CPU", RP_ALIGN_RIGHT},
        {"peak RSS", RP_ALIGN_RIGHT},  {"frame p99", RP_ALIGN_RIGHT},
        {"frame p50", RP_ALIGN_RIGHT}, {"1% lows fps", RP_ALIGN_RIGHT},
        {"loading", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    if (race->work != RP_WORK_FRAME) {
        table.column_count = COLUMNS_WITHOUT_FRAMES;
    } else if (document->format == RP_FORMAT_TERMINAL) {
        table.column_count = COLUMNS_ON_TERMINAL;
    }
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        const rp_stage reached =
            entrant->stage == RP_STAGE_WINNER ? RP_STAGE_FINAL : entrant->stage;
        if (reached == stage) {
            add_row(&table, race, entrant);
        }
    }
    if (table.cell_count > 0) {
        rp_heading(document, 2, "%s", heading);
        rp_document_table(document, &table);
    }
}

static void put_other_finalist(rp_document *document, const rp_entrant *entrant) {
    const label name = short_name(entrant->name);
    if (entrant->failed) {
        rp_item(document, name.text, "failed");
        return;
    }
    sc_string words = {0};
    sc_append(&words, "%s, at %s the baseline's speed", rp_entrant_verdict(entrant),
              rp_ratio_interval(entrant->speedup).text);
    if (isfinite(entrant->saved_seconds)) {
        sc_append(&words, ". They %s %s ms a run (%s) over that malloc alone; ",
                  entrant->saved_seconds >= 0 ? "save" : "lose",
                  rp_rounded(fabs(entrant->saved_seconds) * 1e3).text,
                  rp_percent(fabs(entrant->saved_share)).text);
        if (isfinite(entrant->predicted_seconds)) {
            sc_append(&words, "tune predicts a saving of %s ms",
                      rp_rounded(entrant->predicted_seconds * 1e3).text);
        } else {
            sc_append(&words, "tune predicts a saving of unknown size");
        }
    }
    rp_item(document, name.text, "%s", words.text);
    sc_string_free(&words);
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

static void put_fastest(rp_document *document, const rp_race *race) {
    rp_item(document, "Alone on all cores", "%s is %s as fast, by %s time",
            short_name(race->fastest->name).text, rp_ratio_interval(race->alone).text,
            race->alone_by_cpu ? "processor" : "wall");
    if (race->disagree) {
        rp_warning(document, "The two measurements disagree. A run alone includes loading, waiting "
                             "and contention between threads, which turns on one core leave out.");
    }
    if (race->advice == RP_ADVISE_FASTEST) {
        put_winner(document, race);
    }
}

static void put_answer(rp_document *document, const rp_race *race) {
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (entrant->role == RP_ENTRANT_POOLS || entrant->role == RP_ENTRANT_COMMAND) {
            put_other_finalist(document, entrant);
        }
    }
    if (race->fastest != NULL) {
        put_fastest(document, race);
    }
    if (race->advice == RP_ADVISE_NO_CHANGE) {
        rp_paragraph(document, "Nothing is worth changing.");
    } else if (race->advice == RP_ADVISE_SAME_MALLOC) {
        rp_paragraph(document, "No other malloc or setting is worth a change.");
    }
}

static void put_evidence(rp_document *document, const rp_race *race) {
    put_table(document, race, RP_STAGE_FINAL, "The final");
    put_table(document, race, RP_STAGE_DROPPED, "Dropped after a few rounds");
    rp_put_control(document, race);
    rp_put_caveats(document, race);
}

static void put_chart(rp_document *document, const rp_race *race) {
    rp_bar *bars = sc_alloc(race->entrant_count, sizeof *bars);
    label *labels = sc_alloc(race->entrant_count, sizeof *labels);
    size_t count = 0;
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (isfinite(entrant->speedup.value)) {
            const bool dropped = entrant->stage == RP_STAGE_DROPPED;
            labels[count] = short_name(entrant->name);
            bars[count] =
                (rp_bar){NULL, labels[count].text, entrant->speedup,
                         dropped ? RP_STYLE_GREY : RP_STYLE_BLUE, rp_entrant_verdict(entrant)};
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
    RP_WRITE_FILE(to, "race.html", write_page, race, run, RP_FORMAT_HTML);
    RP_WRITE_FILE(to, "race.md", write_page, race, run, RP_FORMAT_MARKDOWN);
    RP_WRITE_FILE(to, "race.csv", write_csv, race);
    return !to.failed;
}

bool rp_write_race_terminal(FILE *out, const rp_race *race) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    put_evidence(&document, race);
    put_answer(&document, race);
    return rp_document_finish(&document);
}
