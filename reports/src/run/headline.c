/* The table that a report opens with: get, return, memory and frames, for malloc and the main
 * pools. */
#include "render/sentence.h"
#include "run/parts.h"

#include <reports/judge.h>

#include <stdlib.h>

const char *rp_scenario_labels(const rp_scenario *scenario) {
    if (scenario->lower_bound) {
        return scenario->tuned ? " (tuned, lower bound)" : " (lower bound)";
    }
    return scenario->tuned ? " (tuned)" : "";
}

static size_t count_in_first_conditions(const rp_run *run) {
    const rp_scenario *first = run->summaries[0].scenario;
    size_t count = 1;
    while (count < run->count && run->summaries[count].scenario->aged_heap == first->aged_heap &&
           run->summaries[count].scenario->evicted_bytes == first->evicted_bytes) {
        count++;
    }
    return count;
}

rp_run rp_leading_part(const rp_run *run) {
    const size_t alike = count_in_first_conditions(run);
    return (rp_run){run->results, run->summaries,
                    alike < RP_LEADING_SCENARIOS ? alike : RP_LEADING_SCENARIOS};
}

rp_run rp_following_part(const rp_run *run) {
    const size_t first = rp_leading_part(run).count;
    return (rp_run){run->results, run->summaries + first, count_in_first_conditions(run) - first};
}

rp_run rp_harder_part(const rp_run *run) {
    const size_t first = count_in_first_conditions(run);
    return (rp_run){run->results, run->summaries + first, run->count - first};
}

static void add_once(const rp_figures **rows, size_t *count, const rp_figures *figures) {
    for (size_t i = 0; i < *count; i++) {
        if (rows[i] == figures) {
            return;
        }
    }
    if (figures != NULL) {
        rows[(*count)++] = figures;
    }
}

const rp_figures **rp_headline_rows(const rp_summary *summary, size_t *count) {
    const rp_figures **rows =
        sc_alloc(summary->scenario->entrant_count, sizeof(const rp_figures *));
    *count = 0;
    add_once(rows, count, summary->baseline);
    add_once(rows, count, summary->best_malloc);
    for (size_t i = 0; i < summary->ranked_count; i++) {
        const rp_run_entrant *entrant = summary->entrants[i].entrant;
        if (!entrant->pooled && rp_is_own_malloc(entrant->provider)) {
            add_once(rows, count, &summary->entrants[i]);
        }
    }
    for (size_t pool = 0; rp_main_pools[pool] != NULL; pool++) {
        for (size_t i = 0; i < summary->ranked_count; i++) {
            if (strcmp(summary->entrants[i].label, rp_main_pools[pool]) == 0) {
                add_once(rows, count, &summary->entrants[i]);
            }
        }
    }
    add_once(rows, count, summary->best_pool);
    return rows;
}

static void add_row(rp_table *table, const rp_summary *summary, const rp_figures *figures) {
    const double bytes = rp_amount_of(summary, figures, RP_MEASURE_MEMORY);
    const rp_interval speedup = figures->over_baseline.speedup;
    rp_table_printf(table, "%s%s", summary->scenario->name, rp_scenario_labels(summary->scenario));
    rp_table_text(table, figures->label);
    rp_table_number(table, figures->get_ns, rp_rounded(figures->get_ns));
    rp_table_number(table, figures->return_ns, rp_rounded(figures->return_ns));
    rp_table_number(table, bytes, rp_bytes(bytes));
    rp_table_number(table, figures->frame_max_ns, rp_microseconds(figures->frame_max_ns));
    rp_table_number(table, speedup.value,
                    figures == summary->baseline ? rp_ratio(speedup.value)
                                                 : rp_ratio_interval(speedup));
}

static bool keeps_types_in_stacks(const rp_run *part) {
    for (const rp_summary *summary = part->summaries; summary < part->summaries + part->count;
         summary++) {
        for (size_t i = 0; i < summary->ranked_count; i++) {
            if (summary->entrants[i].entrant->with_stack) {
                return true;
            }
        }
    }
    return false;
}

static void put_caption(rp_document *document, const rp_run *part) {
    rp_sentence words = {0};
    rp_say(&words, "A get includes writing the object, but not a pool's growth. The speedup is "
                   "that of the whole frame over "
                   "the system malloc, with its 95%% interval.");
    if (keeps_types_in_stacks(part)) {
        rp_say(
            &words,
            " Pools that move objects keep the types that need stable addresses in a stack pool.");
    }
    rp_sentence_paragraph(document, &words);
}

void rp_put_headline_table(rp_document *document, const rp_run *part, bool all_entrants) {
    static const rp_column columns[] = {
        {"scenario", RP_ALIGN_LEFT},      {"strategy", RP_ALIGN_LEFT},
        {"get ns", RP_ALIGN_RIGHT},       {"return ns", RP_ALIGN_RIGHT},
        {"peak memory", RP_ALIGN_RIGHT},  {"worst frame µs", RP_ALIGN_RIGHT},
        {"frame speedup", RP_ALIGN_RIGHT}};
    rp_table table = RP_TABLE(columns);
    for (const rp_summary *summary = part->summaries; summary < part->summaries + part->count;
         summary++) {
        size_t count = 0;
        const rp_figures **rows = rp_headline_rows(summary, &count);
        for (size_t i = 0; all_entrants && i < summary->scenario->entrant_count; i++) {
            add_once(rows, &count, &summary->entrants[i]);
        }
        for (size_t i = 0; i < count; i++) {
            add_row(&table, summary, rows[i]);
        }
        free((void *)rows);
    }
    rp_document_table(document, &table);
    put_caption(document, part);
}
