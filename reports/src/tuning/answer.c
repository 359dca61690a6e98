/* The sentences that open a scenario's report. */
#include "render/sentence.h"
#include "tuning/sections.h"

#include <math.h>

/* Of the types that are neither call sites nor kept. */
typedef struct totals {
    size_t count;
    size_t verdicts[RP_VERDICT_COUNT];
    double spawns_per_frame;
    size_t untimed;
    double untimed_per_frame;
    /* Of the types worth a pool. */
    double bytes;
    bool compared;
    bool stated;
    bool lower_bound;
    bool uncollected;
} totals;

static totals add_up(const rp_tuned_scenario *scenario) {
    totals sum = {0};
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (type->call_site || type->kept) {
            continue;
        }
        sum.count++;
        sum.verdicts[type->decision.verdict]++;
        sum.spawns_per_frame += type->usage.spawns_per_frame;
        sum.lower_bound |= type->lower_bound;
        sum.uncollected |= type->uncollected;
        const bool untimed = type->decision.reason == RP_REASON_NOT_TIMED;
        sum.untimed += untimed;
        sum.untimed_per_frame += untimed ? type->usage.spawns_per_frame : 0;
        if (type->decision.verdict == RP_VERDICT_POOL) {
            sum.bytes += (double)type->plan.bytes;
            sum.compared |= !isnan(type->timing.saved_over_best_us.value);
            sum.stated |= type->stated_cost_ns > 0;
        }
    }
    return sum;
}

static const char *noun(size_t count) {
    return count == 1 ? "type" : "types";
}

static void write_head_start(rp_document *document, const rp_tuned_scenario *scenario) {
    const size_t count = scenario->first_pools;
    double saved_us = 0;
    double bytes = 0;
    for (size_t t = 0; t < count; t++) {
        saved_us += scenario->types[t].decision.saved_us.value;
        bytes += (double)scenario->types[t].plan.bytes;
    }
    if (count > 0) {
        rp_paragraph(document, "Start with the first %zu: %s of the saving, for %s.", count,
                     rp_percent(saved_us / scenario->saved_us).text, rp_bytes(bytes).text);
    }
}

/* A saving of a frame, as "0.22% of the 16.7 ms frame budget". */
static rp_number share_of_budget(const rp_tuned_scenario *scenario, double saved_us) {
    const double budget_us = 1e6 * scenario->budget_seconds;
    rp_number words;
    snprintf(words.text, sizeof words.text,
             scenario->sliced ? "%.20s of one core's time%.0s" : "%.20s of the %.20s frame budget",
             rp_percent(saved_us / budget_us).text, rp_duration(budget_us * 1e3).text);
    return words;
}

static void write_saving(rp_document *document, const rp_tuned_scenario *scenario,
                         const totals *sum) {
    const bool is_tie = scenario->is_negligible && !sum->stated;
    rp_sentence words = {0};
    rp_say(&words, "%s %zu of %s %s%s %s%s µs %s, for %s.",
           is_tie ? "Gets and returns are a tie. Pooling" : "Pool", sum->verdicts[RP_VERDICT_POOL],
           rp_count((double)sum->count).text, noun(sum->count),
           is_tie ? " would save" : ": that saves", sum->lower_bound ? "at least " : "",
           rp_rate(scenario, scenario->saved_us).text, rp_per(scenario), rp_bytes(sum->bytes).text);
    const double judged_us = scenario->saved_over_best_us;
    if (judged_us < 0) {
        rp_say(&words, " The malloc with the quickest calls, %s, saves %s µs %s more.",
               scenario->best_malloc, rp_rate(scenario, -judged_us).text, rp_per(scenario));
    } else {
        if (sum->compared) {
            rp_say(&words, " Over the malloc with the quickest calls, %s, the saving is %s µs, or",
                   scenario->best_malloc, rp_rate(scenario, judged_us).text);
        } else {
            rp_say(&words, " The saving is");
        }
        rp_say(&words, " %s%s.", share_of_budget(scenario, judged_us).text,
               scenario->is_negligible ? ", which is negligible" : "");
    }
    if (is_tie) {
        rp_say(&words, " poolbench run weighs the worst frame, layout and memory too.");
    } else if (scenario->is_negligible) {
        rp_say(&words, " That is the average; the worst frames gain the most.");
    }
    rp_sentence_paragraph(document, &words);
}

