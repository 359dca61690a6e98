/* The verdict in words: who won each scenario, by how much, and how far to trust it. */
#include "report/parts.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
    MAX_NAMED = 3 /* in a list of ties or of disturbed scenarios */
};

/* Text that is put together clause by clause. */
typedef struct sentence {
    char *text;
    bool failed;
} sentence;

RP_PRINTF(2) static void say(sentence *words, const char *format, ...) {
    char *clause = NULL;
    char *joined = NULL;
    va_list arguments;
    va_start(arguments, format);
    bool formatted = vasprintf(&clause, format, arguments) >= 0;
    va_end(arguments);
    if (formatted && asprintf(&joined, "%s%s", words->text ? words->text : "", clause) >= 0) {
        free(words->text);
        words->text = joined;
    } else {
        words->failed = true;
    }
    free(formatted ? clause : NULL);
}

static void put_item(rp_document *document, const char *label, sentence *words) {
    rp_item(document, label, "%s", words->text ? words->text : "");
    document->failed = document->failed || words->failed;
    free(words->text);
}

const char *rp_scenario_labels(const rp_scenario *scenario) {
    if (scenario->lower_bound) {
        return scenario->tuned ? " (tuned, lower bound)" : " (lower bound)";
    }
    return scenario->tuned ? " (tuned)" : "";
}

bool rp_is_in_answer(const rp_summary *summary, const rp_figures *figures) {
    return figures == summary->best_pool || figures == summary->best_stable_pool ||
           figures == summary->leanest || figures == summary->best_malloc ||
           figures == summary->baseline;
}

static rp_number microseconds(double ns) {
    return rp_rounded(ns / 1000);
}

static void say_gain(sentence *words, rp_gain gain, const char *role, const char *other) {
    rp_number ratio = rp_ratio_interval(gain.speedup);
    rp_number saved = microseconds(fabs(gain.saved_ns.value));
    if (gain.outcome == RP_OUTCOME_NO_DIFFERENCE) {
        say(words, " No difference from %s%s: %s.", role, other, ratio.text);
    } else {
        say(words, " %s the speed of %s%s, %s %s µs a frame.", ratio.text, role, other,
            gain.speedup.value >= 1 ? "saving" : "losing", saved.text);
    }
}

static void say_speed(sentence *words, const rp_summary *summary, const rp_figures *figures) {
    say(words, "%s, at %s µs a frame.", figures->label, microseconds(figures->frame_ns).text);
    if (figures != summary->baseline) {
        say_gain(words, figures->over_baseline, "the system malloc", "");
    }
    if (figures != summary->best_malloc && summary->best_malloc != summary->baseline) {
        say_gain(words, figures->over_best_malloc, "the best malloc, ",
                 summary->best_malloc->cell->allocator);
    }
}

static bool ties_in_speed(const rp_summary *summary, const rp_figures *other) {
    return rp_gain_over(summary, summary->fastest, other).outcome == RP_OUTCOME_NO_DIFFERENCE;
}

static bool ties_in_memory(const rp_summary *summary, const rp_figures *other) {
    double least = summary->leanest->cell->memory.peak_rss_bytes;
    return other != summary->leanest &&
           other->cell->memory.peak_rss_bytes - least <= summary->rss_noise_bytes;
}

/* Leaves out the two mallocs that the sentence has already compared with. */
static void say_ties(sentence *words, const rp_summary *summary,
                     bool (*ties)(const rp_summary *summary, const rp_figures *other)) {
    size_t count = 0;
    for (size_t i = 0; i < summary->contender_count; i++) {
        const rp_figures *other = &summary->cells[i];
        if (other == summary->baseline || other == summary->best_malloc || !ties(summary, other)) {
            continue;
        }
        if (++count <= MAX_NAMED) {
            say(words, "%s%s", count == 1 ? " No difference from " : ", ", other->label);
        }
    }
    if (count > MAX_NAMED) {
        say(words, " and %zu more", count - MAX_NAMED);
    }
    say(words, "%s", count ? "." : "");
}

static void put_headline(rp_document *document, const rp_summary *summary) {
    const rp_figures *pool = summary->best_pool;
    const char *allocator = summary->best_malloc->cell->allocator;
    if (!pool) {
        rp_paragraph(document, "No pool was measured.");
        return;
    }
    rp_gain gain = pool->over_best_malloc;
    rp_number saved = microseconds(fabs(gain.saved_ns.value));
    double frame_ns = summary->scenario->frame_seconds * 1e9;
    switch (gain.outcome) {
    case RP_OUTCOME_FASTER:
        rp_paragraph(document,
                     "Pooling wins: %s saves %s µs a frame over the best malloc (%s), which is %s "
                     "of a %s frame.",
                     pool->label, saved.text, allocator,
                     rp_percent(gain.saved_ns.value / frame_ns).text, rp_duration(frame_ns).text);
        break;
    case RP_OUTCOME_SLOWER:
        rp_paragraph(document, "malloc wins: %s beats the best pool, %s, by %s µs a frame.",
                     summary->best_malloc->label, pool->label, saved.text);
        break;
    case RP_OUTCOME_NO_DIFFERENCE:
        rp_paragraph(document, "No difference between the best pool, %s, and the best malloc (%s).",
                     pool->label, allocator);
        break;
    case RP_OUTCOME_UNKNOWN:
        rp_paragraph(document, "No verdict: one round gives no interval. Measure more rounds.");
        break;
    }
}

