/* The parts of a scenario's report, which the terminal and tuning.md share. */
#ifndef REPORTS_TUNING_SECTIONS_H
#define REPORTS_TUNING_SECTIONS_H

#include <reports/document.h>
#include <reports/tuning.h>

/* Each file, by itself. These give false after a failed write. */
bool rp_write_tuning_csv(FILE *out, const rp_tuning *tuning);
bool rp_write_tuning_header(FILE *out, const rp_tuning *tuning);
bool rp_write_tuning_csharp(FILE *out, const rp_tuning *tuning);
bool rp_write_warm_hints(FILE *out, const rp_tuning *tuning);
bool rp_write_tuning_page(FILE *out, const rp_tuning *tuning, rp_format format);

/* tuning.md shows the curves of scenario N, counted from 1, from this file beside it, if the
 * scenario has open types. */
#define RP_CURVES_FILE "tuning-curves-%zu.svg"
bool rp_write_tuning_curves(FILE *out, const rp_tuned_scenario *scenario);

/* The sentence for a type's decision. */
typedef struct rp_reason_text {
    char text[640];
} rp_reason_text;
rp_reason_text rp_reason_of(const rp_tuned_scenario *scenario, const rp_tuned_type *type);

/* What to do, what it saves and what it costs. A recording's has at most `changes` rows. */
void rp_tuning_answer(rp_document *document, const rp_tuned_scenario *scenario, size_t changes);

/* The change that serves the type, or NULL. */
static inline const rp_change *rp_change_of(const rp_tuned_scenario *scenario,
                                            const rp_tuned_type *type) {
    return type->decision.change > 0 ? &scenario->advice.changes[type->decision.change - 1] : NULL;
}

/* Whether it was declared to replace its oldest object, which its pool does not do. */
bool rp_must_replace_by_hand(const rp_tuned_type *type);

/* A genre's sizes beside the usual guesses. Nothing for another scenario. */
void rp_tuning_rules_of_thumb(rp_document *document, const rp_tuned_scenario *scenario);

/* As tuning.csv names it; NULL for none. */
const char *rp_remedy_name(rp_remedy remedy);

/* The first `rows` types as a table, and the rest summed up. On a page, an open type links to its
 * curves, in scenario `number`. */
void rp_tuning_ranking(rp_document *document, const rp_tuned_scenario *scenario, size_t number,
                       size_t rows);

/* For the same types: the reasons that the table does not show, and other pools worth a look. */
void rp_tuning_reasons(rp_document *document, const rp_tuned_scenario *scenario, size_t rows,
                       bool also_pooled);
void rp_tuning_alternatives(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

void rp_tuning_validation(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

/* Each lists at most `rows` entries, and writes nothing when it has none. */
void rp_tuning_busiest(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);
void rp_tuning_leaks(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);
void rp_tuning_busy_frames(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

/* For a page: the picture of scenario `number`, counted from 1, and its values. HTML draws the open
 * types among the first `rows`, each under an id made of `number` and its own. */
#define RP_CURVE_ID "curves-%zu-%zu"
void rp_tuning_curves(rp_document *document, const rp_tuned_scenario *scenario, size_t number,
                      size_t rows);

/* How many types are not judged dont_pool. The ranking puts them first. */
size_t rp_open_types(const rp_tuned_scenario *scenario);

/* For the first `rows` types: function, file and line, where the name does not say it all. */
void rp_tuning_sites(rp_document *document, const rp_tuned_scenario *scenario, size_t rows);

/* A name as a table's cell, cut short on a terminal. */
void rp_table_name(rp_table *table, const rp_document *document, const char *name);

/* The same for a call site, which loses its file's folder there. */
void rp_table_site(rp_table *table, const rp_document *document, const char *site);

/* A recording without frames has its rates a second, and its steps are slices of the clock. */
static inline rp_number rp_rate(const rp_tuned_scenario *scenario, double per_frame) {
    return rp_rounded(scenario->sliced ? per_frame / scenario->frame_seconds : per_frame);
}

static inline const char *rp_per(const rp_tuned_scenario *scenario) {
    return scenario->sliced ? "a second" : "a frame";
}

static inline const char *rp_frame_word(const rp_tuned_scenario *scenario) {
    return scenario->sliced ? "slice" : "frame";
}

static inline size_t rp_at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

#endif
