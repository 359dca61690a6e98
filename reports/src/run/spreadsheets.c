/* results.csv, warming.csv and the frames as CSV. */
#include "run/parts.h"

#include <reports/csv.h>
#include <reports/files.h>

#include <inttypes.h>

/* Each column is named beside its value, and the first row's pass writes the names. */
typedef struct sheet {
    rp_csv csv;
    bool header;
} sheet;

static void text(sheet *page, const char *name, const char *value) {
    rp_csv_text(&page->csv, page->header ? name : value);
}

static void number(sheet *page, const char *name, double value, int decimals) {
    if (page->header) {
        rp_csv_text(&page->csv, name);
    } else {
        rp_csv_number(&page->csv, value, decimals);
    }
}

static void flag(sheet *page, const char *name, bool value) {
    text(page, name, value ? "yes" : "no");
}

static void microseconds(sheet *page, const char *name, double ns) {
    number(page, name, ns / 1000, 3);
}

static void put_identity(sheet *page, const rp_scenario *scenario, const rp_run_entrant *entrant) {
    text(page, "scenario", scenario->name);
    text(page, "strategy", rp_entrant_strategy(entrant));
    text(page, "allocator", entrant->allocator);
}

static void put_frames_and_peaks(sheet *page, const rp_figures *figures) {
    microseconds(page, "frame_p50_us", figures->frame_p50_ns);
    microseconds(page, "frame_p99_us", figures->frame_p99_ns);
    microseconds(page, "frame_max_us", figures->frame_max_ns);
    number(page, "peak_live_bytes", figures->entrant->memory.peak_live_bytes, 0);
    number(page, "peak_reserved_bytes", figures->entrant->memory.peak_reserved_bytes, 0);
    number(page, "peak_rss_bytes", figures->entrant->memory.peak_rss_bytes, 0);
}

static void put_cold_start(sheet *page, const rp_figures *figures) {
    microseconds(page, "setup_us", figures->setup_ns);
    microseconds(page, "loading_us", figures->loading_ns);
    microseconds(page, "first_frames_us", figures->first_frames_ns);
    number(page, "worst_frame", figures->worst_frame, 0);
    number(page, "misses", figures->entrant->misses, 0);
    number(page, "mean_idle_bytes", figures->entrant->memory.mean_idle_bytes, 0);
}

static void put_checksum(sheet *page, const rp_summary *summary, const rp_run_entrant *entrant) {
    /* The prefix keeps a spreadsheet from rounding it as a number. */
    char digits[24];
    snprintf(digits, sizeof digits, "0x%016" PRIx64, entrant->checksum);
    /* Only the floor can differ, having no objects to sum. */
    text(page, "checksum",
         entrant->checksum == summary->baseline->entrant->checksum ? digits : NULL);
}

