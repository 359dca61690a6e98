/* The parts of a scenario's report, which the terminal and tuning.md share. */
#ifndef REPORTS_TUNING_SECTIONS_H
#define REPORTS_TUNING_SECTIONS_H

#include <reports/document.h>
#include <reports/tuning.h>

/* What to do, what it saves and what it costs. */
void rp_tuning_answer(rp_document *document, const rp_tuned_scenario *scenario);

/* The first `rows` types as a table, and the rest summed up. */
void rp_tuning_ranking(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

/* For the same types: the reasons that the table does not show, and other pools worth a look. */
void rp_tuning_reasons(rp_document *document, const rp_tuned_scenario *scenario, size_t rows,
                       bool also_pooled);
void rp_tuning_alternatives(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

void rp_tuning_validation(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

/* Each lists at most `rows` entries, and writes nothing when it has none. */
void rp_tuning_busiest(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);
void rp_tuning_buffers(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);
void rp_tuning_growers(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);
void rp_tuning_busy_frames(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

/* For markdown: the picture of scenario `number`, counted from 1, and its values. */
void rp_tuning_curves(rp_document *document, const rp_tuned_scenario *scenario, size_t number);

/* How many types are not judged dont_pool. The ranking puts them first. */
size_t rp_open_types(const rp_tuned_scenario *scenario);

/* For the first `rows` types: function, file and line, where the name does not say it all. */
void rp_tuning_sites(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

bool rp_is_recording(const rp_tuned_scenario *scenario);

/* A name as a table's cell, cut short on a terminal. */
void rp_table_name(rp_table *table, const rp_document *document, const char *name);

static inline size_t rp_at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

#endif
