/* allocators.csv, allocators.md and the terminal's summary. */
#include "allocators/parts.h"

#include <math.h>

static void put_entrant(rp_csv *csv, const rp_race *comparison, const rp_entrant *entrant) {
    rp_csv_text(csv, "command", comparison->title);
    rp_csv_text(csv, "allocator", entrant->name);
    rp_csv_interval(csv, "wall_ms", rp_clamped_interval(entrant->wall_seconds, 1e3), 3);
    rp_csv_number(csv, "user_ms", entrant->user_seconds * 1e3, 3);
    rp_csv_number(csv, "system_ms", entrant->system_seconds * 1e3, 3);
    rp_csv_interval(csv, "speedup", rp_clamped_interval(entrant->speedup, 1), 4);
    rp_csv_text(csv, "verdict", rp_entrant_verdict(entrant));
    rp_csv_number(csv, "peak_rss_bytes", entrant->peak_rss_bytes, 0);
    rp_csv_number(csv, "peak_anonymous_bytes", entrant->peak_anonymous_bytes, 0);
    rp_csv_integer(csv, "rounds", comparison->rounds);
    rp_csv_number(csv, "replays", comparison->replays > 0 ? comparison->replays : NAN, 0);
    rp_csv_text(csv, "provider", entrant->provider);
    rp_csv_end_row(csv);
}

static bool write_csv(FILE *out, const rp_race *comparisons, size_t count) {
    rp_csv csv = {.out = out, .in_header = true};
    put_entrant(&csv, &(rp_race){0}, &(rp_entrant){0});
    for (const rp_race *comparison = comparisons; comparison < comparisons + count; comparison++) {
        for (size_t i = 0; i < comparison->entrant_count; i++) {
            put_entrant(&csv, comparison, &comparison->entrants[i]);
        }
    }
    return !ferror(out);
}

/* Whether a malloc may be faster, though none was shown to be. */
static bool is_undecided(const rp_race *comparison) {
    for (size_t i = 1; i < comparison->entrant_count; i++) {
        const rp_entrant *entrant = &comparison->entrants[i];
        if (entrant->other_work || entrant->lead.mean == RP_FOUND_UNSURE) {
            return true;
        }
    }
    return false;
}

static void write_answer(rp_document *document, const rp_race *comparison) {
    const rp_entrant *fastest = comparison->fastest;
    const rp_entrant *leanest = comparison->leanest;
    if (fastest != NULL) {
        rp_item(document, "Fastest", "%s, %s the speed of the system allocator", fastest->name,
                rp_ratio_interval(fastest->speedup).text);
    } else if (is_undecided(comparison)) {
        rp_item(document, "Fastest",
                "cannot tell, since none is shown to be faster and some may be. poolbench race "
                "finds smaller gains");
    } else {
        rp_item(document, "Fastest", "none is measurably faster than the system allocator");
    }
    rp_item(document, "Leanest", "%s, with %s of anonymous memory at its peak", leanest->name,
            rp_bytes(leanest->peak_anonymous_bytes).text);
    rp_put_control(document, comparison);
}

static void write_table(rp_document *document, const rp_race *comparison) {
    static const rp_column columns[] = {
        {"allocator", RP_ALIGN_LEFT},      {"wall time (95%)", RP_ALIGN_RIGHT},
        {"speedup (95%)", RP_ALIGN_RIGHT}, {"verdict", RP_ALIGN_LEFT},
        {"peak RSS", RP_ALIGN_RIGHT},      {"anonymous", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (size_t i = 0; i < comparison->entrant_count; i++) {
        const rp_entrant *entrant = &comparison->entrants[i];
        const rp_interval wall = entrant->wall_seconds;
        rp_table_text(&table, entrant->name);
        rp_table_printf(&table, "%s ± %s", rp_duration(wall.value * 1e9).text,
                        rp_duration((wall.high - wall.value) * 1e9).text);
        rp_table_text(&table, i == 0 ? NULL : rp_ratio_interval(entrant->speedup).text);
        rp_table_text(&table, rp_entrant_verdict(entrant));
        rp_table_text(&table, rp_bytes(entrant->peak_rss_bytes).text);
        rp_table_text(&table, rp_bytes(entrant->peak_anonymous_bytes).text);
    }
    rp_document_table(document, &table);
}

static void describe(rp_document *document, const rp_race *comparison) {
    if (comparison->replays > 1) {
        rp_heading(document, 2, "%s, replayed %s times", comparison->title,
                   rp_count(comparison->replays).text);
    } else {
        rp_heading(document, 2, "%s", comparison->title);
    }
    write_answer(document, comparison);
    write_table(document, comparison);
    rp_put_caveats(document, comparison);
    if (comparison->hides_gains) {
        rp_warning(document, "The game sleeps or spins, as for a frame limit. That wait is part of "
                             "these times, and hides a gain or a loss. Turn the limit off.");
    }
}

bool rp_write_allocators_terminal(FILE *out, const rp_race *comparisons, size_t count) {
    rp_document document = {.out = out, .format = RP_FORMAT_TERMINAL};
    for (size_t i = 0; i < count; i++) {
        describe(&document, &comparisons[i]);
    }
    return rp_document_finish(&document);
}

static bool write_markdown(FILE *out, const rp_race *comparisons, size_t count,
                           const rp_results *run) {
    rp_document document = {.out = out, .format = RP_FORMAT_MARKDOWN};
    rp_heading(&document, 1, "Allocators compared");
    for (size_t i = 0; i < count; i++) {
        describe(&document, &comparisons[i]);
    }
    rp_heading(&document, 2, "Machine and method");
    rp_paragraph(&document,
                 "hyperfine timed whole processes in rounds, with the allocators in a new order "
                 "each round. A speedup is the system allocator's time over this one's, paired by "
                 "round. Separate, untimed runs proved which library supplied malloc, and measured "
                 "the memory of the whole game.");
    if (comparisons[0].replays > 0) {
        rp_paragraph(&document, "A replay's peak includes loading its trace. poolbench run "
                                "measures the objects' memory alone.");
    }
    rp_put_run_facts(&document, run);
    return rp_document_finish(&document);
}

bool rp_write_allocators(const rp_race *comparisons, size_t count, const rp_results *run,
                         rp_destination to) {
    RP_WRITE_FILE(to, "allocators.csv", write_csv, comparisons, count);
    RP_WRITE_FILE(to, "allocators.md", write_markdown, comparisons, count, run);
    return !to.failed;
}
