/* One scenario's verdict, and the figures behind it: the fastest, the leanest and the noise. */
#include "render/sentence.h"
#include "run/parts.h"

#include <math.h>

static rp_number size_in_us(double ns) {
    return rp_microseconds(fabs(ns));
}

static void say_gain(rp_sentence *words, rp_gain gain, const char *other) {
    rp_number ratio = rp_ratio_interval(gain.speedup);
    if (gain.outcome == RP_OUTCOME_NO_DIFFERENCE) {
        rp_say(words, " No difference from %s: %s.", other, ratio.text);
    } else {
        rp_say(words, " %s the speed of %s, %s %s µs.", ratio.text, other,
               gain.speedup.value >= 1 ? "saving" : "losing", size_in_us(gain.saved_ns.value).text);
    }
}

static void say_speed(rp_sentence *words, const rp_summary *summary, const rp_figures *figures) {
    rp_say(words, "%s, at %s µs a frame.", figures->label, size_in_us(figures->frame_ns).text);
    if (figures != summary->baseline) {
        say_gain(words, figures->over_baseline, "the system malloc");
    }
    if (figures != summary->best_malloc && summary->best_malloc != summary->baseline) {
        say_gain(words, figures->over_best_malloc, "the best malloc");
    }
}

/* The two mallocs that every entrant is compared with are spoken of apart from the other ties. */
static bool is_reference(const rp_summary *summary, const rp_figures *figures) {
    return figures == summary->baseline || figures == summary->best_malloc;
}

static void say_tie(rp_sentence *words, const char *name) {
    if (rp_say_entry(words, " No difference from ")) {
        rp_say(words, "%s", name);
    }
}

static void put_fastest(rp_document *document, const rp_summary *summary) {
    const rp_figures *fastest = summary->fastest;
    const rp_figures *stable = summary->best_stable_pool;
    rp_sentence words = {0};
    say_speed(&words, summary, fastest);
    for (size_t i = 0; i < summary->ranked_count; i++) {
        const rp_figures *other = &summary->entrants[i];
        if (!is_reference(summary, other) &&
            rp_gain_over(summary, fastest, other).outcome == RP_OUTCOME_NO_DIFFERENCE) {
            say_tie(&words, other->label);
        }
    }
    rp_say_list_end(&words, ".");
    rp_sentence_item(document, stable == fastest ? "Fastest, with stable addresses" : "Fastest",
                     &words);
    if (stable && stable != fastest) {
        say_speed(&words, summary, stable);
        rp_sentence_item(document, "Best pool with stable addresses", &words);
    }
}

static void put_source_of_saving(rp_document *document, const rp_summary *summary) {
    const rp_figures *pools[] = {summary->best_pool, summary->best_stable_pool};
    rp_sentence words = {0};
    for (size_t i = 0; i < (pools[0] == pools[1] ? 1U : 2U); i++) {
        const rp_figures *pool = pools[i];
        if (!pool || pool->over_baseline.outcome != RP_OUTCOME_FASTER ||
            isnan(pool->layout_saved_ns)) {
            continue;
        }
        bool loses[] = {pool->allocation_saved_ns < 0, pool->layout_saved_ns < 0};
        const char *contrast = loses[1] ? "but loses" : "but saves";
        rp_say(&words, "%s%s %s %s µs in allocation %s %s µs in layout.",
               words.said.text ? " " : "against the system malloc, ", pool->label,
               loses[0] ? "loses" : "saves", size_in_us(pool->allocation_saved_ns).text,
               loses[0] == loses[1] ? "and" : contrast, size_in_us(pool->layout_saved_ns).text);
    }
    if (words.said.text && pools[0] && pools[0]->layout_saved_ns > pools[0]->allocation_saved_ns) {
        rp_say(&words,
               " The layout part assumes that the game updates every live object each frame.");
    }
    rp_sentence_item(document, "Where it comes from", &words);
}

