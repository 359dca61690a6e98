/* The table of decisions, and the sentences that go with its rows. */
#include "tuning/sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TERMINAL_NAME_COLUMNS = 44,
    TERMINAL_SITE_COLUMNS = 38
};

/* A C++ name ends in what tells it apart. */
static void put_end(rp_table *table, const char *name, size_t columns) {
    if (rp_text_width(name) <= columns) {
        rp_table_text(table, name);
        return;
    }
    const size_t surplus = rp_text_width(name) - columns + 1;
    rp_table_printf(table, "…%s", name + rp_text_fit(name, surplus));
}

void rp_table_name(rp_table *table, const rp_document *document, const char *name) {
    put_end(table, name, document->format == RP_FORMAT_TERMINAL ? TERMINAL_NAME_COLUMNS : SIZE_MAX);
}

/* The function with its file's name and line. A module and an offset stay only if there is room.
 * The caller frees it. */
static char *short_site(const char *site) {
    const char *at = strstr(site, " at ");
    if (at != NULL) {
        const char *slash = strrchr(at, '/');
        return sc_format("%.*s %s", (int)(at - site), site,
                         slash != NULL ? slash + 1 : at + strlen(" at "));
    }
    const char *module = strrchr(site, '(');
    if (module == NULL || module == site || strstr(module, "+0x") == NULL ||
        rp_text_width(site) <= TERMINAL_SITE_COLUMNS) {
        return sc_copy_text(site);
    }
    return sc_format("%.*s", (int)(module - site - 1), site);
}

void rp_table_site(rp_table *table, const rp_document *document, const char *site) {
    if (document->format != RP_FORMAT_TERMINAL) {
        rp_table_text(table, site);
        return;
    }
    char *name = short_site(site);
    put_end(table, name, TERMINAL_SITE_COLUMNS);
    free(name);
}

size_t rp_open_types(const rp_tuned_scenario *scenario) {
    size_t count = 0;
    while (count < scenario->type_count &&
           scenario->types[count].decision.verdict != RP_VERDICT_DONT_POOL) {
        count++;
    }
    return count;
}

void rp_tuning_sites(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    bool titled = false;
    for (size_t t = 0; t < rp_at_most(scenario->type_count, rows); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (type->site != NULL && strncmp(type->site, type->name, strlen(type->site)) != 0) {
            if (!titled) {
                rp_heading(document, 3, "Where");
                titled = true;
            }
            rp_item(document, type->name, "%s", type->site);
        }
    }
}

static double saving_us(const rp_tuned_type *type) {
    return type->decision.change > 0 ? type->decision.at_most_us : type->decision.saved_us.value;
}

static void write_rest(rp_document *document, const rp_tuned_scenario *scenario, size_t first) {
    size_t verdicts[RP_VERDICT_COUNT] = {0};
    double spawns = 0;
    double all_spawns = 0;
    double saved_us = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        all_spawns += type->usage.spawns_per_frame;
        if (t >= first) {
            verdicts[type->decision.verdict]++;
            spawns += type->usage.spawns_per_frame;
            saved_us +=
                type->decision.verdict == RP_VERDICT_POOL && !type->kept ? saving_us(type) : 0;
        }
    }
    char pooled[160] = "";
    if (verdicts[RP_VERDICT_POOL] > 0) {
        snprintf(pooled, sizeof pooled, " (saving %s%s µs %s)",
                 scenario->recorded ? "at most " : "", rp_rate(scenario, saved_us).text,
                 rp_per(scenario));
    }
    rp_paragraph(document,
                 "The other %s make %s %s, %s of all: %zu pool%s, %zu inconclusive and %s "
                 "dont_pool. tuning.csv lists them.",
                 rp_count((double)(scenario->type_count - first)).text,
                 rp_rate(scenario, spawns).text, rp_per(scenario),
                 rp_percent(all_spawns > 0 ? spawns / all_spawns : 0).text,
                 verdicts[RP_VERDICT_POOL], pooled, verdicts[RP_VERDICT_INCONCLUSIVE],
                 rp_count((double)verdicts[RP_VERDICT_DONT_POOL]).text);
}

void rp_tuning_ranking(rp_document *document, const rp_tuned_scenario *scenario, size_t number,
                       size_t rows) {
    const rp_column columns[] = {
        {"type", RP_ALIGN_LEFT},
        {"bytes", RP_ALIGN_RIGHT},
        {rp_per(scenario), RP_ALIGN_RIGHT},
        {"peak", RP_ALIGN_RIGHT},
        {"initial", RP_ALIGN_RIGHT},
        {"memory", RP_ALIGN_RIGHT},
        {"strategy", RP_ALIGN_LEFT},
        {scenario->recorded ? "saves at most µs" : "saves µs", RP_ALIGN_RIGHT},
        {"verdict", RP_ALIGN_LEFT}};
    if (rows == 0) {
        return;
    }
    rp_table table = RP_TABLE(columns);
    rows = rp_at_most(scenario->type_count, rows);
    bool tie = false;
    for (size_t t = 0; t < rows; t++) {
        const rp_tuned_type *type = &scenario->types[t];
        rp_table_name(&table, document, type->name);
        if (t < rp_open_types(scenario)) {
            rp_table_link(&table, RP_CURVE_ID, number, t + 1);
        }
        rp_table_number(&table, type->size, rp_count(type->size));
        rp_table_number(&table, type->usage.spawns_per_frame,
                        rp_rate(scenario, type->usage.spawns_per_frame));
        rp_table_number(&table, type->usage.peak_live, rp_count(type->usage.peak_live));
        rp_table_number(&table, type->plan.initial, rp_count(type->plan.initial));
        rp_table_number(&table, (double)type->plan.bytes, rp_bytes((double)type->plan.bytes));
        rp_table_text(&table, type->decision.verdict != RP_VERDICT_DONT_POOL
                                  ? type->decision.strategy
                                  : NULL);
        rp_table_number(&table, saving_us(type), rp_rate(scenario, saving_us(type)));
        rp_table_printf(&table, "%s%s", rp_verdict_name(type->decision.verdict),
                        type->decision.tied ? " =" : "");
        tie |= type->decision.tied;
    }
    rp_document_table(document, &table);
    if (tie) {
        rp_paragraph(document, "= marks a tie with the row above.");
    }
    if (rows < scenario->type_count) {
        write_rest(document, scenario, rows);
    }
}

