/* results.csv, warming.csv and the frames as CSV. */
#include "run/parts.h"

#include <reports/csv.h>
#include <reports/files.h>

#include <inttypes.h>
#include <math.h>

static void put_microseconds(rp_csv *csv, const char *name, double ns) {
    rp_csv_number(csv, name, ns / 1000, 3);
}

static void put_identity(rp_csv *csv, const rp_scenario *scenario, const rp_run_entrant *entrant) {
    rp_csv_text(csv, "scenario", scenario->name);
    rp_csv_text(csv, "strategy", rp_entrant_strategy(entrant));
    rp_csv_text(csv, "allocator", entrant->allocator);
}

static void put_frames_and_peaks(rp_csv *csv, const rp_figures *figures) {
    put_microseconds(csv, "frame_p50_us", figures->frame_p50_ns);
    put_microseconds(csv, "frame_p99_us", figures->frame_p99_ns);
    put_microseconds(csv, "frame_max_us", figures->frame_max_ns);
    rp_csv_number(csv, "peak_live_bytes", figures->entrant->memory.peak_live_bytes, 0);
    rp_csv_number(csv, "peak_reserved_bytes", figures->entrant->memory.peak_reserved_bytes, 0);
    rp_csv_number(csv, "peak_rss_bytes", figures->entrant->memory.peak_rss_bytes, 0);
}

static void put_cold_start(rp_csv *csv, const rp_figures *figures) {
    put_microseconds(csv, "setup_us", figures->setup_ns);
    put_microseconds(csv, "loading_us", figures->loading_ns);
    put_microseconds(csv, "first_frames_us", figures->first_frames_ns);
    rp_csv_number(csv, "worst_frame", figures->worst_frame, 0);
    rp_csv_number(csv, "misses", figures->entrant->misses, 0);
    rp_csv_number(csv, "mean_idle_bytes", figures->entrant->memory.mean_idle_bytes, 0);
}

static void put_checksum(rp_csv *csv, const rp_summary *summary, const rp_run_entrant *entrant) {
    /* The prefix keeps a spreadsheet from rounding it as a number. */
    char digits[24];
    snprintf(digits, sizeof digits, "0x%016" PRIx64, entrant->checksum);
    /* Only the floor can differ, having no objects to sum. */
    rp_csv_text(csv, "checksum",
                entrant->checksum == summary->baseline->entrant->checksum ? digits : NULL);
}

static void put_result(rp_csv *csv, const rp_summary *summary, const rp_figures *figures) {
    const rp_run_entrant *entrant = figures->entrant;
    put_identity(csv, summary->scenario, entrant);
    rp_csv_number(csv, "get_ns", figures->get_ns, 3);
    rp_csv_number(csv, "return_ns", figures->return_ns, 3);
    rp_csv_number(csv, "op_ns", figures->op_ns.value, 3);
    rp_csv_number(csv, "iterate_ns", figures->iterate_ns, 3);
    put_frames_and_peaks(csv, figures);
    rp_csv_interval(csv, "speedup", figures->over_baseline.speedup, 4);
    put_checksum(csv, summary, entrant);

    rp_csv_text(csv, "role", rp_role_name(entrant->role));
    rp_csv_text(csv, "verdict",
                entrant->role == RP_ROLE_FLOOR ? NULL
                                               : rp_outcome_name(figures->over_baseline.outcome));
    rp_csv_flag(csv, "stable_addresses", entrant->stable);
    put_microseconds(csv, "frame_mean_us", figures->frame_ns);
    put_microseconds(csv, "saved_us_per_frame", figures->over_baseline.saved_ns.value);
    put_microseconds(csv, "allocation_saved_us", figures->allocation_saved_ns);
    put_microseconds(csv, "layout_saved_us", figures->layout_saved_ns);
    rp_csv_text(csv, "best_malloc", summary->best_malloc->entrant->allocator);
    rp_csv_interval(csv, "vs_best_malloc", figures->over_best_malloc.speedup, 4);
    rp_csv_number(csv, "op_ns_low", figures->op_ns.low, 3);
    rp_csv_number(csv, "op_ns_high", figures->op_ns.high, 3);
    put_cold_start(csv, figures);
    put_microseconds(csv, "warm_frame_us", figures->warm_frame_ns);
    rp_csv_number(csv, "warm_speedup", figures->warm_over_baseline.speedup.value, 4);
    rp_csv_number(csv, "held_reserved_bytes", entrant->memory.held_reserved_bytes, 0);
    rp_csv_number(csv, "held_rss_bytes", entrant->memory.held_rss_bytes, 0);
    rp_csv_number(csv, "rounds", (double)summary->scenario->round_count, 0);
    rp_csv_number(csv, "control_stray", summary->control_stray, 4);
    rp_csv_flag(csv, "disturbed", summary->doubt != RP_DOUBT_NONE);
    rp_csv_flag(csv, "lower_bound", summary->scenario->lower_bound);
    rp_csv_flag(csv, "tuned", summary->scenario->tuned);
    rp_csv_text(csv, "provider", entrant->provider);
    rp_csv_text(csv, "finding", rp_finding_name(figures->finding));
    put_microseconds(csv, "world_load_p50_us", figures->world_load_p50_ns);
    put_microseconds(csv, "world_load_max_us", figures->world_load_max_ns);
    rp_csv_flag(csv, "aged_heap", summary->scenario->aged_heap);
    rp_csv_integer(csv, "evicted_bytes", summary->scenario->evicted_bytes);
    rp_csv_end_row(csv);
}

