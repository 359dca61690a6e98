/* tuning.csv: one row a type. */
#include "tuning/sections.h"
#include <reports/csv.h>

#include <math.h>

enum {
    US_DECIMALS = 5 /* the rarest type that is timed saves a few thousandths */
};

static void write_decision(rp_csv *csv, const rp_tuned_scenario *scenario,
                           const rp_tuned_type *type) {
    rp_csv_text(csv, scenario->name);
    rp_csv_text(csv, type->name);
    rp_csv_integer(csv, type->size);
    rp_csv_integer(csv, type->usage.peak_live);
    rp_csv_integer(csv, type->plan.initial);
    rp_csv_integer(csv, type->plan.max);
    rp_csv_number(
        csv,
        type->kept || type->decision.reason == RP_REASON_LEAK ? NAN : (double)type->plan.misses, 0);
    rp_csv_integer(csv, type->plan.bytes);
    rp_csv_text(csv, type->decision.strategy);
    rp_csv_number(csv, type->decision.saved_us.value, US_DECIMALS);
    rp_csv_text(csv, rp_verdict_name(type->decision.verdict));
    rp_csv_integer(csv, type->plan.growth_step);
    rp_csv_number(csv, type->plan.max_live > 0 ? (double)type->plan.max_live : NAN, 0);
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
    rp_csv_number(csv, type->decision.saved_us.low, US_DECIMALS);
    rp_csv_number(csv, type->decision.saved_us.high, US_DECIMALS);
    rp_csv_text(csv, isnan(type->decision.saved_us.value) ? NULL
                     : type->stated_cost_ns > 0           ? "stated_cost"
                                                          : "measured");
    rp_csv_text(csv, compared ? scenario->best_malloc : NULL);
    rp_csv_number(csv, type->timing.saved_over_best_us.value, US_DECIMALS);
    rp_csv_text(csv, type->timing.dense_strategy);
    rp_csv_number(csv, type->timing.dense_saved_us, US_DECIMALS);
    rp_csv_text(csv, suggestion(type));
}

static void write_usage(rp_csv *csv, const rp_tuned_type *type) {
    const rp_usage *usage = &type->usage;
    const bool validated = type->validation.run != NULL;
    rp_csv_integer(csv, usage->spawns);
    rp_csv_number(csv, usage->spawns_per_second, 3);
    rp_csv_number(csv, usage->spawns_per_frame, 5);
    rp_csv_integer(csv, usage->largest_burst);
    rp_csv_number(csv, usage->p99_live, 0);
    rp_csv_number(csv, usage->lifetime_p50_frames, 0);
    rp_csv_number(csv, usage->lifetime_p99_frames, 0);
    rp_csv_number(csv, usage->same_frame_share, 4);
    rp_csv_text(csv, usage->only_grows ? "yes" : "no");
    rp_csv_text(csv, type->lower_bound ? "yes" : "no");
    rp_csv_number(csv, validated ? (double)type->validation.peak_live : NAN, 0);
    rp_csv_number(csv, validated ? (double)type->validation.misses : NAN, 0);
}

bool rp_write_tuning_csv(FILE *out, const rp_tuning *tuning) {
    rp_csv csv = {.out = out};
    rp_csv_header(&csv, "scenario,type,size,peak_live,initial,max,misses,bytes,strategy,"
                        "saved_us_per_frame,verdict,growth_step,max_live,"
                        "saved_us_low,saved_us_high,basis,best_malloc,saved_us_over_best,"
                        "dense_strategy,dense_layout_us,suggestion,"
                        "spawns,spawns_per_second,spawns_per_frame,largest_burst,p99_live,"
                        "lifetime_p50_frames,lifetime_p99_frames,same_frame_share,only_grows,"
                        "lower_bound,validation_peak,validation_misses,site,reason,format_version,"
                        "game_us_per_frame,worker_share,system,tied");
    for (size_t s = 0; s < tuning->scenario_count; s++) {
        const rp_tuned_scenario *scenario = &tuning->scenarios[s];
        for (size_t t = 0; t < scenario->type_count; t++) {
            const rp_tuned_type *type = &scenario->types[t];
            write_decision(&csv, scenario, type);
            write_savings(&csv, scenario, type);
            write_usage(&csv, type);
            rp_csv_text(&csv, type->site);
            rp_csv_text(&csv, rp_reason_of(scenario, type).text);
            rp_csv_integer(&csv, RP_TUNING_VERSION);
            rp_csv_number(&csv, type->usage.game_us, US_DECIMALS);
            rp_csv_number(&csv, isnan(type->usage.game_us) ? NAN : type->usage.worker_share, 4);
            rp_csv_text(&csv, type->is_system ? "yes" : "no");
            rp_csv_text(&csv, type->decision.tied ? "yes" : "no");
            rp_csv_end_row(&csv);
        }
    }
    return !ferror(out);
}