static void say_worst_frame(rp_sentence *words, const rp_figures *figures, const char *how) {
    rp_say(words, "%s%s %s µs, in %s", figures->label, how, size_in_us(figures->frame_max_ns).text,
           rp_bytes(figures->entrant->memory.peak_rss_bytes).text);
}

static void put_worst_frames(rp_document *document, const rp_summary *summary) {
    const rp_figures *pool = summary->best_pool;
    rp_sentence words = {0};
    for (size_t i = 0; pool && i < summary->scenario->warming_count; i++) {
        if (rp_is_tuned(&summary->warmings[i])) {
            say_worst_frame(&words, &summary->warmings[i], " with tuned sizes");
            rp_say(&words, "; ");
        }
    }
    if (words.said.text) {
        say_worst_frame(&words, pool, " as it starts here");
        rp_say(&words, "; ");
        say_worst_frame(&words, summary->best_malloc, "");
        rp_say(&words, ".");
        rp_sentence_item(document, "Worst frame and peak memory", &words);
    }
}

static double rss_above_leanest(const rp_summary *summary, const rp_figures *other) {
    return other->entrant->memory.peak_rss_bytes - summary->leanest->entrant->memory.peak_rss_bytes;
}

static bool ties_in_memory(const rp_summary *summary, const rp_figures *other) {
    return other != summary->leanest &&
           rss_above_leanest(summary, other) <= summary->rss_noise_bytes;
}

static void put_leanest(rp_document *document, const rp_summary *summary) {
    const rp_figures *references[] = {summary->baseline, summary->best_malloc};
    const char *names[] = {"the system malloc", "the best malloc"};
    size_t reference_count = references[0] == references[1] ? 1 : 2;
    rp_sentence words = {0};
    rp_say(&words, "%s, at %s resident.", summary->leanest->label,
           rp_bytes(summary->leanest->entrant->memory.peak_rss_bytes).text);
    for (size_t i = 0; i < reference_count; i++) {
        double saved = rss_above_leanest(summary, references[i]);
        if (saved > summary->rss_noise_bytes) {
            rp_say(&words, " %s less than %s.", rp_bytes(saved).text, names[i]);
        }
    }
    for (size_t i = 0; i < reference_count; i++) {
        if (ties_in_memory(summary, references[i])) {
            say_tie(&words, names[i]);
        }
    }
    for (size_t i = 0; i < summary->ranked_count; i++) {
        const rp_figures *other = &summary->entrants[i];
        if (!is_reference(summary, other) && ties_in_memory(summary, other)) {
            say_tie(&words, other->label);
        }
    }
    rp_say_list_end(&words, ".");
    rp_sentence_item(document, "Leanest", &words);
}

static void put_noise(rp_document *document, const rp_summary *summary) {
    size_t rounds = summary->scenario->round_count;
    rp_sentence words = {0};
    if (isnan(summary->control_stray)) {
        rp_say(&words, "no control was timed");
    } else {
        rp_say(&words, "the control strayed %s from the baseline",
               rp_percent(summary->control_stray).text);
    }
    rp_say(&words, " in %s", rp_counted((double)rounds, "round").text);
    if (summary->preempted_share >= 0.01) {
        rp_say(&words, ", and pre-emptions took %s of the time",
               rp_percent(summary->preempted_share).text);
    }
    if (summary->doubt == RP_DOUBT_CONTROL_SCATTERS) {
        rp_say(&words, ". The control's interval is wide: %s",
               rp_ratio_interval(summary->control->over_baseline.speedup).text);
    }
    rp_say(&words, ".");
    rp_sentence_item(document, summary->doubt != RP_DOUBT_NONE ? "In doubt" : "Noise", &words);
}

void rp_put_answer(rp_document *document, const rp_summary *summary) {
    rp_put_verdict(document, summary);
    if (!isnan(summary->baseline->frame_ns)) {
        put_fastest(document, summary);
        put_source_of_saving(document, summary);
        put_worst_frames(document, summary);
    }
    if (summary->leanest) {
        put_leanest(document, summary);
    }
    put_noise(document, summary);
}