void rp_tuning_reasons(rp_document *document, const rp_tuned_scenario *scenario, size_t rows,
                       bool also_pooled) {
    for (size_t t = 0; t < rp_at_most(scenario->type_count, rows); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (also_pooled || type->decision.verdict != RP_VERDICT_POOL || type->stated_cost_ns > 0) {
            rp_item(document, type->name, "%s", rp_reason_of(scenario, type).text);
        }
    }
}

void rp_tuning_alternatives(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    for (size_t t = 0; t < rp_at_most(scenario->type_count, rows); t++) {
        const rp_tuned_type *type = &scenario->types[t];
        if (type->timing.dense_strategy != NULL) {
            rp_item(document, type->name,
                    "If its objects may move, %s updates them %s µs %s faster than %s.",
                    type->timing.dense_strategy,
                    rp_rate(scenario, type->timing.dense_saved_us).text, rp_per(scenario),
                    type->decision.strategy);
        }
        if (type->plan.demand > type->usage.peak_live) {
            rp_item(document, type->name,
                    "It is sized for %s, not its peak of %s, since threads overlap and keep "
                    "caches; misses are an upper bound.",
                    rp_count(type->plan.demand).text, rp_count(type->usage.peak_live).text);
        }
        if (!isnan(type->decision.thread_local_us)) {
            rp_item(document, type->name,
                    "Each thread returns its own objects, so thread_local would save %s µs %s, "
                    "with a pool for each thread.",
                    rp_rate(scenario, type->decision.thread_local_us).text, rp_per(scenario));
        }
        static const char *const remedies[RP_REMEDY_COUNT] = {
            [RP_REMEDY_HOIST] = "One is live at a time, so a local variable or one kept block does "
                                "as well as a pool.",
            [RP_REMEDY_ARENA] = "None outlives its frame, so an arena or the scoped pool can "
                                "return them all at once.",
            [RP_REMEDY_VOICE] =
                "It is a sound with a cap: the voice pool steals the oldest instead of refusing."};
        if (remedies[type->decision.remedy] != NULL && !type->call_site) {
            rp_item(document, type->name, "%s", remedies[type->decision.remedy]);
        }
        if (type->decision.adaptive) {
            rp_item(document, type->name,
                    "Its peaks swing widely (%s live on average, %s at most); the adaptive pool "
                    "gives memory back in between.",
                    rp_count(round(type->usage.mean_live)).text,
                    rp_count(type->usage.peak_live).text);
        }
    }
}

static void write_validation_miss(rp_document *document, const rp_tuned_scenario *scenario,
                                  const rp_tuned_type *type) {
    const rp_validation *worst = &type->validation;
    if (worst->misses > 0) {
        rp_item(document, type->name,
                "%s%s %s in %s, the first at %s %lld: it needs %s there, over the initial %s.",
                worst->demand > worst->peak_live ? "Up to " : "",
                rp_count((double)worst->misses).text, worst->misses == 1 ? "miss" : "misses",
                worst->run, rp_frame_word(scenario), (long long)worst->first_miss_frame,
                rp_count(worst->demand).text, rp_count(type->plan.initial).text);
    }
    if (worst->over_cap) {
        rp_item(document, type->name,
                "Its peak of %s in %s is over its cap of %s: gets are refused.",
                rp_count(worst->peak_live).text, worst->run, rp_count(type->plan.max_live).text);
    }
}

static bool failed_validation(const rp_tuned_type *type) {
    return type->validation.misses > 0 || type->validation.over_cap;
}

void rp_tuning_validation(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    const rp_validation_run *runs = scenario->validations;
    const size_t count = scenario->validation_count;
    if (count == 0) {
        return;
    }
    char more[48] = "";
    if (count > 1) {
        snprintf(more, sizeof more, " and %zu more", count - 1);
    }
    size_t failures = 0;
    size_t strangers = 0;
    for (size_t i = 0; i < count; i++) {
        strangers += runs[i].stranger_count;
    }
    for (size_t t = 0; t < scenario->type_count; t++) {
        failures += failed_validation(&scenario->types[t]);
    }
    if (failures == 0) {
        rp_paragraph(document, "Validated on %s%s: no misses%s.", runs->label, more,
                     strangers > 0 ? " in the tuned types" : "");
    } else {
        rp_paragraph(document, "Validated on %s%s: %zu %s too small%s.", runs->label, more,
                     failures, failures == 1 ? "pool is" : "pools are",
                     failures > rows ? "; tuning.csv lists them all" : "");
    }
    for (size_t t = 0, shown = 0; t < scenario->type_count && shown < rows; t++) {
        write_validation_miss(document, scenario, &scenario->types[t]);
        shown += failed_validation(&scenario->types[t]);
    }
    for (const rp_validation_run *run = runs; run < runs + count; run++) {
        if (run->stranger_count > 0) {
            rp_item(document, NULL,
                    "%s has %zu %s that no tuned run has; the busiest is %s, with a peak of %u.",
                    run->label, run->stranger_count, run->stranger_count == 1 ? "type" : "types",
                    run->busiest_stranger, (unsigned)run->its_peak);
        }
    }
}