bool rp_write_results_csv(FILE *out, const rp_run *run) {
    rp_csv csv = {.out = out, .in_header = true};
    put_result(&csv, &run->summaries[0], run->summaries[0].baseline);
    for (size_t s = 0; s < run->count; s++) {
        const rp_summary *summary = &run->summaries[s];
        /* In the order measured, not of speed, so that two runs' rows line up. */
        for (size_t i = 0; i < summary->scenario->entrant_count; i++) {
            const rp_figures *figures = summary->entrants;
            while (figures->entrant != &summary->scenario->entrants[i]) {
                figures++;
            }
            put_result(&csv, summary, figures);
        }
    }
    return !ferror(out);
}

static void put_warming(rp_csv *csv, const rp_summary *summary, const rp_figures *figures) {
    put_identity(csv, summary->scenario, figures->entrant);
    rp_csv_text(csv, "warming", figures->entrant->warming);
    put_microseconds(csv, "frame_mean_us", figures->frame_ns);
    put_frames_and_peaks(csv, figures);
    put_cold_start(csv, figures);
    rp_csv_end_row(csv);
}

bool rp_write_warming_csv(FILE *out, const rp_run *run) {
    rp_csv csv = {.out = out, .in_header = true};
    put_warming(&csv, &run->summaries[0], run->summaries[0].baseline);
    for (size_t s = 0; s < run->count; s++) {
        for (size_t i = 0; i < run->summaries[s].scenario->warming_count; i++) {
            put_warming(&csv, &run->summaries[s], &run->summaries[s].warmings[i]);
        }
    }
    return !ferror(out);
}

static void put_frame(rp_csv *csv, const rp_scenario *scenario, const rp_run_entrant *entrant,
                      size_t frame) {
    put_identity(csv, scenario, entrant);
    rp_csv_number(csv, "frame", (double)scenario->first_frame + (double)frame, 0);
    rp_csv_flag(csv, "loading", scenario->loading && scenario->loading[frame]);
    put_microseconds(csv, "frame_us", entrant->frame_ns ? entrant->frame_ns[frame] : NAN);
    rp_csv_end_row(csv);
}

void rp_write_frames_csv(FILE *out, const rp_results *results) {
    rp_csv csv = {.out = out, .in_header = true, .unix_lines = true};
    put_frame(&csv, &(rp_scenario){0}, &(rp_run_entrant){0}, 0);
    for (size_t s = 0; s < results->scenario_count; s++) {
        const rp_scenario *scenario = &results->scenarios[s];
        for (size_t i = 0; i < scenario->entrant_count; i++) {
            const rp_run_entrant *entrant = &scenario->entrants[i];
            for (size_t frame = 0; entrant->frame_ns && frame < scenario->frame_count; frame++) {
                put_frame(&csv, scenario, entrant, frame);
            }
        }
    }
}
