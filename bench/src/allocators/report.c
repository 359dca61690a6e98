#include "allocators/report.h"

#include "system/machine.h"

#include <reports/csv.h>

#include <math.h>

/* A control whose interval reaches further from 1 than this marks a disturbed run. */
static const double calm_share = 0.10;
/* Below this, starting the process and loading the allocator outweigh its work. */
static const double short_seconds = 0.05;

static const pb_allocator_result *control(const pb_comparison *comparison) {
    return &comparison->results[comparison->allocator_count];
}

static const char *verdict(const pb_comparison *comparison, const pb_allocator_result *result) {
    if (result == comparison->results || result == control(comparison)) {
        return result == comparison->results ? "baseline" : "control";
    }
    if (!rp_ratio_differs(result->speedup, fabs(control(comparison)->speedup.value - 1))) {
        return "no difference";
    }
    return result->speedup.value > 1 ? "faster" : "slower";
}

static const char *name(const pb_comparison *comparison, const pb_allocator_result *result) {
    return result == control(comparison) ? "system again" : result->allocator->name;
}

static void write_interval(rp_csv *csv, rp_interval interval, double scale, int decimals) {
    rp_csv_number(csv, interval.value * scale, decimals);
    rp_csv_number(csv, fmax(interval.low, 0) * scale, decimals);
    rp_csv_number(csv, interval.high * scale, decimals);
}

void pb_comparisons_write_csv(FILE *out, const pb_comparison *comparisons, size_t count) {
    rp_csv csv = {.out = out};
    rp_csv_header(&csv, "command,allocator,wall_ms,wall_ms_low,wall_ms_high,user_ms,system_ms,"
                        "speedup,speedup_low,speedup_high,verdict,peak_rss_bytes,"
                        "peak_anonymous_bytes,rounds,replays,provider");
    for (const pb_comparison *own = comparisons; own < comparisons + count; own++) {
        for (const pb_allocator_result *result = own->results; result <= control(own); result++) {
            rp_csv_text(&csv, own->title);
            rp_csv_text(&csv, name(own, result));
            write_interval(&csv, result->wall_seconds, 1e3, 3);
            rp_csv_number(&csv, result->user_seconds * 1e3, 3);
            rp_csv_number(&csv, result->system_seconds * 1e3, 3);
            write_interval(&csv, result->speedup, 1, 4);
            rp_csv_text(&csv, verdict(own, result));
            rp_csv_number(&csv, result->peak_rss_bytes, 0);
            rp_csv_number(&csv, result->peak_anonymous_bytes, 0);
            rp_csv_integer(&csv, own->rounds);
            rp_csv_number(&csv, own->replays > 0 ? own->replays : NAN, 0);
            rp_csv_text(&csv, result->allocator->provider.path);
            rp_csv_end_row(&csv);
        }
    }
}

static void write_answer(rp_document *document, const pb_comparison *comparison) {
    const pb_allocator_result *fastest = NULL;
    const pb_allocator_result *leanest = comparison->results;
    for (const pb_allocator_result *own = comparison->results; own < control(comparison); own++) {
        if (*verdict(comparison, own) == 'f' &&
            (fastest == NULL || own->speedup.value > fastest->speedup.value)) {
            fastest = own;
        }
        leanest = own->peak_anonymous_bytes < leanest->peak_anonymous_bytes ? own : leanest;
    }
    if (fastest != NULL) {
        rp_item(document, "Fastest", "%s, %s the speed of the system allocator",
                fastest->allocator->name, rp_ratio_interval(fastest->speedup).text);
    } else {
        rp_item(document, "Fastest", "none is measurably faster than the system allocator");
    }
    rp_item(document, "Leanest", "%s, with %s of anonymous memory at its peak",
            leanest->allocator->name, rp_bytes(leanest->peak_anonymous_bytes).text);
    rp_item(document, "Control", "the system allocator strayed %s from itself over %u rounds",
            rp_percent(fabs(control(comparison)->speedup.value - 1)).text, comparison->rounds);
}

static void write_table(rp_document *document, const pb_comparison *comparison) {
    static const rp_column columns[] = {
        {"allocator", RP_ALIGN_LEFT},      {"wall time (95%)", RP_ALIGN_RIGHT},
        {"speedup (95%)", RP_ALIGN_RIGHT}, {"verdict", RP_ALIGN_LEFT},
        {"peak RSS", RP_ALIGN_RIGHT},      {"anonymous", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (const pb_allocator_result *own = comparison->results; own <= control(comparison); own++) {
        const rp_interval wall = own->wall_seconds;
        rp_table_text(&table, name(comparison, own));
        rp_table_printf(&table, "%s ± %s", rp_duration(wall.value * 1e9).text,
                        rp_duration((wall.high - wall.value) * 1e9).text);
        rp_table_text(&table,
                      own == comparison->results ? NULL : rp_ratio_interval(own->speedup).text);
        rp_table_text(&table, verdict(comparison, own));
        rp_table_text(&table, rp_bytes(own->peak_rss_bytes).text);
        rp_table_text(&table, rp_bytes(own->peak_anonymous_bytes).text);
    }
    rp_document_table(document, &table);
}

void pb_comparison_describe(rp_document *document, const pb_comparison *comparison) {
    if (comparison->replays > 1) {
        rp_heading(document, 2, "%s, replayed %s times", comparison->title,
                   rp_count(comparison->replays).text);
    } else {
        rp_heading(document, 2, "%s", comparison->title);
    }
    write_answer(document, comparison);
    write_table(document, comparison);
    const rp_interval noise = control(comparison)->speedup;
    if (noise.low < 1 - calm_share || noise.high > 1 + calm_share) {
        rp_warning(document,
                   "This run was disturbed: the control's interval reaches beyond %s. Close "
                   "other programs, make the command do the same work each time, or raise "
                   "--rounds.",
                   rp_percent(calm_share).text);
    }
    if (comparison->results[0].wall_seconds.value < short_seconds) {
        rp_warning(document, "The command is so short that this mostly compares start-up. Give it "
                             "a second or more of work.");
    }
}

bool pb_comparisons_write_markdown(FILE *out, const pb_comparison *comparisons, size_t count,
                                   const rp_results *run) {
    rp_document document = {.out = out, .format = RP_FORMAT_MARKDOWN};
    rp_heading(&document, 1, "Allocators compared");
    for (size_t i = 0; i < count; i++) {
        pb_comparison_describe(&document, &comparisons[i]);
    }
    rp_heading(&document, 2, "Machine and method");
    rp_paragraph(&document,
                 "hyperfine timed whole processes in rounds, with the allocators in a new order "
                 "each round. A speedup is the system allocator's time over this one's, paired by "
                 "round. Separate, untimed runs proved which library supplied malloc, and measured "
                 "the memory of the largest process.");
    if (comparisons[0].replays > 0) {
        rp_paragraph(&document, "A replay's peak includes loading its trace. poolbench run "
                                "measures the objects' memory alone.");
    }
    rp_item(&document, "date", "%s", run->created);
    pb_write_facts(&document, &run->machine);
    pb_write_facts(&document, &run->versions);
    pb_write_facts(&document, &run->settings);
    return rp_document_finish(&document);
}