static void write_budget(rp_document *document, const rp_tuned_scenario *scenario) {
    double bytes = 0;
    double misses = 0;
    double wanted_misses = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        bytes += (double)type->plan.bytes;
        misses += (double)type->plan.misses;
        wanted_misses +=
            type->decision.verdict != RP_VERDICT_DONT_POOL ? (double)type->plan.misses : 0;
    }
    const rp_number used = rp_bytes(bytes);
    const rp_number budget = rp_bytes((double)scenario->budget_bytes);
    if (misses == 0) {
        rp_paragraph(document, "The pools start with %s of the %s budget, and never miss.",
                     used.text, budget.text);
        return;
    }
    rp_paragraph(document,
                 "The pools start with %s of the %s budget. Misses: %s, and %s more in the types "
                 "judged dont_pool. Each miss grows a pool, beyond the budget.",
                 used.text, budget.text, rp_count(wanted_misses).text,
                 rp_count(misses - wanted_misses).text);
}

static void write_pools(rp_document *document, const rp_tuned_scenario *scenario,
                        const totals *sum) {
    const size_t undecided = sum->verdicts[RP_VERDICT_INCONCLUSIVE];
    if (sum->verdicts[RP_VERDICT_POOL] > 0) {
        write_saving(document, scenario, sum);
        write_head_start(document, scenario);
    } else if (undecided > 0) {
        rp_paragraph(document, "No saving could be shown: %s of %s %s inconclusive.%s",
                     rp_count((double)undecided).text, rp_count((double)sum->count).text,
                     undecided == 1 ? "is" : "are", sum->uncollected ? "" : " The sizes hold.");
    } else {
        rp_paragraph(document, "There is nothing worth pooling. Play makes %s objects %s in all.",
                     rp_rate(scenario, sum->spawns_per_frame).text, rp_per(scenario));
    }
}

static void write_kept(rp_document *document, const rp_tuned_scenario *scenario) {
    rp_sentence words = {0};
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (scenario->types[t].kept && rp_say_entry(&words, "Kept from the earlier tuning: ")) {
            rp_say(&words, "%s", scenario->types[t].name);
        }
    }
    rp_say_list_end(&words, ".");
    rp_sentence_paragraph(document, &words);
}

static void warn_of_bursts(rp_document *document, const rp_tuned_scenario *scenario) {
    rp_sentence words = {0};
    for (size_t t = 0; t < rp_open_types(scenario); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        const bool has_saving = type->decision.verdict == RP_VERDICT_POOL || !type->call_site;
        if (type->usage.lopsided && has_saving &&
            rp_say_entry(&words, "Most spawns come in bursts for ")) {
            rp_say(&words, "%s (%s %lld)", type->name, rp_frame_word(scenario),
                   (long long)type->usage.busiest_frame);
        }
    }
    rp_say_list_end(&words, ". If those are loading, the saving is overstated: select play with "
                            "--frames.");
    rp_sentence_warning(document, &words);
}

static void warn_of_caps(rp_document *document, const rp_tuned_scenario *scenario) {
    rp_sentence words = {0};
    for (size_t t = 0; t < rp_open_types(scenario); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (rp_must_replace_by_hand(type) && rp_say_entry(&words, "No ring suits ")) {
            rp_say(&words, "%s", type->name);
        }
    }
    rp_say_list_end(&words, ", and other pools refuse a get at the cap. To replace the oldest "
                            "object as declared, return it first.");
    rp_sentence_warning(document, &words);
}

void rp_tuning_answer(rp_document *document, const rp_tuned_scenario *scenario, size_t changes) {
    const totals sum = add_up(scenario);
    if (scenario->recorded) {
        rp_put_game_advice(document, &scenario->advice, changes);
    }
    if (scenario->recorded && sum.count > 0) {
        rp_heading(document, 3, "The types that are no call sites");
    }
    if (!scenario->recorded || sum.count > 0) {
        write_pools(document, scenario, &sum);
    }
    write_kept(document, scenario);
    if (sum.untimed > 0) {
        rp_paragraph(document, "Not timed: %s %s with %s of the spawns. A higher --top times more.",
                     rp_count((double)sum.untimed).text, noun(sum.untimed),
                     rp_percent(sum.untimed_per_frame / sum.spawns_per_frame).text);
    }
    if (scenario->budget_bytes > 0) {
        write_budget(document, scenario);
    }
    if (sum.uncollected) {
        rp_warning(
            document,
            "These counts include destroyed actors that await garbage collection, so the "
            "peaks and sizes may be many times too large. Spawns and savings are lower bounds.");
    } else if (sum.lower_bound) {
        rp_warning(document, "Made from live counts: spawns, peaks and savings are lower bounds.");
    }
    warn_of_bursts(document, scenario);
    warn_of_caps(document, scenario);
}
