/* race.html, race.md, race.csv and the terminal's answer. */
#include "allocators/parts.h"
#include "allocators/race_words.h"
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
    rp_csv_number(csv, "predicted_saved_ms", NAN, 3);
    rp_csv_text(csv, "note", entrant->note);
    const rp_lead *lead = &entrant->lead;
    const rp_interval unknown = {NAN, NAN, NAN};
    rp_csv_number(csv, "play_frames", entrant->play_frames, 0);
    rp_csv_interval(csv, "loading_speedup", lead->loading_speedup, 4);
    rp_csv_interval(csv, "worst_frame_us", lead->worst_us, 2);
    rp_csv_interval(csv, "worst_frame_speedup", lead->worst_speedup, 4);
    rp_csv_interval(csv, "frames_over_budget", rp_clamped_interval(lead->over_budget, 1), 2);
    rp_csv_text(csv, "worst_verdict", rp_worst_verdict(entrant));
    rp_csv_interval(csv, "speedup_over_plain",
                    entrant->over_plain.rounds > 0 ? entrant->over_plain.speedup : unknown, 4);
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

static void add_time(rp_table *table, double seconds) {
    rp_table_number(table, seconds, rp_duration(seconds * 1e9));
}

/* Two names that are cut short may look alike, so only a terminal's column cuts them. */
static void add_name(rp_table *table, rp_format format, const rp_entrant *entrant) {
    const rp_label label = rp_short_name(entrant->name);
    const size_t length = rp_text_fit(label.text, 40);
    if (format == RP_FORMAT_TERMINAL && label.text[length] != '\0') {
        rp_table_printf(table, "%.*s…", (int)length, label.text);
    } else {
        rp_table_text(table, label.text);
    }
}

static void add_row(rp_table *table, const rp_race *race, const rp_entrant *entrant) {
    if (entrant == race->fastest) {
        rp_table_stress(table);
    }
    const bool is_baseline = entrant->role == RP_ENTRANT_BASELINE;
    rp_table_number(table, entrant->speedup.value,
                    is_baseline ? (rp_number){""} : rp_ratio_interval(entrant->speedup));
    rp_table_text(table, rp_entrant_verdict(entrant));
    add_time(table, entrant->times.cpu_seconds);
    rp_table_number(table, entrant->peak_rss_bytes, rp_bytes(entrant->peak_rss_bytes));
}

static bool came_to(const rp_entrant *entrant, rp_stage stage) {
    return (entrant->stage == RP_STAGE_WINNER ? RP_STAGE_FINAL : entrant->stage) == stage;
}

/* Of the entrants that came to `stage`. The winner stands among the finalists. */
static void put_table(rp_document *document, const rp_race *race, rp_stage stage,
                      const char *heading) {
    static const rp_column columns[] = {{"entrant", RP_ALIGN_LEFT},
                                        {"speedup (95%)", RP_ALIGN_RIGHT},
                                        {"verdict", RP_ALIGN_LEFT},
                                        {"CPU", RP_ALIGN_RIGHT},
                                        {"peak RSS", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < race->entrant_count; i++) {
        if (came_to(&race->entrants[i], stage)) {
            add_name(&table, document->format, &race->entrants[i]);
            add_row(&table, race, &race->entrants[i]);
        }
    }
    if (table.cell_count > 0) {
        rp_heading(document, 2, "%s", heading);
        rp_document_table(document, &table);
    }
}

enum {
    FRAME_COLUMNS_ON_TERMINAL = 5
};

static void add_frames_row(rp_table *table, const rp_entrant *entrant) {
    const rp_lead *lead = &entrant->lead;
    rp_table_number(table, lead->worst_us.value, rp_worst_frame(lead));
    rp_table_number(table, lead->over_budget.value, rp_frames_over_budget(lead));
    rp_table_text(table, rp_worst_verdict(entrant));
    add_time(table, entrant->times.loading_seconds);
    if (table->column_count > FRAME_COLUMNS_ON_TERMINAL) {
        add_time(table, entrant->times.frame_p50_us / 1e6);
        add_time(table, entrant->times.frame_p99_us / 1e6);
        rp_table_number(table, entrant->times.low_1_percent_fps,
                        rp_rounded(entrant->times.low_1_percent_fps));
    }
}

/* The terminal has the finalists only. */
static void put_frames_table(rp_document *document, const rp_race *race) {
    static const rp_column columns[] = {
        {"entrant", RP_ALIGN_LEFT},      {"worst frame, ms", RP_ALIGN_RIGHT},
        {"over budget", RP_ALIGN_RIGHT}, {"verdict", RP_ALIGN_LEFT},
        {"loading", RP_ALIGN_RIGHT},     {"frame p50", RP_ALIGN_RIGHT},
        {"frame p99", RP_ALIGN_RIGHT},   {"1% lows fps", RP_ALIGN_RIGHT}};
    const bool terminal = document->format == RP_FORMAT_TERMINAL;
    rp_table table = RP_TABLE(columns);
    if (terminal) {
        table.column_count = FRAME_COLUMNS_ON_TERMINAL;
    }
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (came_to(entrant, RP_STAGE_FINAL) || (!terminal && came_to(entrant, RP_STAGE_DROPPED))) {
            add_name(&table, document->format, entrant);
            add_frames_row(&table, entrant);
        }
    }
    rp_heading(document, 2, "Worst frames of a run (95%%), with a budget of %s",
               rp_duration(race->budget_us * 1e3).text);
    rp_document_table(document, &table);
}