static void put_result(sheet *page, const rp_summary *summary, const rp_figures *figures) {
    const rp_run_entrant *entrant = figures->entrant;
    put_identity(page, summary->scenario, entrant);
    number(page, "get_ns", figures->get_ns, 3);
    number(page, "return_ns", figures->return_ns, 3);
    number(page, "op_ns", figures->op_ns.value, 3);
    number(page, "iterate_ns", figures->iterate_ns, 3);
    put_frames_and_peaks(page, figures);
    number(page, "speedup", figures->over_baseline.speedup.value, 4);
    number(page, "speedup_low", figures->over_baseline.speedup.low, 4);
    number(page, "speedup_high", figures->over_baseline.speedup.high, 4);
    put_checksum(page, summary, entrant);

    text(page, "role", rp_role_name(entrant->role));
    text(page, "verdict",
         entrant->role == RP_ROLE_FLOOR ? NULL : rp_outcome_name(figures->over_baseline.outcome));
    flag(page, "stable_addresses", entrant->stable);
    microseconds(page, "frame_mean_us", figures->frame_ns);
    microseconds(page, "saved_us_per_frame", figures->over_baseline.saved_ns.value);
    microseconds(page, "allocation_saved_us", figures->allocation_saved_ns);
    microseconds(page, "layout_saved_us", figures->layout_saved_ns);
    text(page, "best_malloc", summary->best_malloc->entrant->allocator);
    number(page, "vs_best_malloc", figures->over_best_malloc.speedup.value, 4);
    number(page, "vs_best_malloc_low", figures->over_best_malloc.speedup.low, 4);
    number(page, "vs_best_malloc_high", figures->over_best_malloc.speedup.high, 4);
    number(page, "op_ns_low", figures->op_ns.low, 3);
    number(page, "op_ns_high", figures->op_ns.high, 3);
    put_cold_start(page, figures);
    microseconds(page, "warm_frame_us", figures->warm_frame_ns);
    number(page, "warm_speedup", figures->warm_over_baseline.speedup.value, 4);
    number(page, "held_reserved_bytes", entrant->memory.held_reserved_bytes, 0);
    number(page, "held_rss_bytes", entrant->memory.held_rss_bytes, 0);
    number(page, "rounds", (double)summary->scenario->round_count, 0);
    number(page, "control_stray", summary->control_stray, 4);
    flag(page, "disturbed", summary->disturbed);
    flag(page, "lower_bound", summary->scenario->lower_bound);
    flag(page, "tuned", summary->scenario->tuned);
    text(page, "provider", entrant->provider);
    rp_csv_end_row(&page->csv);
    page->header = false;
}

bool rp_write_results_csv(FILE *out, const rp_run *run) {
    sheet page = {{.out = out}, true};
    put_result(&page, &run->summaries[0], run->summaries[0].baseline);
    for (size_t s = 0; s < run->count; s++) {
        const rp_summary *summary = &run->summaries[s];
        /* In the order measured, not of speed, so that two runs' rows line up. */
        for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
            const rp_figures *figures = summary->entrants;
            while (figures->entrant != &summary->scenario->entrants[i]) {
                figures++;
            }
            put_result(&page, summary, figures);
        }
    }
    return true;
}

static void put_warming(sheet *page, const rp_summary *summary, const rp_figures *figures) {
    put_identity(page, summary->scenario, figures->entrant);
    text(page, "warming", figures->entrant->warming);
    microseconds(page, "frame_mean_us", figures->frame_ns);
    put_frames_and_peaks(page, figures);
    put_cold_start(page, figures);
    rp_csv_end_row(&page->csv);
    page->header = false;
}

bool rp_write_warming_csv(FILE *out, const rp_run *run) {
    sheet page = {{.out = out}, true};
    put_warming(&page, &run->summaries[0], run->summaries[0].baseline);
    for (size_t s = 0; s < run->count; s++) {
        for (size_t i = 0; i < run->summaries[s].scenario->warming_count; i++) {
            put_warming(&page, &run->summaries[s], &run->summaries[s].warmings[i]);
        }
    }
    return true;
}

void rp_write_frames_csv(FILE *out, const rp_results *results) {
    sheet page = {{.out = out, .unix_lines = true}, false};
    rp_csv_header(&page.csv, "scenario,strategy,allocator,frame,loading,frame_us");
    for (size_t s = 0; s < results->scenario_count; s++) {
        const rp_scenario *scenario = &results->scenarios[s];
        for (size_t i = 0; i < scenario->entrant_count; i++) {
            const rp_run_entrant *entrant = &scenario->entrants[i];
            for (size_t frame = 0; entrant->frame_ns && frame < scenario->frame_count; frame++) {
                put_identity(&page, scenario, entrant);
                number(&page, "frame", (double)scenario->first_frame + (double)frame, 0);
                flag(&page, "loading", scenario->loading && scenario->loading[frame]);
                microseconds(&page, "frame_us", entrant->frame_ns[frame]);
                rp_csv_end_row(&page.csv);
            }
        }
    }
}