static void put_fastest(rp_document *document, const rp_summary *summary) {
    const rp_figures *stable = summary->best_stable_pool;
    sentence words = {0};
    say_speed(&words, summary, summary->fastest);
    say_ties(&words, summary, ties_in_speed);
    put_item(document, stable == summary->fastest ? "Fastest, with stable addresses" : "Fastest",
             &words);
    if (stable && stable != summary->fastest) {
        words = (sentence){0};
        say_speed(&words, summary, stable);
        put_item(document, "Best pool with stable addresses", &words);
    }
}

static void put_source_of_saving(rp_document *document, const rp_summary *summary) {
    const rp_figures *pools[] = {summary->best_pool, summary->best_stable_pool};
    sentence words = {0};
    for (size_t i = 0; i < (pools[0] == pools[1] ? 1U : 2U); i++) {
        const rp_figures *pool = pools[i];
        if (pool && pool->over_baseline.outcome == RP_OUTCOME_FASTER &&
            !isnan(pool->layout_saved_ns)) {
            bool loses[] = {pool->allocation_saved_ns < 0, pool->layout_saved_ns < 0};
            say(&words, "%s%s %s %s µs in allocation %s %s µs in layout",
                words.text ? "; " : "against the system malloc, ", pool->label,
                loses[0] ? "loses" : "saves", microseconds(fabs(pool->allocation_saved_ns)).text,
                loses[0] == loses[1] ? "and"
                : loses[1]           ? "but loses"
                                     : "but saves",
                microseconds(fabs(pool->layout_saved_ns)).text);
        }
    }
    if (words.text || words.failed) {
        say(&words, ".");
        put_item(document, "Where it comes from", &words);
    }
}

static void say_memory_gain(sentence *words, const rp_summary *summary, const rp_figures *other,
                            const char *name) {
    double bytes = other->cell->memory.peak_rss_bytes;
    double saved = bytes - summary->leanest->cell->memory.peak_rss_bytes;
    if (ties_in_memory(summary, other)) {
        say(words, " No difference from %s.", name);
    } else if (saved > 0) {
        say(words, " %s less than %s.", rp_bytes(saved).text, name);
    }
}

static void put_leanest(rp_document *document, const rp_summary *summary) {
    sentence words = {0};
    say(&words, "%s, at %s resident.", summary->leanest->label,
        rp_bytes(summary->leanest->cell->memory.peak_rss_bytes).text);
    say_memory_gain(&words, summary, summary->baseline, "the system malloc");
    if (summary->best_malloc != summary->baseline) {
        say_memory_gain(&words, summary, summary->best_malloc, "the best malloc");
    }
    say_ties(&words, summary, ties_in_memory);
    put_item(document, "Leanest", &words);
}

static void put_noise(rp_document *document, const rp_summary *summary) {
    size_t rounds = summary->scenario->round_count;
    sentence words = {0};
    if (isnan(summary->control_stray)) {
        say(&words, "there was no control");
    } else {
        say(&words, "the control strayed %s from the baseline",
            rp_percent(summary->control_stray).text);
    }
    say(&words, " in %zu round%s", rounds, rounds == 1 ? "" : "s");
    if (summary->preempted_share >= 0.01) {
        say(&words, ", and pre-emptions took %s of the time",
            rp_percent(summary->preempted_share).text);
    }
    say(&words, ".");
    put_item(document, summary->disturbed ? "Disturbed" : "Noise", &words);
}

void rp_put_answer(rp_document *document, const rp_summary *summary) {
    if (isnan(summary->baseline->frame_ns)) {
        rp_paragraph(document, "No verdict: no play frame was timed.");
    } else {
        put_headline(document, summary);
        put_fastest(document, summary);
        put_source_of_saving(document, summary);
    }
    if (summary->leanest) {
        put_leanest(document, summary);
    }
    put_noise(document, summary);
}

void rp_put_disturbance(rp_document *document, const rp_run *run) {
    sentence names = {0};
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++) {
        const rp_summary *summary = &run->summaries[i];
        if (summary->disturbed && ++count <= MAX_NAMED) {
            bool strayed = summary->control_stray > RP_MAX_CONTROL_STRAY;
            say(&names, "%s%s (%s %s)", count > 1 ? ", " : "", summary->scenario->name,
                strayed ? "the control strayed" : "pre-emptions took",
                rp_percent(strayed ? summary->control_stray : summary->preempted_share).text);
        }
    }
    if (count > MAX_NAMED) {
        say(&names, " and %zu more", count - MAX_NAMED);
    }
    if (names.text) {
        rp_warning(document,
                   "This run was disturbed in %s. Close other programs, plug in a laptop, and "
                   "measure again without --quick or with more --rounds.",
                   names.text);
    }
    document->failed = document->failed || names.failed;
    free(names.text);
}
