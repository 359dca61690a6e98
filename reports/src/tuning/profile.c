/* Where the allocations come from, whether or not a pool would help. */
#include "render/growth.h"
#include "tuning/sections.h"

#include <scenarios/base.h>

#include <stdlib.h>
#include <string.h>

static int most_made_first(const void *left, const void *right) {
    const rp_tuned_type *a = *(const rp_tuned_type *const *)left;
    const rp_tuned_type *b = *(const rp_tuned_type *const *)right;
    if (a->usage.spawns_per_frame != b->usage.spawns_per_frame) {
        return a->usage.spawns_per_frame > b->usage.spawns_per_frame ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

/* The types that play makes, the most made first. The caller frees the list. */
static const rp_tuned_type **list_made(const rp_tuned_scenario *scenario, size_t *count) {
    const rp_tuned_type **made = sc_alloc(scenario->type_count, sizeof(rp_tuned_type *));
    *count = 0;
    for (size_t t = 0; t < scenario->type_count; t++) {
        if (scenario->types[t].usage.spawns_per_frame > 0) {
            made[(*count)++] = &scenario->types[t];
        }
    }
    qsort((void *)made, *count, sizeof(rp_tuned_type *), most_made_first);
    return made;
}

static void write_list_heading(rp_document *document, const char *title, size_t count,
                               size_t rows) {
    if (count > rows) {
        rp_heading(document, 3, "%s (%zu of %s)", title, rows, rp_count((double)count).text);
    } else {
        rp_heading(document, 3, "%s", title);
    }
}

void rp_tuning_busiest(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    const rp_column columns[] = {{"type", RP_ALIGN_LEFT},
                                 {rp_per(scenario), RP_ALIGN_RIGHT},
                                 {"burst", RP_ALIGN_RIGHT},
                                 {"p99 live", RP_ALIGN_RIGHT},
                                 {"life p50", RP_ALIGN_RIGHT},
                                 {"life p99", RP_ALIGN_RIGHT},
                                 {scenario->sliced ? "same slice" : "same frame", RP_ALIGN_RIGHT},
                                 {"advice", RP_ALIGN_LEFT}};
    size_t count = 0;
    const rp_tuned_type **made = list_made(scenario, &count);
    if (count > 0) {
        rp_table table = RP_TABLE(columns);
        for (size_t i = 0; i < rp_at_most(count, rows); i++) {
            const rp_tuned_type *type = made[i];
            rp_table_name(&table, document, type->name);
            rp_table_number(&table, type->usage.spawns_per_frame,
                            rp_rate(scenario, type->usage.spawns_per_frame));
            rp_table_number(&table, type->usage.largest_burst, rp_count(type->usage.largest_burst));
            rp_table_number(&table, type->usage.p99_live, rp_count(type->usage.p99_live));
            rp_table_number(&table, type->usage.lifetime_p50_frames,
                            rp_count(type->usage.lifetime_p50_frames));
            rp_table_number(&table, type->usage.lifetime_p99_frames,
                            rp_count(type->usage.lifetime_p99_frames));
            rp_table_number(&table, type->usage.same_frame_share,
                            rp_percent(type->usage.same_frame_share));
            rp_table_text(&table, type->decision.remedy != RP_REMEDY_NONE
                                      ? rp_remedy_name(type->decision.remedy)
                                      : rp_verdict_name(type->decision.verdict));
        }
        write_list_heading(document,
                           scenario->sliced ? "Most made in play, with lifetimes in slices"
                                            : "Most made in play, with lifetimes in frames",
                           count, rows);
        rp_document_table(document, &table);
    }
    free((void *)made);
}

void rp_tuning_leaks(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    if (scenario->leak_count == 0) {
        return;
    }
    write_list_heading(document, "Still growing as play ends", scenario->leak_count, rows);
    for (size_t i = 0; i < rp_at_most(scenario->leak_count, rows); i++) {
        const rp_leak *leak = &scenario->leaks[i];
        rp_item(document, leak->label, "Gains %s bytes %s, and ends play with %s in %s.",
                rp_rate(scenario, leak->bytes_per_frame).text, rp_per(scenario),
                rp_bytes((double)leak->live_bytes).text,
                rp_counted((double)leak->live_objects, "object").text);
    }
    size_t freed_count = 0;
    for (size_t i = 0; i < scenario->leak_count; i++) {
        freed_count += scenario->leaks[i].is_freed_at_end;
    }
    rp_sentence words = {0};
    rp_say(&words, "A leak grows like this.");
    rp_say_what_growth_means(&words, scenario->leak_count, freed_count);
    rp_sentence_paragraph(document, &words);
}

void rp_tuning_busy_frames(rp_document *document, const rp_tuned_scenario *scenario, size_t rows) {
    if (scenario->sliced) {
        return;
    }
    if (scenario->busy_frame_count > 0) {
        rp_heading(document, 3, "Worst play frames, by objects made");
    }
    const bool several = scenario->runs.count > 1;
    for (size_t i = 0; i < rp_at_most(scenario->busy_frame_count, rows); i++) {
        const rp_busy_frame *busy = &scenario->busy_frames[i];
        rp_item(document, NULL, "Frame %lld%s%s makes %s (%s), %s of them %s",
                (long long)busy->frame, several ? " of " : "",
                several ? scenario->runs.items[busy->run] : "", rp_count((double)busy->spawns).text,
                rp_bytes((double)busy->bytes).text, rp_count((double)busy->cause_spawns).text,
                busy->cause);
    }
}