static void put_launch(rp_document *document, const rp_race *race) {
    char *line = sc_format("%s %s", race->fastest->launch, race->title);
    rp_shell_lines(document, (const char *[]){line, NULL});
    free(line);
}

static void put_winner(rp_document *document, const rp_race *race) {
    if (race->line_doubt != NULL) {
        rp_warning(document, "%s won, at %s as fast, but its line did not work: %s",
                   race->fastest->name, rp_ratio_interval(race->fastest->speedup).text,
                   race->line_doubt);
        return;
    }
    rp_put_winners_gain(document, race);
    put_launch(document, race);
}

static void put_fastest(rp_document *document, const rp_race *race) {
    rp_item(document, "Alone on all cores", "%s is %s as fast, by %s time",
            rp_short_name(race->fastest->name).text,
            rp_ratio_interval(race->fastest->alone.speedup).text,
            race->fastest->alone.by_cpu ? "processor" : "wall");
    if (race->fastest->alone.disagrees) {
        rp_warning(document, "The two measurements disagree. A run alone includes waiting and "
                             "contention between threads, which turns on one core leave out.");
    }
}

/* A page is read from its top, and a terminal from its last line. */
static void put_answer(rp_document *document, const rp_race *race) {
    const bool has_winner = race->fastest != NULL && race->advice == RP_ADVISE_FASTEST;
    const bool terminal = document->format == RP_FORMAT_TERMINAL;
    if (has_winner && !terminal) {
        put_winner(document, race);
    }
    rp_put_finalists(document, race);
    if (race->fastest != NULL) {
        put_fastest(document, race);
    }
    if (has_winner && terminal) {
        put_winner(document, race);
    } else if (race->advice == RP_ADVISE_NO_CHANGE) {
        rp_paragraph(document, "Nothing is worth changing.");
    } else if (race->advice == RP_ADVISE_SAME_MALLOC) {
        rp_paragraph(document, "No other malloc or setting is worth a change.");
    } else if (race->advice == RP_ADVISE_CANNOT_TELL) {
        rp_put_cannot_tell(document, race);
    }
}

void rp_put_race_brief(rp_document *document, const rp_race *race) {
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        const bool matters = i == 0 || entrant == race->fastest || entrant->failed ||
                             (entrant->other_work && race->advice == RP_ADVISE_CANNOT_TELL);
        if (matters && entrant->note[0] != '\0') {
            rp_item(document, entrant->name, "%s", entrant->note);
        }
    }
    rp_put_noise_warnings(document, race);
    rp_put_limit_warnings(document, race);
    put_answer(document, race);
}

static void put_evidence(rp_document *document, const rp_race *race) {
    put_table(document, race, RP_STAGE_FINAL, "The final");
    put_table(document, race, RP_STAGE_DROPPED, "Dropped after a few rounds");
    if (race->work == RP_WORK_FRAME) {
        put_frames_table(document, race);
    }
    rp_put_control(document, race);
    rp_put_coverage(document, race);
    rp_put_caveats(document, race);
    rp_put_limit_warnings(document, race);
}

static void draw_speedups(FILE *out, const void *record, unsigned width) {
    const rp_race *race = record;
    rp_bar *bars = sc_alloc(race->entrant_count, sizeof *bars);
    rp_label *labels = sc_alloc(race->entrant_count, sizeof *labels);
    size_t count = 0;
    for (size_t i = 0; i < race->entrant_count; i++) {
        const rp_entrant *entrant = &race->entrants[i];
        if (isfinite(entrant->speedup.value)) {
            const bool dropped = entrant->stage == RP_STAGE_DROPPED;
            labels[count] = rp_short_name(entrant->name);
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
                            .width = width};
    rp_write_bar_chart(out, &chart, bars, count);
    free(labels);
    free(bars);
}

static bool write_page(FILE *out, const rp_race *race, const rp_results *run, rp_format format) {
    const bool html = format == RP_FORMAT_HTML;
    rp_document document = {.out = out, .format = format};
    if (html) {
        rp_page_begin(out, race->title, "");
        fputs("<main>\n", out);
    }
    rp_heading(&document, 1, "Race of %s", race->title);
    if (html) {
        fputs("<section class=\"answer\"><h3>The answer</h3>", rp_document_block(&document));
    }
    put_answer(&document, race);
    if (html) {
        fputs("</section>\n", rp_document_block(&document));
        rp_page_chart(rp_document_block(&document), draw_speedups, race);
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
