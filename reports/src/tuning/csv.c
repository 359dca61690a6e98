/* tuning.csv: one row a type. */
#include "tuning/sections.h"
#include <reports/csv.h>

#include <math.h>

enum {
    US_DECIMALS = 5 /* the rarest type that is timed saves a few thousandths */
};

static void write_decision(rp_csv *csv, const rp_tuned_scenario *scenario,
                           const rp_tuned_type *type) {
    rp_csv_text(csv, "scenario", scenario->name);
    rp_csv_text(csv, "type", type->name);
    rp_csv_integer(csv, "size", type->size);
    rp_csv_integer(csv, "peak_live", type->usage.peak_live);
    rp_csv_integer(csv, "initial", type->plan.initial);
    rp_csv_integer(csv, "max", type->plan.max);
    rp_csv_number(
        csv, "misses",
        type->kept || type->decision.reason == RP_REASON_LEAK ? NAN : (double)type->plan.misses, 0);
    rp_csv_integer(csv, "bytes", type->plan.bytes);
    rp_csv_text(csv, "strategy", type->decision.strategy);
    rp_csv_number(csv, "saved_us_per_frame", type->decision.saved_us.value, US_DECIMALS);
    rp_csv_text(csv, "verdict", rp_verdict_name(type->decision.verdict));
    rp_csv_integer(csv, "growth_step", type->plan.growth_step);
    rp_csv_number(csv, "max_live", type->plan.max_live > 0 ? (double)type->plan.max_live : NAN, 0);
}

static const char *suggestion(const rp_tuned_type *type) {
    if (type->decision.remedy != RP_REMEDY_NONE) {
        return rp_remedy_name(type->decision.remedy);
    }
    if (!isnan(type->decision.thread_local_us)) {
        return "thread_local";
    }
    return type->decision.adaptive ? "adaptive" : NULL;
}

static void write_savings(rp_csv *csv, const rp_tuned_scenario *scenario,
                          const rp_tuned_type *type) {
    const bool compared = !isnan(type->timing.saved_over_best_us.value);
    rp_csv_number(csv, "saved_us_low", type->decision.saved_us.low, US_DECIMALS);
    rp_csv_number(csv, "saved_us_high", type->decision.saved_us.high, US_DECIMALS);
    rp_csv_text(csv, "basis",
                isnan(type->decision.saved_us.value) ? NULL
                : type->stated_cost_ns > 0           ? "stated_cost"
                                                     : "measured");
    rp_csv_text(csv, "best_malloc", compared ? scenario->best_malloc : NULL);
    rp_csv_number(csv, "saved_us_over_best", type->timing.saved_over_best_us.value, US_DECIMALS);
    rp_csv_text(csv, "dense_strategy", type->timing.dense_strategy);
    rp_csv_number(csv, "dense_layout_us", type->timing.dense_saved_us, US_DECIMALS);
    rp_csv_text(csv, "suggestion", suggestion(type));
}

static void write_usage(rp_csv *csv, const rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    const bool validated = type->validation.run != NULL;
    rp_csv_integer(csv, "spawns", usage->spawns);
    rp_csv_number(csv, "spawns_per_second", usage->spawns_per_second, 3);
    rp_csv_number(csv, "spawns_per_frame", usage->spawns_per_frame, 5);
    rp_csv_integer(csv, "largest_burst", usage->largest_burst);
    rp_csv_number(csv, "p99_live", usage->p99_live, 0);
    rp_csv_number(csv, "lifetime_p50_frames", usage->lifetime_p50_frames, 0);
    rp_csv_number(csv, "lifetime_p99_frames", usage->lifetime_p99_frames, 0);
    rp_csv_number(csv, "same_frame_share", usage->same_frame_share, 4);
    rp_csv_flag(csv, "only_grows", usage->only_grows);
    rp_csv_flag(csv, "lower_bound", type->lower_bound);
    rp_csv_number(csv, "validation_peak", validated ? (double)type->validation.peak_live : NAN, 0);
    rp_csv_number(csv, "validation_misses", validated ? (double)type->validation.misses : NAN, 0);
}

static void write_change(rp_csv *csv, const rp_tuned_scenario *scenario,
                         const rp_tuned_type *type) {
    const rp_change *change = rp_change_of(scenario, type);
    const bool is_sized = change != NULL && change->block_bytes > 0;
    const bool reserves = is_sized && change->remedy == RP_REMEDY_RESERVE;
    rp_csv_number(csv, "saves_at_most_us", change != NULL ? type->decision.at_most_us : NAN,
                  US_DECIMALS);
    rp_csv_number(csv, "reserve_bytes", reserves ? (double)change->block_bytes : NAN, 0);
    rp_csv_number(csv, "change_bytes", is_sized ? (double)change->memory_bytes : NAN, 0);
}

static void write_type(rp_csv *csv, const rp_tuned_scenario *scenario, const rp_tuned_type *type) {
    write_decision(csv, scenario, type);
    write_savings(csv, scenario, type);
    write_usage(csv, type);
    rp_csv_text(csv, "site", type->site);
    rp_csv_text(csv, "reason", rp_reason_of(scenario, type).text);
    rp_csv_integer(csv, "format_version", RP_TUNING_VERSION);
    rp_csv_number(csv, "game_us_per_frame", type->usage.game_us, US_DECIMALS);
    rp_csv_number(csv, "worker_share", isnan(type->usage.game_us) ? NAN : type->usage.worker_share,
                  4);
    rp_csv_flag(csv, "system", type->is_system);
    rp_csv_flag(csv, "tied", type->decision.tied);
    write_change(csv, scenario, type);
    rp_csv_text(csv, "at_cap", rp_at_cap_name(type->at_cap));
    rp_csv_end_row(csv);
}

bool rp_write_tuning_csv(FILE *out, const rp_tuning *tuning) {
    rp_csv csv = {.out = out, .in_header = true};
    write_type(&csv, &(rp_tuned_scenario){0},
               &(rp_tuned_type){.decision.reason = RP_REASON_NEVER_MADE});
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        for (size_t t = 0; t < scenario->type_count; t++) {
            write_type(&csv, scenario, &scenario->types[t]);
        }
    }
    return !ferror(out);
}
