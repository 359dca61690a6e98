#include "micro/report.h"

#include <reports/csv.h>
#include <reports/document.h>

#include <string.h>

static void write_ratio(rp_csv *csv, rp_interval ratio) {
    rp_csv_number(csv, ratio.value, 4);
    rp_csv_number(csv, ratio.low, 4);
    rp_csv_number(csv, ratio.high, 4);
}

static void write_row(rp_csv *csv, const pb_heat *heat, const pb_entrant *entrant) {
    const pb_entrant *best = pb_heat_best_malloc(heat);
    double sorted[PB_MAX_ROUNDS];
    memcpy(sorted, entrant->round_ns, sizeof sorted);
    rp_csv_text(csv, entrant->task.subject);
    rp_csv_text(csv, entrant->allocator->name);
    rp_csv_text(csv, pb_pattern_name(heat->load.pattern));
    rp_csv_integer(csv, heat->load.object_size);
    rp_csv_integer(csv, heat->load.threads);
    rp_csv_integer(csv, heat->load.batch);
    rp_csv_number(csv, pb_entrant_median_ns(entrant), 3);
    rp_csv_number(csv, rp_quantile(sorted, entrant->rounds, 0), 3);
    rp_csv_number(csv, rp_quantile(sorted, entrant->rounds, 1), 3);
    write_ratio(csv, pb_entrant_ratio(&heat->entrants[0], entrant));
    rp_csv_text(csv, best->allocator->name);
    write_ratio(csv, pb_entrant_ratio(entrant, best));
    rp_csv_integer(csv, entrant->rounds);
    rp_csv_text(csv, entrant->allocator->provider.path);
    rp_csv_end_row(csv);
}

void pb_suite_write_csv(const pb_suite *suite, FILE *out) {
    rp_csv csv = {.out = out};
    rp_csv_header(&csv, "strategy,allocator,case,size,threads,batch,op_ns,op_ns_min,op_ns_max,"
                        "speedup,speedup_low,speedup_high,best_malloc,of_best,of_best_low,"
                        "of_best_high,rounds,provider");
    for (const pb_heat *heat = suite->heats; heat < suite->heats + suite->heat_count; heat++) {
        for (size_t i = 0; i < heat->entrant_count; i++) {
            write_row(&csv, heat, &heat->entrants[i]);
        }
    }
}

/* A NULL allocator matches any. */
static const pb_entrant *find(const pb_heat *heat, const char *subject,
                              const pb_allocator *allocator) {
    for (const pb_entrant *own = heat->entrants; own < heat->entrants + heat->entrant_count;
         own++) {
        if (strcmp(own->task.subject, subject) == 0 &&
            (!allocator || own->allocator == allocator)) {
            return own;
        }
    }
    return NULL;
}

/* The heats have the same size and thread count, and the first has every entrant of the others. */
static void write_table(rp_document *document, const pb_heat *heats, size_t count) {
    rp_column columns[PB_PATTERN_COUNT + 1] = {{"strategy", RP_ALIGN_LEFT}};
    for (size_t i = 0; i < count; i++) {
        columns[i + 1] = (rp_column){pb_pattern_name(heats[i].load.pattern), RP_ALIGN_RIGHT};
    }
    rp_table table = {.columns = columns, .column_count = count + 1};
    for (size_t row = 0; row < heats[0].entrant_count; row++) {
        const pb_entrant *first = &heats[0].entrants[row];
        const bool pooled = strcmp(first->task.subject, pb_malloc_strategy.name) != 0;
        rp_table_text(&table, pooled ? first->task.subject : first->label);
        for (size_t i = 0; i < count; i++) {
            const pb_entrant *own = find(&heats[i], first->task.subject, first->allocator);
            rp_table_text(&table, own != NULL ? rp_rounded(pb_entrant_median_ns(own)).text : NULL);
        }
    }
    rp_heading(document, 2, "%u-byte objects on %s, in ns", heats[0].load.object_size,
               heats[0].load.threads == 1 ? "one thread" : "each of two threads");
    rp_document_table(document, &table);
}

static void write_headline(rp_document *document, const pb_heat *heat) {
    const bool alone = heat->load.threads == 1;
    const pb_entrant *pool = find(heat, alone ? "stack" : "concurrent", NULL);
    if (pool != NULL) {
        const pb_entrant *best = pb_heat_best_malloc(heat);
        rp_item(document, alone ? "Stack pool" : "Concurrent pool, two threads",
                "%s the time of the best malloc: %s ns against %s ns on %s",
                rp_ratio_interval(pb_entrant_ratio(pool, best)).text,
                rp_rounded(pb_entrant_median_ns(pool)).text,
                rp_rounded(pb_entrant_median_ns(best)).text, best->allocator->name);
    }
}

bool pb_suite_write_summary(const pb_suite *suite, FILE *out, rp_format format) {
    rp_document document = {.out = out, .format = format};
    const pb_heat *end = suite->heats + suite->heat_count;
    uint32_t shown_size = suite->heats[0].load.object_size;
    bool introduced = false;
    rp_heading(&document, 1, "Micro-benchmarks");
    for (const pb_heat *heat = suite->heats; heat < end; heat++) {
        shown_size = heat->load.object_size == 64 ? 64 : shown_size;
        if (pb_load_is_headline(&heat->load)) {
            if (!introduced) {
                rp_paragraph(&document, "A get and a return of 64 bytes, in batches of %s (lifo):",
                             rp_count(heat->load.batch).text);
            }
            introduced = true;
            write_headline(&document, heat);
        }
    }
    for (const pb_heat *first = suite->heats, *next = first; first < end; first = next) {
        while (next < end && next->load.object_size == first->load.object_size &&
               next->load.threads == first->load.threads) {
            next++;
        }
        if (format != RP_FORMAT_TERMINAL || first->load.object_size == shown_size) {
            write_table(&document, first, (size_t)(next - first));
        }
    }
    rp_paragraph(&document, "get, return and iterate are for one object; the other cases are a get "
                            "plus a return.");
    return rp_document_finish(&document);
}
